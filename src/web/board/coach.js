// What the coach says about the current node, and which of the pad's buttons work there.

import { app, given } from "#web/board/app.js";
import { camera, options } from "#web/board/stage.js";
import { pathTo } from "#web/board/tree.js";
import { element, enable, fill, make, reveal, show } from "#web/common/dom.js";
import { number, riskPhrase } from "#web/common/words.js";

const NOT_KEPT =
  "This browser cannot keep the game: its storage is blocked or full. Save the game before you leave, or delete old ones under Games.";

const OVERFLOW = "The pit is full";

/** @type {Record<string, "right" | "up" | "near">} */
const TURNS = {
  "tip-up": "right",
  "tip-down": "right",
  "swing-left": "up",
  "swing-right": "up",
  "spin-left": "near",
  "spin-right": "near",
};

/** @type {unknown} The review whose turns are listed. */
let listedReview = null;

/** @returns {import("#web/board/game.js").Answer<?import("#web/board/server.js").Move> | null} */
export function hintAnswer() {
  return app.visit.wantsHint && app.hand ? app.game.answer("hint", "hint") : null;
}

export function showCoach() {
  const { game } = app;
  const { current, setting } = game;
  const position = game.position();
  const isOver = current.outcome.result !== "stopped";
  document.title = `BlockOut: ${setting.title}`;
  document.body.classList.toggle("over", isOver);
  document.body.classList.toggle("looking-back", game.isLookingBack);
  show("title", setting.title);
  show("heading", heading(), current.outcome.result);
  show("coach", position.error ?? comment(), position.error ? "blunder" : (current.verdict ?? ""));
  show("hint-text", hintText());
  show("caveat", setting.caveat ?? "");
  show("storage-notice", app.kept.isKept ? "" : NOT_KEPT);
  show("copied", app.visit.copied);
  const isOwnRecording = game.isReal(current) && app.kept.key === given.invitation.key;
  show("stderr", (isOwnRecording && given.invitation.stderr[current.depth - 1]) || "");

  const better = position.value?.last?.better;
  reveal("try-again", game.isLookingBack || current.outcome.result === "loss");
  reveal("go-on", game.isLookingBack && !isOver);
  reveal("show-better", Boolean(better) && Boolean(app.hand) && !game.run && !app.visit.wantsHint);
  reveal("stop", game.run !== null);
  reveal("play-again", isOver);
  reveal("real-game", game.realMoves > 0 && !game.isReal(current));
  showEnding(isOver);
  showPad();
}

function heading() {
  const { current, setting } = app.game;
  const { turns_before: before, length } = setting.deal;
  const { result } = current.outcome;
  if (result === "win") return `Won, with ${number(before + current.depth)} blocks`;
  if (result === "loss") return `Lost at turn ${number(before + current.depth)}`;
  const turn = before + current.depth + (app.game.isLookingBack ? 0 : 1);
  return `Turn ${number(turn)} of ${number(before + length)}`;
}

function comment() {
  const { game } = app;
  const position = game.position().value;
  if (!position) return "…";
  const sentences = [];
  const { cause } = game.current.outcome;
  if (cause) sentences.push(cause === OVERFLOW ? "The block sticks out of the pit." : `${cause}.`);
  else if (position.last && game.openBlock) sentences.push("The turn before:");
  if (position.last) sentences.push(position.last.comment);
  else sentences.push("Your move. Turn the block, put it in its place, and drop it.");
  if (position.last?.better && (game.isLookingBack || cause))
    sentences.push("The green move is better.");
  const isRealEnd = game.realMoves > 0 && game.current.id === game.realMoves;
  if (isRealEnd && game.setting.real_result) {
    sentences.push(`The recorded game ends here: ${game.setting.real_result}.`);
  }
  return sentences.join(" ");
}

function hintText() {
  const hint = hintAnswer();
  if (!hint) return "";
  if (hint.value === null) return "Every move overflows.";
  if (!hint.value) return hint.error ?? "…";
  const isHeld = app.hand?.held.move.answer === hint.value.answer;
  const next = isHeld ? "You hold it, so drop it." : "Ask again to line it up.";
  return `The green move is best${riskPhrase(hint.value.risk)}. ${next}`;
}

/** @param {boolean} isOver */
function showEnding(isOver) {
  const { game } = app;
  reveal("ending", isOver);
  if (!isOver) return;
  const review = game.answer("review", "review");
  const rival = game.answer("rival", "rival");
  show("remarks", review.value?.remarks.join(" ") ?? review.error ?? "Reviewing the game…");
  show("rival", rival.value ?? "");
  if (listedReview === review.value) return;
  listedReview = review.value;
  const path = pathTo(game.current);
  /** @type {number[]} */
  const decisive = review.value?.decisive ?? [];
  const buttons = decisive.map((index) => {
    const node = path[index + 1];
    const turn = number(game.setting.deal.turns_before + node.depth);
    const onclick = () => game.jump(node, "always");
    return make("button", { className: `chip ${node.verdict}`, onclick }, `Turn ${turn}`);
  });
  fill("decisive", buttons.length ? ["What mattered most:", ...buttons] : []);
}

function showPad() {
  const { game, hand } = app;
  // While a block is on its way the pad stays as it is, or it would flicker at every move.
  if (game.position().value || game.position().error) {
    for (const id of ["left", "right", "away", "nearer", "cycle", "drop", "hint", "copy"])
      enable(id, Boolean(hand));
    for (const [id, screenAxis] of Object.entries(TURNS)) {
      enable(id, Boolean(hand?.turning(camera.directions()[screenAxis])));
    }
  }
  enable("undo", game.current.parent !== null);
  enable("redo", game.current.next !== null);
  enable("save", game.tree.nodes.length > 1);
  element("see-through", HTMLElement).ariaPressed = String(options.seesThrough);
}
