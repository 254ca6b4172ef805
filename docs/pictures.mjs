// Draws the manual's pictures with the board's own code: `npm run pictures`, after a release build.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { browser, cleanUp, folder, startBoard } from "../tests/browser/support.mjs";

const SETS = ["simple", "flat", "basic", "extended", "tetris", "classic"];

const binary = process.env.BLOCKOUT ?? "target/release/blockout";
const { server, address } = await startBoard(["8"], binary);
const page = await browser.newPage({ viewport: { width: 1100, height: 690 } });
await page.goto(address);
await page.click("#rules .close");

await page.click("#tab-players");
await page.click("#play-on-heuristic");
await page.waitForFunction(
  'parseInt(document.getElementById("heading").textContent.slice(5)) >= 38',
);
await page.click("#stop");
await page.click("#tab-moves");
await page.keyboard.press("h");
await page.getByText("The green move is best").waitFor();
await page.waitForTimeout(1000);
await page.screenshot({ path: "docs/board.png" });

let rows = "";
for (const set of SETS) {
  const name = `${["tetris", "classic"].includes(set) ? "10x1x20" : "6x6x6"}-${set}`;
  await page.click("#open-new-game");
  await page.fill("#case", name);
  await page.click("#start");
  await page.locator("#title", { hasText: name }).waitFor();
  await page.click("#open-rules");
  await page.locator("#rules[open]").waitFor();
  const pictures = await page.$$eval("#set-blocks canvas", (all) =>
    all.map((canvas) => `<img src="${canvas.toDataURL()}">`),
  );
  rows += `<tr><th style="width: 110px; text-align: left">${set} (${pictures.length})</th><td>${pictures.join(" ")}</td></tr>`;
  await page.click("#rules .close");
}
await page.setContent(
  `<table style="width: 930px; padding: 12px; border-spacing: 0 8px; background: #151a26; color: #e7ebf4; font: 14px system-ui">${rows}</table>`,
);
await page.locator("table").screenshot({ path: "docs/blocks.png" });

const viewer = join(folder, "game.html");
execFileSync(binary, ["replay", "replays/4x4x6-extended-loss.json", "--html", viewer]);
await page.goto(pathToFileURL(viewer).href);
await page.click("#bad-turn");
await page.screenshot({ path: "docs/viewer.png" });
server.kill();
await cleanUp();
