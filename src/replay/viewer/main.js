// Playback, the address and the page's controls.

import { Camera } from "viewer/camera.js";
import { element, show } from "viewer/dom.js";
import { clamp, contents, Game, number } from "viewer/game.js";
import { showList } from "viewer/list.js";
import { captionOf, followMarks, markCandidate, showGame, showMarks, showTurn } from "viewer/panel.js";
import { drawPit, pictureOf } from "viewer/renderer.js";
import { LANDED, sceneAt } from "viewer/scene.js";
import { Timeline } from "viewer/timeline.js";

const TURNS_PER_SECOND = 1.5;
const ENDING_TURNS = 100;
/** Browsers refuse more frequent changes of the address, in milliseconds. */
const ADDRESS_INTERVAL = 350;
const HAS_LIST = contents.list.length > 1 && !contents.parting;

const pits = ["pit", "other-pit"].map((id) => element(id, HTMLCanvasElement));
const [holes, xray, spread, slice, turnInput, withLuck] = ["holes", "xray", "spread", "slice", "turn", "with-luck"].map((id) => element(id, HTMLInputElement));
const speed = element("speed", HTMLSelectElement);
const camera = new Camera();
const timeline = new Timeline(goTo);

/** @type {Game[]} One, or two on the same blocks. */
let games = [];
/** The first one's place in the list, and which of them the panel describes. */
let place = -1;
let side = 0;
let turns = 0;
/** In turns from 0, with the phase of the turn as the fraction. `turns` is after the last one. */
let position = LANDED;
/** @type {?number} The animation frame that is asked for, while playing. */
let animation = null;
/** @type {?number} The placement that is shown beside the one played. */
let candidate = null;
let turnInPanel = -1;
let addressTime = 0;

const currentTurn = () => Math.min(Math.floor(position), turns - 1);
const marks = () => games[side].marks.filter(({ kind }) => withLuck.checked || kind !== "luck");

/** @param {number} newPlace */
function openGame(newPlace) {
  place = newPlace;
  games = (contents.parting ? [0, 1] : [place]).map((place) => new Game(place));
  turns = Math.max(...games.map((game) => game.turns));
  slice.max = String(games[0].size[1]);
  slice.value = slice.max;
  turnInput.max = String(turns);
  turnInput.style.width = `calc(${turnInput.max.length}ch + 40px)`;
  withLuck.checked = games.every((game) => game.marks.every(({ kind }) => kind === "luck"));
  camera.reset(games[0].size);
  timeline.open(games);
  describeSide(0);
}

/** @param {number} newSide */
function describeSide(newSide) {
  side = newSide;
  turnInPanel = -1;
  showGame(games[side], goTo);
  showMarks(marks(), goTo);
  ["side-a", "side-b"].forEach((id, index) => element(id, HTMLElement).setAttribute("aria-pressed", String(index === side)));
}

function draw() {
  if (document.body.classList.contains("listing")) return;
  const index = currentTurn();
  const game = games[side];
  const own = Math.min(index, game.turns - 1);
  // Once a game's last layers have cleared, there is no pit left to draw a better move in.
  const isOver = position >= game.turns && !game.isLost;
  if ((isOver ? turns : index) !== turnInPanel) {
    turnInPanel = isOver ? turns : index;
    candidate = game.betterMove(own);
    showTurn(game, own, choose);
    if (isOver) show("comment", "The game is over.");
    followMarks(index);
    timeline.moveCursor(index);
    turnInput.valueAsNumber = index + 1;
  }
  games.forEach(drawSide);
  markCandidate(candidate ?? game.data.moves[own]);
  show("heading", position === turns ? `After turn ${number(turns)}` : `Turn ${number(index + 1)} of ${number(turns)}`);
  show("play", animation === null ? "Play" : "Pause");
  show("slice-count", slice.value);
}

/** @type {(game: Game, which: number) => void} */
function drawSide(game, which) {
  const index = Math.min(currentTurn(), game.turns - 1);
  const other = which === side ? candidate : game.betterMove(index);
  const hasGhost = animation === null && (position < game.turns || game.isLost) && other !== game.data.moves[index];
  const options = { holes: holes.checked, xray: xray.checked, spread: spread.valueAsNumber, slice: slice.valueAsNumber };
  drawPit(pits[which], camera, game.size, sceneAt(game, index, Math.min(position - index, 1), hasGhost ? other : null), options);
  show(["side-a", "side-b"][which], `${"AB"[which]}: ${captionOf(game, currentTurn())}`);
}

/** @param {number} placement */
function choose(placement) {
  goTo(Math.min(currentTurn(), games[side].turns - 1));
  candidate = placement;
  draw();
}

function pause() {
  if (animation !== null) cancelAnimationFrame(animation);
  animation = null;
}

/**
 * Pauses with the turn's block landed, which is the moment that the numbers describe.
 * @param {number} index
 */
