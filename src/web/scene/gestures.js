// The mouse and touch gestures that move a camera.

/**
 * @param {HTMLElement} surface
 * @param {import("#web/scene/camera.js").Camera} camera
 * @param {() => void} onChange
 * @param {() => boolean} mayMove Whether the gestures are the camera's just now.
 */
export function followGestures(surface, camera, onChange, mayMove = () => true) {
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
    if (!before || !mayMove()) return;
    pointers.set(event.pointerId, event);
    const right = event.x - before.x;
    const down = event.y - before.y;
    const otherFinger = [...pointers.values()].find((other) => other !== event);
    if (otherFinger) {
      camera.zoomBy(gap(event, otherFinger) / gap(before, otherFinger));
      camera.panBy(right / 2, down / 2);
    } else if (event.shiftKey || event.buttons > 1) {
      camera.panBy(right, down);
    } else {
      camera.orbit(right, down);
    }
    onChange();
  });
  surface.addEventListener("wheel", (event) => {
    if (!mayMove()) return;
    event.preventDefault();
    camera.zoomBy(Math.exp(-event.deltaY / 600));
    onChange();
  });
}

/** @type {(a: PointerEvent, b: PointerEvent) => number} Never 0. */
const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) + 1;
