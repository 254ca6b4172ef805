// Tuning by eye: the sliders, the ranking that follows them, and the gate.

import { heldMove, hold } from "viewer/board/hand.js";
import { ask, coalesced, guarded } from "viewer/board/server.js";
import { given, isOpen, position, state } from "viewer/board/state.js";
import { element, make, onClick, rowButton, saveText, show } from "viewer/dom.js";
import { riskPhrase } from "viewer/game.js";
import { currentTurn, draw } from "viewer/playback.js";

/**
 * @typedef {import("viewer/board/state.js").Move} Move
 * @typedef {{name: string, meaning: string, value: string, bounds: number[], is_whole: boolean, is_log: boolean, words: string[]}} Slider
 */

const STORE = `blockout sliders ${location.pathname}`;
const POLL_MS = 250;
const SHOWN_GAPS = 6;

const box = element("tuning", HTMLDetailsElement);
const whose = element("whose", HTMLSelectElement);
/** @type {Record<string, Record<string, string>>} The sliders that were moved, for the bot and for each kind of game. */
const moved = JSON.parse(sessionStorage.getItem(STORE) ?? "{}");
/** The key of the sliders on the page, and the number of the measurement that is running. */
let built = "";
/** @type {?number} */
let measurement = null;

/** @type {(who: string) => string} Weights belong to a pit and a set. */
const keyOf = (who) => (who === "bot" ? who : (state.game?.data.title.split(",")[0] ?? ""));

/** @param {string} who */
export const valuesOf = (who) => (moved[keyOf(who)] ??= {});

const question = () => ({ position: position(), who: whose.value, values: valuesOf(whose.value) });

/** @param {Slider} slider */
function control({ name, meaning, value, bounds, is_whole: isWhole, is_log: isLog, words }) {
  /** @type {(text: string) => void} */
  const set = (text) => {
    valuesOf(whose.value)[name] = text;
    sessionStorage.setItem(STORE, JSON.stringify(moved));
    refreshRanking();
  };
  const now = valuesOf(whose.value)[name] ?? value;
  if (words.length) {
    const choice = make(
      "select",
      { name, onchange: () => set(choice.value) },
      ...words.map((word) => make("option", { selected: word === now }, word)),
    );
    return make("label", { className: "weight" }, name, choice);
  }
  const [toSlider, fromSlider] = isLog ? [Math.log, Math.exp] : [Number, Number];
  const [min, max] = bounds
    .map(toSlider)
    .map((end, side) => String(isWhole && !isLog ? [Math.ceil, Math.floor][side](end) : end));
  const range = make("input", {
    type: "range",
    name,
    min,
    max,
    step: isWhole && !isLog ? "1" : "any",
    value: String(toSlider(Number(now))),
  });
  const field = make("input", {
    type: "number",
    step: "any",
    value: now,
    ariaLabel: `${name}, as a number`,
  });
  range.oninput = () => {
    const exact = fromSlider(range.valueAsNumber);
    field.valueAsNumber = Math.min(
      bounds[1],
      Math.max(bounds[0], isWhole ? Math.round(exact) : Number(exact.toPrecision(3))),
    );
    set(field.value);
  };
  field.onchange = () => {
    range.valueAsNumber = toSlider(field.valueAsNumber || 0);
    set(field.value || value);
  };
  return make(
    "div",
    { className: "weight" },
    make("label", {}, name, range),
    field,
    make("small", {}, meaning),
  );
}

/** The move whose gap to the heuristic's choice is explained: the one in hand, or the one played. */
function pickedAnswer() {
  const played = state.game?.data.moves[currentTurn()] ?? null;
  return isOpen()
    ? heldMove().answer
    : played === null
      ? null
      : state.game?.data.placements[played][0];
}

/** @type {(gaps: ?[number, string, number, number][], picked?: ?string) => string} */
function gapText(gaps, picked) {
  if (!gaps) return "";
  const behind = gaps.filter(([gap]) => gap < 0).slice(0, SHOWN_GAPS);
  if (!behind.length) return `No feature puts ${picked} behind the heuristic's choice.`;
  return [
    `What puts ${picked} behind the heuristic's choice:`,
    ...behind.map(
      ([gap, name, own, best]) =>
        `${name}: ${own} against ${best}, which costs ${(-gap).toPrecision(2)}`,
    ),
  ].join("\n");
}

export const refreshRanking = coalesced(async () => {
  if (!box.open) return;
  const [key, picked] = [keyOf(whose.value), pickedAnswer()];
  if (built !== key) {
    /** @type {Slider[]} */
    const sliders = await ask("sliders", question());
    element("sliders", HTMLElement).replaceChildren(
      ...(sliders.length
        ? sliders.map(control)
        : ["Start the board with --params to get sliders for your bot."]),
    );
    built = key;
  }
  /** @type {{moves: (Move & {failure?: string})[], gaps: ?[number, string, number, number][]}} */
  const { moves, gaps } =
    whose.value === "bot"
      ? { moves: [await ask("advice", question())], gaps: null }
      : await ask("ranking", { ...question(), picked });
  /** @type {(move: Move) => () => void} */
  const pick = (move) => () => {
    hold(move.answer);
    refreshRanking();
  };
  const rows = moves.map((move, rank) =>
    rowButton(
      [`${rank + 1}.`, move.failure ?? move.answer + riskPhrase(move.risk ?? null)],
      "",
      pick(move),
    ),
  );
  element("ranking", HTMLElement).replaceChildren(...rows);
  show("gaps", gapText(gaps, picked));
  state.advised = moves[0]?.layers ? moves[0] : null;
  draw();
});

async function measure() {
  if (measurement !== null) return ask("progress", { number: measurement, stop: true });
  const bar = element("measuring", HTMLProgressElement);
  measurement = await ask("measure", question());
  show("measure", "Stop");
  show("verdict", "");
  try {
    for (bar.hidden = false; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
      const { done, result } = await ask("progress", { number: measurement, stop: false });
      if (done > 0) bar.value = done;
      else bar.removeAttribute("value");
      if (result !== null) return show("verdict", result);
    }
  } finally {
    [measurement, bar.hidden] = [null, true];
    show("measure", "Measure");
  }
}

if (given.bot) whose.append(make("option", { value: "bot" }, given.bot));
whose.hidden = !given.bot;
whose.addEventListener("change", refreshRanking);
box.addEventListener("toggle", () => {
  state.advised = null;
  draw();
  refreshRanking();
});
onClick("measure", guarded(measure));
onClick(
  "download",
  guarded(async () =>
    saveText(whose.value === "bot" ? "params.txt" : "heuristic.txt", await ask("file", question())),
  ),
);
onClick("reset-sliders", () => {
  delete moved[keyOf(whose.value)];
  sessionStorage.setItem(STORE, JSON.stringify(moved));
  built = "";
  refreshRanking();
});
