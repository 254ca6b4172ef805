// Drives the board in a real browser, against the real server.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { BLOCKOUT, browser, cleanUp, folder, startBoard } from "./support.mjs";

after(cleanUp);

const run = (flags, input) =>
  execFileSync(BLOCKOUT, flags, { encoding: "utf8", input, stdio: "pipe" });
const held = (page) => page.getAttribute("#pit", "data-held");
const sees = (page, id, text) => page.locator(id, { hasText: text }).waitFor({ state: "attached" });

/** Opens a board, closes the rules that a first visit shows, and fails the test on any error in a script. */
async function open(t, flags, options = {}) {
  const { server, address } = await startBoard(flags);
  const context = await browser.newContext(options);
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  t.after(() =>
    context
      .close()
      .then(() => server.kill())
      .then(() => assert.deepEqual(problems, [])),
  );
  await page.goto(address);
  await page.locator("#set-blocks canvas").first().waitFor();
  await page.keyboard.press("Enter");
  return { page, server, address };
}

async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

async function download(page, id) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(id)]);
  const path = join(folder, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

test("a game by keyboard is coached, undone, kept through a reload, and saved when the server is gone", async (t) => {
  const { page, server, address } = await open(t, ["3x3x6-extended@1"]);
  assert.equal(await page.getAttribute("#pit", "data-candidate"), "0");
  await press(page, "?");
  await sees(page, "#coach", "Our bot would play");
  assert.notEqual(await page.getAttribute("#pit", "data-candidate"), "0");
  await press(page, "Space");
  await sees(page, "#coach", "Turn 1:");
  await press(page, "u");
  await sees(page, "#coach", "Your move");
  await press(page, "y");
  await sees(page, "#summary", "1 block");
  const other = await page.context().newPage();
  await other.goto(address);
  await sees(other, "#summary", "0 blocks");
  await other.close();
  await page.reload();
  await sees(page, "#summary", "1 block");
  await press(page, "Space ".repeat(24).trim());
  await page.click("#last");
  await sees(page, "#rival", "On the same blocks, our bot");
  await sees(page, "#remarks", "the bot's fault");
  await page.click("#bad-turn");
  assert.notEqual(await page.getAttribute("#pit", "data-candidate"), "0");
  server.kill("SIGINT");
  await once(server, "exit");
  await press(page, "u");
  await sees(page, "#notice", "server is gone");
  assert.match(run(["replay", await download(page, "#save"), "--verify"]), /loss: The pit is full/);
});

test("the keys reach every rotation that fits, and the arrows follow the camera", async (t) => {
  const { page } = await open(t, ["10x1x20-tetris"]);
  for (const [block, count] of [
    ["10 4 1 " + ".".repeat(40) + "\n1\n0 1 1 1 #", 1],
    [run(["replay", "replays/6x6x6-extended.json", "--turn", "3", "--input"]), null],
  ]) {
    await page.click("#open-set-up");
    await page.fill("#pasted", block);
    await page.click("#use-position");
    await page.locator("#set-up").waitFor({ state: "hidden" });
    const reached = new Set();
    for (let step = 0, random = 1; step < (count ? 6 : 160); step++) {
      random = (random * 16807) % 2147483647;
      await press(page, "qwe"[random % 3]);
      reached.add((await held(page)).split(" ")[0]);
    }
    assert.equal(reached.size, count ?? Number(block.split("\n")[1]));
  }
  await press(page, "ArrowLeft ".repeat(6).trim());
  assert.equal((await held(page)).split(" ")[1], "0");
  await page.mouse.move(600, 300);
  await page.mouse.down();
  await page.mouse.move(200, 300);
  await page.mouse.up();
  await press(page, "ArrowLeft");
  assert.equal((await held(page)).split(" ")[1], "1");
});

test("a replay is taken over on its own blocks, by hand and by a bot, and left again", async (t) => {
  const file = "replays/5x5x12-extended.json";
  const { page } = await open(t, [file, "--turn", "195"]);
  await press(page, "t");
  await sees(page, "#coach", "Your move");
  await page.click("#copy");
  await sees(page, "#copied", "5 12 5");
  assert.equal(
    await page.textContent("#copied"),
    run(["replay", file, "--turn", "195", "--input"]),
  );
  await page.click("#players summary");
  await page.click("#play-on-heuristic");
  await sees(page, "#summary", "6 blocks");
  await sees(page, "#summary", "win");
  const blocks = (path) => JSON.parse(readFileSync(path, "utf8")).turns.map((turn) => turn.block);
  assert.deepEqual(blocks(await download(page, "#save")), blocks(file).slice(194));
  await page.click("#real-game");
  await sees(page, "#heading", "Turn 195 of 200");
});

test("sliders change the ranking, and are measured and downloaded", async (t) => {
  const { page } = await open(t, [
    "replays/4x4x6-extended-loss.json",
    "--turn",
    "9",
    "--time",
    "4s",
  ]);
  await page.click("#tuning summary");
  await sees(page, "#gaps", "heuristic's choice");
  const best = await page.textContent("#ranking button");
  await page.fill("[aria-label='holes, as a number']", "90");
  await press(page, "Tab");
  await sees(page, "#gaps", "holes: ");
  assert.notEqual(await page.textContent("#ranking button"), best);
  await page.click("#measure");
  await sees(page, "#measure", "Stop");
  await sees(page, "#verdict", "Worse");
  const weights = await download(page, "#download");
  assert.match(readFileSync(weights, "utf8"), /\[4x4x6-extended\][^[]*holes = 90/);
  assert.match(
    run(["arena", "4x4x6-extended", "--eval", "heuristic", "--weights", weights]),
    /Won 0 of 1/,
  );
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
  await page.click("#players summary");
  await sees(page, "#advice pre", "<b>calm</b>");
  await page.click("#tuning summary");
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
  await page.click("#drop");
  await sees(page, "#advice-bot", "failed: the bot exited");
});

test("on a phone, a position is set up and played by touch", async (t) => {
  const { page } = await open(t, ["8"], { viewport: { width: 390, height: 844 }, hasTouch: true });
  await page.tap("#open-new-game");
  await page.selectOption("#official", { index: 1 });
  await page.tap("#start");
  await sees(page, "#title", "3x3x8-simple");
  await page.tap("#open-set-up");
  await page.tap("[aria-label='x 1, y 0, z 2']");
  await page.tap("#use-position");
  await page.locator("#pit[data-cubes='1']").waitFor();
  const before = await held(page);
  await page.tap("#pit", { position: { x: 20, y: 300 } });
  assert.notEqual(await held(page), before);
  await page.tap("#drop");
  await sees(page, "#summary", "1 block");
  const [pit, drop] = await Promise.all(
    ["#pit", "#drop"].map((id) => page.locator(id).boundingBox()),
  );
  assert.ok(pit.height > 300 && drop.y + drop.height < 844);
  assert.deepEqual(
    await page.$eval("html", (html) => [html.scrollWidth, html.scrollHeight]),
    [390, 844],
  );
});
