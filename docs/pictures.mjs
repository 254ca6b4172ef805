// Draws the manual's pictures with the board's own code: `npm run pictures`, after a release build.

import { browser, cleanUp, startBoard } from "../tests/browser/support.mjs";

const SETS = ["simple", "flat", "basic", "extended", "tetris", "classic"];

const { server, address } = await startBoard(
  ["8"],
  process.env.BLOCKOUT ?? "target/release/blockout",
);
const page = await browser.newPage({ viewport: { width: 1100, height: 640 } });
await page.goto(address);
await page.click("#rules button");

await page.click("#players summary");
await page.click("#play-on-ours");
await page.waitForFunction('parseInt(document.getElementById("summary").textContent) >= 38');
await page.click("#stop-playing");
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
  await page.click("#rules button");
}
await page.setContent(
  `<table style="width: 930px; padding: 12px; border-spacing: 0 8px; background: #151a26; color: #e7ebf4; font: 14px system-ui">${rows}</table>`,
);
await page.locator("table").screenshot({ path: "docs/blocks.png" });
server.kill();
await cleanUp();
