// The games that the page carries. Each turn comes with where its block lands and what it clears.

import { readData } from "#web/common/dom.js";
import { cellsOf, parseLayers } from "#web/scene/geometry.js";

/**
 * @typedef {import("#web/scene/geometry.js").Vector} Vector
 * @typedef {import("#web/scene/geometry.js").Layers} Layers
 * @typedef {import("#web/common/words.js").Risk} Risk
 * @typedef {[placement: number, base: number, risk: Risk]} Alternative A move that the judge looked at.
 *
 * @typedef {object} Details
 * @property {?string} answer
 * @property {?number} ms
 * @property {string} stderr
 * @property {?string} loss Why this turn lost the game.
 * @property {string} comment
 * @property {?string} luck The factor by which the block changed the odds of a loss.
 * @property {?string} error The same for the move.
 * @property {Alternative[]} alternatives The best first.
 *
 * @typedef {object} Data One game. Turns are counted from 0.
 * @property {string} title
 * @property {?string} player
 * @property {boolean} is_lost
 * @property {boolean} is_won
 * @property {string} summary
 * @property {string[]} remarks
 * @property {number[]} decisive The turns that did the most harm, the worst first.
 * @property {?number} collapse The turn from which a lost game's pit was never safe again.
 * @property {Vector} size
 * @property {string[]} verdict_names
 * @property {[string, string][]} placements Each move, and its block's layers in hexadecimal.
 * @property {Record<number, string>} pits The layers before some of the turns.
 * @property {number[]} gaps The turns after which some are missing.
 * @property {number[]} unlucky
 * @property {(?number)[]} moves For each turn, the index of its placement.
 * @property {number[]} bases The layer of each block's lowest cube.
 * @property {number[]} clears For each turn, a bit for each layer that goes, from its base up.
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

/** @type {Contents} */
export const contents = readData("contents");

/** @param {number} place In the list. */
export const storedGame = (place) => new Game(readData(`game-${place}`));

export class Game {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.isLost = data.is_lost;
    this.size = data.size;
    this.turns = data.moves.length;
    /** @type {Mark[]} In the order of the turns. */
    this.marks = [];
    for (const index of data.verdicts.keys()) {
      const kind = this.verdictOf(index);
      if (kind === "mistake" || kind === "blunder") this.marks.push({ index, kind });
    }
    for (const index of data.unlucky) this.marks.push({ index, kind: "luck" });
    for (const index of data.gaps) this.marks.push({ index, kind: "gap" });
    this.marks.sort((a, b) => a.index - b.index);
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
    if (!isAtFault) return null;
    return this.data.details[index]?.alternatives[0] ?? null;
  }

  /**
   * @param {number} index
   * @returns {import("#web/scene/cubes.js").Drop}
   */
  drop(index) {
    const [width, height] = this.size;
    const landed = this.landed(this.data.moves[index], this.data.bases[index]);
    return {
      before: cellsOf(this.pitBefore(index), width),
      landed: cellsOf(landed, width),
      clears: [...landed.keys()].filter((y) => this.isCleared(index, y)),
      overflows: landed.length > height,
      fall: Math.max(height - this.data.bases[index], 1),
    };
  }

  /** @param {Alternative} alternative */
  cellsOfAlternative([placement, base]) {
    return cellsOf(this.landed(placement, base), this.size[0]);
  }

  /**
   * The pit before a turn: the last stored one, with the moves since.
   * @param {number} index
   */
  pitBefore(index) {
    let turn = index;
    while (!(turn in this.data.pits)) turn--;
    let pit = parseLayers(this.data.pits[turn]);
    for (; turn < index; turn++) {
      const landed = this.landed(this.data.moves[turn], this.data.bases[turn]);
      for (const [y, cubes] of landed.entries()) pit[y] = (pit[y] ?? 0n) | cubes;
      pit = pit.filter((_, y) => !this.isCleared(turn, y));
    }
    return pit;
  }

  /** @type {(index: number, y: number) => boolean} */
  isCleared(index, y) {
    const above = y - this.data.bases[index];
    return above >= 0 && (this.data.clears[index] & (1 << above)) !== 0;
  }

  /** @type {(placement: ?number, base: number) => Layers} */
  landed(placement, base) {
    if (placement === null) return [];
    return [...Array(base).fill(0n), ...parseLayers(this.data.placements[placement][1])];
  }
}
