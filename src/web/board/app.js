// The game on the board, and what belongs to this one visit to its current node.

import { Game } from "#web/board/game.js";
import { Hand } from "#web/board/hand.js";
import { ask } from "#web/board/server.js";
import { KeptGame, summaries } from "#web/board/storage.js";
import { readData } from "#web/common/dom.js";

/**
 * @typedef {object} Visit It is forgotten at the next jump.
 * @property {?Hand} hand
 * @property {boolean} wantsHint
 * @property {?string} shownPlayer Whose advice is drawn in the pit.
 * @property {string} copied The turn's input, once it is asked for.
 * @property {(() => void)[]} waiting Keys that came before the block did.
 */

/** @type {import("#web/board/server.js").Given} */
export const given = readData("given");

/** @returns {Visit} */
const newVisit = () => ({
  hand: null,
  wantsHint: false,
  shownPlayer: null,
  copied: "",
  waiting: [],
});

class App {
  kept = firstGame();
  #visit = newVisit();
  #visitNumber = -1;
  /** @type {"moves" | "players" | "tuning"} */
  tab = "moves";
  /** Draws the whole page from the current node. */
  render = () => {};

  get game() {
    return this.kept.game;
  }

  get visit() {
    if (this.#visitNumber !== this.game.visit) {
      this.#visitNumber = this.game.visit;
      this.#visit = newVisit();
    }
    return this.#visit;
  }

  /** Null while there is no block to move. After an undo it is where it was dropped. */
  get hand() {
    const { game, visit } = this;
    if (!game.openBlock) return null;
    if (!visit.hand) {
      visit.hand = new Hand(game.openBlock, game.setting.size);
      visit.hand.holdAnswer(game.current.next?.turn?.answer);
    }
    return visit.hand;
  }

  /** @param {KeptGame} kept */
  show(kept) {
    if (kept !== this.kept) {
      this.game.stop();
      this.game.onChange = () => {};
      if (kept.id !== this.kept.id) this.kept.forgetIfUntouched();
    }
    this.kept = kept;
    this.#visitNumber = -1;
    this.game.onChange = () => this.#follow();
    this.#follow();
  }

  /** @param {import("#web/board/server.js").Opening} opening */
  begin(opening) {
    this.show(new KeptGame(Game.open(opening, ask), null));
  }

  #follow() {
    const { game, kept, visit } = this;
    kept.save(given.run);
    if (location.hash !== `#${kept.id}`) history.replaceState(null, "", `#${kept.id}`);
    if (game.position().value) {
      for (const key of visit.waiting.splice(0)) key();
    }
    this.render();
  }
}

/** The game of this tab, or the one that was left, or else the one that the command asks for. */
function firstGame() {
  const { opening, key, has_turn: hasTurn } = given.invitation;
  const own = KeptGame.load(location.hash.slice(1), ask);
  if (own) return own;
  const left = summaries().find((summary) => {
    if (summary.run === given.run) return true;
    const goesOn = summary.result === "stopped" || opening.real.length > 0;
    return goesOn && (key === null || summary.key === key);
  });
  const kept = left && KeptGame.load(left.id, ask);
  if (!kept) return new KeptGame(Game.open(opening, ask), key);
  if (hasTurn && left.run !== given.run) {
    kept.game.returnToRealGame();
    kept.game.jump(kept.game.tree.nodes[opening.cursor]);
  }
  return kept;
}

export const app = new App();
