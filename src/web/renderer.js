// Draws the pit on a 2D canvas, far cubes first. There are too few cubes to need WebGL.

import { Camera } from "viewer/camera.js";
import { cleanContext } from "viewer/dom.js";
import { vector } from "viewer/game.js";
import { cube } from "viewer/scene.js";

/**
 * @typedef {import("viewer/game.js").Vector} Vector
 * @typedef {import("viewer/scene.js").Cube} Cube
 * @typedef {ReturnType<Camera["view"]>} View
 * @typedef {{holes: boolean, xray: boolean, spread: number, slice: number}} Options
 */

/** Room above the rim for the falling block. */
const SKY = 2;
const LONGEST_BLOCK = 5;
/** How bright the faces across x, y and z are. */
const LIGHT = [0.68, 1.08, 0.88];

/** @type {(canvas: HTMLCanvasElement, camera: Camera, size: Vector, options: Options) => View} */
const viewOf = (canvas, camera, [width, height, depth], { spread }) =>
  camera.view([width, height * (1 + spread) + SKY, depth], canvas.clientWidth, canvas.clientHeight);

/** @type {(...scene: Parameters<typeof viewOf>) => (cell: Vector) => [number, number]} Where a cell's centre is drawn. */
export function projection(canvas, camera, size, options) {
  const { project } = viewOf(canvas, camera, size, options);
  return ([x, y, z]) => project([x + 0.5, y * (1 + options.spread) + 0.5, z + 0.5]);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Vector} size
 * @param {Cube[]} cubes
 * @param {Options} options
 */
export function drawPit(canvas, camera, size, cubes, options) {
  const context = cleanContext(canvas);
  const height = size[1];
  const stretch = 1 + options.spread;
  const view = viewOf(canvas, camera, size, options);
  drawWalls(context, view, size, stretch);

  const shown = cubes
    .filter((cube) => options.holes || cube.kind !== "hole")
    .filter(
      (cube) =>
        !["settled", "hole"].includes(cube.kind) ||
        options.slice >= height ||
        cube.layer < options.slice,
    )
    .map((cube) => ({
      ...cube,
      at: vector(cube.at[0] + 0.5, cube.at[1] * stretch + 0.5, cube.at[2] + 0.5),
    }));
  drawCubes(context, view, shown, options.xray);
  // Both moves may be behind the stack, so their outlines are drawn again, over everything.
  context.setLineDash([3, 4]);
  for (const cube of shown.filter(({ kind }) =>
    ["candidate", "played", "landing"].includes(kind),
  )) {
    drawCube(context, view, cube, false, true);
  }
  drawAxes(context, view, size);
  canvas.dataset.candidate = String(shown.filter((cube) => cube.kind === "candidate").length);
  canvas.dataset.cubes = String(shown.filter((cube) => cube.kind === "settled").length);
}

/** @type {(context: CanvasRenderingContext2D, view: View, cubes: Cube[], xray: boolean) => void} */
function drawCubes(context, view, cubes, xray) {
  /** @param {Cube} cube */
  const distance = (cube) => Math.hypot(...cube.at.map((part, axis) => part - view.eye[axis]));
  cubes
    .sort((a, b) => distance(b) - distance(a))
    .forEach((cube) => drawCube(context, view, cube, xray));
}

/** @type {(canvas: HTMLCanvasElement, cells: Vector[], facesViewer: boolean) => void} One block by itself. All have the same scale. */
export function drawBlock(canvas, cells, facesViewer) {
  const camera = new Camera();
  camera.reset([1, 1, facesViewer ? 1 : 2]);
  camera.zoom = 1.8;
  const margins = [0, 1, 2].map(
    (axis) => (LONGEST_BLOCK - Math.max(...cells.map((cell) => cell[axis]))) / 2,
  );
  const cubes = cells.map(([x, y, z]) =>
    cube("played", [x + margins[0], y + margins[1], z + margins[2]]),
  );
  drawCubes(
    cleanContext(canvas),
    camera.view(
      [LONGEST_BLOCK, LONGEST_BLOCK, LONGEST_BLOCK],
      canvas.clientWidth,
      canvas.clientHeight,
    ),
    cubes,
    false,
  );
}

/**
 * The grid on the floor and on the far walls.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {Vector} size
 * @param {number} stretch
 */
