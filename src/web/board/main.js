// The board's keys and buttons, and what the coach says.

import {
  cellsOf,
  cubesInHand,
  heldMove,
  nextRotation,
  pointAt,
  shift,
  turn,
} from "viewer/board/hand.js";
import { hint, refreshPlayers, stopPlaying } from "viewer/board/players.js";
import { ask, coalesced, guarded } from "viewer/board/server.js";
import { showRules } from "viewer/board/setup.js";
import { refreshRanking } from "viewer/board/sliders.js";
import {
  advance,
  given,
  isOpen,
  keep,
  play,
  position,
  redo,
  start,
  state,
  takeOver,
  undo,
} from "viewer/board/state.js";
import { element, onClick, saveText, show } from "viewer/dom.js";
import { currentTurn, draw, isPaused, page, pauseAt } from "viewer/playback.js";
import { cube } from "viewer/scene.js";

/** A pointer that moves further than this, in pixels, turns the camera. */
const CLICK = 6;
const VISITED = "blockout-visited";

/** Keys are taken in order, also while the server is still answering an earlier one. */
let queue = Promise.resolve();

/** @type {(action: () => unknown) => () => void} */
const queued = (action) => () => {
  stopPlaying();
  queue = queue.then(guarded(action));
};

/** @type {(action: () => void) => () => void} */
const handling = (action) =>
  queued(() => {
    if (!isOpen()) return;
    action();
    draw();
    refreshRanking();
  });

/** After a move that matters, the board stays on it to show the better one. */
async function drop() {
  if (!isOpen()) return state.shown?.hand && pauseAt(state.shown.line.answers.length);
  const index = currentTurn();
  await play(heldMove().answer);
  if (state.game?.betterMove(index) !== null) pauseAt(index);
}

async function copyInput() {
  const text = await ask("input", { position: position() });
  show("copied", text);
  await navigator.clipboard.writeText(text).then(
    () => show("coach", "The turn's input is copied."),
    () => {},
  );
}

const isUpright = () => state.game?.size[2] === 1;

/** @type {Record<string, [string, () => void]>} Each button's key and action. */
const CONTROLS = {
  left: ["arrowleft", handling(() => shift(2))],
  right: ["arrowright", handling(() => shift(0))],
  away: ["arrowup", handling(() => (isUpright() ? turn(2, 1) : shift(3)))],
  nearer: ["arrowdown", handling(() => (isUpright() ? turn(2, 0) : shift(1)))],
  ...Object.fromEntries(
    [..."qawsed"].map((key, index) => [
      `turn-${key}`,
      [key, handling(() => turn(index >> 1, index & 1))],
    ]),
  ),
  cycle: ["c", handling(nextRotation)],
  drop: [" ", queued(drop)],
  hint: ["?", queued(hint)],
  undo: ["u", queued(undo)],
  redo: ["y", queued(redo)],
  "take-over": ["t", queued(takeOver)],
  "real-game": ["g", queued(() => given.turn && state.shown && advance(null))],
};
const ALWAYS = ["hint", "undo", "redo", "take-over", "real-game"];

page.actionOf = (event) => {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey)
    return key === "z" ? CONTROLS[event.shiftKey ? "redo" : "undo"][1] : undefined;
  const [id, [, action]] = Object.entries(CONTROLS).find(([, [own]]) => own === key) ?? ["", []];
  return isOpen() || ALWAYS.includes(id) || (id === "drop" && state.shown?.hand && isPaused())
    ? action
    : undefined;
};

page.decorate = (cubes) => {
  const advised = state.advised ? cellsOf(state.advised).map((at) => cube("candidate", at)) : [];
  const hand = isOpen() ? cubesInHand(state.game?.pitBefore(currentTurn()).length ?? 0) : [];
  element("pit", HTMLElement).dataset.held = isOpen() ? heldMove().answer : "";
  return [
    ...cubes.filter(({ kind }) => !advised.length || kind !== "candidate"),
    ...hand,
    ...advised,
  ];
};

const showRival = coalesced(async () =>
  show(
    "rival",
    state.shown && !state.shown.hand ? await ask("rival", { line: state.shown.line }) : "",
  ),
);

page.onTurn = () => {
  const { shown, game } = state;
  const graded = currentTurn() - Number(isOpen());
  const comment = game?.data.details[graded]?.comment;
  const better =
    !isOpen() && shown?.hand && game?.betterMove(graded) !== null
      ? " The green one is better. Undo, or go on."
      : "";
  show(
    "coach",
    shown
      ? comment
        ? `Turn ${graded + 1}: ${comment}${better}`
        : "Your move."
      : "Play from here to try another move.",
    comment && shown ? game?.verdictOf(graded) : "",
  );
  show("drop", isOpen() ? "Drop" : "Go on");
  show("copied", "");
  Object.entries({ open: isOpen(), playing: Boolean(shown?.hand), own: Boolean(shown) }).forEach(
    ([name, is]) => document.body.classList.toggle(name, is),
  );
  element("real-game", HTMLElement).hidden = !given.turn || !shown;
  element("save", HTMLButtonElement).disabled = !shown?.line.answers.length;
  element("undo", HTMLButtonElement).disabled = !state.past.length;
  element("redo", HTMLButtonElement).disabled = !state.future.length;
  state.advised = null;
  if (isPaused()) [refreshPlayers, refreshRanking, showRival].forEach((refresh) => refresh());
};
page.onPause = () => {
  page.onTurn();
  keep();
  draw();
};

const pit = element("pit", HTMLElement);
pit.addEventListener("pointerdown", (down) => {
  /** @param {PointerEvent} up */
  const release = (up) =>
    Math.hypot(up.x - down.x, up.y - down.y) < CLICK &&
    handling(() => pointAt(down.offsetX, down.offsetY))();
  pit.addEventListener("pointerup", release, { once: true });
});
Object.entries(CONTROLS).forEach(([id, [, action]]) => onClick(id, action));
onClick("copy", guarded(copyInput));
onClick("save", () => state.shown && saveText("game.json", state.shown.record));
document.body.classList.add("board");
element("all-games", HTMLElement).hidden = true;
element("view-box", HTMLDetailsElement).open = false;

queued(async () => {
  await start();
  // Unlike storage, a cookie is the same on every port.
  if (document.cookie.includes(VISITED)) return;
  document.cookie = `${VISITED}=1; path=/; max-age=31536000; samesite=strict`;
  await showRules();
})();
