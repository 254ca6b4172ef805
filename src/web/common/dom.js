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

/** @type {(id: string, isShown: boolean) => void} */
export function reveal(id, isShown) {
  element(id, HTMLElement).hidden = !isShown;
}

/** @type {(id: string, isEnabled: boolean) => void} */
export function enable(id, isEnabled) {
  element(id, HTMLButtonElement).disabled = !isEnabled;
}

/** @type {(id: string, children: (Node | string)[]) => void} */
export function fill(id, children) {
  element(id, HTMLElement).replaceChildren(...children);
}

/**
 * The JSON that the page carries in an element.
 * @param {string} id
 */
export const readData = (id) => JSON.parse(element(id, HTMLScriptElement).text);

/**
 * A button with a cell for each text.
 * @param {string[]} texts
 * @param {string} className
 * @param {() => void} onClick
 */
export function rowButton(texts, className, onClick) {
  return make(
    "button",
    { className, onclick: onClick },
    ...texts.flatMap((text) => [make("span", {}, text), " "]),
  );
}

/**
 * A new element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {(Node | string)[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(download: string, href: string) => void} */
export const save = (download, href) => make("a", { download, href }).click();

/** @type {(name: string, text: string) => void} */
export const saveText = (name, text) =>
  save(name, URL.createObjectURL(new Blob([text], { type: "text/plain" })));

/** @type {(id: string, action: () => void) => void} */
export const onClick = (id, action) => element(id, HTMLElement).addEventListener("click", action);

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

export function blurFocus() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}
