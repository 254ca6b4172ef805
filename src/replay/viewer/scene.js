// What is in the pit at one moment of a turn.

import { cellsOf, clamp, game, vector } from "viewer/game.js";

/**
 * @typedef {import("viewer/game.js").Vector} Vector
 *
 * @typedef {object} Cube
 * @property {"settled" | "falling" | "landing" | "overflow" | "hole"} kind
 * @property {Vector} at
 * @property {number} layer The layer whose colour it has.
 * @property {number} vanished From 0 to 1, while its layer clears.
 */

/** The share of a turn that the fall takes. The rest is for clearing. */
const FALL = 0.55;

/**
 * @param {import("viewer/game.js").Turn} turn
 * @param {number} phase From 0, with the block above the pit, to 1, after the clearing.
 * @returns {Cube[]}
 */
export function sceneAt(turn, phase) {
  const pit = cellsOf(turn.pit, 0);
  const block = cellsOf(turn.block, turn.base);
  if (phase >= FALL) {
    return settle([...pit, ...block], turn.cleared ? (phase - FALL) / (1 - FALL) : 0);
  }
  const drop = Math.max(game.size[1] - turn.base, 1) * (1 - (phase / FALL) ** 2);
  return [
    ...settle(pit, 0),
    ...block.map((at) => cube("landing", at)),
    ...block.map((at) => ({ ...cube("falling", at), at: vector(at[0], at[1] + drop, at[2]) })),
  ];
}

/** @type {(kind: Cube["kind"], at: Vector) => Cube} */
const cube = (kind, at) => ({ kind, at, layer: at[1], vanished: 0 });

/**
 * Cubes at rest and the holes under them. Full layers shrink away, and then the others move down.
 * @param {Vector[]} cells
 * @param {number} clearing From 0 to 1.
 */
function settle(cells, clearing) {
  const [width, height, depth] = game.size;
  const layers = Array.from({ length: height }, (_, y) => y);
  const full = layers.filter((y) => clearing > 0 && cells.filter((at) => at[1] === y).length === width * depth);
  const [shrunk, sunk] = [clamp(2 * clearing, 0, 1), clamp(2 * clearing - 1, 0, 1)];
  const cubes = cells.map((at) => cube(at[1] < height ? "settled" : "overflow", at));
  const holes = holesUnder(cells.filter((at) => sunk === 0 || !full.includes(at[1])));
  return [...cubes, ...holes.filter((at) => !full.includes(at[1])).map((at) => cube("hole", at))]
    .map(({ kind, at: [x, y, z] }) => {
      const lowered = y - sunk * full.filter((layer) => layer < y).length;
      return { kind, at: vector(x, lowered, z), layer: lowered, vanished: full.includes(y) ? shrunk : 0 };
    })
    .filter(({ vanished }) => vanished < 1);
}

/** @param {Vector[]} cells */
function holesUnder(cells) {
  const seen = new Set(cells.map(String));
  const holes = [];
  for (const [x, top, z] of cells) {
    for (let y = top - 1; y >= 0 && !seen.has(String([x, y, z])); y--) {
      holes.push(vector(x, y, z));
    }
  }
  return holes;
}
