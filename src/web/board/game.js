// One game: its tree, the one path into it, and what the server has said about its nodes.
//
// An answer is stored on the node that it is about, whenever it comes, and never moves the cursor.
// Only `jump` does that. This file is free of the page, so that it can be tested alone.

import { GOES_ON, lineThrough, pathTo, select, Tree, turnsOf } from "#web/board/tree.js";

/**
 * @typedef {import("#web/board/tree.js").Node} Node
 * @typedef {import("#web/board/tree.js").Outcome} Outcome
 * @typedef {import("#web/board/server.js").Move} Move
 * @typedef {import("#web/board/server.js").Position} Position
 * @typedef {import("#web/board/server.js").Setting} Setting
 * @typedef {(question: string, fields: object) => Promise<any>} Ask
 *
 * @typedef {"never" | "if it matters" | "always"} LookBack When a node shows the better move for
 *   the one that led to it, instead of its own block.
 */

/**
 * @template T
 * @typedef {object} Answer It has neither a value nor an error while it is on its way.
 * @property {string} key What exactly was asked.
 * @property {T} [value]
 * @property {string} [error]
 * @property {Promise<void>} [arrived]
 */

/** A position with all its moves is large, so only this many nodes keep their answers. */
const REMEMBERED_NODES = 300;

export class Game {
  /** @type {Map<Node, Map<string, Answer<any>>>} By topic. The node that was used last is last. */
  #answers = new Map();
  /** @type {Set<string>} The topics of which a question is on its way. */
  #busy = new Set();
  /** @type {LookBack} */
  lookBack = "never";
  /** @type {?{who: string}} Stands for the run of a player that plays on. */
  run = null;
  /** Counts the jumps, so that a view can tell two visits to one node apart. */
  visit = 0;
  /** Counts the changes to the tree. */
  edits = 0;
  onChange = () => {};

  /**
   * @param {Setting} setting
   * @param {Tree} tree
   * @param {number} realMoves How many of the tree's first moves are those of a recorded game.
   * @param {Ask} ask
   */
  constructor(setting, tree, realMoves, ask) {
    this.setting = setting;
    this.tree = tree;
    this.realMoves = realMoves;
    this.ask = ask;
    this.current = tree.root;
  }

  /** @type {(opening: import("#web/board/server.js").Opening, ask: Ask) => Game} */
  static open({ setting, real, outcome, cursor }, ask) {
    const tree = new Tree();
    let node = tree.root;
    for (const [index, { turn, verdict }] of real.entries()) {
      node = tree.add(node, turn, index === real.length - 1 ? outcome : GOES_ON);
      node.verdict = verdict;
    }
    const game = new Game(setting, tree, real.length, ask);
    game.jump(tree.nodes[cursor]);
    return game;
  }

  /**
   * The one way to move the cursor. It stops a player that plays on, unless this is its own move.
   * @param {Node} node
   * @param {LookBack} lookBack
   * @param {Game["run"]} run
   */
  jump(node, lookBack = "never", run = null) {
    this.current = node;
    this.lookBack = lookBack;
    this.run = run;
    this.visit++;
    select(node);
    // What failed before is asked again.
    const answers = this.#answersOf(node);
    for (const [topic, answer] of answers) {
      if (answer.error) answers.delete(topic);
    }
    this.position(node);
    this.onChange();
  }

  /**
   * Makes a move in the current position, which must be known.
   * @param {Move} move
   * @param {Game["run"]} run
   */
  play({ answer, landing }, run = null) {
    const block = this.position().value?.block;
    if (!block) return;
    const outcome = landing ? block.if_it_fits : block.if_it_overflows;
    const child = this.tree.add(this.current, { block: block.index, answer, landing }, outcome);
    this.edits++;
    this.jump(child, run ? "never" : "if it matters", run);
  }

