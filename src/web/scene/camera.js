// The two views: straight down into the pit, and from an orbit around it.

import { clamp, vectorOf } from "#web/scene/geometry.js";

/**
 * @typedef {import("#web/scene/geometry.js").Vector} Vector
 * @typedef {{left: number, width: number, height: number}} Frame The part of a canvas for the pit.
 * @typedef {{axis: number, sign: number}} Direction One of the pit's six.
 *
 * @typedef {object} View
 * @property {Vector} eye
 * @property {(point: Vector) => [number, number]} project
 * @property {boolean} looksDown
 */

/** The share of the frame that the rim fills in the view down the pit. */
const RIM_SHARE = 0.87;
/** There, what is above the rim is flattened by this factor, so that it stays in the picture. */
const ABOVE_RIM = 0.14;
const LONGEST_BLOCK = 5;

export class Camera {
  /** @type {Vector} Of the pit. */
  size = [1, 1, 1];
  isOrbiting = false;
  yaw = 0;
  pitch = 0;
  zoom = 1;
  pan = { x: 0, y: 0 };

  /** @type {(size: Vector, isOrbiting: boolean) => void} */
  reset(size, isOrbiting) {
    this.size = size;
    this.isOrbiting = isOrbiting;
    this.yaw = isOrbiting ? 0.55 : 0;
    this.pitch = isOrbiting ? 0.45 : 0;
    this.zoom = 1;
    this.pan = { x: 0, y: 0 };
  }

  /** A pit of depth 1, as in Tetris, faces the viewer instead. */
  get looksDown() {
    return !this.isOrbiting && this.size[2] > 1;
  }

  /**
   * The pit's directions that are nearest to the screen's.
   * @returns {Record<"right" | "up" | "near", Direction>}
   */
  directions() {
    if (this.looksDown) {
      return { right: { axis: 0, sign: 1 }, up: { axis: 2, sign: -1 }, near: { axis: 1, sign: 1 } };
    }
    // Seen from its narrow side, an upright pit would have no left and right.
    const step = this.size[2] === 1 ? 2 : 1;
    const quarters = (step * Math.round(this.yaw / (step * (Math.PI / 2)))) & 3;
    const right = { axis: quarters % 2 ? 2 : 0, sign: quarters === 0 || quarters === 3 ? 1 : -1 };
    const near = { axis: quarters % 2 ? 0 : 2, sign: quarters < 2 ? 1 : -1 };
    return { right, up: { axis: 1, sign: 1 }, near };
  }

  /**
   * @param {Frame} frame
   * @param {number} rim Its height, which is more than the pit's if the layers are spread.
   * @param {number} sky How many layers above the rim must be in the picture.
   */
  view(frame, rim, sky) {
    const [width, , depth] = this.size;
    if (this.looksDown) return this.viewDown(frame, rim);
    return this.viewFromOrbit(frame, [width, rim + sky, depth]);
  }

  /** @type {(frame: Frame, rim: number) => View} */
  viewDown(frame, rim) {
    const [width, , depth] = this.size;
    const distance = Math.max(6, 1.2 * rim, 1.4 * Math.max(width, depth));
    const tile = RIM_SHARE * this.zoom * Math.min(frame.width / width, frame.height / depth);
    /** @type {View["project"]} */
    const project = ([x, y, z]) => {
      const belowRim = y < rim ? rim - y : -ABOVE_RIM * Math.min(y - rim, LONGEST_BLOCK);
      const scale = (tile * distance) / (distance + belowRim);
      return this.onCanvas(frame, (x - width / 2) * scale, (z - depth / 2) * scale);
    };
    return {
      eye: [width / 2, rim + distance + LONGEST_BLOCK, depth / 2],
      project,
      looksDown: true,
    };
  }

  /** @type {(frame: Frame, box: Vector) => View} */
  viewFromOrbit(frame, box) {
    const sinYaw = Math.sin(this.yaw);
    const cosYaw = Math.cos(this.yaw);
    const sinPitch = Math.sin(this.pitch);
    const cosPitch = Math.cos(this.pitch);
    const distance = 3 * Math.hypot(...box);
    const across = Math.hypot(box[0], box[2]);
    const upright = box[1] * cosPitch + across * Math.abs(sinPitch);
    const tile = 0.88 * this.zoom * Math.min(frame.height / upright, frame.width / across);
    const toEye = [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch];
    /** @type {View["project"]} */
    const project = (point) => {
      const [x, y, z] = vectorOf((axis) => point[axis] - box[axis] / 2);
      const near = x * sinYaw + z * cosYaw;
      const scale = (tile * distance) / (distance - near * cosPitch - y * sinPitch);
      const right = x * cosYaw - z * sinYaw;
      return this.onCanvas(frame, right * scale, (near * sinPitch - y * cosPitch) * scale);
    };
    const eye = vectorOf((axis) => box[axis] / 2 + toEye[axis] * distance);
    return { eye, project, looksDown: false };
  }

  /** @type {(frame: Frame, right: number, down: number) => [number, number]} */
  onCanvas(frame, right, down) {
    return [
      frame.left + frame.width / 2 + this.pan.x + right,
      frame.height / 2 + this.pan.y + down,
    ];
  }

  /** @type {(right: number, down: number) => void} By the pixels that a pointer has moved. */
  orbit(right, down) {
    if (this.looksDown) this.pitch = 1.2;
    this.isOrbiting = true;
    this.yaw -= right / 150;
    this.pitch = clamp(this.pitch + down / 150, -Math.PI / 2, Math.PI / 2);
  }

  /** @type {(right: number, down: number) => void} */
  panBy(right, down) {
    this.pan = { x: this.pan.x + right, y: this.pan.y + down };
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 0.3, 6);
  }
}
