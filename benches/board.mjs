// How long the board takes from a key or a slider to its answer on the page: `npm run bench`, after a release build.

import { browser, cleanUp, startBoard } from "../tests/browser/support.mjs";

const SAMPLES = 60;

const binary = process.env.BLOCKOUT ?? "target/release/blockout";
const { server, address } = await startBoard(["8", "--time", "10m"], binary);
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(address);
await page.click("#rules .close");

/** Milliseconds from an action until a condition holds at the start of a frame. */
const time = (action, condition) =>
  page.evaluate(`new Promise((resolve) => {
    const start = performance.now();
    const look = () => (${condition}) ? resolve(performance.now() - start) : requestAnimationFrame(look);
    ${action};
    requestAnimationFrame(look);
  })`);

function report(name, times) {
  times.sort((a, b) => a - b);
  const [median, slowest] = [times[SAMPLES / 2], times.at(-1)].map(Math.round);
  console.log(`${name}: median ${median} ms, slowest of ${SAMPLES} ${slowest} ms`);
}

async function timeGrades(load) {
  const times = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    await page.keyboard.press("h");
    await page.getByText("The green move is best").waitFor();
    await page.keyboard.press("h");
    times.push(
      await time(
        'document.getElementById("drop").click()',
        'document.getElementById("coach").textContent !== "…"',
      ),
    );
  }
  report(`grade, ${load}`, times);
}

await timeGrades("idle");
await page.click("#tab-tuning");
await page.locator("#ranking button").first().waitFor();
const rankings = [];
for (let sample = 0; sample < SAMPLES; sample++) {
  const slide = `const slider = document.querySelector("[name=slopes]"); slider.value = ${-0.1 - sample / 500}; slider.oninput()`;
  rankings.push(await time(slide, 'document.getElementById("ranking").ariaBusy === "false"'));
}
report("ranking", rankings);
await page.click("#measure");
await page.click("#tab-moves");
await timeGrades("while measuring");
server.kill();
await cleanUp();
