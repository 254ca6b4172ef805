// Playback, and the controls that the replay page and the board share.

import { Camera } from "viewer/camera.js";
import { element, onClick, save, show } from "viewer/dom.js";
import { clamp, contents, number } from "viewer/game.js";
import {
  captionOf,
  followMarks,
  markCandidate,
  showGame,
  showMarks,
  showTurn,
} from "viewer/panel.js";
import { drawPit, pictureOf, projection } from "viewer/renderer.js";
import { LANDED, sceneAt } from "viewer/scene.js";
import { Timeline } from "viewer/timeline.js";

const TURNS_PER_SECOND = 1.5;
const ENDING_TURNS = 100;

/**
 * @typedef {import("viewer/game.js").Game} Game
 * @typedef {import("viewer/scene.js").Cube} Cube
 * @typedef {(event: KeyboardEvent) => void} Action
 */

/** What the page around the playback adds to it. */
export const page = {
  /** The user has paused at a turn. */
  onPause() {},
  /** Another turn has come into the panel. */
  onTurn() {},
  /** @type {(cubes: Cube[]) => Cube[]} */
  decorate: (cubes) => cubes,
  /** @type {(event: KeyboardEvent) => Action | undefined} Comes before the playback's own keys. */
  actionOf: () => undefined,
};

const pits = ["pit", "other-pit"].map((id) => element(id, HTMLCanvasElement));
const [holes, xray, spread, slice, turnInput, withLuck] = [
  "holes",
  "xray",
  "spread",
  "slice",
  "turn",
  "with-luck",
].map((id) => element(id, HTMLInputElement));
const speed = element("speed", HTMLSelectElement);
export const camera = new Camera();
const timeline = new Timeline(goTo);

/** @type {Game[]} One, or two on the same blocks. */
let games = [];
/** Which of them the panel describes. */
let side = 0;
let turns = 0;
/** In turns from 0, with the phase of the turn as the fraction. `turns` is after the last one. */
let position = LANDED;
/** @type {?number} The animation frame that is asked for, while playing. */
let animation = null;
/** @type {?number} The placement that is shown beside the one played. */
let candidate = null;
let turnInPanel = -1;

export const isPaused = () => animation === null;
export const isAtEnd = () => position === turns;
export const currentTurn = () => Math.min(Math.floor(position), turns - 1);
const marks = () => games[side].marks.filter(({ kind }) => withLuck.checked || kind !== "luck");

const badTurn = () =>
  contents.parting?.index ??
  games[side].data.decisive[0] ??
  (games[side].isLost ? games[side].turns - 1 : null);
const options = () => ({
  holes: holes.checked,
  xray: xray.checked,
  spread: spread.valueAsNumber,
  slice: slice.valueAsNumber,
});

/** Where on the first pit's canvas a point of the pit is. */
export const project = () => projection(pits[0], camera, games[0].size, options());

/** @param {Game[]} opened The view stays as it is if their pit has the last one's size. */
export function openGames(opened) {
  const isNewSize = String(opened[0].size) !== String(games[0]?.size);
  games = opened;
  turns = Math.max(...games.map((game) => game.turns));
  slice.max = String(games[0].size[1]);
  if (isNewSize) slice.value = slice.max;
  turnInput.max = String(turns);
  turnInput.style.width = `calc(${turnInput.max.length}ch + 40px)`;
  withLuck.checked = games.every((game) => game.marks.every(({ kind }) => kind === "luck"));
  if (isNewSize) camera.reset(games[0].size);
  timeline.open(games);
  describeSide(0);
}

/** @param {number} newSide */
function describeSide(newSide) {
  side = newSide;
  turnInPanel = -1;
  showGame(games[side], goTo);
  showMarks(marks(), goTo);
  show(
    "bad-turn",
    contents.parting ? "Where they part" : badTurn() === null ? "No bad turn" : "Bad turn",
  );
  element("bad-turn", HTMLButtonElement).disabled = badTurn() === null;
  ["side-a", "side-b"].forEach((id, index) =>
    element(id, HTMLElement).setAttribute("aria-pressed", String(index === side)),
  );
}

