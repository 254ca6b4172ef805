// Draws the pit on a 2D canvas, far cubes first. There are too few cubes to need WebGL.

import { cleanContext } from "#web/common/dom.js";
import { Camera } from "#web/scene/camera.js";
import { cubesOf } from "#web/scene/cubes.js";
import { drawGauge, gaugeWidth } from "#web/scene/gauge.js";
import { along, boxOf, minus, outlineOf, plus, vectorOf } from "#web/scene/geometry.js";
import { layerColour, lookOf, OUTLINES } from "#web/scene/looks.js";

/**
 * @typedef {import("#web/scene/geometry.js").Vector} Vector
 * @typedef {import("#web/scene/cubes.js").Cube} Cube
 * @typedef {import("#web/scene/camera.js").View} View
 * @typedef {{edges: import("#web/scene/geometry.js").Edge[], colour: string, width: number, dash: number[]}} Lines
 *
 * @typedef {object} Options
 * @property {boolean} marksHoles
 * @property {boolean} seesThrough
 * @property {number} spread The gap between two layers.
 * @property {number} slice How many layers of the stack are shown.
 * @property {number} sky How many layers above the rim must be in the picture.
 */

/** How bright the faces across x, y and z are. */
const LIGHT = [0.66, 1.08, 0.84];
const LONGEST_BLOCK = 5;
const GRID = "#7f95c440";
const RIM = "#ff7a59";

/** @type {(canvas: HTMLCanvasElement, camera: Camera, options: Options) => View} */
export function viewOf(canvas, camera, { spread, sky }) {
  const left = camera.looksDown ? gaugeWidth(canvas, camera.size) : 0;
  const frame = { left, width: canvas.clientWidth - left, height: canvas.clientHeight };
  return camera.view(frame, camera.size[1] * (1 + spread), sky);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Cube[]} cubes
 * @param {Options} options
 * @param {Lines[]} lines They are drawn over everything.
 */
export function drawPit(canvas, camera, cubes, options, lines = []) {
  const painter = new Painter(cleanContext(canvas), viewOf(canvas, camera, options));
  const stretch = 1 + options.spread;
  const shown = cubes.filter(({ kind, at }) => {
    const isCutOff = options.slice < camera.size[1] && at[1] >= options.slice;
    if (kind === "hole") return options.marksHoles && !isCutOff;
    return kind !== "settled" || !isCutOff;
  });
  painter.walls(camera.size, stretch);
  painter.cubes(shown, stretch, options.seesThrough);
  // A move may be behind the stack, so its outline is drawn over everything.
  for (const [kind, style] of Object.entries(OUTLINES)) {
    const cells = shown.filter((cube) => cube.kind === kind && !cube.flash).map((cube) => cube.at);
    if (stretch === 1) painter.lines({ edges: outlineOf(cells), ...style });
  }
  for (const line of lines) painter.lines(line);
  painter.numbers(camera.size, stretch);
  if (camera.looksDown) drawGauge(painter.context, camera.size, cubes);
  canvas.dataset.candidate = String(shown.filter((cube) => cube.kind === "candidate").length);
  canvas.dataset.cubes = String(shown.filter((cube) => cube.kind === "settled").length);
}

/**
 * One block by itself. All have the same scale.
 * @type {(canvas: HTMLCanvasElement, cells: Vector[], facesViewer: boolean) => void}
 */
export function drawBlock(canvas, cells, facesViewer) {
  const camera = new Camera();
  camera.reset([1, 1, 1], !facesViewer);
  camera.zoom = facesViewer ? 1.5 : 1.8;
  const frame = { left: 0, width: canvas.clientWidth, height: canvas.clientHeight };
  const view = camera.viewFromOrbit(
    frame,
    vectorOf(() => LONGEST_BLOCK),
  );
  const toMiddle = minus(
    vectorOf(() => LONGEST_BLOCK / 2),
    boxOf(cells).centre,
  );
  const cubes = cubesOf(
    "played",
    cells.map((cell) => plus(cell, toMiddle)),
  );
  new Painter(cleanContext(canvas), view).cubes(cubes, 1, false);
}

/**
 * The corners of a rectangle across an axis.
 * @type {(corner: Vector, axis: number, sides: Vector) => Vector[]}
 */
export function rectangle(corner, axis, sides) {
  const across = along((axis + 1) % 3, sides[(axis + 1) % 3]);
  const over = along((axis + 2) % 3, sides[(axis + 2) % 3]);
  return [corner, plus(corner, across), plus(corner, plus(across, over)), plus(corner, over)];
}

