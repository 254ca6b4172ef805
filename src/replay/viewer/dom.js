// The page's elements. Text from the game only ever goes in as text, so it cannot become markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page lacks #${id}`);
}

/**
 * @param {string} id
 * @param {string} text
 * @param {string} [className]
 */
export function show(id, text, className = "") {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
  target.className = className;
}

/**
 * A button with a cell for each text.
 * @param {string[]} texts
 * @param {string} className
 * @param {() => void} onClick
 */
export function rowButton(texts, className, onClick) {
  const button = Object.assign(document.createElement("button"), { className });
  for (const textContent of texts) {
    button.append(Object.assign(document.createElement("span"), { textContent }), " ");
  }
  button.addEventListener("click", onClick);
  return button;
}

/**
 * Sizes a canvas to its element, and returns a clean context that works in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function cleanContext(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = "round";
  context.font = "11px system-ui, sans-serif";
  context.textBaseline = "middle";
  return context;
}
