// The dialogs: the rules with the set's blocks, a new game, and a position of one's own.

import { ask, guarded } from "viewer/board/server.js";
import { advance, given, lineHere, state } from "viewer/board/state.js";
import { element, make, onClick, show } from "viewer/dom.js";
import { currentTurn } from "viewer/playback.js";
import { drawBlock } from "viewer/renderer.js";

/** @typedef {import("viewer/board/state.js").Shown} Shown */

const [rules, newGame, setUp] = ["rules", "new-game", "set-up"].map((id) =>
  element(id, HTMLDialogElement),
);
const caseField = element("case", HTMLInputElement);
/** @type {?Shown} The position that is being edited. */
let edited = null;

/** @type {() => Promise<Shown>} */
const here = async () => ask("show", { line: await lineHere() });

/** @type {(id: string, shown: Shown, wrap: (picture: HTMLCanvasElement, index: number) => HTMLElement) => void} */
function showBlocks(id, { blocks }, wrap) {
  const pictures = blocks.map((cells) =>
    make("canvas", { role: "img", ariaLabel: `A block of ${cells.length} cubes` }),
  );
  element(id, HTMLElement).replaceChildren(...pictures.map(wrap));
  pictures.forEach((picture, index) =>
    drawBlock(picture, blocks[index], state.game?.size[2] === 1),
  );
}

export async function showRules() {
  const shown = state.shown ?? (await here());
  rules.showModal();
  showBlocks("set-blocks", shown, (picture) => picture);
}

async function openSetUp() {
  const { game } = state;
  if (!game) return;
  edited = await here();
  const [width, height, depth] = game.size;
  const filled = new Set(game.cellsOf(game.pitBefore(currentTurn())).map(String));
  const layers = Array.from({ length: height }, (_, y) => {
    const cells = Array.from({ length: width * depth }, (_, cell) => {
      const [x, z] = [cell % width, Math.floor(cell / width)];
      return make("input", {
        type: "checkbox",
        name: String((z * height + y) * width + x),
        ariaLabel: `x ${x}, y ${y}, z ${z}`,
        checked: filled.has(String([x, y, z])),
      });
    });
    const layer = make(
      "fieldset",
      {},
      ...(depth > 1 ? [make("legend", {}, `y=${y}`)] : []),
      ...cells,
    );
    layer.style.gridTemplateColumns = `repeat(${width}, auto)`;
    return layer;
  });
  element("cells", HTMLElement).replaceChildren(...layers);
  element("cells", HTMLElement).className = depth > 1 ? "" : "upright";
  show("set-up-error", "");
  setUp.showModal();
  showBlocks("block-choice", edited, (picture, index) =>
    make(
      "label",
      {},
      make("input", { type: "radio", name: "block", value: String(index), checked: index === 0 }),
      picture,
    ),
  );
}

async function usePosition() {
  const text = element("pasted", HTMLTextAreaElement);
  const cells = [...element("cells", HTMLElement).querySelectorAll("input")].sort(
    (a, b) => Number(a.name) - Number(b.name),
  );
  const pit = `${state.game?.size.join(" ")} ${cells.map((cell) => (cell.checked ? "#" : ".")).join("")}`;
  const block = [...element("block-choice", HTMLElement).querySelectorAll("input")].findIndex(
    (choice) => choice.checked,
  );
  advance(
    await (text.value.trim()
      ? ask("paste", { line: edited?.line, text: text.value })
      : ask("set-up", { line: edited?.line, pit, block })),
  );
  text.value = "";
  setUp.close();
}

async function startGame() {
  advance(await ask("new-game", { case: caseField.value }));
  newGame.close();
}

const [official, set] = ["official", "set"].map((id) => element(id, HTMLSelectElement));
const sides = ["width", "depth", "layers"].map((id) => element(id, HTMLInputElement));
official.append(...given.cases.map(([value, label]) => make("option", { value }, label)));
official.onchange = () => (caseField.value = official.value);
[...sides, set].forEach(
  (field) =>
    (field.oninput = () =>
      (caseField.value = `${sides.map((side) => side.value).join("x")}-${set.value}`)),
);
caseField.addEventListener(
  "keydown",
  (event) => event.key === "Enter" && element("start", HTMLElement).click(),
);

onClick("open-rules", guarded(showRules));
onClick("open-new-game", () => newGame.showModal());
onClick("open-set-up", guarded(openSetUp));
onClick("start", guarded(startGame, "new-game-error"));
onClick("use-position", guarded(usePosition, "set-up-error"));
