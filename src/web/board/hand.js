// The block in hand. It only ever steps from one of the server's moves to another.

import { state } from "viewer/board/state.js";
import { parseLayers, vector } from "viewer/game.js";
import { camera, project } from "viewer/playback.js";
import { cube } from "viewer/scene.js";

/**
 * @typedef {import("viewer/board/state.js").Move} Move
 * @typedef {import("viewer/game.js").Vector} Vector
 */

/** How far above the stack the block hovers. */
const HOVER = 2;

/** @type {?Move} */
let held = null;

const moves = () => state.shown?.hand?.moves ?? [];

/** @type {(move: Move) => Vector[]} */
export const cellsOf = (move) => state.game?.cellsOf(parseLayers(move.layers)) ?? [];

/** @type {(move: Move) => Vector} */
function centreOf(move) {
  const cells = cellsOf(move);
  const [x, y, z] = [0, 1, 2].map(
    (axis) => cells.reduce((sum, cell) => sum + cell[axis], 0) / cells.length,
  );
  return vector(x, y, z);
}

/** @type {(rotation: number, distance: (centre: Vector) => number) => Move} */
function nearest(rotation, distance) {
  const all = moves()
    .filter((move) => move.rotation === rotation)
    .map((move) => ({ move, away: distance(centreOf(move)) }));
  return all.sort((a, b) => a.away - b.away)[0].move;
}

/** @type {(from: Vector) => (centre: Vector) => number} */
const overFloor = (from) => (centre) => Math.hypot(centre[0] - from[0], centre[2] - from[2]);

/** A new block starts in the middle. */
export function heldMove() {
  const [width, , depth] = state.game?.size ?? [0, 0, 0];
  if (!held || !moves().includes(held))
    held = nearest(moves()[0].rotation, overFloor([(width - 1) / 2, 0, (depth - 1) / 2]));
  return held;
}

/** @param {string} answer */
export function hold(answer) {
  held = moves().find((move) => move.answer === answer) ?? held;
}

/** @param {number} direction On the screen, in quarter turns from the right: 1 is towards the viewer. */
export function shift(direction) {
  const { rotation, x, z } = heldMove();
  const [dx, dz] = [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ][(direction - Math.round(camera.yaw / (Math.PI / 2))) & 3];
  held =
    moves().find((move) => move.rotation === rotation && move.x === x + dx && move.z === z + dz) ??
    held;
}

/** @param {?number} [rotation] */
function turnTo(rotation) {
  if (typeof rotation === "number") held = nearest(rotation, overFloor(centreOf(heldMove())));
}

/** @type {(axis: number, direction: number) => void} */
export const turn = (axis, direction) =>
  turnTo(state.shown?.hand?.turns[heldMove().rotation][axis][direction]);

export const nextRotation = () =>
  turnTo((moves().find((move) => move.rotation > heldMove().rotation) ?? moves()[0]).rotation);

/** @type {(x: number, y: number) => void} To the place that is drawn nearest to a point of the canvas. */
export function pointAt(x, y) {
  const onCanvas = project();
  held = nearest(heldMove().rotation, (centre) =>
    Math.hypot(onCanvas(centre)[0] - x, onCanvas(centre)[1] - y),
  );
}

/** @param {number} stack Its height. Returns the block above it, and its shadow where it will land. */
export function cubesInHand(stack) {
  const move = heldMove();
  const cells = cellsOf(move);
  const lift = Math.max(1, stack + HOVER - cells[0][1]);
  return cells.flatMap(([x, y, z]) => [
    cube(move.fits ? "landing" : "overflow", [x, y, z]),
    cube("played", [x, y + lift, z]),
  ]);
}
