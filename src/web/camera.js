// An orbiting camera, and the mouse and touch gestures that move it.

import { clamp, vector } from "viewer/game.js";

/** @typedef {import("viewer/game.js").Vector} Vector */

export class Camera {
  yaw = 0;
  pitch = 0;
  zoom = 1;
  pan = { x: 0, y: 0 };

  /** @param {Vector} size Of the pit. */
  reset(size) {
    const facesViewer = size[2] === 1;
    this.yaw = facesViewer ? 0 : 0.55;
    this.pitch = facesViewer ? 0 : 0.45;
    this.zoom = 1;
    this.pan = { x: 0, y: 0 };
  }

  /**
   * Frames a box whose corner is at the origin.
   * @param {Vector} box
   * @param {number} width Of the canvas.
   * @param {number} height
   */
  view(box, width, height) {
    const [sinYaw, cosYaw] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const [sinPitch, cosPitch] = [Math.sin(this.pitch), Math.cos(this.pitch)];
    const distance = 3 * Math.hypot(...box);
    const fit = Math.min(
      height / Math.hypot(box[1], 1.2 * box[2]),
      width / Math.hypot(box[0], box[2]),
    );
    const focus = 0.8 * fit * this.zoom * distance;
    const toEye = [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch].map(
      (part, axis) => box[axis] / 2 + part * distance,
    );
    /** @type {(point: Vector) => [number, number]} */
    const project = (point) => {
      const [x, y, z] = point.map((part, axis) => part - box[axis] / 2);
      const near = x * sinYaw + z * cosYaw;
      const scale = focus / (distance - near * cosPitch - y * sinPitch);
      return [
        width / 2 + this.pan.x + (x * cosYaw - z * sinYaw) * scale,
        0.47 * height + this.pan.y - (y * cosPitch - near * sinPitch) * scale,
      ];
    };
    return { eye: vector(toEye[0], toEye[1], toEye[2]), project };
  }

  /**
   * @param {HTMLElement} surface
   * @param {() => void} onChange
   */
  follow(surface, onChange) {
    /** @type {Map<number, PointerEvent>} */
    const pointers = new Map();
    surface.addEventListener("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
    });
    surface.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
    surface.addEventListener("pointermove", (event) => {
      const before = pointers.get(event.pointerId);
      if (before) {
        pointers.set(event.pointerId, event);
        this.drag(
          before,
          event,
          [...pointers.values()].find((other) => other !== event),
        );
        onChange();
      }
    });
    surface.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / 600));
      onChange();
    });
  }

  /**
   * @param {PointerEvent} from
   * @param {PointerEvent} to
   * @param {PointerEvent} [otherFinger]
   */
  drag(from, to, otherFinger) {
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    if (otherFinger) {
      const [before, after] = [from, to].map(
        ({ x, y }) => Math.hypot(x - otherFinger.x, y - otherFinger.y) + 1,
      );
      this.zoomBy(after / before);
      this.pan = { x: this.pan.x + dx / 2, y: this.pan.y + dy / 2 };
    } else if (to.shiftKey || to.buttons > 1) {
      this.pan = { x: this.pan.x + dx, y: this.pan.y + dy };
    } else {
      this.yaw -= dx / 150;
      this.pitch = clamp(this.pitch + dy / 150, -Math.PI / 2, Math.PI / 2);
    }
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 0.3, 6);
  }
}
