// Points, and sets of cells.

/**
 * @typedef {[number, number, number]} Vector x, y and z; y is up.
 * @typedef {[Vector, Vector]} Edge
 * @typedef {bigint[]} Layers Bit masks from the floor up.
 */

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @type {(part: (axis: number) => number) => Vector} */
export const vectorOf = (part) => [part(0), part(1), part(2)];

/** @type {(a: Vector, b: Vector) => Vector} */
export const plus = (a, b) => vectorOf((axis) => a[axis] + b[axis]);

/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => vectorOf((axis) => a[axis] - b[axis]);

/** @type {(axis: number, length: number) => Vector} */
export const along = (axis, length) => vectorOf((other) => (other === axis ? length : 0));

/**
 * Turns a point about an axis through a centre, by the right-hand rule.
 * @type {(point: Vector, centre: Vector, axis: number, angle: number) => Vector}
 */
export function turned(point, centre, axis, angle) {
  const offset = minus(point, centre);
  const first = (axis + 1) % 3;
  const second = (axis + 2) % 3;
  /** @type {Vector} */
  const result = [...offset];
  result[first] = offset[first] * Math.cos(angle) - offset[second] * Math.sin(angle);
  result[second] = offset[first] * Math.sin(angle) + offset[second] * Math.cos(angle);
  return plus(centre, result);
}

/**
 * The box around some cells.
 * @param {Vector[]} cells
 */
export function boxOf(cells) {
  const low = vectorOf((axis) => Math.min(...cells.map((cell) => cell[axis])));
  const high = vectorOf((axis) => Math.max(...cells.map((cell) => cell[axis])) + 1);
  return { low, high, centre: vectorOf((axis) => (low[axis] + high[axis]) / 2) };
}

/** @type {(hex: string) => Layers} */
export const parseLayers = (hex) =>
  hex ? hex.split(" ").map((layer) => BigInt(`0x${layer}`)) : [];

/**
 * @param {Layers} layers
 * @param {number} width Of the pit.
 */
export function cellsOf(layers, width) {
  /** @type {Vector[]} */
  const cells = [];
  for (const [y, layer] of layers.entries()) {
    for (const [cell, bit] of [...layer.toString(2)].reverse().entries()) {
      if (bit === "1") cells.push([cell % width, y, Math.floor(cell / width)]);
    }
  }
  return cells;
}

/**
 * The edges of a block as one body, without the seams between its cubes.
 * @param {Vector[]} cells They may lie between the layers, as long as all do alike.
 */
export function outlineOf(cells) {
  /** @type {(point: Vector) => string} */
  const keyOf = (point) => String(minus(point, cells[0]).map(Math.round));
  const filled = new Set(cells.map(keyOf));
  /** @type {Map<string, Edge>} */
  const edges = new Map();
  for (const cell of cells) {
    for (const axis of [0, 1, 2]) {
      const across = along((axis + 1) % 3, 1);
      const over = along((axis + 2) % 3, 1);
      for (const start of [
        cell,
        plus(cell, across),
        plus(cell, over),
        plus(cell, plus(across, over)),
      ]) {
        const around = [
          start,
          minus(start, across),
          minus(start, plus(across, over)),
          minus(start, over),
        ];
        const [a, b, c, d] = around.map((point) => filled.has(keyOf(point)));
        // Where the cells around it pair off, the edge lies in a flat face or inside the body.
        const isSeam = (a === b && c === d) || (a === d && b === c);
        if (!isSeam) edges.set(`${keyOf(start)} ${axis}`, [start, plus(start, along(axis, 1))]);
      }
    }
  }
  return [...edges.values()];
}
