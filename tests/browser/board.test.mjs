// Playing on the board: the keys, the pointer, the coach and the panels.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  download,
  hasBlock,
  held,
  holdBack,
  isInSight,
  open,
  PHONE,
  playHint,
  press,
  run,
  sees,
} from "./board-support.mjs";
import { cleanUp, folder } from "./support.mjs";

after(cleanUp);

const shadow = async (page) =>
  (await page.getAttribute("#pit", "data-shadow"))
    .split(" ")
    .map((cell) => cell.split(",").map(Number));
const movesListed = (page) => page.locator("#move-list .chip").count();

async function paste(page, text) {
  await page.click("#open-set-up");
  await page.fill("#pasted", text);
  await page.click("#use-text");
}

/** Stands a bar on end in the middle of a low pit, which the coach stops for. */
async function openForBlunder(t) {
  const opened = await open(t, ["5x5x6-extended@1"]);
  await paste(
    opened.page,
    `5 6 5 ${".".repeat(150)}\n3\n0 1 5 1 #####\n1 5 1 1 #####\n2 1 1 5 #####`,
  );
  await sees(opened.page, "#title", "pasted");
  await hasBlock(opened.page);
  while ((await shadow(opened.page)).every(([, y]) => y === 0)) await press(opened.page, "c");
  return opened;
}

test("a whole game is played by keyboard, and every hint is graded best", async (t) => {
  const { page } = await open(t, ["4x4x6-basic@6"]);
  await page.focus("#open-new-game");
  await press(page, "Enter");
  await page.fill("#length", "8");
  await press(page, "Enter");
  await sees(page, "#heading", "Turn 1 of 8");
  for (let turn = 0; turn < 8; turn++) await playHint(page);
  await sees(page, "#heading", "Won, with 8 blocks");
  await sees(page, "#rival", "On the same blocks, our bot");
  await sees(page, "#remarks", "no bad move");
  assert.equal(await page.locator("#move-list .best").count(), 8);
  assert.ok(await isInSight(page, "#rival"));
});

test("the coach shows the better move, no slip gets past it, and another try is a variation", async (t) => {
  const { page } = await openForBlunder(t);
  page.on("download", () => assert.fail("a key downloaded a file"));
  await press(page, "Space Space Space");
  await sees(page, "#coach", "The green move is better");
  await press(page, "s ArrowLeft");
  await page.locator("#pit[data-candidate='5']").waitFor();
  assert.match(await page.textContent("#coach"), /times as likely/);
  assert.equal(await movesListed(page), 1);
  await page.click("#try-again");
  await playHint(page);
  await sees(page, "#move-list .best", "best");
  await page.click("#move-list .aside");
  await sees(page, "#coach", "The green move is better");
  await press(page, "Enter");
  await sees(page, "#heading", "Turn 2 of");
});

test("a held key, a double click and Space on a button drop no second block", async (t) => {
  const { page } = await open(t, ["5x5x12-simple@1"]);
  await playHint(page);
  await hasBlock(page);
  await press(page, "ArrowLeft");
  await page.keyboard.down("Space");
  await sees(page, "#heading", "Turn 3 of");
  await hasBlock(page);
  await press(page, "ArrowRight");
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("Space");
  await page.keyboard.up("Space");
  assert.equal(await movesListed(page), 2);
  await page.dblclick("#drop");
  await sees(page, "#heading", "Turn 4 of");
  await hasBlock(page);
  const place = await held(page);
  await page.click("#pit", { button: "right", position: { x: 200, y: 100 } });
  assert.equal(await held(page), place);
  await press(page, "ArrowLeft");
  await page.focus("#tab-moves");
  await press(page, "Space");
  assert.equal(await movesListed(page), 3);
});