function pauseAt(index) {
  pause();
  position = clamp(index + LANDED, LANDED, turns);
  draw();
}

/** @param {boolean} isSameGesture A drag, a held key or playing makes one entry in the history, not many. */
function writeAddress(isSameGesture) {
  const address = `#${HAS_LIST ? `game=${place + 1}&` : ""}turn=${position === turns ? "end" : currentTurn() + 1}`;
  if (address !== location.hash) history[isSameGesture ? "replaceState" : "pushState"](null, "", address);
}

/**
 * Pauses at a turn, and keeps it in the address.
 * @param {number} index
 * @param {boolean} [isSameGesture]
 */
function goTo(index, isSameGesture = false) {
  pauseAt(index);
  writeAddress(isSameGesture);
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const isListing = HAS_LIST && !address.has("game");
  document.body.classList.toggle("listing", isListing);
  if (isListing) {
    pause();
    place = -1;
    return showList();
  }
  const wanted = clamp(Math.floor(Number(address.get("game"))) || 1, 1, contents.list.length) - 1;
  if (wanted !== place) openGame(wanted);
  const turn = address.get("turn");
  pauseAt(turn === "end" ? turns : (Math.floor(Number(turn)) || (contents.parting?.index ?? 0) + 1) - 1);
}

/** @param {number} since The time of the last frame. */
function playOn(since) {
  animation = requestAnimationFrame((now) => {
    position += (clamp(now - since, 0, 100) / 1000) * TURNS_PER_SECOND * Number(speed.value);
    if (position >= turns) return goTo(turns, true);
    if (now - addressTime > ADDRESS_INTERVAL) {
      addressTime = now;
      writeAddress(true);
    }
    playOn(now);
  });
  draw();
}

function togglePlay() {
  if (animation !== null) return goTo(currentTurn(), true);
  position %= turns;
  playOn(performance.now());
}

/** @type {(count: number, isSameGesture?: boolean) => void} */
const step = (count, isSameGesture) => goTo(Math.floor(position) + count, isSameGesture);

/** @param {import("viewer/game.js").Mark} [mark] */
const goToMark = (mark) => mark && goTo(mark.index);

/** @param {number} steps */
function changeSpeed(steps) {
  speed.selectedIndex = clamp(speed.selectedIndex + steps, 0, speed.length - 1);
}

function savePicture() {
  const turn = currentTurn() + 1;
  const href = pictureOf(pits.slice(0, games.length), games.map((game) => `${game.data.title}, turn ${number(turn)}`));
  Object.assign(document.createElement("a"), { href, download: `blockout-turn-${turn}.png` }).click();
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
  "bad-turn": () => goTo(contents.parting?.index ?? games[side].data.decisive[0] ?? turns - 1),
  "previous-mark": () => goToMark(marks().filter(({ index }) => index < Math.floor(position)).at(-1)),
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

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  " ": togglePlay,
  arrowleft: (event) => step(event.shiftKey ? -10 : -1, event.repeat),
  arrowright: (event) => step(event.shiftKey ? 10 : 1, event.repeat),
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
 * The shortcuts work wherever the focus is, but the turn field and the sliders keep the keys that move in them.
 * @param {KeyboardEvent} event
 */
function actionOf(event) {
  const isInField = [turnInput, spread, slice].some((input) => input === event.target);
  const isTaken = (isInField && /^(Arrow|Home|End)/.test(event.key)) || event.ctrlKey || event.metaKey || event.altKey;
  return isTaken || document.body.classList.contains("listing") ? undefined : KEYS[event.key.toLowerCase()];
}

addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (action) event.preventDefault();
  action?.(event);
});
// A button is pressed when Space goes up.
addEventListener("keyup", (event) => actionOf(event) && event.preventDefault());
Object.entries(BUTTONS).forEach(([id, action]) => element(id, HTMLButtonElement).addEventListener("click", action));
[holes, xray, spread, slice].forEach((input) => input.addEventListener("input", draw));
withLuck.addEventListener("input", thenDraw(() => describeSide(side)));
speed.addEventListener("change", () => speed.blur());
turnInput.addEventListener("focus", () => animation !== null && togglePlay());
turnInput.addEventListener("change", () => {
  goTo(clamp(Math.floor(turnInput.valueAsNumber || 1), 1, turns) - 1);
  turnInput.valueAsNumber = currentTurn() + 1;
});
turnInput.addEventListener("keyup", (event) => event.key === "Enter" && turnInput.blur());
addEventListener("popstate", followAddress);
addEventListener("pageshow", followAddress);
addEventListener("resize", thenDraw(() => games.length && timeline.draw()));
pits.forEach((pit) => camera.follow(pit, draw));

document.body.classList.toggle("pair", Boolean(contents.parting));
element("all-games", HTMLElement).hidden = !HAS_LIST;
if (contents.parting) show("bad-turn", "Where they part");
followAddress();
