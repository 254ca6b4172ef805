// A game on the board cannot be lost.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  download,
  hasBlock,
  open,
  playHint,
  press,
  run,
  sees,
  serve,
  stop,
} from "./board-support.mjs";
import { cleanUp, folder } from "./support.mjs";

after(cleanUp);

const turnsIn = (file) => JSON.parse(readFileSync(file, "utf8")).turns;

test("a game survives a reload, a closed tab and a new server, and is saved with none", async (t) => {
  const { page: first, server, address, context } = await open(t, ["4x4x6-basic"]);
  await playHint(first);
  await playHint(first);
  const title = await first.textContent("#title");
  await first.reload();
  await sees(first, "#heading", "Turn 3 of");
  await first.close();

  const page = await context.newPage();
  await page.goto(address);
  await hasBlock(page);
  await stop(server);
  await press(page, "Space");
  await sees(page, "#coach", "server is gone");
  assert.match(run(["replay", await download(page, "#save"), "--verify"]), /^3 blocks/);

  const again = await serve(t, ["4x4x6-basic", "--port", new URL(address).port]);
  await page.goto(again.address);
  await sees(page, "#heading", "Turn 4 of");
  assert.equal(await page.textContent("#title"), title);
});

test("two tabs that play on in one game each keep their own", async (t) => {
  const { page, address, context } = await open(t, ["5x5x12-simple@1"]);
  await playHint(page);
  const other = await context.newPage();
  await other.goto(address);
  await playHint(other);
  await playHint(other);
  await hasBlock(page);
  await press(page, "ArrowLeft Space");
  await sees(page, "#heading", "Turn 3 of");
  await other.reload();
  await sees(other, "#heading", "Turn 4 of");
  await page.click("#open-games");
  await sees(page, "#game-list", "2 moves");
  await page.getByText("3 moves").click();
  await sees(page, "#heading", "Turn 4 of");
});

test("a variation of a replay is saved from turn 1, and opens again as it was", async (t) => {
  run([
    "risk",
    "4x4x6-extended",
    "--replicas",
    "1",
    "--walkers",
    "2",
    "--save",
    join(folder, "lost"),
  ]);
  // The blocks of such a game follow no seed.
  const files = readdirSync(join(folder, "lost")).map((name) => join(folder, "lost", name));
  const real = files.find((file) => turnsIn(file).length > 35);
  const { page } = await open(t, [real, "--turn", "31"]);
  await sees(page, "#heading", "Turn 31 of");
  await hasBlock(page);
  await press(page, "c Space");
  await sees(page, "#move-list", "real");
  const saved = await download(page, "#save");
  assert.deepEqual(
    turnsIn(saved)
      .slice(0, 30)
      .map((turn) => turn.answer),
    turnsIn(real)
      .slice(0, 30)
      .map((turn) => turn.answer),
  );
  assert.equal(turnsIn(saved).length, 31);
  await page.click("#real-game");
  await press(page, "End");
  await sees(page, "#heading", `Lost at turn ${turnsIn(real).length}`);

  const reopened = (await open(t, [saved])).page;
  await sees(reopened, "#heading", "Turn 32 of");
  await hasBlock(reopened);
  await press(reopened, "Space");
  const blocks = (file) =>
    turnsIn(file)
      .slice(0, 32)
      .map((turn) => turn.block);
  assert.deepEqual(blocks(await download(reopened, "#save")), blocks(real));
});

test("ten thousand turns fit the storage", async (t) => {
  run(["arena", "8x1x20-classic", "--turns", "10000", "--save", join(folder, "long")]);
  const [name] = readdirSync(join(folder, "long"));
  const { page } = await open(t, [join(folder, "long", name), "--turn", "9999"]);
  await hasBlock(page);
  await press(page, "ArrowLeft ArrowLeft Space");
  await page.reload();
  await sees(page, "#move-list", "9,999");
  assert.equal(await page.textContent("#storage-notice"), "");
  assert.ok((await page.evaluate("Object.values(localStorage).join('').length")) < 500_000);
});

for (const [trouble, script] of [
  [
    "blocked",
    `Object.defineProperty(window, "localStorage", { get() { throw new Error("denied"); } })`,
  ],
  ["full", `Storage.prototype.setItem = () => { throw new Error("quota"); }`],
]) {
  test(`where storage is ${trouble}, play goes on and the page says so`, async (t) => {
    const { page } = await open(t, ["4x4x6-basic@6"], { script });
    await playHint(page);
    await playHint(page);
    await sees(page, "#storage-notice", "cannot keep the game");
  });
}

test("what version 1 stored in a browser opens whole", async (t) => {
  const stored = readFileSync("tests/samples/browser-storage-1.json", "utf8");
  // A new tab runs the script too, and has no storage.
  const script = `if (location.host) for (const [key, value] of Object.entries(${stored})) localStorage[key] ??= JSON.stringify(value)`;
  const { page } = await open(t, [], { script, isFirstVisit: false });
  await sees(page, "#heading", "Turn 3 of 200");
  assert.equal(await page.locator("#move-list .chip").count(), 3);
  await sees(page, "#drop kbd", "K");
  await page.click("#tab-tuning");
  assert.equal(await page.inputValue("[aria-label='holes, as a number']"), "-7");
});
