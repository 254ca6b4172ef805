// The board's page. Everything on it is drawn from the current node, by `render`.

import { act, ACTIONS, withHand } from "#web/board/actions.js";
import { app, given } from "#web/board/app.js";
import { hintAnswer, showCoach } from "#web/board/coach.js";
import { showRulesToNewcomer } from "#web/board/dialogs.js";
import { setUpKeys } from "#web/board/keys.js";
import { showMoves } from "#web/board/moves.js";
import { showPlayers } from "#web/board/players.js";
import "#web/board/set-up.js";
import { camera, canvas, drawStage, redraw, tileAt } from "#web/board/stage.js";
import { showTuning } from "#web/board/tuning.js";
import { blurFocus, element, onClick, reveal, saveText, show } from "#web/common/dom.js";
import { followGestures } from "#web/scene/gestures.js";

/** @type {(typeof app.tab)[]} */
const TABS = ["moves", "players", "tuning"];
/** In the orbit view, a pointer that moves further than this, in pixels, turns the camera. */
const CLICK = 6;

app.render = () => {
  for (const tab of TABS) {
    reveal(tab, tab === app.tab);
    element(`tab-${tab}`, HTMLElement).ariaPressed = String(tab === app.tab);
  }
  document.body.dataset.tab = app.tab;
  let advised = null;
  if (app.tab === "players") advised = showPlayers();
  if (app.tab === "tuning") advised = showTuning();
  drawStage(hintAnswer()?.value ?? advised);
  showCoach();
  if (app.tab === "moves") showMoves();
};

/** @param {PointerEvent} event */
function pointAt({ offsetX, offsetY }) {
  withHand((hand) => {
    const { x, z } = tileAt(offsetX, offsetY);
    hand.cover(x, z);
  })();
  app.render();
}

function followPointer() {
  /** @type {?PointerEvent} */
  let press = null;
  canvas.addEventListener("pointerdown", (event) => {
    press = event.button === 0 && event.isPrimary ? event : null;
    if (press && !camera.isOrbiting) pointAt(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!press) return;
    if (!camera.isOrbiting) pointAt(event);
    else if (Math.hypot(event.x - press.x, event.y - press.y) > CLICK) press = null;
  });
  canvas.addEventListener("pointerup", (event) => {
    if (press && camera.isOrbiting) pointAt(event);
  });
  canvas.addEventListener("lostpointercapture", () => (press = null));
  followGestures(
    canvas,
    camera,
    () => app.render(),
    () => camera.isOrbiting,
  );
}

function copyInput() {
  app.visit.copied = app.hand?.block.input ?? "";
  // Where the clipboard is refused, the text is still there to be selected.
  navigator.clipboard?.writeText(app.visit.copied).catch(() => {});
  app.render();
}

for (const name of Object.keys(ACTIONS)) {
  document.getElementById(name)?.addEventListener("click", () => act(name));
}
for (const tab of TABS) {
  onClick(`tab-${tab}`, () => {
    app.tab = tab;
    app.render();
  });
}
onClick("try-again", () => act("undo"));
onClick("show-better", () => app.game.jump(app.game.current, "always"));
onClick("stop", () => app.game.stop());
onClick("copy", copyInput);
onClick("save", () => saveText("game.json", app.game.replayFile()));
// After a click or a dialog the keys are the game's again. A button that is reached by Tab keeps Space.
addEventListener("pointerup", ({ target }) => {
  const isButton = target instanceof Element && target.closest("button, [type=range]");
  if (isButton && !target.closest("dialog"))
    setTimeout(() => document.querySelector("dialog[open]") || blurFocus());
});
for (const dialog of document.querySelectorAll("dialog"))
  dialog.addEventListener("close", blurFocus);
new ResizeObserver(redraw).observe(canvas);

show("port-notice", given.port_notice ?? "");
followPointer();
setUpKeys();
app.show(app.kept);
showRulesToNewcomer();
