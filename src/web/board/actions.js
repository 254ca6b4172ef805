// All that a key or a button of the pad can do.

import { app } from "#web/board/app.js";
import { camera, dropBlock, options, turnBlock } from "#web/board/stage.js";
import { lineThrough } from "#web/board/tree.js";

/**
 * @typedef {import("#web/board/hand.js").Hand} Hand
 * @typedef {import("#web/board/tree.js").Node} Node
 *
 * @typedef {object} Action Its name is the id of its button, if it has one.
 * @property {string} meaning
 * @property {string} code The place of its usual key.
 * @property {() => void} run
 * @property {boolean} [repeats] Whether a held key does it again.
 */

/** A second press within this time is taken for a slip, unless the block was moved in between. */
const SLIP_MS = 450;

/** When the last block was dropped or the coach was passed, unless the block has moved since. */
let lastStep = -Infinity;

/**
 * An action on the block. If that has not come from the server yet, the action waits for it.
 * @type {(action: (hand: Hand) => void) => () => void}
 */
export function withHand(action) {
  const run = () => {
    if (app.game.run) app.game.stop();
    if (app.hand) {
      action(app.hand);
      lastStep = -Infinity;
    } else if (!app.game.position().value) {
      app.visit.waiting.push(run);
    }
  };
  return run;
}

function drop() {
  const { game, hand } = app;
  const isSlip = performance.now() - lastStep < SLIP_MS;
  lastStep = performance.now();
  if (isSlip) return;
  if (game.run) game.stop();
  else if (game.isLookingBack) goOn();
  else if (hand) dropBlock(hand.held.move);
}

function goOn() {
  if (app.game.isLookingBack) app.game.jump(app.game.current);
}

/** @type {(hand: Hand, way: number) => void} */
function moveSideways(hand, way) {
  const { axis, sign } = camera.directions().right;
  hand.shift({ axis, sign: sign * way });
}

/** @type {(hand: Hand, way: number) => void} Up on the screen is 1. An upright pit has no such way, so there it turns. */
function moveAway(hand, way) {
  const { up, near } = camera.directions();
  if (camera.size[2] === 1) turnBlock(hand, "near", -way);
  else if (camera.looksDown) hand.shift({ axis: up.axis, sign: up.sign * way });
  else hand.shift({ axis: near.axis, sign: -near.sign * way });
}

/** The first time it shows the best move, and the second it takes that into the hand. */
function hint() {
  const { game, hand, visit } = app;
  if (game.run) game.stop();
  if (visit.wantsHint) hand?.holdAnswer(game.answer("hint", "hint").value?.answer);
  visit.wantsHint = true;
  lastStep = -Infinity;
}

/** @type {(node: ?Node | undefined, lookBack?: import("#web/board/game.js").LookBack) => void} */
function goTo(node, lookBack = "never") {
  lastStep = -Infinity;
  app.game.jump(node ?? app.game.current, lookBack);
}

/** @param {number} way */
function goToMistake(way) {
  const { current } = app.game;
  const line = lineThrough(current);
  const ahead = way > 0 ? line.slice(current.depth + 1) : line.slice(0, current.depth).reverse();
  const mistake = ahead.find((node) => node.verdict === "mistake" || node.verdict === "blunder");
  if (mistake) goTo(mistake, "always");
}

function nextVariation() {
  const { current } = app.game;
  const siblings = current.parent?.children ?? [current];
  goTo(siblings[(siblings.indexOf(current) + 1) % siblings.length]);
}

/** @type {(meaning: string, code: string, action: (hand: Hand) => void) => Action} */
const onBlock = (meaning, code, action) => ({
  meaning,
  code,
  run: withHand(action),
  repeats: true,
});

/** @type {(meaning: string, code: string, run: () => void) => Action} */
const step = (meaning, code, run) => ({ meaning, code, run, repeats: true });

/** @type {Record<string, Action>} */
export const ACTIONS = {
  left: onBlock("Move left", "ArrowLeft", (hand) => moveSideways(hand, -1)),
  right: onBlock("Move right", "ArrowRight", (hand) => moveSideways(hand, 1)),
  away: onBlock("Move up the screen", "ArrowUp", (hand) => moveAway(hand, 1)),
  nearer: onBlock("Move down the screen", "ArrowDown", (hand) => moveAway(hand, -1)),
  "tip-up": onBlock("Turn the near side up", "KeyQ", (hand) => turnBlock(hand, "right", -1)),
  "tip-down": onBlock("Turn the near side down", "KeyA", (hand) => turnBlock(hand, "right", 1)),
  "swing-left": onBlock("Turn the near side left", "KeyW", (hand) => turnBlock(hand, "up", -1)),
  "swing-right": onBlock("Turn the near side right", "KeyS", (hand) => turnBlock(hand, "up", 1)),
  "spin-left": onBlock("Spin anticlockwise", "KeyE", (hand) => turnBlock(hand, "near", 1)),
  "spin-right": onBlock("Spin clockwise", "KeyD", (hand) => turnBlock(hand, "near", -1)),
  cycle: onBlock("Next rotation", "KeyC", (hand) => hand.nextRotation()),
  drop: { meaning: "Drop", code: "Space", run: drop },
  "go-on": { meaning: "Go on after the coach", code: "Enter", run: goOn },
  hint: { meaning: "Show a hint, and then take it", code: "KeyH", run: hint },
  undo: step("Undo", "KeyU", () => goTo(app.game.current.parent)),
  redo: step("Redo", "KeyY", () => goTo(app.game.current.next)),
  back: step("Review the move before", "PageUp", () => goTo(app.game.current.parent, "always")),
  forward: step("Review the next move", "PageDown", () => goTo(app.game.current.next, "always")),
  first: step("First turn", "Home", () => goTo(app.game.tree.root)),
  last: step("End of the line", "End", () => goTo(lineThrough(app.game.current).pop())),
  "previous-mistake": step("Previous mistake", "KeyP", () => goToMistake(-1)),
  "next-mistake": step("Next mistake", "KeyN", () => goToMistake(1)),
  variation: step("Next variation of the last move", "KeyB", nextVariation),
  "real-game": {
    meaning: "Back to the recorded game",
    code: "KeyG",
    run: () => app.game.realMoves > 0 && app.game.returnToRealGame(),
  },
  view: {
    meaning: "The other view",
    code: "KeyV",
    run: () => camera.reset(camera.size, !camera.isOrbiting),
  },
  "see-through": {
    meaning: "See through the cubes",
    code: "KeyX",
    run: () => (options.seesThrough = !options.seesThrough),
  },
};

/** @param {string} name */
export function act(name) {
  ACTIONS[name].run();
  app.render();
}