test("the turns reach every rotation, follow the view, and four of one change nothing", async (t) => {
  const { page } = await open(t, ["8"]);
  const input = run(["replay", "replays/6x6x6-extended.json", "--turn", "3", "--input"]);
  await paste(page, input);
  await sees(page, "#title", "pasted");
  await hasBlock(page);
  const reached = new Set();
  for (let step = 0, random = 1; step < 160; step++) {
    random = (random * 16807) % 2147483647;
    await press(page, "qwe"[random % 3]);
    reached.add((await held(page)).split(" ")[0]);
  }
  assert.equal(reached.size, Number(input.split("\n")[1]));
  await press(page, "ArrowLeft ".repeat(6).trim());
  for (const key of "qaweds") {
    const place = await held(page);
    await press(page, `${key} ${key} ${key} ${key}`);
    assert.equal(await held(page), place);
  }
  // A spin is about the line of sight: from above it keeps each cube's height, from the orbit its depth.
  const spread = async (axis) => {
    const values = (await shadow(page)).map((cell) => cell[axis]);
    return String(values.map((value) => value - Math.min(...values)).sort());
  };
  for (const axis of [1, 2]) {
    const before = await spread(axis);
    await press(page, "e");
    assert.equal(await spread(axis), before);
    await press(page, "v");
  }
});

test("a tap puts the shadow on its tile", async (t) => {
  const { page } = await open(t, ["5x5x6-2 1 1 ##"], PHONE);
  await hasBlock(page);
  const { width, height } = await page.locator("#pit").boundingBox();
  const rows = [];
  for (let y = 10; y < height; y += 12) {
    await page.tap("#pit", { position: { x: width / 2 + 28, y } });
    const [[, , row]] = await shadow(page);
    if (rows.at(-1) !== row) rows.push(row);
  }
  assert.deepEqual(rows, [0, 1, 2, 3, 4]);
  await page.tap("#pit", { position: { x: width / 2 + 28, y: height / 2 } });
  assert.ok((await shadow(page)).some(([x, , z]) => x === 2 && z === 2));
  assert.equal(await movesListed(page), 0);
  for (const id of ["#pit", "#coach", "#drop", "#tab-tuning", "#open-rules"])
    assert.ok(await isInSight(page, id), id);
});

test("in Tetris left and right work from any side", async (t) => {
  const { page } = await open(t, ["10x1x20-tetris@1"]);
  await hasBlock(page);
  await press(page, "v");
  for (let swipe = 0; swipe < 4; swipe++) {
    await page.mouse.move(300, 300);
    await page.mouse.down();
    await page.mouse.move(440, 300);
    await page.mouse.up();
    const place = await held(page);
    await press(page, "ArrowLeft");
    assert.notEqual(await held(page), place);
    await press(page, "ArrowRight");
    assert.equal(await held(page), place);
  }
});

test("keys go by their place, show the layout's letters, and can be rebound", async (t) => {
  const azerty = `Object.defineProperty(navigator, "keyboard", { value: { getLayoutMap: async () => new Map([["KeyQ", "a"]]) } })`;
  const { page } = await open(t, ["5x5x12-3 1 1 ###"], { script: azerty });
  await sees(page, "#tip-up kbd", "A");
  await hasBlock(page);
  const place = await held(page);
  await page.dispatchEvent("body", "keydown", { code: "KeyE", key: "у" });
  assert.notEqual(await held(page), place);
  await sees(page, "#spin-left kbd", "У");
  await page.click("#open-keys");
  await page.click("#bindings [name=drop]");
  await press(page, "k Escape");
  await page.reload();
  await hasBlock(page);
  await press(page, "Space k");
  await sees(page, "#heading", "Turn 2 of");
  await press(page, "Control+z");
  await sees(page, "#heading", "Turn 1 of");
  await press(page, "Control+y");
  await sees(page, "#heading", "Turn 2 of");
});

test("a jump or a new game stops a player that plays on, whenever its answer comes", async (t) => {
  const { page } = await open(t, ["4x4x6-basic@6"]);
  for (let turn = 0; turn < 3; turn++) await playHint(page);
  const release = await holdBack(page, "advice");
  await page.click("#tab-players");
  await page.click("#play-on-ours");
  await press(page, "Home");
  release();
  await sees(page, "#advice-ours", "risk");
  await page.click("#tab-moves");
  assert.deepEqual(
    [await page.textContent("#heading"), await movesListed(page)],
    ["Turn 1 of 200", 3],
  );

  await page.click("#tab-players");
  await page.click("#play-on-heuristic");
  await page.click("#open-new-game");
  assert.equal(await page.inputValue("#case"), "4x4x6-basic");
  await page.selectOption("#official", { index: 1 });
  assert.equal(await page.inputValue("#layers"), "8");
  await page.click("#start");
  await sees(page, "#title", "3x3x8-simple");
  await sees(page, "#advice-heuristic", "risk");
  assert.equal(await page.textContent("#heading"), "Turn 1 of 200");
  assert.ok(await page.isHidden("#stop"));
});

