// "Ask the players": what each would do in the current position, and letting one play on.

import { app, given } from "#web/board/app.js";
import { valuesOf } from "#web/board/tuning.js";
import { element, make, show } from "#web/common/dom.js";
import { riskPhrase } from "#web/common/words.js";

/** @typedef {import("#web/board/game.js").Answer<import("#web/board/server.js").Advice>} AdviceAnswer */

/** @type {Record<string, string>} */
const NAMES = { ours: "Our bot", heuristic: "The heuristic" };
if (given.bot) NAMES.bot = given.bot;
/** Between two moves of a player that plays on. */
const PACE_MS = 150;

/** @type {(who: string) => AdviceAnswer} Each player has a topic, so one that hangs holds up no other. */
const adviceOf = (who) =>
  app.game.answer(`advice ${who}`, "advice", { who, values: valuesOf(who) });

const rows = Object.entries(NAMES).map(([who, name]) => {
  const answer = make("button", { id: `advice-${who}`, onclick: () => pick(who) });
  const playOn = make("button", { id: `play-on-${who}`, onclick: () => togglePlay(who) });
  const failure = make("p", { id: `failure-${who}`, role: "alert" });
  const stderr = make("pre", {});
  const row = make("div", { className: "player" }, answer, playOn);
  element("advice", HTMLElement).append(row, failure, stderr);
  return { who, name, answer, playOn, failure, stderr };
});

/** @param {string} who */
function pick(who) {
  app.visit.shownPlayer = who;
  app.hand?.holdAnswer(adviceOf(who).value?.move?.answer);
  app.render();
}

/** @param {string} who */
function togglePlay(who) {
  if (app.game.run?.who === who) return app.game.stop();
  const pause = () => new Promise((resolve) => setTimeout(resolve, PACE_MS));
  app.game.playOn(who, () => valuesOf(who), /** @type {() => Promise<void>} */ (pause));
}

/** Returns the move that is to be drawn in the pit. */
export function showPlayers() {
  const { game, hand, visit } = app;
  for (const { who, name, answer, playOn, failure, stderr } of rows) {
    const isPlaying = game.run?.who === who;
    const advice = hand && (!game.run || isPlaying) ? adviceOf(who) : null;
    const move = advice?.value?.move;
    const cause = advice?.error ?? advice?.value?.failure;
    let text = advice && !cause ? "…" : "";
    if (move) text = move.answer + riskPhrase(move.risk);
    answer.replaceChildren(make("span", {}, name), " ", make("span", {}, text));
    answer.disabled = !move;
    playOn.textContent = isPlaying ? "Stop" : "Play on";
    playOn.ariaLabel = `${playOn.textContent}: ${name}`;
    playOn.disabled = game.current.outcome.result !== "stopped";
    failure.textContent = cause ? `${name} failed: ${cause}` : "";
    stderr.textContent = who === "bot" ? (advice?.value?.stderr ?? "") : "";
  }
  show("players-note", game.isLookingBack ? "Go on, or try again, to ask the players." : "");
  if (!hand || !visit.shownPlayer) return null;
  return adviceOf(visit.shownPlayer).value?.move ?? null;
}
