// The pit: draws the current node, animates turns and drops, and says which tile is pointed at.
//
// An animation only changes the picture. The game has moved on already, so no input waits for one.

import { app } from "#web/board/app.js";
import { element } from "#web/common/dom.js";
import { Camera } from "#web/scene/camera.js";
import { cubesOf, cubesOfDrop, LANDED, stackOf } from "#web/scene/cubes.js";
import {
  along,
  boxOf,
  cellsOf,
  clamp,
  minus,
  outlineOf,
  parseLayers,
  plus,
  turned,
} from "#web/scene/geometry.js";
import { drawPit, rectangle, viewOf } from "#web/scene/renderer.js";

/**
 * @typedef {import("#web/board/hand.js").Hand} Hand
 * @typedef {import("#web/board/server.js").Move} Move
 * @typedef {import("#web/scene/cubes.js").Cube} Cube
 * @typedef {import("#web/scene/cubes.js").Drop} Drop
 * @typedef {import("#web/scene/geometry.js").Vector} Vector
 * @typedef {import("#web/scene/renderer.js").Lines} Lines
 * @typedef {"right" | "up" | "near"} ScreenAxis
 */

const FALL_MS = 160;
const CLEAR_MS = 420;
const TURN_MS = 220;
/** How long the axis of a turn stays lit. */
const AXIS_MS = 700;
/** As the pad's keys have them. */
const AXIS_COLOURS = { right: "#ff9f6b", up: "#6bd0ff", near: "#e59bff" };

export const canvas = element("pit", HTMLCanvasElement);
export const camera = new Camera();
export const options = { marksHoles: true, seesThrough: false, spread: 0, slice: Infinity, sky: 1 };
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {?{node: object, visit: number, drop: Drop, start: number}} */
let falling = null;
/** @type {?{hand: Hand, screenAxis: ScreenAxis, axis: number, angle: number, start: number}} */
let turning = null;
/** @type {?Move} */
let advised = null;
let frame = 0;

/** @type {(layers: string) => Vector[]} */
const cellsIn = (layers) => cellsOf(parseLayers(layers), camera.size[0]);

/** @param {?Move} move The one that is drawn in green beside the user's own. */
export function drawStage(move) {
  advised = move;
  const { size } = app.game.setting;
  if (String(size) !== String(camera.size)) camera.reset(size, false);
  redraw();
}

export function redraw() {
  cancelAnimationFrame(frame);
  const { game, hand } = app;
  const position = game.position().value;
  if (falling?.node !== game.current || falling.visit !== game.visit) falling = null;
  if (turning?.hand !== hand || since(turning.start) > AXIS_MS) turning = null;
  const phase = falling ? phaseOf(falling.drop, since(falling.start)) : 1;
  let cubes;
  if (game.isLookingBack && phase >= LANDED) cubes = cubesOfLastMove();
  else if (falling && (phase < 1 || !position)) cubes = cubesOfDrop(falling.drop, phase);
  else if (position) cubes = cubesOfPosition(position);
  // Until the position comes, the last picture stays.
  else if (!game.position().error) return;
  options.sky = skyFor(cubes ?? [], hand);
  drawPit(canvas, camera, cubes ?? [], options, hand ? linesOf(hand) : []);
  canvas.dataset.held = hand?.held.move.answer ?? "";
  canvas.dataset.shadow = hand?.held.cells.join(" ") ?? "";
  if (phase < 1 || turning) frame = requestAnimationFrame(redraw);
}

/** @type {(start: number) => number} */
const since = (start) => performance.now() - start;

/** @type {(drop: Drop, time: number) => number} */
function phaseOf(drop, time) {
  if (reducedMotion.matches) return 1;
  if (time < FALL_MS) return (LANDED * time) / FALL_MS;
  if (!drop.clears.length) return 1;
  return Math.min(1, LANDED + ((1 - LANDED) * (time - FALL_MS)) / CLEAR_MS);
}

/** @type {(pit: string, move: Move) => Drop} */
function dropOf(pit, move) {
  const landed = cellsIn(move.layers);
  return {
    before: cellsIn(pit),
    landed,
    clears: move.clears,
    overflows: !move.landing,
    fall: liftOf(landed, pit),
  };
}

/** The move that led here, and the better one. */
function cubesOfLastMove() {
  const last = app.game.position().value?.last;
  if (!last) return [];
  const cubes = last.played
    ? cubesOfDrop(dropOf(last.before, last.played), LANDED)
    : stackOf(cellsIn(last.before));
  return [...cubes, ...cubesOf("candidate", cellsIn(last.better?.layers ?? ""))];
}

/** @param {import("#web/board/server.js").Position} position */
function cubesOfPosition(position) {
  if (app.game.current.outcome.result === "loss") return cubesOfLastMove();
  const cubes = stackOf(cellsIn(position.pit));
  const held = app.hand?.held;
  if (held) cubes.push(...cubesOf(held.move.landing ? "landing" : "overflow", held.cells));
  if (advised) cubes.push(...cubesOf("candidate", cellsIn(advised.layers)));
  return cubes;
}

/**
 * How far above its landing place a block hangs: just inside the rim, or else above the stack.
 * @type {(landed: Vector[], pit: string) => number}
 */
