// The game that the page carries.

/**
 * @typedef {[number, number, number]} Vector x, y and z; y is up.
 *
 * @typedef {object} Turn
 * @property {string} pit The layers before the move, from the floor up, as hexadecimal bit masks.
 * @property {string} block The block's layers in the same form; empty if there was no legal move.
 * @property {number} base The layer where the block's lowest cube lands.
 * @property {number} height The stack's height after the move.
 * @property {?number} cleared Null if the move lost or is unknown.
 * @property {?number} risk After the move; null where no network covers the game.
 * @property {?string} answer
 * @property {?number} ms
 * @property {string} stderr
 *
 * @typedef {object} Game
 * @property {string} title
 * @property {string} summary
 * @property {Vector} size
 * @property {Turn[]} turns
 */

/** @type {Game} */
export const game = JSON.parse(document.getElementById("game")?.textContent ?? "");

/**
 * The cells of some layers.
 * @param {string} layers
 * @param {number} base The height of the first.
 * @returns {Vector[]}
 */
export function cellsOf(layers, base) {
  const [width] = game.size;
  return layers.split(" ").flatMap((hex, y) => {
    const bits = [...BigInt(`0x0${hex}`).toString(2)].reverse();
    return bits.flatMap((bit, cell) => (bit === "1" ? [vector(cell % width, base + y, Math.floor(cell / width))] : []));
  });
}

/** @type {(x: number, y: number, z: number) => Vector} */
export const vector = (x, y, z) => [x, y, z];

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
