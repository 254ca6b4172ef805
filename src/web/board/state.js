// The game on the board, with undo and redo. The tab keeps it through a reload.

import { ask } from "viewer/board/server.js";
import { show } from "viewer/dom.js";
import { Game, read, storedGame } from "viewer/game.js";
import { currentTurn, isAtEnd, isPaused, openGames, pauseAt } from "viewer/playback.js";

/**
 * @typedef {{case: string, start: ?object, answers: string[]}} Line As `src/board/line.rs` reads it.
 *
 * @typedef {object} Move
 * @property {string} answer
 * @property {number} rotation
 * @property {number} x
 * @property {number} z
 * @property {string} layers Where it comes to rest.
 * @property {boolean} fits
 * @property {import("viewer/game.js").Risk} [risk]
 *
 * @typedef {object} Shown A line as the server sees it.
 * @property {Line} line
 * @property {import("viewer/game.js").Data} game
 * @property {?{moves: Move[], turns: (?number)[][][]}} hand The block to place: its moves, and by rotation, axis and direction, the next rotation.
 * @property {import("viewer/game.js").Vector[][]} blocks The set.
 * @property {string} record The text of its replay file.
 */

/** @type {{first: Line, turn: ?number, bot: ?string, cases: [string, string][]}} */
export const given = read("board-contents");
const STORE = `blockout ${location.pathname}`;
const MAX_UNDOS = 400;

export const state = {
  /** @type {?Shown} Null while the recorded game is on the board. */
  shown: null,
  /** @type {?Game} */
  game: null,
  /** @type {(?Line)[]} */
  past: [],
  /** @type {(?Line)[]} */
  future: [],
  /** The turn at which the recorded game was left. */
  realTurn: given.turn ?? 1,
  /** @type {?Move} The move that is drawn beside the block. */
  advised: null,
};

/** The turn on the board, as a question names it. */
export const position = () => ({ line: state.shown?.line ?? null, turn: currentTurn() + 1 });

/** Whether the turn on the board waits for a move. */
export const isOpen = () =>
  Boolean(state.shown?.hand) &&
  isPaused() &&
  (isAtEnd() || currentTurn() === state.shown?.line.answers.length);

export function keep() {
  if (!state.shown && state.game) state.realTurn = currentTurn() + 1;
  const { shown, past, future, realTurn } = state;
  sessionStorage.setItem(STORE, JSON.stringify({ shown, past, future, realTurn }));
}

/** @param {?Shown} shown */
function display(shown) {
  state.shown = shown;
  state.game = shown ? new Game(shown.game) : storedGame(0);
  openGames([state.game]);
  pauseAt(
    shown ? state.game.turns - (shown.hand || state.game.isLost ? 1 : 0) : state.realTurn - 1,
  );
  if (shown?.hand) show("summary", shown.game.summary.replace(/, [^,]*$/, ""));
  show("notice", "");
  keep();
}

/** @type {(line: ?Line) => Promise<?Shown>} */
const load = async (line) => line && ask("show", { line });

/** @param {?Shown} shown The next thing on the board, which can be undone. */
export function advance(shown) {
  state.past = [...state.past.slice(-MAX_UNDOS), state.shown?.line ?? null];
  state.future = [];
  display(shown);
}

/** @type {(from: (?Line)[], to: (?Line)[]) => Promise<void>} */
async function travel(from, to) {
  if (!from.length) return;
  const shown = await load(from[from.length - 1]);
  from.pop();
  to.push(state.shown?.line ?? null);
  display(shown);
}

export const undo = () => travel(state.past, state.future);
export const redo = () => travel(state.future, state.past);

/** The line that ends just before the turn on the board. */
export async function lineHere() {
  if (state.shown)
    return { ...state.shown.line, answers: state.shown.line.answers.slice(0, currentTurn()) };
  return /** @type {Shown} */ (await ask("take-over", { position: position() })).line;
}

export async function takeOver() {
  advance(await load(await lineHere()));
}

/** @param {string} answer For the turn on the board. */
export async function play(answer) {
  const line = await lineHere();
  advance(await load({ ...line, answers: [...line.answers, answer] }));
}

export async function start() {
  const kept = JSON.parse(sessionStorage.getItem(STORE) ?? "null");
  Object.assign(state, kept);
  display(kept ? kept.shown : given.turn ? null : await load(given.first));
}