class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   */
  constructor(context, view) {
    this.context = context;
    this.view = view;
  }

  /** @type {(corners: Vector[], fill: string, stroke: string) => void} */
  polygon(corners, fill, stroke) {
    const { context } = this;
    context.beginPath();
    for (const corner of corners) context.lineTo(...this.view.project(corner));
    context.closePath();
    context.fillStyle = fill;
    context.strokeStyle = stroke;
    context.fill();
    context.stroke();
  }

  /** @param {Lines} lines */
  lines({ edges, colour, width, dash }) {
    const { context } = this;
    context.save();
    context.beginPath();
    for (const [from, to] of edges) {
      context.moveTo(...this.view.project(from));
      context.lineTo(...this.view.project(to));
    }
    context.setLineDash(dash);
    context.lineCap = "round";
    context.lineWidth = width;
    context.strokeStyle = colour;
    context.stroke();
    context.restore();
  }

  /**
   * The grid on the floor and on the walls that face the viewer, and the rim.
   * @type {(size: Vector, stretch: number) => void}
   */
  walls(size, stretch) {
    const [width, height, depth] = size;
    for (let x = 0; x < width; x++) {
      for (let z = 0; z < depth; z++)
        this.polygon(rectangle([x, 0, z], 1, [1, 1, 1]), "#7f95c41c", GRID);
    }
    for (const axis of [0, 2]) {
      if (this.view.eye[axis] > 0) this.wall(size, stretch, axis, 0);
      if (this.view.eye[axis] < size[axis]) this.wall(size, stretch, axis, size[axis]);
    }
    this.polygon(rectangle([0, height * stretch, 0], 1, size), "transparent", RIM);
  }

  /** @type {(size: Vector, stretch: number, axis: number, place: number) => void} */
  wall(size, stretch, axis, place) {
    const sideways = 2 - axis;
    for (let y = 0; y < size[1]; y++) {
      for (let tile = 0; tile < size[sideways]; tile++) {
        const corner = plus(plus(along(axis, place), along(sideways, tile)), [0, y * stretch, 0]);
        this.polygon(rectangle(corner, axis, [1, stretch, 1]), layerColour(y, 0.07), GRID);
      }
    }
  }

  /** @type {(cubes: Cube[], stretch: number, seesThrough: boolean) => void} */
  cubes(cubes, stretch, seesThrough) {
    /** @type {(cube: Cube) => Vector} */
    const centreOf = ({ at: [x, y, z] }) => [x + 0.5, y * stretch + 0.5, z + 0.5];
    /** @type {(cube: Cube) => number} */
    const distance = (cube) => Math.hypot(...minus(centreOf(cube), this.view.eye));
    const holes = cubes.filter((cube) => cube.kind === "hole");
    for (const cube of [...cubes].sort((a, b) => distance(b) - distance(a))) {
      this.cube(centreOf(cube), lookOf(cube, seesThrough));
      if (this.view.looksDown && ["settled", "played"].includes(cube.kind) && !cube.flash) {
        this.holeMarks(
          centreOf(cube),
          holes.filter((hole) => isUnder(hole.at, cube.at)),
        );
      }
    }
  }

  /** @type {(centre: Vector, look: ReturnType<typeof lookOf>) => void} */
  cube(centre, { hue, saturation, light, opacity, side, edge }) {
    for (const axis of [0, 1, 2]) {
      const toEye = this.view.eye[axis] - centre[axis];
      if (Math.abs(toEye) <= side / 2) continue;
      const corner = vectorOf((other) => centre[other] - side / 2);
      if (toEye > 0) corner[axis] += side;
      const fill = `hsl(${hue} ${saturation}% ${light * LIGHT[axis]}% / ${opacity})`;
      this.polygon(rectangle(corner, axis, [side, side, side]), fill, edge);
    }
  }

  /**
   * From above a hole cannot be seen, so the cubes over it show a spot in its layer's colour.
   * @type {(centre: Vector, holes: Cube[]) => void}
   */
  holeMarks(centre, holes) {
    const { context } = this;
    const [left] = this.view.project(plus(centre, [-0.5, 0.5, 0]));
    const [x, y] = this.view.project(plus(centre, [0, 0.5, 0]));
    const radius = (x - left) * Math.min(0.3, 0.8 / holes.length);
    for (const [place, hole] of holes.entries()) {
      context.beginPath();
      context.arc(x + (2 * place + 1 - holes.length) * radius, y, 0.85 * radius, 0, 2 * Math.PI);
      context.fillStyle = "#0b0e16";
      context.strokeStyle = layerColour(hole.at[1]);
      context.save();
      context.lineWidth = Math.max(1.5, radius / 3);
      context.fill();
      context.stroke();
      context.restore();
    }
  }

  /**
   * The numbers that an answer uses, along the near edges of the floor, or from above, of the rim.
   * @type {(size: Vector, stretch: number) => void}
   */
  numbers([width, height, depth], stretch) {
    const { context, view } = this;
    const y = view.looksDown ? height * stretch : -0.3;
    const gap = view.looksDown ? 0.025 * Math.max(width, depth) : 0.5;
    const nearX = view.eye[0] >= width / 2 ? width + gap : -gap;
    const nearZ = view.eye[2] >= depth / 2 ? depth + gap : -gap;
    /** @type {{text: string, at: [number, number]}[]} */
    const labels = [];
    for (let x = 0; x < width; x++) {
      labels.push({ text: x ? String(x) : "x=0", at: view.project([x + 0.5, y, nearZ]) });
    }
    for (let z = 0; z < depth && depth > 1; z++) {
      labels.push({ text: z ? String(z) : "z=0", at: view.project([nearX, y, z + 0.5]) });
    }
    context.fillStyle = "#aab4cb";
    context.textAlign = "center";
    // On a small screen, a label that would overlap an earlier one is left out.
    /** @type {typeof labels} */
    const drawn = [];
    for (const label of labels.sort((a, b) => b.text.length - a.text.length)) {
      const overlaps = drawn.some(
        ({ text, at }) =>
          Math.abs(at[0] - label.at[0]) < 3.5 * (text.length + label.text.length) + 2 &&
          Math.abs(at[1] - label.at[1]) < 10,
      );
      if (overlaps) continue;
      drawn.push(label);
      context.fillText(label.text, ...label.at);
    }
  }
}

/** @type {(cell: Vector, other: Vector) => boolean} */
const isUnder = (cell, other) => cell[0] === other[0] && cell[2] === other[2] && cell[1] < other[1];
