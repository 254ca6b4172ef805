// Playback, the address and the page's controls.

import { Camera } from "viewer/camera.js";
import { element, show } from "viewer/dom.js";
import { clamp, game, marks, number, TURNS } from "viewer/game.js";
import { betterMove, markCandidate, showGame, showTurn } from "viewer/panel.js";
import { drawPit } from "viewer/renderer.js";
import { LANDED, sceneAt } from "viewer/scene.js";
import { Timeline } from "viewer/timeline.js";

const TURNS_PER_SECOND = 1.5;
const ENDING_TURNS = 100;

const pit = element("pit", HTMLCanvasElement);
const [holes, xray, spread, slice, turnInput] = ["holes", "xray", "spread", "slice", "turn"].map((id) => element(id, HTMLInputElement));
const speed = element("speed", HTMLSelectElement);
const camera = new Camera();
const timeline = new Timeline(goTo);

/** In turns from 0, with the phase of the turn as the fraction. TURNS is after the last one. */
let position = LANDED;
/** @type {?number} The animation frame that is asked for, while playing. */
let animation = null;
/** @type {?number} The placement that is shown beside the one played. */
let candidate = null;
let turnInPanel = -1;

const currentTurn = () => Math.min(Math.floor(position), TURNS - 1);

function draw() {
  const index = currentTurn();
  if (index !== turnInPanel) {
    turnInPanel = index;
    candidate = betterMove(index);
    showTurn(index, choose);
    timeline.moveCursor(index);
  }
  const ghost = animation === null && position < TURNS && candidate !== game.moves[index] ? candidate : null;
  const options = { holes: holes.checked, xray: xray.checked, spread: spread.valueAsNumber, slice: slice.valueAsNumber };
  drawPit(pit, camera, sceneAt(index, position - index, ghost), options);
  markCandidate(candidate ?? game.moves[index]);
  show("heading", position === TURNS ? `After turn ${number(TURNS)}` : `Turn ${number(index + 1)} of ${number(TURNS)}`);
  show("play", animation === null ? "Play" : "Pause");
  turnInput.valueAsNumber = index + 1;
}

/** @param {number} placement */
function choose(placement) {
  candidate = placement;
  goTo(currentTurn());
}

/**
 * Pauses with the turn's block landed, which is the moment that the numbers describe.
 * @param {number} index
 */
function pauseAt(index) {
  if (animation !== null) cancelAnimationFrame(animation);
  animation = null;
  position = clamp(index + LANDED, LANDED, TURNS);
  draw();
}

/**
 * Pauses at a turn, and keeps it in the address.
 * @param {number} index
 * @param {boolean} [isSameGesture] A drag or a held key makes one entry in the history, not many.
 */
function goTo(index, isSameGesture = false) {
  pauseAt(index);
  const address = `#turn=${position === TURNS ? "end" : currentTurn() + 1}`;
  if (address !== location.hash) history[isSameGesture ? "replaceState" : "pushState"](null, "", address);
}

function followAddress() {
  const turn = /turn=(\d+|end)/.exec(location.hash)?.[1] ?? "1";
  pauseAt(turn === "end" ? TURNS : Number(turn) - 1);
}

/** @param {number} since The time of the last frame. */
function playOn(since) {
  animation = requestAnimationFrame((now) => {
    position += (clamp(now - since, 0, 100) / 1000) * TURNS_PER_SECOND * Number(speed.value);
    if (position >= TURNS) return goTo(TURNS);
    playOn(now);
  });
  draw();
}

function togglePlay() {
  if (animation !== null) return goTo(currentTurn());
  position %= TURNS;
  playOn(performance.now());
}

/** @type {(turns: number, isSameGesture?: boolean) => void} */
const step = (turns, isSameGesture) => goTo(Math.floor(position) + turns, isSameGesture);

/** @param {import("viewer/game.js").Mark} [mark] */
const goToMark = (mark) => mark && goTo(mark.index);

/** @param {number} steps */
function changeSpeed(steps) {
  speed.selectedIndex = clamp(speed.selectedIndex + steps, 0, speed.length - 1);
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  first: () => goTo(0),
  back: () => step(-1),
  play: togglePlay,
  next: () => step(1),
  last: () => goTo(TURNS),
  "previous-mark": () => goToMark(marks.filter(({ index }) => index < Math.floor(position)).at(-1)),
  "next-mark": () => goToMark(marks.find(({ index }) => index > position)),
  "zoom-in": () => timeline.zoom(3),
  "zoom-out": () => timeline.zoom(1 / 3),
  whole: () => timeline.showTurns(0, TURNS),
  ending() {
    goTo(TURNS - 1);
    timeline.showTurns(TURNS, ENDING_TURNS);
  },
  reset() {
    camera.reset();
    draw();
  },
};

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  " ": togglePlay,
  arrowleft: (event) => step(event.shiftKey ? -10 : -1, event.repeat),
  arrowright: (event) => step(event.shiftKey ? 10 : 1, event.repeat),
  home: BUTTONS.first,
  end: BUTTONS.last,
  p: BUTTONS["previous-mark"],
  n: BUTTONS["next-mark"],
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
  h: () => holes.click(),
  x: () => xray.click(),
  r: BUTTONS.reset,
};

// The shortcuts work wherever the focus is. Fields and sliders keep their up and down arrows.
addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  const pressesControl = event.key === " " && event.target instanceof Element && event.target.matches("button, summary, select, [type=checkbox]");
  if (action && !pressesControl && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action(event);
  }
});
Object.entries(BUTTONS).forEach(([id, action]) => element(id, HTMLButtonElement).addEventListener("click", action));
[holes, xray, spread, slice].forEach((input) => input.addEventListener("input", draw));
turnInput.addEventListener("focus", () => animation !== null && togglePlay());
turnInput.addEventListener("change", () => goTo(clamp(Math.floor(turnInput.valueAsNumber || 1), 1, TURNS) - 1));
addEventListener("popstate", followAddress);
addEventListener("pageshow", followAddress);
addEventListener("resize", () => {
  draw();
  timeline.draw();
});
camera.follow(pit, draw);

slice.max = String(game.size[1]);
slice.value = slice.max;
turnInput.max = String(TURNS);
turnInput.style.width = `calc(${turnInput.max.length}ch + 40px)`;
showGame(goTo);
followAddress();
