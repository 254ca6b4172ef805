// The list of moves: the current line, with each turn's variations beside it.

import { app } from "#web/board/app.js";
import { lineThrough } from "#web/board/tree.js";
import { element, fill, make } from "#web/common/dom.js";
import { number } from "#web/common/words.js";

/** @typedef {import("#web/board/tree.js").Node} Node */

/** How many turns before and after the current one are listed. The slider reaches them all. */
const REACH = 100;

const list = element("move-list", HTMLElement);
const slider = element("seek", HTMLInputElement);
/** What the list was last built from. */
let built = { game: {}, visit: -1, edits: -1 };

export function showMoves() {
  const { game } = app;
  if (
    built.game === game &&
    built.visit === game.visit &&
    built.edits === game.edits &&
    list.scrollHeight
  )
    return;
  built = { game, visit: game.visit, edits: game.edits };
  const line = lineThrough(game.current);
  const { depth } = game.current;
  slider.max = String(line.length - 1);
  slider.valueAsNumber = depth;
  const listed = line.slice(Math.max(1, depth - REACH), depth + REACH);
  fill(
    "move-list",
    listed.length ? listed.map(rowOf) : ["Your moves will be listed here, each with its grade."],
  );
  const current = list.querySelector("[aria-current=true]");
  list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
}

/** @param {Node} node One of the current line. */
function rowOf(node) {
  const turn = number(app.game.setting.deal.turns_before + node.depth);
  const chips = (node.parent?.children ?? []).map((sibling) => chipOf(sibling, sibling === node));
  return make("div", {}, make("span", {}, turn), ...chips);
}

/** @type {(node: Node, isInLine: boolean) => HTMLElement} */
function chipOf(node, isInLine) {
  const { game } = app;
  let text = node.verdict ?? "…";
  if (game.isReal(node) && node.parent?.children.length !== 1) text += ", real";
  if (node.outcome.result !== "stopped") text += node.outcome.result === "win" ? ", won" : ", lost";
  const chip = make(
    "button",
    {
      className: `chip ${node.verdict ?? ""} ${isInLine ? "" : "aside"}`,
      // The keys go through the moves, so Tab need not stop at each.
      tabIndex: -1,
      onclick: () => game.jump(node, "always"),
    },
    text,
    make("small", {}, node.turn?.answer ?? ""),
  );
  chip.ariaCurrent = String(node === game.current);
  return chip;
}

slider.addEventListener("input", () =>
  app.game.jump(lineThrough(app.game.current)[slider.valueAsNumber]),
);
