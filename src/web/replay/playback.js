// Playback, and its buttons and keys.

import { blurFocus, element, enable, make, onClick, save, show } from "#web/common/dom.js";
import { number } from "#web/common/words.js";
import { contents } from "#web/replay/game.js";
import {
  captionOf,
  followMarks,
  markCandidate,
  showGame,
  showMarks,
  showTurn,
} from "#web/replay/panel.js";
import { Timeline } from "#web/replay/timeline.js";
import { Camera } from "#web/scene/camera.js";
import { cubesOf, cubesOfDrop, LANDED } from "#web/scene/cubes.js";
import { clamp } from "#web/scene/geometry.js";
import { followGestures } from "#web/scene/gestures.js";
import { drawPit } from "#web/scene/renderer.js";

const TURNS_PER_SECOND = 1.5;
const ENDING_TURNS = 100;

/**
 * @typedef {import("#web/replay/game.js").Game} Game
 * @typedef {import("#web/replay/game.js").Alternative} Alternative
 * @typedef {(event: KeyboardEvent) => void} Action
 */

const pits = ["pit", "other-pit"].map((id) => element(id, HTMLCanvasElement));
const holes = element("holes", HTMLInputElement);
const xray = element("xray", HTMLInputElement);
const spread = element("spread", HTMLInputElement);
const slice = element("slice", HTMLInputElement);
const turnInput = element("turn", HTMLInputElement);
const withLuck = element("with-luck", HTMLInputElement);
const speed = element("speed", HTMLSelectElement);
const camera = new Camera();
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
/** @type {?Alternative} The move that is shown beside the one played. */
let candidate = null;
let turnInPanel = -1;

let afterPause = () => {};

/** @param {() => void} listener It is told whenever the user pauses at a turn. */
export const onPause = (listener) => (afterPause = listener);
export const isAtEnd = () => position === turns;
export const currentTurn = () => Math.min(Math.floor(position), turns - 1);
const marks = () => games[side].marks.filter(({ kind }) => withLuck.checked || kind !== "luck");

function badTurn() {
  const game = games[side];
  return contents.parting?.index ?? game.data.decisive[0] ?? (game.isLost ? game.turns - 1 : null);
}

const options = () => ({
  marksHoles: holes.checked,
  seesThrough: xray.checked,
  spread: spread.valueAsNumber,
  slice: slice.valueAsNumber,
  sky: 2,
});

/** An upright pit, as in Tetris, is best seen from the front. */
const resetCamera = () => camera.reset(games[0].size, games[0].size[2] > 1);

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
  if (isNewSize) resetCamera();
  timeline.open(games);
  describeSide(0);
}

/** @param {number} newSide */
function describeSide(newSide) {
  side = newSide;
  turnInPanel = -1;
  showGame(games[side], goTo);
  showMarks(marks(), goTo);
  const hasBadTurn = badTurn() !== null;
  show("bad-turn", contents.parting ? "Where they part" : hasBadTurn ? "Bad turn" : "No bad turn");
  enable("bad-turn", hasBadTurn);
  element("side-a", HTMLElement).ariaPressed = String(side === 0);
  element("side-b", HTMLElement).ariaPressed = String(side === 1);
}

function draw() {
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
    if (index >= game.turns) {
      const ended = `${nameOf(side)} ended at turn ${number(game.turns)}.`;
      show("comment", `${ended} ${nameOf(1 - side)} plays on.`);
    } else if (isOver) {
      show("comment", "The game is over.");
    }
    followMarks(index);
    timeline.moveCursor(index);
    turnInput.valueAsNumber = index + 1;
  }
  games.forEach(drawSide);
  markCandidate(candidate?.[0] ?? game.data.moves[own]);
  const turnText = `Turn ${number(index + 1)} of ${number(turns)}`;
  show("heading", isAtEnd() ? `After turn ${number(turns)}` : turnText);
  show("play", animation === null ? "Play" : "Pause");
  show("slice-count", slice.value);
  element("pits", HTMLElement).classList.toggle("down", camera.looksDown);
}