export function draw() {
  if (!games.length || document.body.classList.contains("listing")) return;
  const index = currentTurn();
  const game = games[side];
  const own = Math.min(index, game.turns - 1);
  // Once a game's last layers have cleared, there is no pit left to draw a better move in.
  const isOver = position >= game.turns && !game.isLost;
  if ((isOver ? turns : index) !== turnInPanel) {
    turnInPanel = isOver ? turns : index;
    candidate = game.betterMove(own);
    showTurn(game, own, choose);
    if (index >= game.turns)
      show(
        "comment",
        `${nameOf(side)} ended at turn ${number(game.turns)}. ${nameOf(1 - side)} plays on.`,
      );
    else if (isOver) show("comment", "The game is over.");
    followMarks(index);
    timeline.moveCursor(index);
    turnInput.valueAsNumber = index + 1;
    page.onTurn();
  }
  games.forEach(drawSide);
  markCandidate(candidate ?? game.data.moves[own]);
  show(
    "heading",
    position === turns
      ? `After turn ${number(turns)}`
      : `Turn ${number(index + 1)} of ${number(turns)}`,
  );
  show("play", animation === null ? "Play" : "Pause");
  show("slice-count", slice.value);
}

/** @type {(game: Game, which: number) => void} */
function drawSide(game, which) {
  const index = Math.min(currentTurn(), game.turns - 1);
  const other = which === side ? candidate : game.betterMove(index);
  const hasGhost =
    animation === null &&
    (position < game.turns || game.isLost) &&
    other !== game.data.moves[index];
  drawPit(
    pits[which],
    camera,
    game.size,
    page.decorate(sceneAt(game, index, Math.min(position - index, 1), hasGhost ? other : null)),
    options(),
  );
  show(["side-a", "side-b"][which], `${nameOf(which)}: ${captionOf(game, currentTurn())}`);
}

/** @type {(which: number) => string} */
const nameOf = (which) =>
  "AB"[which] + (games[which].data.player ? ` (${games[which].data.player})` : "");

/** @param {number} placement */
function choose(placement) {
  goTo(Math.min(currentTurn(), games[side].turns - 1));
  candidate = placement;
  draw();
}

export function pause() {
  if (animation !== null) cancelAnimationFrame(animation);
  animation = null;
}

/**
 * Pauses with the turn's block landed, which is the moment that the numbers describe.
 * @param {number} index
 */
export function pauseAt(index) {
  pause();
  position = clamp(index + LANDED, LANDED, turns);
  draw();
}

/** @param {number} index */
function goTo(index) {
  pauseAt(index);
  page.onPause();
}

/** @param {number} since The time of the last frame. */
function playOn(since) {
  animation = requestAnimationFrame((now) => {
    position += (clamp(now - since, 0, 100) / 1000) * TURNS_PER_SECOND * Number(speed.value);
    if (position >= turns) return goTo(turns);
    playOn(now);
  });
  draw();
}

function togglePlay() {
  if (animation !== null) return goTo(currentTurn());
  position %= turns;
  playOn(performance.now());
}

/** @type {(count: number) => void} */
const step = (count) => goTo(Math.floor(position) + count);

/** @param {import("viewer/game.js").Mark} [mark] */
const goToMark = (mark) => mark && goTo(mark.index);

/** @param {number} steps */
function changeSpeed(steps) {
  speed.selectedIndex = clamp(speed.selectedIndex + steps, 0, speed.length - 1);
}

function savePicture() {
  const turn = currentTurn() + 1;
  const href = pictureOf(
    pits.slice(0, games.length),
    games.map((game) => `${game.data.title}, turn ${number(turn)}`),
  );
  save(`blockout-turn-${turn}.png`, href);
}

/** @type {(action: () => void) => () => void} */
const thenDraw = (action) => () => {
  action();
  draw();
};

