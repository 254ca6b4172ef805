// Drives the replay page in a real Chromium. BLOCKOUT is the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const { BLOCKOUT = "target/debug/blockout", CHROMIUM } = process.env;
const executablePath = CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const folder = mkdtempSync(join(tmpdir(), "blockout-"));
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

const sample = (name) => JSON.parse(readFileSync(name, "utf8"));

/** Opens a record's page offline, and fails the test on any console error or request. */
async function open(t, record, options = {}) {
  const file = join(folder, "page.html");
  execFileSync(BLOCKOUT, ["replay", "-", "--html", file], { input: JSON.stringify(record), stdio: "pipe" });
  const page = await browser.newPage({ offline: true, ...options });
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || problems.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(problems, [])));
  await page.goto(pathToFileURL(file).href);
  return page;
}

const heading = (page) => page.textContent("#heading");
const pixels = (page) => page.$eval("#pit", (canvas) => canvas.toDataURL());

test("buttons, keys and the timeline move through the game", async (t) => {
  const page = await open(t, sample("replays/5x5x12-extended.json"));
  const steps = [
    [() => page.click("#next"), "Turn 2 of 200"],
    [() => page.keyboard.press("Shift+ArrowRight"), "Turn 12 of 200"],
    [() => page.click("#back"), "Turn 11 of 200"],
    [() => page.keyboard.press("End"), "After turn 200"],
    [() => page.click("#first"), "Turn 1 of 200"],
    [() => page.click("#timeline"), /^Turn 10[01] of 200$/],
    [() => page.fill("#turn", "190").then(() => page.keyboard.press("Enter")), "Turn 190 of 200"],
  ];
  for (const [act, expected] of steps) {
    await act();
    assert.match(await heading(page), new RegExp(expected));
  }
  await page.click("#play");
  assert.equal(await page.textContent("#play"), "Pause");
  await page.keyboard.press("Space");
  assert.equal(await page.textContent("#play"), "Play");
  await page.selectOption("#speed", "64");
  await page.click("#play");
  await page.getByText("After turn 200").waitFor();
});

test("the last frame has the cubes that the rules leave", async (t) => {
  const record = sample("replays/10x1x20-tetris.json");
  const page = await open(t, record);
  await page.click("#last");
  const cleared = record.turns.reduce((sum, turn) => sum + turn.landing.cleared, 0);
  assert.equal(await page.getAttribute("#pit", "data-cubes"), String(4 * 200 - 10 * cleared));
  assert.equal(await page.textContent("#summary"), `200 blocks, ${cleared} layers, win`);
});

test("the camera and the view options change the picture", async (t) => {
  const page = await open(t, sample("replays/4x4x6-extended-loss.json"));
  await page.click("#last");
  const drag = async (button) => {
    await page.mouse.move(300, 300);
    await page.mouse.down({ button });
    await page.mouse.move(350, 320);
    await page.mouse.up({ button });
  };
  const start = await pixels(page);
  await drag("left");
  await page.keyboard.press("r");
  assert.equal(await pixels(page), start);
  const changes = [
    () => drag("left"),
    () => drag("right"),
    () => page.dispatchEvent("#pit", "wheel", { deltaY: 200 }),
    () => page.keyboard.press("h"),
    () => page.keyboard.press("x"),
    () => page.fill("#spread", "1"),
    () => page.fill("#slice", "2"),
  ];
  for (const change of changes) {
    const before = await pixels(page);
    await change();
    assert.notEqual(await pixels(page), before, String(change));
  }
});

test("markup in a game stays text, and the page fits a phone", async (t) => {
  const record = sample("tests/samples/replay-1.json");
  const markup = "</script><!--<img src=x onerror=alert(1)><b>bold</b>";
  record.turns[0].stderr = record.player = markup;
  const page = await open(t, record, { viewport: { width: 360, height: 740 } });
  assert.equal(await page.textContent("#stderr"), markup);
  assert.equal(await page.locator("img, b").count(), 0);
  assert.equal(await page.$eval("html", (html) => html.scrollWidth), 360);
});
