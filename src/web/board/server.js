// Questions to the server, and the forms of its answers. `src/lab/study/board/api.rs` lists them.

/**
 * @typedef {import("#web/scene/geometry.js").Vector} Vector
 * @typedef {import("#web/board/tree.js").Outcome} Outcome
 * @typedef {import("#web/board/tree.js").Turn} Turn
 *
 * @typedef {object} Move
 * @property {string} answer
 * @property {number} rotation
 * @property {string} layers Its cubes where they come to rest.
 * @property {Turn["landing"]} landing Null if it overflows.
 * @property {number[]} clears
 * @property {number} [risk]
 *
 * @typedef {object} Block The one that waits for a move.
 * @property {number} index
 * @property {Move[]} moves
 * @property {(?{rotation: number, quarters: number})[][][]} turns By rotation, axis and direction.
 * @property {Outcome} if_it_fits
 * @property {Outcome} if_it_overflows
 * @property {string} input The turn as a bot reads it.
 *
 * @typedef {object} GradedMove
 * @property {string} before The pit.
 * @property {?Move} played
 * @property {string} verdict
 * @property {string} comment
 * @property {?Move} better
 * @property {boolean} matters
 *
 * @typedef {{pit: string, last: ?GradedMove, block: ?Block}} Position
 * @typedef {{move: ?Move, failure: ?string, stderr: string}} Advice
 *
 * @typedef {object} Setting What stays the same all through a game.
 * @property {{case: string, pit: ?string, turns_before: number, length: number}} deal
 * @property {string} title
 * @property {string} kind
 * @property {Vector} size
 * @property {Vector[][]} blocks
 * @property {object} empty_replay
 * @property {?string} caveat
 * @property {?string} real_result
 *
 * @typedef {{setting: Setting, real: {turn: Turn, verdict: string}[], outcome: Outcome, cursor: number}} Opening
 *
 * @typedef {object} Given What the page comes with.
 * @property {{opening: Opening, key: ?string, has_turn: boolean, stderr: string[]}} invitation
 * @property {number} run Tells this run of the server from earlier ones.
 * @property {?string} bot
 * @property {{case: string, label: string}[]} official
 * @property {?string} port_notice
 */

const GONE =
  "The board's server is gone. You can still save this game. To play on, start `blockout board` again and open its new address.";

/**
 * Fails with the server's own words.
 * @type {import("#web/board/game.js").Ask}
 */
export async function ask(question, fields) {
  const body = JSON.stringify({ ask: question, ...fields });
  const response = await fetch(location.pathname, { method: "POST", body }).catch(() => null);
  if (!response || response.status === 403) throw new Error(GONE);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