/** @type {Record<string, () => void>} */
const BUTTONS = {
  first: () => goTo(0),
  back: () => step(-1),
  play: togglePlay,
  next: () => step(1),
  last: () => goTo(turns),
  "bad-turn": () => goTo(badTurn() ?? currentTurn()),
  "previous-mark": () =>
    goToMark(
      marks()
        .filter(({ index }) => index < Math.floor(position))
        .at(-1),
    ),
  "next-mark": () => goToMark(marks().find(({ index }) => index > position)),
  "zoom-in": () => timeline.zoom(3),
  "zoom-out": () => timeline.zoom(1 / 3),
  whole: () => timeline.showTurns(0, turns),
  ending() {
    goTo(turns - 1);
    timeline.showTurns(turns, ENDING_TURNS);
  },
  reset: thenDraw(() => camera.reset(games[0].size)),
  "side-a": thenDraw(() => describeSide(0)),
  "side-b": thenDraw(() => describeSide(1)),
  picture: savePicture,
};

/** @type {Record<string, Action>} */
const KEYS = {
  " ": togglePlay,
  arrowleft: (event) => step(event.shiftKey ? -10 : -1),
  arrowright: (event) => step(event.shiftKey ? 10 : 1),
  pageup: () => step(-1),
  pagedown: () => step(1),
  home: BUTTONS.first,
  end: BUTTONS.last,
  b: BUTTONS["bad-turn"],
  p: BUTTONS["previous-mark"],
  n: BUTTONS["next-mark"],
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
  h: () => holes.click(),
  x: () => xray.click(),
  r: BUTTONS.reset,
  s: savePicture,
};

/**
 * The shortcuts work wherever the focus is, but a control keeps the keys that work it.
 * @param {KeyboardEvent} event
 */
function actionOf(event) {
  const { target, key } = event;
  /** @type {(selector: string) => boolean} */
  const isIn = (selector) => target instanceof Element && target.matches(selector);
  const isTyping =
    isIn("textarea, select, dialog *, input[type=text], input[type=number]:not(#turn)") &&
    !isIn("dialog:not([open]) *");
  const isWorking =
    (isIn("input:not([type=checkbox])") && key.startsWith("Arrow")) ||
    (isIn("input[type=checkbox], summary") && key === " ");
  if (isTyping || isWorking || event.altKey || document.body.classList.contains("listing"))
    return undefined;
  return (
    page.actionOf(event) ?? (event.ctrlKey || event.metaKey ? undefined : KEYS[key.toLowerCase()])
  );
}

addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  // That takes the turn which was typed.
  turnInput.blur();
  action(event);
});
// After a click, Space plays again.
addEventListener(
  "click",
  ({ target, detail }) =>
    detail > 0 &&
    target instanceof Element &&
    target.closest("label:has([type=checkbox]), summary") &&
    setTimeout(() => blurFocus()),
);
const blurFocus = () =>
  document.activeElement instanceof HTMLElement && document.activeElement.blur();
// A button is pressed when Space goes up.
addEventListener("keyup", (event) => actionOf(event) && event.preventDefault());
Object.entries(BUTTONS).forEach(([id, action]) => onClick(id, action));
[holes, xray, spread, slice].forEach((input) => input.addEventListener("input", draw));
withLuck.addEventListener(
  "input",
  thenDraw(() => describeSide(side)),
);
speed.addEventListener("change", () => speed.blur());
turnInput.addEventListener("focus", () => animation !== null && togglePlay());
turnInput.addEventListener("change", () => {
  goTo(clamp(Math.floor(turnInput.valueAsNumber || 1), 1, turns) - 1);
  turnInput.valueAsNumber = currentTurn() + 1;
});
turnInput.addEventListener("keyup", (event) => event.key === "Enter" && turnInput.blur());
addEventListener(
  "resize",
  thenDraw(() => games.length && timeline.draw()),
);
pits.forEach((pit) => camera.follow(pit, draw));
element("view-box", HTMLDetailsElement).open = !matchMedia(
  "(max-width: 720px), (max-height: 500px)",
).matches;
