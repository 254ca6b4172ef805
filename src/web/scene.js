// What is in the pit at one moment of a turn.

import { clamp, vector } from "viewer/game.js";

/**
 * @typedef {import("viewer/game.js").Vector} Vector
 *
 * @typedef {object} Cube
 * @property {"settled" | "played" | "landing" | "candidate" | "overflow" | "hole"} kind
 * @property {Vector} at
 * @property {number} layer The layer whose colour it has.
 * @property {number} vanished From 0 to 1, while its layer clears.
 */

/** The moment of a turn when the block has landed. The rest is for clearing. A half adds to a turn without rounding. */
export const LANDED = 0.5;

/**
 * @param {import("viewer/game.js").Game} game
 * @param {number} index The turn.
 * @param {number} phase From 0, with the block above the pit, to 1, after the clearing.
 * @param {?number} candidate A placement to show beside the one played.
 * @returns {Cube[]}
 */
export function sceneAt(game, index, phase, candidate) {
  const pit = game.pitBefore(index);
  const played = game.dropped(pit, game.data.moves[index]);
  const overflows = played.length > game.size[1];
  const settled = game.cellsOf(pit).map((at) => cube("settled", at));
  const block = game.cellsOf(played);
  if (phase < LANDED) {
    const drop = Math.max(game.size[1] - (block[0]?.[1] ?? 0), 1) * (1 - (phase / LANDED) ** 2);
    const falling = block.map((at) => ({
      ...cube("played", at),
      at: vector(at[0], at[1] + drop, at[2]),
    }));
    return [
      ...settle(game.size, settled, 0),
      ...block.map((at) => cube("landing", at)),
      ...falling,
    ];
  }
  const landed = block.map((at) =>
    cube(overflows ? "overflow" : phase < 1 ? "played" : "settled", at),
  );
  const clearing = overflows ? 0 : (phase - LANDED) / (1 - LANDED);
  const ghost = game.cellsOf(game.dropped(pit, candidate)).map((at) => cube("candidate", at));
  return [...settle(game.size, [...settled, ...landed], clearing), ...ghost];
}

/** @type {(kind: Cube["kind"], at: Vector) => Cube} */
export const cube = (kind, at) => ({ kind, at, layer: at[1], vanished: 0 });

/**
 * Cubes at rest and the holes under them. Full layers shrink away, and then the others move down.
 * @param {Vector} size
 * @param {Cube[]} cubes
 * @param {number} clearing From 0 to 1.
 */
function settle(size, cubes, clearing) {
  const cells = cubes.map(({ at }) => at);
  const [width, height, depth] = size;
  const layers = Array.from({ length: height }, (_, y) => y);
  const full = layers.filter(
    (y) => clearing > 0 && cells.filter((at) => at[1] === y).length === width * depth,
  );
  const [shrunk, sunk] = [clamp(2 * clearing, 0, 1), clamp(2 * clearing - 1, 0, 1)];
  const holes = holesUnder(cells.filter((at) => sunk === 0 || !full.includes(at[1])));
  return [...cubes, ...holes.filter((at) => !full.includes(at[1])).map((at) => cube("hole", at))]
    .map(({ kind, at: [x, y, z] }) => {
      const lowered = y - sunk * full.filter((layer) => layer < y).length;
      return {
        kind,
        at: vector(x, lowered, z),
        layer: lowered,
        vanished: full.includes(y) ? shrunk : 0,
      };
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
