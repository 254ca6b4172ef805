// The text beside the pit: the turns that mattered, the turn's numbers and candidates, and the marks.

import { element, rowButton, show } from "viewer/dom.js";
import { contents, merge, number, riskPhrase, riskText } from "viewer/game.js";

/**
 * @typedef {import("viewer/game.js").Game} Game
 * @typedef {import("viewer/game.js").Mark} Mark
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
  show("summary", summary, /layers?, (win|loss)/.exec(summary)?.[1]);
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
  if (collapse !== null) rows.push(row(collapse, "never calm again", "risk"));
  if (contents.parting) rows.unshift(row(contents.parting.index, "the games part", "candidate"));
  element("decisive", HTMLElement).replaceChildren(...rows);
}

/**
 * @param {Mark[]} marks
 * @param {(index: number) => void} goTo
 */
export function showMarks(marks, goTo) {
  const listed = marks.slice(-LISTED_MARKS);
  show(
    "mark-count",
    listed.length < marks.length
      ? `the last ${listed.length} of ${number(marks.length)}`
      : listed.length
        ? `${listed.length} in all`
        : "none",
  );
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
 * @param {(placement: number) => void} choose Called with the candidate that the user picks.
 */
export function showTurn(game, index, choose) {
  const { details: all, moves, placements, risks } = game.data;
  const details = all[index];
  const move = moves[index];
  const isLost = Boolean(details?.loss) || (index === game.turns - 1 && game.isLost);
  const sentences = [
    isLost ? `The game is lost here${details?.loss ? `: ${details.loss}` : ""}.` : "",
    details?.comment ??
      `Verdict: ${game.verdictOf(index)}. In a game this long, only the ending and the mistakes have details.`,
    game.data.gaps.includes(index) ? "Turns are missing after this one." : "",
  ];
  show("comment", sentences.join(" ").trim(), isLost ? "blunder" : game.verdictOf(index));
  show("parting", contents.parting?.index === index ? contents.parting.sentences.join("\n") : "");
  show("answer", details?.answer ?? (move === null ? "none" : placements[move][0]));
  show("time", typeof details?.ms === "number" ? `${details.ms} ms` : "unknown");
  show("height", stackText(game, index));
  show("risk", isLost ? "lost" : riskText(risks[index]));
  show(
    "luck",
    typeof details?.luck === "number"
      ? `${["−", "", "+"][Math.sign(details.luck) + 1]}${Math.abs(details.luck).toFixed(1)}`
      : "unknown",
  );
  show(
    "error",
    details && game.verdictOf(index) !== "unknown" ? details.error.toFixed(1) : "unknown",
  );
  show("stderr", details?.stderr ?? "");
  element("stderr-section", HTMLElement).hidden = !details?.stderr;
  element("stderr-section", HTMLElement).className = isLost ? "urgent" : "";
  // A crash usually says why at the end.
  const stderr = element("stderr", HTMLElement);
  stderr.scrollTop = /^\s+at /m.test(details?.stderr ?? "") ? 0 : stderr.scrollHeight;

  const rows = (details?.alternatives ?? []).map(([placement, risk], rank) => {
    const role = [rank === 0 ? "best" : "", placement === move ? "played" : ""]
      .filter(Boolean)
      .join(", ");
    const row = rowButton(
      [placements[placement][0], role, risk === null ? `rank ${rank + 1}` : riskText(risk)],
      "",
      () => choose(placement),
    );
    row.dataset.placement = String(placement);
    return row;
  });
  element("candidates", HTMLElement).replaceChildren(...rows);
  element("candidates-section", HTMLElement).hidden = !rows.length;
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
  return `${move === null ? "no move" : game.data.placements[move][0]}${riskPhrase(game.data.risks[index])}`;
}

/** @type {(game: Game, index: number) => string} */
function stackText(game, index) {
  const pit = game.pitBefore(index);
  const landed = merge(pit, game.dropped(pit, game.data.moves[index]));
  const cleared = landed.filter((layer) => layer === game.fullLayer).length;
  const text = `${game.data.heights[index]} of ${game.size[1]}`;
  if (landed.length > game.size[1]) return `${text}, over the rim`;
  return cleared
    ? `${text}, once ${cleared === 1 ? "1 layer clears" : `${cleared} layers clear`}`
    : text;
}
