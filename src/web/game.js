// The games that the page carries, and the rules that rebuild their pits.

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
 * @typedef {object} Data One game. Turns are counted from 0.
 * @property {string} title
 * @property {?string} player
 * @property {boolean} is_lost
 * @property {string} summary
 * @property {string[]} remarks
 * @property {number[]} decisive The turns that did the most harm, the worst first.
 * @property {?number} collapse The turn from which a lost game's pit was never calm again.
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
 *
 * @typedef {object} Contents
 * @property {{case: string, player: ?string, result: string, lost: boolean, decisive: ?number}[]} list
 * @property {?{index: number, sentences: string[]}} parting Where the games part, if they are two on the same blocks.
 */

/** @param {string} id */
export const read = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "");

/** @type {Contents} */
export const contents = read("contents");

/** @type {(hex: string) => Layers} */
export const parseLayers = (hex) =>
  hex ? hex.split(" ").map((layer) => BigInt(`0x${layer}`)) : [];

/** @param {number} place In the list. */
export const storedGame = (place) => new Game(read(`game-${place}`));

export class Game {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    const { moves, size, verdicts, unlucky, gaps } = this.data;
    this.isLost = data.is_lost;
    this.size = size;
    this.turns = moves.length;
    this.fullLayer = (1n << BigInt(size[0] * size[2])) - 1n;
    /** @type {Mark[]} In the order of the turns. */
    this.marks = [
      ...verdicts
        .map((_, index) => ({ index, kind: this.verdictOf(index) }))
        .filter(({ kind }) => kind === "mistake" || kind === "blunder"),
      ...unlucky.map((index) => ({ index, kind: "luck" })),
      ...gaps.map((index) => ({ index, kind: "gap" })),
    ].sort((a, b) => a.index - b.index);
  }

  /** @param {number} index */
  verdictOf(index) {
    return this.data.verdict_names[this.data.verdicts[index]];
  }

  /**
   * The better move, for a turn whose own is at fault.
   * @param {number} index
   */
  betterMove(index) {
    const isAtFault = ["inaccuracy", "mistake", "blunder"].includes(this.verdictOf(index));
    return (isAtFault ? this.data.details[index]?.alternatives[0]?.[0] : null) ?? null;
  }

  /**
   * The pit before a turn: the last stored one, with the moves since.
   * @param {number} index
   */
  pitBefore(index) {
    let stored = index;
    while (!(stored in this.data.pits)) stored--;
    let pit = parseLayers(this.data.pits[stored]);
    for (const move of this.data.moves.slice(stored, index)) {
      pit = merge(pit, this.dropped(pit, move)).filter((layer) => layer !== this.fullLayer);
    }
    return pit;
  }

  /**
   * A placement's cubes where they come to rest.
   * @param {Layers} pit
   * @param {?number} placement
   * @returns {Layers}
   */
  dropped(pit, placement) {
    if (placement === null) return [];
    const block = parseLayers(this.data.placements[placement][1]);
    let base = pit.length;
    while (base > 0 && block.every((layer, y) => (layer & (pit[base - 1 + y] ?? 0n)) === 0n))
      base--;
    return [...Array(base).fill(0n), ...block];
  }

  /**
   * @param {Layers} layers
   * @returns {Vector[]}
   */
  cellsOf(layers) {
    const [width] = this.size;
    return layers.flatMap((layer, y) => {
      const bits = [...layer.toString(2)].reverse();
      return bits.flatMap((bit, cell) =>
        bit === "1" ? [vector(cell % width, y, Math.floor(cell / width))] : [],
      );
    });
  }
}

/** @type {(a: Layers, b: Layers) => Layers} */
export const merge = (a, b) =>
  Array.from({ length: Math.max(a.length, b.length) }, (_, y) => (a[y] ?? 0n) | (b[y] ?? 0n));

/** @param {Risk} risk */
export function riskText(risk) {
  if (risk === null) return "unknown";
  if (risk === 0) return "lost";
  if (risk > 1500) return "next to none";
  const odds = 10 ** (risk / 100);
  if (odds < 10) return `${Math.round(100 / odds)}%`;
  return `1 in ${odds < 1e6 ? roundNumber(odds) : odds.toLocaleString("en", { notation: "compact", compactDisplay: "long", maximumSignificantDigits: 2 })}`;
}

/** @type {(risk: Risk) => string} What to add to a move. */
export const riskPhrase = (risk) =>
  risk === null ? "" : risk === 0 ? ", which loses" : `, risk ${riskText(risk)}`;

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
