// The game that the page carries, and the rules that rebuild its pits.

/**
 * @typedef {[number, number, number]} Vector x, y and z; y is up.
 * @typedef {bigint[]} Layers Bit masks from the floor up.
 * @typedef {?number} Risk Hundredths of a power of ten below 1. 0 is a lost game; null, no network.
 *
 * @typedef {object} Details
 * @property {?string} answer
 * @property {?number} ms
 * @property {string} stderr
 * @property {?string} loss Why this turn lost the game.
 * @property {string} comment
 * @property {?number} luck
 * @property {number} error
 * @property {[number, Risk][]} alternatives Indices of placements, the best first.
 *
 * @typedef {object} Game Turns are counted from 0.
 * @property {string} title
 * @property {string} summary
 * @property {string[]} remarks
 * @property {Vector} size
 * @property {string[]} verdict_names
 * @property {[string, string][]} placements Each move, and its block's layers in hexadecimal.
 * @property {Record<number, string>} pits The layers before some of the turns.
 * @property {number[]} gaps The turns after which some are missing.
 * @property {number[]} unlucky
 * @property {(?number)[]} moves For each turn, the index of its placement.
 * @property {number[]} heights The stack after each turn.
 * @property {Risk[]} risks After each turn.
 * @property {number[]} verdicts Indices of names.
 * @property {Record<number, Details | undefined>} details A long game has them for some turns only.
 *
 * @typedef {{index: number, kind: string}} Mark A mistake, a blunder, bad luck or a gap.
 */

/** @type {Game} */
export const game = JSON.parse(document.getElementById("game")?.textContent ?? "");
export const TURNS = game.moves.length;
export const FULL_LAYER = (1n << BigInt(game.size[0] * game.size[2])) - 1n;

/** @type {(index: number) => string} */
export const verdictOf = (index) => game.verdict_names[game.verdicts[index]];

/** @type {Mark[]} In the order of the turns. */
export const marks = [
  ...game.verdicts.map((_, index) => ({ index, kind: verdictOf(index) })).filter(({ kind }) => kind === "mistake" || kind === "blunder"),
  ...game.unlucky.map((index) => ({ index, kind: "luck" })),
  ...game.gaps.map((index) => ({ index, kind: "gap" })),
].sort((a, b) => a.index - b.index);

/** @type {(hex: string) => Layers} */
const parseLayers = (hex) => (hex ? hex.split(" ").map((layer) => BigInt(`0x${layer}`)) : []);

/**
 * The pit before a turn: the last stored one, with the moves since.
 * @param {number} index
 */
export function pitBefore(index) {
  let stored = index;
  while (!(stored in game.pits)) stored--;
  let pit = parseLayers(game.pits[stored]);
  for (const move of game.moves.slice(stored, index)) {
    pit = merge(pit, dropped(pit, move)).filter((layer) => layer !== FULL_LAYER);
  }
  return pit;
}

/**
 * A placement's cubes where they come to rest.
 * @param {Layers} pit
 * @param {?number} placement
 * @returns {Layers}
 */
export function dropped(pit, placement) {
  if (placement === null) return [];
  const block = parseLayers(game.placements[placement][1]);
  let base = pit.length;
  while (base > 0 && block.every((layer, y) => (layer & (pit[base - 1 + y] ?? 0n)) === 0n)) base--;
  return [...Array(base).fill(0n), ...block];
}

/** @type {(a: Layers, b: Layers) => Layers} */
export const merge = (a, b) => Array.from({ length: Math.max(a.length, b.length) }, (_, y) => (a[y] ?? 0n) | (b[y] ?? 0n));

/**
 * @param {Layers} layers
 * @returns {Vector[]}
 */
export function cellsOf(layers) {
  const [width] = game.size;
  return layers.flatMap((layer, y) => {
    const bits = [...layer.toString(2)].reverse();
    return bits.flatMap((bit, cell) => (bit === "1" ? [vector(cell % width, y, Math.floor(cell / width))] : []));
  });
}

/** @param {Risk} risk */
export function riskText(risk) {
  if (risk === null) return "unknown";
  if (risk === 0) return "lost";
  const odds = 10 ** (risk / 100);
  if (odds < 10) return `${Math.round(100 / odds)}%`;
  return `1 in ${roundNumber(odds)}`;
}

/**
 * Such as 4,300 or 2.5×10¹².
 * @param {number} value At least 1.
 */
export function roundNumber(value) {
  if (value < 1e6) return number(Number(value.toPrecision(2)));
  const [digit, power] = value.toExponential(1).split("e+");
  return `${digit === "1.0" ? "" : `${digit}×`}10${[...power].map((char) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(char)]).join("")}`;
}

/** @type {(value: number) => string} */
export const number = (value) => value.toLocaleString("en");

/** @type {(x: number, y: number, z: number) => Vector} */
export const vector = (x, y, z) => [x, y, z];

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
