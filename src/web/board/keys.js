// The keyboard. Keys go by their place, so the six turns lie together in any layout.

import { act, ACTIONS } from "#web/board/actions.js";
import { read, write } from "#web/board/storage.js";
import { element, fill, make, onClick, rowButton, show } from "#web/common/dom.js";

const STORED = "blockout-keys";
/** @type {Record<string, string>} */
const NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
/** These move the focus, close a dialog, or only change another key. */
const RESERVED = /^(Tab|Escape|Shift|Control|Alt|Meta|CapsLock|F\d)/;

const dialog = element("keys", HTMLDialogElement);
/** @type {Record<string, string>} The keys that the user has chosen, by action. */
let chosen = read(STORED)?.codes ?? {};
/** @type {Map<string, string>} The letter on each key, as far as the browser has told it. */
const letters = new Map();
/** @type {?string} The action that waits for its new key. */
let rebinding = null;

/** @type {(name: string) => string} */
const codeOf = (name) => chosen[name] ?? ACTIONS[name].code;

/** @type {(code: string) => string | undefined} */
const actionOn = (code) => Object.keys(ACTIONS).find((name) => codeOf(name) === code);

/** @param {string} name An action's. */
function labelOf(name) {
  const code = codeOf(name);
  return NAMES[code] ?? letters.get(code)?.toUpperCase() ?? code.replace(/^(Key|Digit)/, "");
}

function showLabels() {
  for (const label of document.querySelectorAll("kbd")) {
    const name = label.dataset.action ?? label.closest("button")?.id ?? "";
    if (name in ACTIONS) label.textContent = labelOf(name);
  }
  for (const row of element("bindings", HTMLElement).querySelectorAll("button")) {
    row.lastElementChild?.replaceChildren(
      row.name === rebinding ? "press a key…" : labelOf(row.name),
    );
  }
}

/** @type {(name: string, code: string) => void} An action that had the key gets this one's old key. */
function bind(name, code) {
  const other = actionOn(code);
  if (other) chosen[other] = codeOf(name);
  chosen[name] = code;
  keepKeys();
}

function keepKeys() {
  const isKept = write(STORED, { codes: chosen });
  show("keys-error", isKept ? "" : "This browser cannot keep your keys.");
}

/**
 * Undo and redo as in any editor. They go by the letter, unless the layout has no Latin ones.
 * @param {KeyboardEvent} event
 */
function chordOf(event) {
  const letter = /^[a-z]$/i.test(event.key)
    ? event.key.toUpperCase()
    : event.code.replace("Key", "");
  if (letter === "Y") return "redo";
  if (letter === "Z") return event.shiftKey ? "redo" : "undo";
  return undefined;
}

/**
 * Whether the element with the focus needs a key for itself.
 * @param {KeyboardEvent} event
 */
function belongsToFocus({ target, code }) {
  if (!(target instanceof Element)) return false;
  if (target.matches("textarea, select, input:not([type=range])")) return true;
  if (target.matches("input")) return /^(Arrow|Home|End|Page)/.test(code);
  return target.matches("button, summary") && ["Space", "Enter"].includes(code);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const hasChord = event.ctrlKey || event.metaKey;
  if (event.key.trim().length === 1 && !event.shiftKey && !hasChord && !event.altKey) {
    letters.set(event.code, event.key);
    showLabels();
  }
  if (rebinding && dialog.open) {
    if (RESERVED.test(event.code)) return;
    event.preventDefault();
    bind(rebinding, event.code);
    rebinding = null;
    return showLabels();
  }
  if (document.querySelector("dialog[open]") || event.altKey || belongsToFocus(event)) {
    // A key that is held down on a button would press it again and again.
    if (event.repeat && event.target instanceof HTMLButtonElement && event.code === "Enter")
      event.preventDefault();
    return;
  }
  const name = hasChord ? chordOf(event) : actionOn(event.code);
  if (!name) return;
  event.preventDefault();
  if (!event.repeat || ACTIONS[name].repeats) act(name);
}

/** Only some browsers tell the layout. The others show each letter once its key has been pressed. */
async function learnLayout() {
  /** @type {{keyboard?: {getLayoutMap(): Promise<Map<string, string>>}}} */
  const { keyboard } = /** @type {any} */ (navigator);
  for (const [code, letter] of (await keyboard?.getLayoutMap().catch(() => null)) ?? []) {
    letters.set(code, letter);
  }
  showLabels();
}

export function setUpKeys() {
  const rows = Object.entries(ACTIONS).map(([name, { meaning }]) => {
    const row = rowButton([meaning], "", () => {
      rebinding = name;
      showLabels();
    });
    row.name = name;
    row.append(make("span", {}));
    return row;
  });
  fill("bindings", rows);
  addEventListener("keydown", onKey);
  // A button is pressed when Space goes up, which would ask for yet another key.
  dialog.addEventListener("keyup", (event) => {
    const { target, code } = event;
    if (target instanceof HTMLButtonElement && target.name && codeOf(target.name) === code)
      event.preventDefault();
  });
  onClick("open-keys", () => {
    rebinding = null;
    showLabels();
    dialog.showModal();
  });
  onClick("reset-keys", () => {
    chosen = {};
    keepKeys();
    showLabels();
  });
  showLabels();
  learnLayout();
}
