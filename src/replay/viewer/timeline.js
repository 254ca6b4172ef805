// The stack's height and the risk over the whole game, with a cursor to drag.

import { clamp, game } from "viewer/game.js";
import { cleanContext } from "viewer/renderer.js";

const MAX_BINS = 1000;
/** The risk axis runs from 1 down to the game's lowest, within these powers of ten. */
const [FEWEST_DECADES, MOST_DECADES] = [2, 12];

/** Each bin has the worst of its turns, so that no spike is lost in a long game. */
function summarise() {
  const count = Math.min(game.turns.length, MAX_BINS);
  const bins = Array.from({ length: count }, () => ({ height: 0, risk: 0 }));
  game.turns.forEach(({ height, risk }, index) => {
    const bin = bins[Math.floor((index * count) / game.turns.length)];
    bin.height = Math.max(bin.height, height);
    bin.risk = Math.max(bin.risk, risk ?? 0);
  });
  return bins;
}

const bins = summarise();
const decades = clamp(-Math.log10(Math.min(...bins.map(({ risk }) => risk))), FEWEST_DECADES, MOST_DECADES);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} position In turns.
 */
export function drawTimeline(canvas, position) {
  const context = cleanContext(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  const step = width / bins.length;
  const style = getComputedStyle(canvas);
  /** @param {number} share */
  const level = (share) => height - 1 - (height - 4) * clamp(share, 0, 1);

  context.moveTo(0, height);
  bins.forEach((bin, index) => {
    context.lineTo(index * step, level(bin.height / game.size[1]));
    context.lineTo((index + 1) * step, level(bin.height / game.size[1]));
  });
  context.lineTo(width, height);
  context.fillStyle = `${style.getPropertyValue("--stack")}66`;
  context.fill();

  if (game.turns[0].risk !== null) {
    context.beginPath();
    bins.forEach((bin, index) => context.lineTo((index + 0.5) * step, level(1 + Math.log10(bin.risk) / decades)));
    context.strokeStyle = style.getPropertyValue("--risk");
    context.lineWidth = 1.5;
    context.stroke();
  }
  context.fillStyle = "#fff";
  context.fillRect(Math.min((Math.floor(position) + 0.5) / game.turns.length, 1) * (width - 2), 0, 2, height);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(turn: number) => void} seek
 */
export function followTimeline(canvas, seek) {
  /** @param {PointerEvent} event */
  const seekTo = (event) => seek(Math.floor((event.offsetX / canvas.clientWidth) * game.turns.length));
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    seekTo(event);
  });
  canvas.addEventListener("pointermove", (event) => canvas.hasPointerCapture(event.pointerId) && seekTo(event));
}
