// Drives the replay page in a real Chromium. BLOCKOUT is the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const { BLOCKOUT = "target/debug/blockout", CHROMIUM } = process.env;
const executablePath = CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const folder = mkdtempSync(join(tmpdir(), "blockout-"));
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

const sample = (name) => JSON.parse(readFileSync(name, "utf8"));

/** Opens a record's page offline, and fails the test on any console error or request. */
async function open(t, record, options = {}) {
  const file = join(mkdtempSync(join(folder, "page-")), "page.html");
  execFileSync(BLOCKOUT, ["replay", "-", "--html", file], { input: typeof record === "string" ? record : JSON.stringify(record), stdio: "pipe" });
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

/** At a share of the chart's width, which lies between its two scales. */
async function clickTimeline(page, share) {
  const { width } = await page.locator("#timeline").boundingBox();
  await page.click("#timeline", { position: { x: 22 + share * (width - 80), y: 30 } });
}

/** A game of a bot that only keeps low, and so makes many mistakes. */
function poorGame() {
  const games = mkdtempSync(join(folder, "games-"));
  const input = "blockout-weights 1\n[4x4]\nlanding_height = -1";
  execFileSync(BLOCKOUT, ["arena", "7", "--eval", "heuristic", "--weights", "-", "--save", games], { input, stdio: "pipe" });
  return sample(join(games, readdirSync(games)[0]));
}

test("buttons, keys and the timeline move through the game", async (t) => {
  const page = await open(t, sample("replays/5x5x12-extended.json"));
  const steps = [
    [() => page.click("#next"), "Turn 2 of 200"],
    [() => page.keyboard.press("Shift+ArrowRight"), "Turn 12 of 200"],
    [() => page.click("#back"), "Turn 11 of 200"],
    [() => page.keyboard.press("End"), "After turn 200"],
    [() => page.click("#first"), "Turn 1 of 200"],
    [() => clickTimeline(page, 0.5), /^Turn 10[01] of 200$/],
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

test("markup in a game stays text", async (t) => {
  const record = sample("tests/samples/replay-1.json");
  const markup = "</script><!--<img src=x onerror=alert(1)><b>bold</b>";
  record.turns[0].stderr = record.player = markup;
  const page = await open(t, record);
  assert.equal(await page.textContent("#stderr"), markup);
  assert.equal(await page.locator("img, b").count(), 0);
});

test("the address keeps the turn through a reload and Back", async (t) => {
  const page = await open(t, sample("replays/3x3x8-flat.json"));
  await page.fill("#turn", "57");
  await page.keyboard.press("Enter");
  assert.match(page.url(), /#turn=57$/);
  await page.keyboard.press("ArrowRight");
  await page.reload();
  assert.equal(await heading(page), "Turn 58 of 200");
  await page.goBack();
  await page.getByText("Turn 57 of 200").waitFor();
  assert.equal(await page.inputValue("#turn"), "57");
});

test("shortcuts work in a slider, and Space presses a button", async (t) => {
  const page = await open(t, sample("replays/3x3x8-flat.json"));
  await page.focus("#slice");
  await page.keyboard.press("ArrowRight");
  await page.focus("#next");
  await page.keyboard.press("Space");
  assert.deepEqual([await heading(page), await page.textContent("#play")], ["Turn 3 of 200", "Play"]);
});

test("marks lead to mistakes, with the better move and the other candidates", async (t) => {
  const page = await open(t, poorGame());
  const mistake = page.locator("#marks .blunder").first();
  await mistake.click();
  assert.match(await heading(page), new RegExp(`^${await mistake.locator("span").first().textContent()} of`));
  assert.match(await page.textContent("#comment"), /blunder.*Best is/);
  assert.match(await page.textContent("#candidates [aria-pressed=true]"), /best 1 in/);
  assert.ok(Number(await page.getAttribute("#pit", "data-candidate")) >= 3);
  const best = await pixels(page);
  await page.locator("#candidates button").nth(1).click();
  assert.notEqual(await pixels(page), best);
  const here = await heading(page);
  await page.click("#next-mark");
  assert.notEqual(await heading(page), here);
  await page.click("#previous-mark");
  assert.equal(await heading(page), here);
  await page.click("#last");
  assert.equal(await page.textContent("#risk"), "lost");
  assert.match(await page.textContent("#height"), /^1\d of 10, over the rim$/);
});

test("a crash shows the end of its stderr, and a gap is named", async (t) => {
  const turn = (pit) => `Standard Error Stream:\n3 2 1 ${pit}\n1\n0 1 1 1 #\n`;
  const page = await open(t, `${turn("......")}${turn("##.#..")}${"at line\n".repeat(60)}Game information:\nTimeout\n`);
  assert.match(await page.textContent("#comment"), /missing/);
  await page.click("#next");
  assert.match(await page.textContent("#comment"), /lost here: timeout/);
  assert.equal(await page.getAttribute("#pit", "data-cubes"), "3");
  assert.ok(await page.$eval("#stderr", (it) => it.scrollTop > 0 && it.scrollTop + it.clientHeight >= it.scrollHeight - 1));
});

test("the end of a long game is one click away, and its page is small", async (t) => {
  execFileSync(BLOCKOUT, ["arena", "10x1x20-classic", "--turns", "200000", "--save", join(folder, "long")], { stdio: "pipe" });
  const record = sample(join(folder, "long", readdirSync(join(folder, "long"))[0]));
  const page = await open(t, record);
  assert.ok(statSync(fileURLToPath(page.url())).size < 5e6);
  await page.click("#ending");
  assert.equal(await page.getAttribute("#timeline", "data-turns"), "199901-200000");
  await clickTimeline(page, 0.505);
  assert.match(await page.textContent("#hover"), /^Turn 199,951: stack \d+, risk 1 in/);
  await page.click("#zoom-out");
  assert.equal(await page.getAttribute("#timeline", "data-turns"), "199701-200000");
  await page.click("#last");
  const cleared = record.turns.reduce((sum, turn) => sum + turn.landing.cleared, 0);
  assert.equal(await page.getAttribute("#pit", "data-cubes"), String(4 * 200000 - 10 * cleared));
});

for (const [width, height] of [[390, 844], [844, 390], [360, 740]]) {
  test(`on a phone of ${width}x${height} the pit stays in sight beside the sliders`, async (t) => {
    const page = await open(t, sample("replays/4x4x6-extended-loss.json"), { viewport: { width, height } });
    await page.locator("#slice").scrollIntoViewIfNeeded();
    const pit = await page.locator("#pit").boundingBox();
    assert.ok(pit.y >= 0 && pit.y + pit.height <= height && pit.height >= 250, JSON.stringify(pit));
    assert.deepEqual(await page.$eval("html", (html) => [html.scrollWidth, html.scrollHeight]), [width, height]);
  });
}
