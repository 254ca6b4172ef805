// The control for one weight or parameter.

import { make } from "#web/common/dom.js";
import { clamp } from "#web/scene/geometry.js";

/**
 * @typedef {object} Slider
 * @property {string} name
 * @property {string} meaning
 * @property {string} value Its start.
 * @property {[number, number]} bounds
 * @property {boolean} is_whole
 * @property {boolean} is_log
 * @property {string[]} words Those of a choice.
 */

/** @type {(slider: Slider, value: string, onChange: (value: string) => void) => HTMLElement} */
export function controlOf(slider, value, onChange) {
  const { name, meaning, words, bounds, is_whole: isWhole, is_log: isLog } = slider;
  if (words.length) {
    const choices = words.map((word) => make("option", { selected: word === value }, word));
    const choice = make("select", { name, onchange: () => onChange(choice.value) }, ...choices);
    return make("label", { className: "weight" }, name, choice);
  }
  const toPlace = isLog ? Math.log : Number;
  const fromPlace = isLog ? Math.exp : Number;
  const hasSteps = isWhole && !isLog;
  const range = make("input", {
    type: "range",
    name,
    min: String(hasSteps ? Math.ceil(bounds[0]) : toPlace(bounds[0])),
    max: String(hasSteps ? Math.floor(bounds[1]) : toPlace(bounds[1])),
    step: hasSteps ? "1" : "any",
    value: String(toPlace(Number(value))),
  });
  const field = make("input", {
    type: "number",
    step: "any",
    value,
    ariaLabel: `${name}, as a number`,
  });
  range.oninput = () => {
    const exact = fromPlace(range.valueAsNumber);
    field.valueAsNumber = clamp(
      isWhole ? Math.round(exact) : Number(exact.toPrecision(3)),
      ...bounds,
    );
    onChange(field.value);
  };
  field.onchange = () => {
    field.value ||= slider.value;
    range.valueAsNumber = toPlace(field.valueAsNumber) || 0;
    onChange(field.value);
  };
  return make(
    "div",
    { className: "weight" },
    make("label", {}, name, range),
    field,
    make("small", {}, meaning),
  );
}
