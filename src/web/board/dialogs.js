// The dialogs for the rules, a new game, and the games that are kept.

import { app, given } from "#web/board/app.js";
import { ask, messageOf } from "#web/board/server.js";
import { forget, KeptGame, read, summaries, write } from "#web/board/storage.js";
import { element, fill, make, onClick, rowButton, show } from "#web/common/dom.js";
import { counted } from "#web/common/words.js";
import { drawBlock } from "#web/scene/renderer.js";

const VISITED = "blockout-visited";
/** @type {Record<string, string>} */
const RESULTS = { stopped: "not over", win: "won", loss: "lost" };

const official = element("official", HTMLSelectElement);
const caseField = element("case", HTMLInputElement);
const setField = element("set", HTMLSelectElement);
const lengthField = element("length", HTMLInputElement);
const sideFields = ["width", "depth", "layers"].map((id) => element(id, HTMLInputElement));

/**
 * Begins the game that the server gives and closes a dialog, or else shows there why not.
 * @type {(dialogId: string, question: string, fields: object) => Promise<void>}
 */
export async function beginFrom(dialogId, question, fields) {
  const dialog = element(dialogId, HTMLDialogElement);
  try {
    const opening = await ask(question, fields);
    // It was cancelled meanwhile, or a double click has begun the game already.
    if (!dialog.open) return;
    dialog.close();
    app.begin(opening);
  } catch (error) {
    show(`${dialogId}-error`, messageOf(error));
  }
}

/**
 * A picture of each block of the game's set. The element must be on screen.
 * @type {(id: string, wrap: (picture: HTMLCanvasElement, index: number) => HTMLElement) => void}
 */
export function showBlocks(id, wrap) {
  const { blocks, size } = app.game.setting;
  const pictures = blocks.map((cells) =>
    make("canvas", { role: "img", ariaLabel: `A block of ${counted(cells.length, "cube")}` }),
  );
  fill(id, pictures.map(wrap));
  for (const [index, picture] of pictures.entries())
    drawBlock(picture, blocks[index], size[2] === 1);
}

function showRules() {
  element("rules", HTMLDialogElement).showModal();
  showBlocks("set-blocks", (picture) => picture);
}

export function showRulesToNewcomer() {
  if (read(VISITED)) return;
  write(VISITED, {});
  showRules();
}

function openNewGame() {
  const { kind, deal } = app.game.setting;
  caseField.value = kind.endsWith("-custom") ? deal.case : kind;
  followCase();
  element("new-game", HTMLDialogElement).showModal();
}

/** The case is what counts. The other fields show its parts. */
function followCase() {
  const text = caseField.value.trim().toLowerCase();
  const named = given.official[Number(text) - 1]?.case ?? text;
  const [, width = "", depth = "", height = "", set = ""] =
    /^(\d+)x(\d+)x(\d+)-([a-z]+)/.exec(named) ?? [];
  for (const [index, side] of [width, depth, height].entries()) sideFields[index].value = side;
  setField.value = set;
  official.value = named;
  show("new-game-error", "");
}

function followParts() {
  caseField.value = `${sideFields.map((field) => field.value).join("x")}-${setField.value}`;
  official.value = "";
  show("new-game-error", "");
}

function showGames() {
  const rows = summaries().map(({ id, title, moves, result, time }) => {
    const when = new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    const state = `${counted(moves, "move")} tried, last line ${RESULTS[result]}, ${when}`;
    const open = rowButton([title, state], "", () => openGame(id));
    open.ariaCurrent = String(id === app.kept.id);
    const remove = make(
      "button",
      { disabled: id === app.kept.id, onclick: () => deleteGame(id, title) },
      "Delete",
    );
    return make("div", { className: "kept" }, open, remove);
  });
  fill("game-list", rows.length ? rows : ["This browser keeps no game."]);
  show("games-error", given.port_notice ?? "");
}

/** @param {string} id */
function openGame(id) {
  const kept = id === app.kept.id ? app.kept : KeptGame.load(id, ask);
  if (!kept) return show("games-error", "That game is damaged, and cannot be opened.");
  element("games", HTMLDialogElement).close();
  app.show(kept);
}

/** @type {(id: string, title: string) => void} */
function deleteGame(id, title) {
  if (!confirm(`Delete "${title}" for good?`)) return;
  forget(id);
  // There may be room for the current game now.
  app.show(app.kept);
  showGames();
}

official.append(
  ...given.official.map((entry) => make("option", { value: entry.case }, entry.label)),
);
official.addEventListener("change", () => {
  caseField.value = official.value || caseField.value;
  followCase();
});
caseField.addEventListener("input", followCase);
lengthField.addEventListener("input", () => show("new-game-error", ""));
for (const field of [...sideFields, setField]) field.addEventListener("input", followParts);
element("new-game-form", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  beginFrom("new-game", "new-game", { case: caseField.value, length: lengthField.valueAsNumber });
});
onClick("open-rules", showRules);
onClick("open-new-game", openNewGame);
onClick("play-again", openNewGame);
onClick("open-games", () => {
  showGames();
  element("games", HTMLDialogElement).showModal();
});
for (const button of document.querySelectorAll("dialog .close")) {
  button.addEventListener("click", () => button.closest("dialog")?.close());
}