  /**
   * Lets a player move until the game ends or the user steps in.
   * @param {string} who
   * @param {() => object} valuesOf The player's sliders.
   * @param {() => Promise<void>} pause Between two moves.
   */
  async playOn(who, valuesOf, pause) {
    const run = { who };
    this.jump(this.current, "never", run);
    while (this.run === run && this.current.outcome.result === "stopped") {
      const position = this.position();
      const advice = this.#request(this.current, `advice ${who}`, "advice", {
        who,
        values: valuesOf(),
      });
      await Promise.all([position.arrived, advice.arrived, pause()]);
      if (this.run !== run) return;
      // The node keeps the reason, and the page shows it from there.
      if (position.error || !advice.value?.move) break;
      this.play(advice.value.move, run);
    }
    if (this.run === run) this.stop();
  }

  stop() {
    this.run = null;
    this.onChange();
  }

  /** @returns {Answer<Position>} */
  position(node = this.current) {
    return this.#request(node, "position", "position", {});
  }

  /**
   * What is known so far of a question about the current node. It is asked if it is new. While
   * another of its topic is on its way it waits, so that a slider does not flood the server.
   * @type {(topic: string, question: string, fields?: object) => Answer<any>}
   */
  answer(topic, question, fields = {}) {
    const known = this.#answersOf(this.current).get(topic);
    if (this.#busy.has(topic) && known?.key !== JSON.stringify(fields)) return { key: "" };
    return this.#request(this.current, topic, question, fields);
  }

  /** @type {(node: Node, topic: string, question: string, fields: object) => Answer<any>} */
  #request(node, topic, question, fields) {
    const answers = this.#answersOf(node);
    const key = JSON.stringify(fields);
    const known = answers.get(topic);
    if (known?.key === key) return known;
    /** @type {Answer<any>} */
    const answer = { key };
    answers.set(topic, answer);
    this.#busy.add(topic);
    answer.arrived = this.#fetch(node, question, fields, answer).then(() => {
      this.#busy.delete(topic);
      this.onChange();
    });
    return answer;
  }

  /** @type {(node: Node, question: string, fields: object, answer: Answer<any>) => Promise<void>} */
  async #fetch(node, question, fields, answer) {
    const answers = turnsOf(pathTo(node)).map((turn) => turn.answer);
    try {
      answer.value = await this.ask(question, {
        ...fields,
        line: { deal: this.setting.deal, answers },
      });
    } catch (error) {
      answer.error = error instanceof Error ? error.message : String(error);
      return;
    }
    const verdict = question === "position" ? answer.value.last?.verdict : null;
    if (verdict && verdict !== node.verdict) {
      node.verdict = verdict;
      this.edits++;
    }
  }

  /** @param {Node} node */
  #answersOf(node) {
    /** @type {Map<string, Answer<any>>} */
    const answers = this.#answers.get(node) ?? new Map();
    this.#answers.delete(node);
    this.#answers.set(node, answers);
    const [oldest] = this.#answers.keys();
    if (this.#answers.size > REMEMBERED_NODES) this.#answers.delete(oldest);
    return answers;
  }

  /** Whether the coach shows the better move instead of the next block. */
  get isLookingBack() {
    const last = this.position().value?.last;
    if (!last?.better) return false;
    return this.lookBack === "always" || (this.lookBack === "if it matters" && last.matters);
  }

  /** The block that the user may move now. */
  get openBlock() {
    return this.isLookingBack ? null : (this.position().value?.block ?? null);
  }

  /** @param {Node} node */
  isReal(node) {
    return this.realMoves > 0 && node.id <= this.realMoves;
  }

  /** Goes back to where the recorded game was left, and makes redo follow that again. */
  returnToRealGame() {
    let node = this.current;
    while (node.parent && !this.isReal(node)) node = node.parent;
    select(this.tree.nodes[this.realMoves]);
    this.jump(node);
  }

  /** The text of a replay file with the whole current line, from its first turn. */
  replayFile() {
    const line = lineThrough(this.current);
    const turns = turnsOf(line);
    const { outcome } = line[line.length - 1];
    const blocks = turns.filter((turn) => turn.landing).length;
    const { empty_replay: empty, deal } = this.setting;
    return `${JSON.stringify({ ...empty, deal, outcome, blocks, turns })}\n`;
  }
}
