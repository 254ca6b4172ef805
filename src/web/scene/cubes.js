// What is in the pit at one moment of a turn. Where a block lands and what it clears is given.

import { clamp, plus } from "#web/scene/geometry.js";

/**
 * @typedef {import("#web/scene/geometry.js").Vector} Vector
 *
 * @typedef {object} Cube
 * @property {"settled" | "played" | "landing" | "candidate" | "overflow" | "hole"} kind
 * @property {Vector} at
 * @property {number} flash From 0 to 1, while its layer clears.
 *
 * @typedef {object} Drop One turn.
 * @property {Vector[]} before The pit's cubes.
 * @property {Vector[]} landed The block's, where they come to rest.
 * @property {number[]} clears The layers that go.
 * @property {boolean} overflows
 * @property {number} fall From how many layers higher the block comes.
 */

/** The moment of a turn when the block has landed. A half adds to a turn without rounding. */
export const LANDED = 0.5;
/** The share of a clear in which the full layers flash. In the rest, the others move down. */
const FLASHING = 0.65;

/** @type {(kind: Cube["kind"], cells: Vector[]) => Cube[]} */
export const cubesOf = (kind, cells) => cells.map((at) => ({ kind, at, flash: 0 }));

/**
 * Cubes at rest, and the holes under them.
 * @param {Vector[]} cells
 */
export const stackOf = (cells) => [
  ...cubesOf("settled", cells),
  ...cubesOf("hole", holesUnder(cells)),
];

/**
 * @param {Drop} drop
 * @param {number} phase From 0, with the block above the pit, to 1, after the clearing.
 * @returns {Cube[]}
 */
export function cubesOfDrop({ before, landed, clears, overflows, fall }, phase) {
  if (phase < LANDED) {
    const height = fall * (1 - (phase / LANDED) ** 2);
    const falling = landed.map((cell) => plus(cell, [0, height, 0]));
    return [...stackOf(before), ...cubesOf("landing", landed), ...cubesOf("played", falling)];
  }
  const clearing = (phase - LANDED) / (1 - LANDED);
  const sunk = clamp((clearing - FLASHING) / (1 - FLASHING), 0, 1);
  /** @type {(cell: Vector) => boolean} */
  const stays = (cell) => !clears.includes(cell[1]);
  const all = [...before, ...landed];
  const cubes = [
    ...cubesOf("settled", before),
    ...cubesOf(overflows ? "overflow" : phase < 1 ? "played" : "settled", landed),
    ...cubesOf("hole", holesUnder(sunk > 0 ? all.filter(stays) : all).filter(stays)),
  ];
  const shown = sunk > 0 ? cubes.filter((cube) => stays(cube.at)) : cubes;
  for (const cube of shown) {
    if (!stays(cube.at)) cube.flash = clearing / FLASHING;
    const clearedBelow = clears.filter((y) => y < cube.at[1]).length;
    cube.at = plus(cube.at, [0, -sunk * clearedBelow, 0]);
  }
  return shown;
}

/** @param {Vector[]} cells */
function holesUnder(cells) {
  const filled = new Set(cells.map(String));
  /** @type {Vector[]} */
  const holes = [];
  for (const [x, top, z] of cells) {
    for (let y = top - 1; y >= 0 && !filled.has(String([x, y, z])); y--) {
      holes.push([x, y, z]);
    }
  }
  return holes;
}
