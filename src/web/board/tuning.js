// "Tune by eye": the sliders, the ranking that follows them, and the gate.

import { app, given } from "#web/board/app.js";
import { ask, messageOf } from "#web/board/server.js";
import { controlOf } from "#web/board/slider.js";
import { read, write } from "#web/board/storage.js";
import {
  element,
  enable,
  fill,
  make,
  onClick,
  reveal,
  rowButton,
  saveText,
  show,
} from "#web/common/dom.js";
import { riskPhrase } from "#web/common/words.js";

/**
 * @typedef {import("#web/board/server.js").Move} Move
 * @typedef {{feature: string, own: number, best: number, cost: number}} Gap
 * @typedef {{answer: string, legend: string, tables: {heading: string, rows: string[][], notes: string}[]}} Ruling
 *
 * @typedef {object} Measurement
 * @property {string} subject The values that it is about.
 * @property {boolean} isRunning
 * @property {boolean} mustStop
 * @property {Ruling} [ruling]
 */

const STORED = "blockout-sliders";
const POLL_MS = 250;
const SHOWN_GAPS = 4;

const whose = element("whose", HTMLSelectElement);
/** @type {Record<string, Record<string, string>>} The sliders that were moved, by `groupOf`. */
const moved = read(STORED)?.moved ?? {};
/** The group whose sliders are on the page, and how many they are. */
let built = { group: "", count: 0 };
/** @type {?Measurement} */
let measurement = null;
/** A message, and the values that caused it. It goes when they change. */
let failure = { subject: "", message: "" };
/** @type {unknown} */
let listedAnswer = null;

/**
 * Weights belong to a pit and a set. A bot's parameters belong to this run, as the next may have another bot.
 * @type {(who: string) => string}
 */
const groupOf = (who) => (who === "bot" ? `bot ${given.run}` : app.game.setting.kind);

/** @type {(who: string) => Record<string, string>} */
export const valuesOf = (who) => (who === "ours" ? {} : (moved[groupOf(who)] ?? {}));

const question = () => ({
  case: app.game.setting.deal.case,
  who: whose.value,
  values: valuesOf(whose.value),
});
const subject = () => JSON.stringify([groupOf(whose.value), valuesOf(whose.value)]);

/** @param {Record<string, string>} values */
function setValues(values) {
  moved[groupOf(whose.value)] = values;
  write(STORED, { moved });
  app.render();
}

/** @param {() => Promise<void>} action Its failure is shown above the sliders. */
async function attempt(action) {
  const cause = subject();
  failure = { subject: "", message: "" };
  try {
    await action();
  } catch (error) {
    failure = { subject: cause, message: messageOf(error) };
  }
  app.render();
}

async function buildSliders() {
  const own = { group: groupOf(whose.value), count: 0 };
  built = own;
  fill("sliders", []);
  /** @type {import("#web/board/slider.js").Slider[]} */
  const sliders = await ask("sliders", question());
  if (built !== own) return;
  own.count = sliders.length;
  const controls = sliders.map((slider) =>
    controlOf(slider, valuesOf(whose.value)[slider.name] ?? slider.value, (value) =>
      setValues({ ...valuesOf(whose.value), [slider.name]: value }),
    ),
  );
  fill(
    "sliders",
    controls.length ? controls : ["Start the board with --params to get sliders for your bot."],
  );
}

/** Returns the move that is to be drawn in the pit. */
export function showTuning() {
  if (built.group !== groupOf(whose.value)) attempt(buildSliders);
  const ranking = currentRanking();
  show("tuning-error", ranking?.error ?? (failure.subject === subject() ? failure.message : ""));
  enable("measure", built.count > 0 && !measurement?.isRunning);
  enable("download", built.count > 0);
  reveal("measuring", Boolean(measurement?.isRunning));
  showRuling(measurement?.subject === subject() ? measurement.ruling : undefined);
  // While the next ranking is on its way the last one stays, dimmed.
  const isWaiting = Boolean(ranking) && !ranking?.value && !ranking?.error;
  element("ranking", HTMLElement).ariaBusy = String(isWaiting);
  if (!isWaiting) showRanking(ranking?.value);
  return (
    /** @type {Move | undefined} */ (ranking?.value?.moves?.[0] ?? ranking?.value?.move) ?? null
  );
}

function currentRanking() {
  const { game, hand } = app;
  const { who, values } = question();
  if (!hand) return null;
  if (who === "bot") return game.answer("advice bot", "advice", { who, values });
  return game.answer("ranking", "ranking", { values, picked: hand.held.move.answer });
}

/** @param {{moves?: Move[], gaps?: Gap[], move?: ?Move, failure?: ?string}} [answer] The heuristic's ranking, or a bot's move. */
function showRanking(answer) {
  if (answer === listedAnswer) return;
  listedAnswer = answer;
  const moves = answer?.moves ?? (answer?.move ? [answer.move] : []);
  const rows = moves.map((move, rank) =>
    rowButton([`${rank + 1}.`, move.answer + riskPhrase(move.risk)], "", () => {
      app.hand?.holdAnswer(move.answer);
      app.render();
    }),
  );
  fill("ranking", answer?.failure ? [`Your bot failed: ${answer.failure}`] : rows);
  show("gaps", answer?.gaps ? gapText(answer.gaps) : "");
}

/** @param {Gap[]} gaps */
function gapText(gaps) {
  if (app.hand && !app.hand.held.move.landing) return "Your move sticks out of the pit.";
  if (!gaps.length) return "No feature puts your move behind the heuristic's choice.";
  const lines = ["What puts your move behind the heuristic's choice:"];
  for (const { feature, own, best, cost } of gaps.slice(0, SHOWN_GAPS)) {
    lines.push(`${feature}: ${own} against ${best}, which costs ${Number(cost.toPrecision(2))}`);
  }
  return lines.join("\n");
}

/** @param {Ruling} [ruling] */
function showRuling(ruling) {
  if (!ruling) return fill("verdict", []);
  const parts = [make("strong", {}, ruling.answer)];
  for (const { heading, rows, notes } of ruling.tables) {
    const cells = rows.map((row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell))));
    parts.push(make("p", {}, heading), make("table", {}, ...cells), make("p", {}, notes));
  }
  fill("verdict", [...parts, make("p", {}, ruling.legend)]);
}

async function measure() {
  if (measurement?.isRunning) return;
  /** @type {Measurement} */
  const own = { subject: subject(), isRunning: true, mustStop: false };
  measurement = own;
  const bar = element("progress", HTMLProgressElement);
  bar.value = 0;
  app.render();
  try {
    const number = await ask("measure", question());
    while (!own.ruling) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      // Nobody would see a verdict on values that have changed since.
      const stop = own.mustStop || own.subject !== subject();
      const progress = await ask("progress", { number, stop });
      if (progress.failure) throw new Error(progress.failure);
      bar.value = progress.done;
      own.ruling = progress.ruling;
    }
  } finally {
    own.isRunning = false;
  }
}

async function download() {
  const name = whose.value === "bot" ? "params.txt" : "heuristic.txt";
  saveText(name, await ask("file", question()));
}

if (given.bot) whose.append(make("option", { value: "bot" }, given.bot));
whose.hidden = !given.bot;
whose.addEventListener("change", () => app.render());
onClick("measure", () => attempt(measure));
onClick("download", () => attempt(download));
onClick("stop-measuring", () => {
  if (measurement) measurement.mustStop = true;
});
onClick("reset-sliders", () => {
  built = { group: "", count: 0 };
  setValues({});
});