function drawWalls(context, view, size, stretch) {
  const [width, height, depth] = size;
  const top = height * stretch;
  /** @type {(corners: Vector[], fill: string, stroke?: string) => void} */
  const tile = (corners, fill, stroke = "#7f95c433") =>
    polygon(context, view, corners, fill, stroke);
  for (let x = 0; x < width; x++) {
    for (let z = 0; z < depth; z++) {
      tile(
        [
          [x, 0, z],
          [x + 1, 0, z],
          [x + 1, 0, z + 1],
          [x, 0, z + 1],
        ],
        "#7f95c426",
      );
    }
  }
  for (let y = 0; y < height; y++) {
    const [low, high] = [y * stretch, (y + 1) * stretch];
    for (const z of [0, depth].filter((z) => (z === 0 ? view.eye[2] > 0 : view.eye[2] < depth))) {
      for (let x = 0; x < width; x++) {
        tile(
          [
            [x, low, z],
            [x + 1, low, z],
            [x + 1, high, z],
            [x, high, z],
          ],
          "#7f95c40d",
        );
      }
    }
    for (const x of [0, width].filter((x) => (x === 0 ? view.eye[0] > 0 : view.eye[0] < width))) {
      for (let z = 0; z < depth; z++) {
        tile(
          [
            [x, low, z],
            [x, low, z + 1],
            [x, high, z + 1],
            [x, high, z],
          ],
          "#7f95c408",
        );
      }
    }
  }
  tile(
    [
      [0, top, 0],
      [width, top, 0],
      [width, top, depth],
      [0, top, depth],
    ],
    "transparent",
    "#ff7a59b0",
  );
}

/**
 * The numbers that an answer uses, along the floor's near edges.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {Vector} size
 */
function drawAxes(context, view, size) {
  const [width, , depth] = size;
  const nearX = view.eye[0] > width / 2 ? width + 0.5 : -0.5;
  const nearZ = view.eye[2] > depth / 2 ? depth + 0.5 : -0.5;
  context.fillStyle = "#aab4cb";
  context.textAlign = "center";
  const alongX = Array.from({ length: width }, (_, x) => ({
    text: x ? String(x) : "x=0",
    at: view.project([x + 0.5, -0.3, nearZ]),
  }));
  const alongZ = Array.from({ length: depth > 1 ? depth : 0 }, (_, z) => ({
    text: z ? String(z) : "z=0",
    at: view.project([nearX, -0.3, z + 0.5]),
  }));
  // On a small screen, a label that would overlap an earlier one is left out.
  /** @type {typeof alongX} */
  const drawn = [];
  for (const label of [...alongX, ...alongZ].sort((a, b) => b.text.length - a.text.length)) {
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

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {Cube} cube Its `at` is its centre.
 * @param {boolean} xray
 * @param {boolean} [isOutline]
 */
function drawCube(context, view, { kind, at, layer, vanished }, xray, isOutline) {
  const hue = 195 + ((layer * 29) % 90);
  const look = {
    settled: {
      hue,
      light: 56 + 60 * vanished,
      opacity: xray ? 0.2 : 1,
      side: 0.97 * (1 - vanished),
      edge: xray ? "#fff3" : "#0006",
    },
    played: { hue: 42, light: 66, opacity: 1, side: 0.97 * (1 - vanished), edge: "#fff2d0aa" },
    candidate: { hue: 140, light: 52, opacity: 0.6, side: 0.99, edge: "#9dffc2" },
    landing: { hue: 42, light: 90, opacity: 0.22, side: 0.97, edge: "#fffc" },
    overflow: { hue: 0, light: 58, opacity: 1, side: 0.97, edge: "#fff" },
    hole: { hue: 340, light: 62, opacity: 0.85, side: 0.3, edge: "#fffa" },
  }[kind];
  for (const axis of [0, 1, 2]) {
    const facing = Math.sign(view.eye[axis] - at[axis]);
    if (Math.abs(view.eye[axis] - at[axis]) > look.side / 2) {
      const corners = [
        [-1, -1],
        [1, -1],
        [1, 1],
        [-1, 1],
      ].map((signs) => {
        const [x, y, z] = at.map(
          (part, i) => part + ([facing, ...signs][(i - axis + 3) % 3] * look.side) / 2,
        );
        return vector(x, y, z);
      });
      const fill = `hsl(${look.hue} 72% ${look.light * LIGHT[axis]}% / ${isOutline ? 0 : look.opacity})`;
      polygon(context, view, corners, fill, look.edge);
    }
  }
}

/** @type {(context: CanvasRenderingContext2D, view: View, corners: Vector[], fill: string, stroke: string) => void} */
function polygon(context, view, corners, fill, stroke) {
  context.beginPath();
  corners.forEach((corner) => context.lineTo(...view.project(corner)));
  context.closePath();
  context.fillStyle = fill;
  context.strokeStyle = stroke;
  context.fill();
  context.stroke();
}

/**
 * The pits side by side, each under a line of text.
 * @param {HTMLCanvasElement[]} pits
 * @param {string[]} captions
 */
export function pictureOf(pits, captions) {
  const strip = 28 * devicePixelRatio;
  const picture = Object.assign(document.createElement("canvas"), {
    width: pits.length * pits[0].width,
    height: pits[0].height + strip,
  });
  const context = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  context.fillStyle = "#10141f";
  context.fillRect(0, 0, picture.width, picture.height);
  context.fillStyle = "#e7ebf4";
  context.font = `${strip / 2}px system-ui, sans-serif`;
  pits.forEach((pit, side) => {
    context.drawImage(pit, side * pit.width, strip);
    context.fillText(captions[side], side * pit.width + strip / 3, 0.7 * strip, pit.width - strip);
  });
  return picture.toDataURL();
}