function liftOf(landed, pit) {
  const { low, high } = boxOf(landed);
  return Math.max(camera.size[1] - high[1], parseLayers(pit).length + 1 - low[1]);
}

/** @param {Hand} hand */
function hoveringCells({ held }) {
  const lift = liftOf(held.cells, app.game.position().value?.pit ?? "");
  return held.cells.map((cell) => plus(cell, [0, lift, 0]));
}

/** @type {(cubes: Cube[], hand: ?Hand) => number} The layers above the rim that are in use. */
function skyFor(cubes, hand) {
  const cells = [...cubes.map((cube) => cube.at), ...(hand ? hoveringCells(hand) : [])];
  return Math.max(1, ...cells.map((cell) => Math.ceil(cell[1]) + 1 - camera.size[1]));
}

/**
 * The block as a wireframe, and the axes that it turns about.
 * @type {(hand: Hand) => Lines[]}
 */
function linesOf(hand) {
  const cells = hoveringCells(hand);
  const { centre, low, high } = boxOf(cells);
  const reach = Math.max(...minus(high, low)) / 2 + 0.35;
  let edges = outlineOf(cells);
  const directions = camera.directions();
  /** @type {Lines[]} */
  const lines = [];
  for (const screenAxis of /** @type {ScreenAxis[]} */ (["right", "up", "near"])) {
    const { axis } = directions[screenAxis];
    const colour = AXIS_COLOURS[screenAxis];
    const axisLine = [[minus(centre, along(axis, reach)), plus(centre, along(axis, reach))]];
    const own = /** @type {Lines["edges"]} */ (axisLine);
    if (turning?.screenAxis === screenAxis) {
      lines.push({
        edges: [...own, ...ringAbout(centre, axis, reach - 0.2)],
        colour,
        width: 3,
        dash: [],
      });
    } else if (hand.turning(directions[screenAxis])) {
      lines.push({ edges: own, colour: `${colour}b0`, width: 1.5, dash: [2, 5] });
    }
  }
  if (turning && !reducedMotion.matches) {
    const { axis, angle, start } = turning;
    const left = -angle * (1 - clamp(since(start) / TURN_MS, 0, 1)) ** 2;
    edges = edges.map(([from, to]) => [
      turned(from, centre, axis, left),
      turned(to, centre, axis, left),
    ]);
  }
  return [
    ...lines,
    { edges, colour: "#0b0e16a0", width: 6, dash: [] },
    { edges, colour: "#fff", width: 2.5, dash: [] },
  ];
}

/** @type {(centre: Vector, axis: number, radius: number) => Lines["edges"]} */
function ringAbout(centre, axis, radius) {
  const STEPS = 36;
  const start = plus(centre, along((axis + 1) % 3, radius));
  /** @type {(step: number) => Vector} */
  const at = (step) => turned(start, centre, axis, (2 * Math.PI * step) / STEPS);
  return Array.from({ length: STEPS }, (_, step) => [at(step), at(step + 1)]);
}

/**
 * Turns the block about one of the screen's axes, by the right-hand rule or against it.
 * @type {(hand: Hand, screenAxis: ScreenAxis, way: number) => void}
 */
export function turnBlock(hand, screenAxis, way) {
  const { axis, sign } = camera.directions()[screenAxis];
  const result = hand.turning({ axis, sign: sign * way });
  if (!result) return;
  hand.turnTo(result.rotation);
  const angle = (sign * way * result.quarters * Math.PI) / 2;
  turning = { hand, screenAxis, axis, angle, start: performance.now() };
}

/** @param {Move} move One of the current position's, which is then played. */
export function dropBlock(move) {
  const { game } = app;
  const drop = dropOf(game.position().value?.pit ?? "", move);
  game.play(move);
  falling = { node: game.current, visit: game.visit, drop, start: performance.now() };
}

/**
 * The tile of the floor whose column is drawn at a point of the canvas, or else nearest to it.
 * @type {(x: number, y: number) => {x: number, z: number}}
 */
export function tileAt(x, y) {
  const { project } = viewOf(canvas, camera, options);
  const [width, , depth] = camera.size;
  const cells = cellsIn(app.game.position().value?.pit ?? "");
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const tiles = [];
  for (let cell = 0; cell < width * depth; cell++) {
    const tile = { x: cell % width, z: Math.floor(cell / width) };
    const column = cells.filter((cube) => cube[0] === tile.x && cube[2] === tile.z);
    const top = Math.max(0, ...column.map((cube) => cube[1] + 1));
    const face = new Path2D();
    for (const corner of rectangle([tile.x, top, tile.z], 1, [1, 1, 1]))
      face.lineTo(...project(corner));
    const isHit = context.isPointInPath(face, x * devicePixelRatio, y * devicePixelRatio);
    const [centreX, centreY] = project([tile.x + 0.5, top, tile.z + 0.5]);
    // In an upright pit, all of a column's height points at it.
    const distance = Math.hypot(centreX - x, depth > 1 ? centreY - y : 0);
    tiles.push({ ...tile, top, isHit, distance });
  }
  const [highestHit] = tiles.filter((tile) => tile.isHit).sort((a, b) => b.top - a.top);
  return highestHit ?? tiles.sort((a, b) => a.distance - b.distance)[0];
}
