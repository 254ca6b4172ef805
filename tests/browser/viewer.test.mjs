// Drives the replay page in a real browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { BLOCKOUT, browser, cleanUp, FIREFOX, folder } from "./support.mjs";

after(cleanUp);

const sample = (name) => JSON.parse(readFileSync(name, "utf8"));

/** Opens the page of a record, or of a list of files, and fails the test on any console error or request. */
async function open(t, games, options = {}) {
  const file = join(mkdtempSync(join(folder, "page-")), "page.html");
  const input = typeof games === "string" ? games : JSON.stringify(games);
  execFileSync(BLOCKOUT, ["replay", ...(Array.isArray(games) ? games : ["-"]), "--html", file], {
    input: Array.isArray(games) ? "" : input,
    stdio: "pipe",
  });
  const page = await browser.newPage({ offline: !FIREFOX, ...options });
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on(
    "request",
    (request) => /^(file|data):/.test(request.url()) || problems.push(request.url()),
  );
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

/** The files of a bot that only keeps low, and so makes many mistakes, and of any others in the same run. */
function poorGames(...flags) {
  const games = mkdtempSync(join(folder, "games-"));
  const weights = join(folder, "low.txt");
  writeFileSync(weights, "blockout-weights 1\n[4x4]\nlanding_height = -1");
  execFileSync(
    BLOCKOUT,
    ["arena", "7", "--eval", "heuristic", "--weights", weights, "--save", games, ...flags],
    { stdio: "pipe" },
  );
  return readdirSync(games)
    .sort()
    .reverse()
    .map((name) => join(games, name));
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
  await page.focus("#speed");
  await page.keyboard.press("Home");
  assert.deepEqual([await heading(page), await page.inputValue("#speed")], ["Turn 1 of 200", "1"]);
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
    () => page.keyboard.press("v"),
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

test("the address keeps the turn through a reload, and steps are not in the history", async (t) => {
  const page = await open(t, sample("replays/3x3x8-flat.json"));
  const entries = await page.evaluate("history.length");
  await page.fill("#turn", "57");
  await page.keyboard.press("Enter");
  assert.match(page.url(), /#turn=57$/);
  await page.keyboard.press("ArrowRight");
  await page.reload();
  assert.equal(await heading(page), "Turn 58 of 200");
  assert.equal(await page.evaluate("history.length"), entries);
  await page.evaluate("window.calls = 0; history.replaceState = () => calls++; 0");
  for (let step = 0; step < 110; step++) await page.keyboard.press("ArrowRight");
  assert.ok((await page.evaluate("calls")) < 70);
});

test("Space plays whatever was clicked last, and the fields keep their arrows", async (t) => {
  const page = await open(t, sample("replays/3x3x8-flat.json"));
  await page.focus("#slice");
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(
    [await heading(page), await page.textContent("#slice-count")],
    ["Turn 1 of 200", "7"],
  );
  await page.keyboard.press("End");
  assert.equal(await heading(page), "After turn 200");
  await page.focus("#with-luck");
  const wasChecked = await page.isChecked("#with-luck");
  await page.keyboard.press("Space");
  assert.equal(await page.isChecked("#with-luck"), !wasChecked);
  await page.fill("#turn", "90");
  await page.keyboard.press("Space");
  await page.click("#play");
  assert.match(await heading(page), /^Turn 9\d of 200$/);
  assert.equal(await page.textContent("#play"), "Play");
  await page.click("#last");
  await page.keyboard.press("Space");
  assert.equal(await page.textContent("#play"), "Pause");
  await page.keyboard.press("Space");
  assert.equal(await page.textContent("#play"), "Play");
  assert.match(await heading(page), /^Turn \d of 200$/);
});

test("one click shows the bad turn with the better move, and saves it as a picture", async (t) => {
  const [file] = poorGames();
  const {
    decisive_turns: [worst],
  } = JSON.parse(execFileSync(BLOCKOUT, ["replay", file, "--review", "--json"]));
  const page = await open(t, [file]);
  await page.click("#bad-turn");
  assert.match(await heading(page), new RegExp(`^Turn ${worst} of`));
  assert.ok(Number(await page.getAttribute("#pit", "data-candidate")) >= 3);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#picture")]);
  assert.equal(download.suggestedFilename(), `blockout-turn-${worst}.png`);
});

test("two games on the same blocks open where they part, under one camera, and stack on a phone", async (t) => {
  const files = poorGames("--against", "--eval network");
  const { turn } = JSON.parse(execFileSync(BLOCKOUT, ["replay", ...files, "--json"]));
  const page = await open(t, files);
  assert.equal(await heading(page), `Turn ${turn} of 200`);
  assert.match(
    await page.textContent("#side-a"),
    /^A \(blockout .*heuristic.*\): \d+ \d \d, risk 1 in/,
  );
  assert.notEqual(
    (await page.textContent("#side-a")).split(": ")[1],
    (await page.textContent("#side-b")).split(": ")[1],
  );
  const other = () => page.$eval("#other-pit", (canvas) => canvas.toDataURL());
  const before = await other();
  await page.dispatchEvent("#pit", "wheel", { deltaY: 200 });
  assert.notEqual(await other(), before);
  await page.click("#last");
  assert.match(await page.textContent("#comment"), /^A .* ended at turn \d+\. B .* plays on/);
  await page.setViewportSize({ width: 390, height: 844 });
  const [first, second] = await Promise.all(
    ["#pit", "#other-pit"].map((id) => page.locator(id).boundingBox()),
  );
  assert.ok(
    first.x === second.x && second.y >= first.y + first.height - 1,
    JSON.stringify([first, second]),
  );
});

test("a list has the losses first, and its links lead to a game and a turn", async (t) => {
  const page = await open(t, [
    "replays/3x3x8-flat.json",
    "replays/6x6x6-extended.json",
    ...poorGames(),
  ]);
  assert.equal(await page.textContent("#list-heading"), "3 games, 1 lost");
  const link = page.locator("#games tr:first-child a").last();
  const turn = await link.textContent();
  await link.click();
  await page.getByText(`${turn} of`).waitFor();
  assert.match(await page.textContent("#summary"), /loss/);
  assert.match(page.url(), /#game=3&turn=\d+$/);
  await page.keyboard.press("ArrowLeft");
  await page.goBack();
  await page.locator("#games").waitFor();
  await page.evaluate("location.hash = 'game=99'");
  await page.getByText("There is no game 99").waitFor();
  await page.evaluate("location.hash = 'game=2'");
  await page.getByText("Turn 1 of").waitFor();
  assert.ok(await page.getByText("No bad turn").isDisabled());
});

test("marks lead to mistakes, with the better move and the other candidates", async (t) => {
  const page = await open(t, poorGames());
  const mistake = page.locator("#marks .blunder").first();
  await mistake.click();
  assert.match(
    await heading(page),
    new RegExp(`^${await mistake.locator("span").first().textContent()} of`),
  );
  assert.match(await page.textContent("#comment"), /blunder.*Best is/);
  assert.match(await page.textContent("#candidates [aria-pressed=true]"), /best \d/);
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
  const page = await open(
    t,
    `${turn("......")}${turn("##.#..")}${"at line\n".repeat(60)}Game information:\nTimeout\n`,
  );
  assert.match(await page.textContent("#comment"), /missing/);
  await page.click("#next");
  assert.match(await page.textContent("#comment"), /lost here: timeout/);
  assert.equal(await page.getAttribute("#pit", "data-cubes"), "3");
  assert.ok(
    await page.$eval(
      "#stderr",
      (box) => box.scrollTop > 0 && box.scrollTop + box.clientHeight >= box.scrollHeight - 1,
    ),
  );
});

test("the end of a long game is one click away, and its page is small", async (t) => {
  execFileSync(
    BLOCKOUT,
    ["arena", "10x1x20-classic", "--turns", "200000", "--save", join(folder, "long")],
    { stdio: "pipe" },
  );
  const record = sample(join(folder, "long", readdirSync(join(folder, "long"))[0]));
  const page = await open(t, record);
  assert.ok(statSync(fileURLToPath(page.url())).size < 5e6);
  await page.click("#ending");
  assert.equal(await page.getAttribute("#timeline", "data-turns"), "199901-200000");
  await clickTimeline(page, 0.505);
  assert.match(
    await page.textContent("#hover"),
    /^Turn 199,951: stack \d+, risk (1 in|next to none)/,
  );
  await page.click("#zoom-out");
  assert.equal(await page.getAttribute("#timeline", "data-turns"), "199701-200000");
  await page.click("#last");
  const cleared = record.turns.reduce((sum, turn) => sum + turn.landing.cleared, 0);
  assert.equal(await page.getAttribute("#pit", "data-cubes"), String(4 * 200000 - 10 * cleared));
});

for (const [width, height] of [
  [390, 844],
  [844, 390],
  [320, 740],
]) {
  test(`on a phone of ${width}x${height} the pit stays in sight beside the sliders`, async (t) => {
    const page = await open(t, sample("replays/4x4x6-extended-loss.json"), {
      viewport: { width, height },
    });
    assert.ok((await page.locator("#title").boundingBox()).width > 150);
    assert.ok((await page.locator("#view-box").boundingBox()).y < height - 20);
    await page.click("#view-box summary");
    await page.locator("#slice").scrollIntoViewIfNeeded();
    const pit = await page.locator("#pit").boundingBox();
    assert.ok(pit.y >= 0 && pit.y + pit.height <= height && pit.height >= 250, JSON.stringify(pit));
    assert.deepEqual(await page.$eval("html", (html) => [html.scrollWidth, html.scrollHeight]), [
      width,
      height,
    ]);
  });
}
