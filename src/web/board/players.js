// What each player would do in the position on the board, and letting one play on.

import { hold } from "viewer/board/hand.js";
import { ask, coalesced, guarded } from "viewer/board/server.js";
import { valuesOf } from "viewer/board/sliders.js";
import { given, isOpen, play, position, state } from "viewer/board/state.js";
import { element, make, onClick, rowButton, show } from "viewer/dom.js";
import { riskPhrase } from "viewer/game.js";
import { draw } from "viewer/playback.js";

/** @typedef {import("viewer/board/state.js").Move & {failure?: string, stderr: string}} Advice */

/** @type {Record<string, string>} */
const NAMES = { ours: "Our bot", heuristic: "The heuristic", ...(given.bot && { bot: given.bot }) };
/** Between two moves of a bot that plays on, in milliseconds. */
const PACE = 150;

const box = element("players", HTMLDetailsElement);
/** @type {?object} Stands for the run of a bot that plays on. */
let run = null;

/** @type {(who: string) => Promise<Advice>} */
const adviceOf = (who) => ask("advice", { position: position(), who, values: valuesOf(who) });

/** @param {import("viewer/board/state.js").Move} move */
export function advise(move) {
  state.advised = move;
  draw();
}

export async function hint() {
  const advice = await adviceOf("ours");
  show(
    "coach",
    `Our bot would play ${advice.answer}, the green one${riskPhrase(advice.risk ?? null)}.`,
    "candidate",
  );
  advise(advice);
}

export function stopPlaying() {
  run = null;
  element("stop-playing", HTMLElement).hidden = true;
}

/** @param {string} who */
async function playOn(who) {
  const own = (run = {});
  element("stop-playing", HTMLElement).hidden = false;
  try {
    do {
      const advice = await adviceOf(who);
      if (run !== own) return;
      if (advice.failure) throw new Error(`${NAMES[who]} failed: ${advice.failure}`);
      await play(advice.answer);
      await new Promise((resolve) => setTimeout(resolve, PACE));
    } while (run === own && isOpen());
  } finally {
    if (run === own) stopPlaying();
  }
}

/** Each player has a row of its own, so that one that hangs holds up no other. */
const refreshers = Object.entries(NAMES).map(([who, name]) => {
  const [answer, stderr] = [
    make("div", { className: "rows", id: `advice-${who}` }),
    make("pre", { hidden: true }),
  ];
  const playOnButton = make(
    "button",
    { id: `play-on-${who}`, onclick: guarded(() => playOn(who)) },
    "Play on",
  );
  playOnButton.setAttribute("aria-label", `${name} plays on`);
  element("advice", HTMLElement).append(
    make("div", { className: "player" }, answer, playOnButton),
    stderr,
  );
  return coalesced(async () => {
    answer.replaceChildren(rowButton([name, "…"], "", () => {}));
    /** @type {Advice} */
    const advice = await adviceOf(who).catch((error) => ({
      ...error,
      failure: error.message,
      stderr: "",
    }));
    const pick = () => {
      hold(advice.answer);
      advise(advice);
    };
    answer.replaceChildren(
      advice.failure
        ? make("p", { className: "blunder" }, `${name} failed: ${advice.failure}`)
        : rowButton([name, advice.answer + riskPhrase(advice.risk ?? null)], "", pick),
    );
    Object.assign(stderr, { textContent: advice.stderr, hidden: who !== "bot" || !advice.stderr });
  });
});

export const refreshPlayers = () => box.open && refreshers.forEach((refresh) => refresh());

box.addEventListener("toggle", refreshPlayers);
onClick("stop-playing", stopPlaying);
