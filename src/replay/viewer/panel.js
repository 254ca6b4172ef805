// The text beside the pit: the turn's numbers, its candidates, and the game's marks.

import { element, rowButton, show } from "viewer/dom.js";
import { dropped, FULL_LAYER, game, marks, merge, number, pitBefore, riskText, TURNS, verdictOf } from "viewer/game.js";

/** A long game lists only its last marks. The buttons reach them all. */
const LISTED_MARKS = 300;
/** @type {Record<string, string>} */
const MARK_NAMES = { mistake: "mistake", blunder: "blunder", luck: "bad luck", gap: "turns missing after it" };

/** @param {(index: number) => void} goTo */
export function showGame(goTo) {
  document.title = `BlockOut: ${game.title}`;
  show("title", game.title);
  show("summary", game.summary, /layers?, (win|loss)/.exec(game.summary)?.[1]);
  show("remarks", game.remarks.join("\n"));
  const listed = marks.slice(-LISTED_MARKS);
  show("mark-count", listed.length < marks.length ? `The last ${listed.length} of ${number(marks.length)}` : listed.length ? "" : "None");
  const rows = listed.map(({ index, kind }) => rowButton([`Turn ${number(index + 1)}`, MARK_NAMES[kind]], kind, () => goTo(index)));
  element("marks", HTMLElement).replaceChildren(...rows);
}

/**
 * @param {number} index
 * @param {(placement: number) => void} choose Called with the candidate that the user picks.
 */
export function showTurn(index, choose) {
  const details = game.details[index];
  const move = game.moves[index];
  const isLost = Boolean(details?.loss) || (index === TURNS - 1 && /layers?, loss/.test(game.summary));
  const sentences = [
    isLost ? `The game is lost here${details?.loss ? `: ${details.loss}` : ""}.` : "",
    details?.comment ?? `Verdict: ${verdictOf(index)}. In a game this long, only the ending and the mistakes have details.`,
    game.gaps.includes(index) ? "Turns are missing after this one." : "",
  ];
  show("comment", sentences.join(" ").trim(), isLost ? "blunder" : verdictOf(index));
  show("answer", details?.answer ?? (move === null ? "none" : game.placements[move][0]));
  show("time", typeof details?.ms === "number" ? `${details.ms} ms` : "unknown");
  show("height", stackText(index));
  show("risk", isLost ? "lost" : riskText(game.risks[index]));
  show("luck", typeof details?.luck === "number" ? `${details.luck < 0 ? "−" : "+"}${Math.abs(details.luck).toFixed(1)}` : "unknown");
  show("error", details && verdictOf(index) !== "unknown" ? details.error.toFixed(1) : "unknown");
  show("stderr", details?.stderr ?? "");
  // A crash says why at the end.
  const stderr = element("stderr", HTMLElement);
  stderr.scrollTop = stderr.scrollHeight;

  const rows = (details?.alternatives ?? []).map(([placement, risk], rank) => {
    const role = [rank === 0 ? "best" : "", placement === move ? "played" : ""].filter(Boolean).join(", ");
    const row = rowButton([game.placements[placement][0], role, risk === null ? `rank ${rank + 1}` : riskText(risk)], "", () => choose(placement));
    row.dataset.placement = String(placement);
    return row;
  });
  element("candidates", HTMLElement).replaceChildren(...rows);
}

/** @param {?number} placement */
export function markCandidate(placement) {
  for (const row of element("candidates", HTMLElement).querySelectorAll("button")) {
    row.setAttribute("aria-pressed", String(row.dataset.placement === String(placement)));
  }
}

/**
 * The better move, for a turn whose own is at fault.
 * @param {number} index
 */
export function betterMove(index) {
  const isAtFault = ["inaccuracy", "mistake", "blunder"].includes(verdictOf(index));
  return (isAtFault ? game.details[index]?.alternatives[0]?.[0] : null) ?? null;
}

/** @param {number} index */
function stackText(index) {
  const pit = pitBefore(index);
  const landed = merge(pit, dropped(pit, game.moves[index]));
  const cleared = landed.filter((layer) => layer === FULL_LAYER).length;
  const text = `${game.heights[index]} of ${game.size[1]}`;
  if (landed.length > game.size[1]) return `${text}, over the rim`;
  return cleared ? `${text}, once ${cleared === 1 ? "1 layer clears" : `${cleared} layers clear`}` : text;
}
