// The gauge beside the pit: a small map of each layer in its colour, with the floor at the bottom.

import { layerColour } from "#web/scene/looks.js";

/** @typedef {import("#web/scene/geometry.js").Vector} Vector */

const MARGIN = 8;
const GAP = 4;
/** @type {Partial<Record<import("#web/scene/cubes.js").Cube["kind"], string>>} */
const COLOURS = { played: "#fff", landing: "#fff", overflow: "#e34747" };

/** @type {(canvas: HTMLCanvasElement, size: Vector) => number} The side of a cell, in pixels. */
function cellSide(canvas, [width, height, depth]) {
  const tallest = (canvas.clientHeight - 2 * MARGIN) / height - GAP;
  const widest = Math.min(96, canvas.clientWidth / 9);
  return Math.max(0.5, Math.min(tallest / depth, widest / width));
}

/** @type {(canvas: HTMLCanvasElement, size: Vector) => number} With its margins. */
export const gaugeWidth = (canvas, size) => cellSide(canvas, size) * size[0] + 2 * MARGIN;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Vector} size
 * @param {import("#web/scene/cubes.js").Cube[]} cubes
 */
export function drawGauge(context, size, cubes) {
  const [width, height, depth] = size;
  const side = cellSide(context.canvas, size);
  const pitch = side * depth + GAP;
  /** @type {(y: number) => number} */
  const topOf = (y) => context.canvas.clientHeight / 2 + (height / 2 - y - 1) * pitch + GAP / 2;
  context.lineWidth = 1;
  for (let y = 0; y < height; y++) {
    context.strokeStyle = layerColour(y, 0.8);
    context.strokeRect(MARGIN - 1, topOf(y) - 1, side * width + 2, side * depth + 2);
  }
  for (const { kind, at, flash } of cubes) {
    const [x, y, z] = at;
    if (y >= height || kind === "candidate") continue;
    const inset = kind === "hole" ? side / 4 : side / 20;
    context.fillStyle = flash > 0 ? "#fff" : (COLOURS[kind] ?? layerColour(y));
    if (kind === "hole") context.fillStyle = "#ff7aa8";
    const drawn = side - 2 * inset;
    context.fillRect(MARGIN + x * side + inset, topOf(y) + z * side + inset, drawn, drawn);
  }
}
