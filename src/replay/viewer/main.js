// Playback and the page's controls.

import { Camera } from "viewer/camera.js";
import { clamp, game } from "viewer/game.js";
import { drawPit } from "viewer/renderer.js";
import { sceneAt } from "viewer/scene.js";
import { drawTimeline, followTimeline } from "viewer/timeline.js";

const TURNS_PER_SECOND = 1.5;
const END = game.turns.length;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page lacks #${id}`);
}

const [pit, timeline] = ["pit", "timeline"].map((id) => element(id, HTMLCanvasElement));
const [holes, xray, spread, slice, turnInput] = ["holes", "xray", "spread", "slice", "turn"].map((id) => element(id, HTMLInputElement));
const speed = element("speed", HTMLSelectElement);
const camera = new Camera();

/** In turns: a whole number is a turn's start, and END is after the last one. */
let position = 0;
/** @type {?number} The animation frame that is asked for, while playing. */
let animation = null;

/**
 * Text from the game only ever goes in here, so it cannot become markup.
 * @type {(id: string, text: string) => void}
 */
function show(id, text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

function draw() {
  const index = Math.min(Math.floor(position), END - 1);
  const turn = game.turns[index];
  const options = { holes: holes.checked, xray: xray.checked, spread: spread.valueAsNumber, slice: slice.valueAsNumber };
  drawPit(pit, camera, sceneAt(turn, position - index), options);
  drawTimeline(timeline, position);
  show("heading", position === END ? `After turn ${END}` : `Turn ${index + 1} of ${END}`);
  show("answer", turn.answer ?? "none");
  show("time", turn.ms === null ? "unknown" : `${turn.ms} ms`);
  show("height", `${turn.height} of ${game.size[1]}${turn.cleared ? `, cleared ${turn.cleared}` : ""}`);
  show("risk", turn.risk === null ? "no network for this game" : turn.risk.toExponential(1));
  show("stderr", turn.stderr);
  show("play", animation === null ? "Play" : "Pause");
  turnInput.valueAsNumber = index + 1;
}

/** @param {number} target */
function pauseAt(target) {
  if (animation !== null) cancelAnimationFrame(animation);
  animation = null;
  position = clamp(target, 0, END);
  draw();
}

/** @param {number} since The time of the last frame. */
function playOn(since) {
  animation = requestAnimationFrame((now) => {
    position += (clamp(now - since, 0, 100) / 1000) * TURNS_PER_SECOND * Number(speed.value);
    if (position >= END) return pauseAt(END);
    playOn(now);
  });
  draw();
}

function togglePlay() {
  if (animation !== null) return pauseAt(position);
  position %= END;
  playOn(performance.now());
}

/** @param {number} turns */
const step = (turns) => pauseAt(Math.floor(position) + turns);

/** @param {number} steps */
function changeSpeed(steps) {
  speed.selectedIndex = clamp(speed.selectedIndex + steps, 0, speed.length - 1);
}

function resetCamera() {
  camera.reset();
  draw();
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  first: () => pauseAt(0),
  back: () => step(-1),
  play: togglePlay,
  next: () => step(1),
  last: () => pauseAt(END),
  reset: resetCamera,
};

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  " ": togglePlay,
  arrowleft: (event) => step(event.shiftKey ? -10 : -1),
  arrowright: (event) => step(event.shiftKey ? 10 : 1),
  home: BUTTONS.first,
  end: BUTTONS.last,
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
  h: () => holes.click(),
  x: () => xray.click(),
  r: resetCamera,
};

addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  const isEditing = [turnInput, spread, slice].some((input) => input === event.target);
  if (action && !isEditing && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action(event);
  }
});
Object.entries(BUTTONS).forEach(([id, action]) => element(id, HTMLButtonElement).addEventListener("click", action));
[holes, xray, spread, slice].forEach((input) => input.addEventListener("input", draw));
turnInput.addEventListener("focus", () => pauseAt(position));
turnInput.addEventListener("change", () => pauseAt(Math.floor(turnInput.valueAsNumber || 1) - 1));
addEventListener("resize", draw);
camera.follow(pit, draw);
followTimeline(timeline, pauseAt);

slice.max = String(game.size[1]);
slice.value = slice.max;
turnInput.max = String(END);
document.title = `BlockOut: ${game.title}`;
show("title", game.title);
show("summary", game.summary);
element("summary", HTMLElement).className = /layers, (win|loss)/.exec(game.summary)?.[1] ?? "";
draw();