/** @type {(game: Game, which: number) => void} */
function drawSide(game, which) {
  const index = Math.min(currentTurn(), game.turns - 1);
  const cubes = cubesOfDrop(game.drop(index), Math.min(position - index, 1));
  const other = which === side ? candidate : game.betterMove(index);
  const isAtRest = animation === null && (position < game.turns || game.isLost);
  if (isAtRest && other && other[0] !== game.data.moves[index]) {
    cubes.push(...cubesOf("candidate", game.cellsOfAlternative(other)));
  }
  drawPit(pits[which], camera, cubes, options());
  show(["side-a", "side-b"][which], `${nameOf(which)}: ${captionOf(game, currentTurn())}`);
}

/** @type {(which: number) => string} */
const nameOf = (which) =>
  "AB"[which] + (games[which].data.player ? ` (${games[which].data.player})` : "");

/** @param {Alternative} alternative */
function choose(alternative) {
  goTo(Math.min(currentTurn(), games[side].turns - 1));
  candidate = alternative;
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
  afterPause();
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

/** @param {import("#web/replay/game.js").Mark} [mark] */
const goToMark = (mark) => mark && goTo(mark.index);

/** @param {number} steps */
function changeSpeed(steps) {
  speed.selectedIndex = clamp(speed.selectedIndex + steps, 0, speed.length - 1);
}

/** The pits side by side, each under a line of text. */
function savePicture() {
  const turn = currentTurn() + 1;
  const { width, height } = pits[0];
  const strip = 28 * devicePixelRatio;
  const picture = make("canvas", { width: games.length * width, height: height + strip });
  const context = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  context.fillStyle = "#10141f";
  context.fillRect(0, 0, picture.width, picture.height);
  context.fillStyle = "#e7ebf4";
  context.font = `${strip / 2}px system-ui, sans-serif`;
  for (const [place, game] of games.entries()) {
    const caption = `${game.data.title}, turn ${number(turn)}`;
    context.drawImage(pits[place], place * width, strip);
    context.fillText(caption, place * width + strip / 3, 0.7 * strip, width - strip);
  }
  save(`blockout-turn-${turn}.png`, picture.toDataURL());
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
  reset: thenDraw(resetCamera),
  "other-view": thenDraw(() => camera.reset(camera.size, !camera.isOrbiting)),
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
  v: BUTTONS["other-view"],
};

/**
 * The shortcuts work wherever the focus is, but a control keeps the keys that work it.
 * @param {KeyboardEvent} event
 */
function actionOf(event) {
  const { target, key } = event;
  /** @type {(selector: string) => boolean} */
  const isIn = (selector) => target instanceof Element && target.matches(selector);
  const isWorking =
    (isIn("select") && (key.startsWith("Arrow") || key === " ")) ||
    (isIn("input:not([type=checkbox])") && key.startsWith("Arrow")) ||
    (isIn("input[type=checkbox], summary") && key === " ");
  const isChord = event.altKey || event.ctrlKey || event.metaKey;
  if (isWorking || isChord || document.body.classList.contains("listing")) return undefined;
  return KEYS[key.toLowerCase()];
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
addEventListener("click", ({ target, detail }) => {
  const takesSpace =
    target instanceof Element && target.closest("label:has([type=checkbox]), summary");
  if (detail > 0 && takesSpace) setTimeout(blurFocus);
});
// A button is pressed when Space goes up.
addEventListener("keyup", (event) => {
  if (actionOf(event)) event.preventDefault();
});
for (const [id, action] of Object.entries(BUTTONS)) onClick(id, action);
for (const input of [holes, xray, spread, slice]) input.addEventListener("input", draw);
withLuck.addEventListener(
  "input",
  thenDraw(() => describeSide(side)),
);
speed.addEventListener("change", blurFocus);
turnInput.addEventListener("focus", () => {
  if (animation !== null) togglePlay();
});
turnInput.addEventListener("change", () => {
  goTo(clamp(Math.floor(turnInput.valueAsNumber || 1), 1, turns) - 1);
  turnInput.valueAsNumber = currentTurn() + 1;
});
turnInput.addEventListener("keyup", (event) => {
  if (event.key === "Enter") blurFocus();
});
addEventListener(
  "resize",
  thenDraw(() => games.length && timeline.draw()),
);
for (const pit of pits) followGestures(pit, camera, draw);
const isSmallScreen = matchMedia("(max-width: 720px), (max-height: 500px)").matches;
element("view-box", HTMLDetailsElement).open = !isSmallScreen;
