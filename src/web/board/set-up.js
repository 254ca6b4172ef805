// "Set up": a position from ticked cubes, or from the text of CodinGame's console.

import { app } from "#web/board/app.js";
import { beginFrom, showBlocks } from "#web/board/dialogs.js";
import { element, fill, make, onClick, show } from "#web/common/dom.js";
import { cellsOf, parseLayers } from "#web/scene/geometry.js";

const dialog = element("set-up", HTMLDialogElement);
const pasted = element("pasted", HTMLTextAreaElement);
const pastedSet = element("pasted-set", HTMLSelectElement);

/** @type {HTMLInputElement[]} In the order of the protocol. */
let boxes = [];

function open() {
  const { game } = app;
  const [width, height, depth] = game.setting.size;
  const position = game.position().value;
  const pit = (game.isLookingBack ? position?.last?.before : position?.pit) ?? "";
  const filled = new Set(cellsOf(parseLayers(pit), width).map(String));
  boxes = [];
  const layers = [];
  for (let y = 0; y < height; y++) {
    const layer = make("fieldset", {}, make("legend", { hidden: depth === 1 }, `y=${y}`));
    layer.style.gridTemplateColumns = `repeat(${width}, auto)`;
    for (let z = 0; z < depth; z++) {
      for (let x = 0; x < width; x++) {
        const checked = filled.has(String([x, y, z]));
        const box = make("input", {
          type: "checkbox",
          ariaLabel: `x ${x}, y ${y}, z ${z}`,
          checked,
        });
        boxes[(z * height + y) * width + x] = box;
        layer.append(box);
      }
    }
    layers.push(layer);
  }
  fill("cells", layers);
  element("cells", HTMLElement).className = depth === 1 ? "upright" : "";
  pasted.value = "";
  show("set-up-error", "");
  dialog.showModal();
  const block = game.openBlock?.index ?? game.current.turn?.block ?? 0;
  showBlocks("block-choice", (picture, index) => {
    const choice = make("input", {
      type: "radio",
      name: "block",
      value: String(index),
      checked: index === block,
    });
    return make("label", {}, choice, picture);
  });
}

function useTicks() {
  const { size, deal } = app.game.setting;
  const cells = boxes.map((box) => (box.checked ? "#" : ".")).join("");
  const choices = [...element("block-choice", HTMLElement).querySelectorAll("input")];
  const block = choices.findIndex((choice) => choice.checked);
  beginFrom("set-up", "set-up", { case: deal.case, pit: `${size.join(" ")} ${cells}`, block });
}

onClick("open-set-up", open);
onClick("use-ticks", useTicks);
onClick("use-text", () =>
  beginFrom("set-up", "paste", { text: pasted.value, set: pastedSet.value || null }),
);
dialog.addEventListener("input", () => show("set-up-error", ""));
