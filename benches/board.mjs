// How long the board takes from a key or a slider to its answer on the page: `npm run bench`, after a release build.

import { browser, cleanUp, startBoard } from "../tests/browser/support.mjs";

const SAMPLES = 60;

const { server, address } = await startBoard(
  ["8", "--time", "10m"],
  process.env.BLOCKOUT ?? "target/release/blockout",
);
const page = await browser.newPage();
await page.goto(address);
await page.click("#rules button");
await page.click("#tuning summary");
await page.locator("#ranking button").first().waitFor();

/** Milliseconds from an action until an element has changed and the next frame has begun. */
const time = (action, id) =>
  page.evaluate(`new Promise((resolve) => {
  const start = performance.now();
  const observer = new MutationObserver(() => { observer.disconnect(); requestAnimationFrame(() => resolve(performance.now() - start)); });
  observer.observe(document.getElementById("${id}"), { childList: true });
  ${action};
})`);

for (const load of ["idle", "while measuring"]) {
  const times = { grade: [], ranking: [] };
  for (let sample = 0; sample < SAMPLES; sample++) {
    const slide = `const slider = document.querySelector("[name=slopes]"); slider.value = ${-0.1 - sample / 500}; slider.oninput()`;
    times.ranking.push(await time(slide, "ranking"));
    if (load !== "idle" && sample === 0) await page.click("#measure");
    await page.click("#ranking button");
    await page.waitForTimeout(100);
    times.grade.push(await time('document.getElementById("drop").click()', "summary"));
    if ((await page.textContent("#drop")) !== "Drop") await page.click("#drop");
    await page.waitForTimeout(100);
  }
  for (const [name, all] of Object.entries(times)) {
    all.sort((a, b) => a - b);
    console.log(
      `${name}, ${load}: median ${all[SAMPLES / 2].toFixed(0)} ms, slowest of ${SAMPLES} ${all.at(-1).toFixed(0)} ms`,
    );
  }
}
server.kill();
await cleanUp();