test("a position is set up with the block that it had, and a pasted one is never misread", async (t) => {
  const { page } = await open(t, ["3x3x8-flat@3"]);
  await hasBlock(page);
  const input = async () => {
    await page.click("#tab-players");
    await page.click("#copy");
    return page.textContent("#copied");
  };
  const [, ...block] = (await input()).split("\n");
  await page.click("#open-set-up");
  await page.fill("#pasted", "left over");
  await page.click("[aria-label='x 1, y 0, z 2']");
  assert.ok(await isInSight(page, "#block-choice label:last-child"));
  await page.click("#use-ticks");
  await page.locator("#pit[data-cubes='1']").waitFor();
  assert.deepEqual((await input()).split("\n").slice(1), block);

  const turns = run(["replay", "replays/3x3x8-flat.json", "--turn", "20", "--input", "--history"]);
  await paste(page, turns.split("\n").slice(0, -2).join("\n"));
  await sees(page, "#set-up-error", "cut off");
  await page.fill("#pasted", run(["replay", "replays/3x3x8-flat.json", "--turn", "20", "--input"]));
  assert.equal(await page.textContent("#set-up-error"), "");
  await page.click("#use-text");
  await sees(page, "#caveat", "The set is assumed to be");
});

test("sliders change the ranking and the players' rows, and a verdict goes with its values", async (t) => {
  const { page } = await open(t, [
    "replays/4x4x6-extended-loss.json",
    "--turn",
    "9",
    "--time",
    "4s",
  ]);
  await page.click("#tab-players");
  await sees(page, "#advice-heuristic", "risk");
  const usual = await page.textContent("#advice-heuristic");
  await page.click("#tab-tuning");
  await sees(page, "#gaps", "heuristic's choice");
  await page.fill("[aria-label='holes, as a number']", "90");
  await press(page, "Tab");
  await sees(page, "#gaps", "holes: ");
  await page.dblclick("#measure");
  await sees(page, "#verdict", "Worse");
  assert.ok(await isInSight(page, "#verdict td:last-child"));
  assert.equal(await page.textContent("#tuning-error"), "");
  const weights = await download(page, "#download");
  assert.match(readFileSync(weights, "utf8"), /\[4x4x6-extended\][^[]*holes = 90/);
  await page.click("#tab-players");
  await sees(page, "#advice-heuristic", "risk");
  assert.notEqual(await page.textContent("#advice-heuristic"), usual);
  await page.click("#tab-tuning");
  await page.click("#reset-sliders");
  assert.equal(await page.textContent("#verdict"), "");

  await page.fill("[aria-label='holes, as a number']", "1e99");
  await press(page, "Tab");
  await sees(page, "#tuning-error", "expected a number");
  assert.ok(await isInSight(page, "#tuning-error"));
  await page.click("#reset-sliders");
  assert.equal(await page.textContent("#tuning-error"), "");
});

test("a user's bot gets its sliders' values, and its crash or hang is shown", async (t) => {
  const [bot, params] = ["bot.sh", "params.txt"].map((name) => join(folder, name));
  writeFileSync(
    bot,
    'echo "<b>$mood</b>" >&2; case $mood in calm) echo 0 $x 0;; stuck) exec sleep 60;; esac',
  );
  writeFileSync(
    params,
    "x = 0\nmood = calm\nblockout_range_x = 0..2:whole\nblockout_range_mood = calm,stuck,gone",
  );
  const { page } = await open(t, [
    "5x5x5-1 1 1 #",
    "--bot",
    `sh ${bot}`,
    "--params",
    params,
    "--first-timeout-ms",
    "2000",
  ]);
  await page.click("#tab-players");
  await sees(page, "#advice pre", "<b>calm</b>");
  await page.click("#tab-tuning");
  await page.selectOption("#whose", "bot");
  await page.fill("[name=x]", "2");
  await sees(page, "#ranking", "0 2 0");
  for (const [mood, failure] of [
    ["stuck", "timeout"],
    ["gone", "the bot exited"],
  ]) {
    await page.selectOption("[name=mood]", mood);
    await sees(page, "#ranking", failure);
  }
  await page.click("#tab-players");
  await sees(page, "#failure-bot", "failed: the bot exited");
});
