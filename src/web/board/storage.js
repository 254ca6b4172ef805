// Keeps games and settings in the browser. `docs/formats.md` describes what is stored.

import { Game } from "#web/board/game.js";
import { lineThrough, select, Tree } from "#web/board/tree.js";

/**
 * @typedef {object} Summary What the list of games shows. It is small, so a jump writes only this.
 * @property {string} id
 * @property {string} title
 * @property {number} time
 * @property {number} moves How many the tree has.
 * @property {string} result That of its current line.
 * @property {number} cursor A node's id.
 * @property {number} end The id of the current line's last node.
 * @property {string} revision Another one for each new move, so that a tab notices another's.
 * @property {?string} key That of the command which opened it.
 * @property {number} run That of the server on which it was last played.
 */

const VERSION = 1;
const SUMMARY = "blockout-summary ";
const MOVES = "blockout-moves ";

const randomId = () => Math.random().toString(36).slice(2, 12);

/**
 * Null if there is nothing to read, or storage is blocked.
 * @param {string} key
 */
export function read(key) {
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? "null");
    return stored?.version === VERSION ? stored : null;
  } catch {
    return null;
  }
}

/**
 * Returns whether it was stored.
 * @type {(key: string, content: object) => boolean}
 */
export function write(key, content) {
  try {
    localStorage.setItem(key, JSON.stringify({ ...content, version: VERSION }));
    return true;
  } catch {
    return false;
  }
}

/** @returns {Summary[]} The newest first. */
export function summaries() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(SUMMARY));
    return keys.flatMap((key) => read(key) ?? []).sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

/** @param {string} id That of one of the summaries. */
export function forget(id) {
  localStorage.removeItem(SUMMARY + id);
  localStorage.removeItem(MOVES + id);
}

/** A game, and its place in the storage. */
export class KeptGame {
  /** What this tab last read or wrote. */
  #revision = "";
  #moves = -1;
  #edits = -1;
  isKept = true;

  /**
   * @param {Game} game
   * @param {?string} key
   */
  constructor(game, key, id = randomId()) {
    this.game = game;
    this.key = key;
    this.id = id;
  }

  /**
   * Null if it is not there, or damaged.
   * @type {(id: string, ask: import("#web/board/game.js").Ask) => ?KeptGame}
   */
  static load(id, ask) {
    try {
      /** @type {Summary} */
      const { key, revision, cursor, end } = read(SUMMARY + id);
      const { setting, real_moves: realMoves, nodes } = read(MOVES + id);
      const game = new Game(setting, Tree.fromStored(nodes), realMoves, ask);
      select(game.tree.nodes[end]);
      game.jump(game.tree.nodes[cursor]);
      const kept = new KeptGame(game, key, id);
      kept.#revision = revision;
      kept.#moves = nodes.length;
      kept.#edits = game.edits;
      return kept;
    } catch {
      return null;
    }
  }

  /** @param {number} run The server's. */
  save(run) {
    const { game } = this;
    const moves = game.tree.nodes.length - 1;
    const hasNewMoves = moves !== this.#moves;
    /** @type {?Summary} */
    const stored = read(SUMMARY + this.id);
    if (stored && stored.revision !== this.#revision) {
      // Another tab has played on in this game. Both are kept, once this one has played too.
      if (!hasNewMoves) return;
      this.id = randomId();
    }
    if (hasNewMoves || game.edits !== this.#edits || !stored) {
      const content = {
        setting: game.setting,
        real_moves: game.realMoves,
        nodes: game.tree.toStored(),
      };
      this.isKept = write(MOVES + this.id, content);
      if (!this.isKept) return;
    }
    const end = lineThrough(game.current).pop() ?? game.current;
    /** @type {Summary} */
    const summary = {
      id: this.id,
      title: game.setting.title,
      time: Date.now(),
      moves,
      result: end.outcome.result,
      cursor: game.current.id,
      end: end.id,
      revision: hasNewMoves ? randomId() : this.#revision,
      key: this.key,
      run,
    };
    this.isKept = write(SUMMARY + this.id, summary);
    if (!this.isKept) return;
    this.#revision = summary.revision;
    this.#moves = moves;
    this.#edits = game.edits;
  }

  /** Takes it out of the storage if nobody has put any work into it. */
  forgetIfUntouched() {
    const isSetUp = this.game.setting.deal.pit !== null;
    if (read(SUMMARY + this.id)?.moves === 0 && !isSetUp) forget(this.id);
  }
}
