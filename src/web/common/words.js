// Numbers and risks, as people read them.

/** @typedef {?number} Risk Hundredths of a power of ten below 1. 0 is a lost game; null, no judge. */

/** @type {(value: number) => string} */
export const number = (value) => value.toLocaleString("en");

/** @type {(value: number, noun: string) => string} */
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {Risk} risk */
export function riskText(risk) {
  if (risk === null) return "unknown";
  if (risk === 0) return "lost";
  if (risk > 1500) return "next to none";
  const odds = 10 ** (risk / 100);
  if (odds < 10) return `${Math.round(100 / odds)}%`;
  if (odds < 1e6) return `1 in ${roundNumber(odds)}`;
  const inWords = odds.toLocaleString("en", {
    notation: "compact",
    compactDisplay: "long",
    maximumSignificantDigits: 2,
  });
  return `1 in ${inWords}`;
}

/**
 * What to add to a move.
 * @param {Risk} risk
 */
export function riskPhrase(risk = null) {
  if (risk === null) return "";
  return risk === 0 ? ", which loses" : `, risk ${riskText(risk)}`;
}

/**
 * Such as 4,300 or 2.5×10¹².
 * @param {number} value At least 1.
 */
export function roundNumber(value) {
  if (value < 1e6) return number(Number(value.toPrecision(2)));
  const [factor, power] = value.toExponential(1).split("e+");
  const raised = [...power].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]).join("");
  return factor === "1.0" ? `10${raised}` : `${factor}×10${raised}`;
}
