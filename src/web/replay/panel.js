// The text beside the pit: the turns that mattered, the turn's numbers and candidates, and the marks.

import { element, fill, reveal, rowButton, show } from "#web/common/dom.js";
import { counted, number, riskPhrase, riskText } from "#web/common/words.js";
import { contents } from "#web/replay/game.js";

/**
 * @typedef {import("#web/replay/game.js").Game} Game
 * @typedef {import("#web/replay/game.js").Mark} Mark
 * @typedef {import("#web/replay/game.js").Alternative} Alternative
 */

/** A long game lists only its last marks. The buttons reach them all. */
const LISTED_MARKS = 300;
/** @type {Record<string, string>} */
const MARK_NAMES = {
  mistake: "mistake",
  blunder: "blunder",
  luck: "bad luck",
  gap: "turns missing after it",
};

/**
 * @param {Game} game
 * @param {(index: number) => void} goTo
 */
export function showGame(game, goTo) {
  const { title, summary, remarks, decisive, collapse } = game.data;
  document.title = `BlockOut: ${title}`;
  show("title", title);
  show("summary", summary, game.isLost ? "loss" : game.data.is_won ? "win" : "");
  show("remarks", remarks.join("\n"));
  show("decisive-heading", game.isLost ? "The turns that decided it" : "The worst turns");
  /** @type {(index: number, text: string, kind: string) => HTMLElement} */
  const row = (index, text, kind) =>
    rowButton([`Turn ${number(index + 1)}`, text], kind, () => goTo(index));
  const rows = decisive.map((index) =>
    game.betterMove(index) === null && game.data.unlucky.includes(index)
      ? row(index, "bad luck", "luck")
      : row(index, game.verdictOf(index), game.verdictOf(index)),
  );
  if (collapse !== null) rows.push(row(collapse, "never safe again", "risk"));
  if (contents.parting) rows.unshift(row(contents.parting.index, "the games part", "candidate"));
  element("decisive", HTMLElement).replaceChildren(...rows);
}

/**
 * @param {Mark[]} marks
 * @param {(index: number) => void} goTo
 */
export function showMarks(marks, goTo) {
  const listed = marks.slice(-LISTED_MARKS);
  let count = listed.length ? `${listed.length} in all` : "none";
  if (listed.length < marks.length) count = `the last ${listed.length} of ${number(marks.length)}`;
  show("mark-count", count);
  const rows = listed.map(({ index, kind }) => {
    const row = rowButton([`Turn ${number(index + 1)}`, MARK_NAMES[kind]], kind, () => goTo(index));
    row.dataset.index = String(index);
    return row;
  });
  element("marks", HTMLElement).replaceChildren(...rows);
}

/**
 * Scrolls the list of marks, and not the panel, to the turn.
 * @param {number} index
 */
export function followMarks(index) {
  const list = element("marks", HTMLElement);
  const rows = [...list.querySelectorAll("button")];
  rows.forEach((row) =>
    row.setAttribute("aria-current", String(Number(row.dataset.index) === index)),
  );
  const next = rows.find((row) => Number(row.dataset.index) >= index) ?? rows.at(-1);
  if (next) list.scrollTop = next.offsetTop - list.clientHeight / 2 + next.offsetHeight / 2;
}

/**
 * @param {Game} game
 * @param {number} index
 * @param {(alternative: Alternative) => void} choose Called with the candidate that the user picks.
 */
export function showTurn(game, index, choose) {
  const { moves, placements, risks } = game.data;
  const details = game.data.details[index];
  const move = moves[index];
  const isLost = Boolean(details?.loss) || (index === game.turns - 1 && game.isLost);
  show("comment", commentOn(game, index, isLost), isLost ? "blunder" : game.verdictOf(index));
  show("parting", contents.parting?.index === index ? contents.parting.sentences.join("\n") : "");
  show("answer", details?.answer ?? (move === null ? "none" : placements[move][0]));
  show("time", typeof details?.ms === "number" ? `${details.ms} ms` : "unknown");
  show("height", stackText(game, index));
  show("risk", isLost ? "lost" : riskText(risks[index]));
  show("luck", details?.luck ? `×${details.luck}` : "unknown");
  show(
    "error",
    details?.error && game.verdictOf(index) !== "unknown" ? `×${details.error}` : "unknown",
  );
  showStderr(details?.stderr ?? "", isLost);
  showCandidates(game, index, choose);
}

/** @type {(game: Game, index: number, isLost: boolean) => string} */
function commentOn(game, index, isLost) {
  const details = game.data.details[index];
  const sentences = [];
  if (isLost) sentences.push(`The game is lost here${details?.loss ? `: ${details.loss}` : ""}.`);
  if (details) {
    sentences.push(details.comment);
  } else {
    sentences.push(`Verdict: ${game.verdictOf(index)}.`);
    sentences.push("In a game this long, only the ending and the mistakes have details.");
  }
  if (game.data.gaps.includes(index)) sentences.push("Turns are missing after this one.");
  return sentences.join(" ");
}

/** @type {(text: string, isLost: boolean) => void} */
function showStderr(text, isLost) {
  show("stderr", text);
  reveal("stderr-section", text !== "");
  element("stderr-section", HTMLElement).className = isLost ? "urgent" : "";
  // A crash usually says why at the end, but a stack trace says it first.
  const stderr = element("stderr", HTMLElement);
  stderr.scrollTop = /^\s+at /m.test(text) ? 0 : stderr.scrollHeight;
}

/** @type {(game: Game, index: number, choose: (alternative: Alternative) => void) => void} */
function showCandidates(game, index, choose) {
  const alternatives = game.data.details[index]?.alternatives ?? [];
  const rows = alternatives.map((alternative, rank) => {
    const [placement, , risk] = alternative;
    const roles = [];
    if (rank === 0) roles.push("best");
    if (placement === game.data.moves[index]) roles.push("played");
    const [answer] = game.data.placements[placement];
    const figure = risk === null ? `rank ${rank + 1}` : riskText(risk);
    const row = rowButton([answer, roles.join(", "), figure], "", () => choose(alternative));
    row.dataset.placement = String(placement);
    return row;
  });
  fill("candidates", rows);
  reveal("candidates-section", rows.length > 0);
}

/** @param {?number} placement */
export function markCandidate(placement) {
  for (const row of element("candidates", HTMLElement).querySelectorAll("button")) {
    row.setAttribute("aria-pressed", String(row.dataset.placement === String(placement)));
  }
}

/**
 * A game's turn in a line, for the caption of its pit.
 * @param {Game} game
 * @param {number} index
 */
export function captionOf(game, index) {
  if (index >= game.turns) return game.data.summary;
  const move = game.data.moves[index];
  const answer = move === null ? "no move" : game.data.placements[move][0];
  return answer + riskPhrase(game.data.risks[index]);
}

/** @type {(game: Game, index: number) => string} */
function stackText(game, index) {
  const { overflows, clears } = game.drop(index);
  const text = `${game.data.heights[index]} of ${game.size[1]}`;
  if (overflows) return `${text}, over the rim`;
  return clears.length ? `${text}, after clearing ${counted(clears.length, "layer")}` : text;
}
