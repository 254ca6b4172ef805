// Opens the board in a real browser, against the real server.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { BLOCKOUT, browser, folder, startBoard } from "./support.mjs";

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };

export const run = (flags, input) =>
  execFileSync(BLOCKOUT, flags, { encoding: "utf8", input, stdio: "pipe" });
export const held = (page) => page.getAttribute("#pit", "data-held");
export const sees = (page, id, text) =>
  page.locator(id, { hasText: text }).first().waitFor({ state: "attached" });
/** Until there is a block to move. */
export const hasBlock = (page) => page.locator("#pit:not([data-held=''])").waitFor();

/** The server ends with the test. */
export async function serve(t, flags) {
  const started = await startBoard(flags);
  t.after(() => started.server.kill());
  return started;
}

export async function stop(server) {
  server.kill("SIGINT");
  await once(server, "exit");
}

/** Closes the rules that a first visit shows, and fails the test on any error in a script. */
export async function open(t, flags, { script, isFirstVisit = true, ...options } = {}) {
  const { server, address } = await serve(t, flags);
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(60_000);
  if (script) await context.addInitScript(script);
  const problems = [];
  context.on("weberror", (error) => problems.push(error.error().message));
  t.after(() => context.close().then(() => assert.deepEqual(problems, [])));
  const page = await context.newPage();
  await page.goto(address);
  if (isFirstVisit) {
    await page.locator("#set-blocks canvas").first().waitFor();
    await page.keyboard.press("Enter");
    await page.locator("#rules").waitFor({ state: "hidden" });
  }
  return { page, server, address, context };
}

export async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

/** Takes the hint, and drops it. */
export async function playHint(page) {
  await hasBlock(page);
  const turn = await page.textContent("#heading");
  await press(page, "h");
  await sees(page, "#hint-text", "The green move is best");
  await press(page, "h Space");
  await page.locator("#heading", { hasNotText: turn }).waitFor();
}

export async function download(page, id) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(id)]);
  const path = join(mkdtempSync(join(folder, "saved-")), file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

/** Holds back the server's answers to one kind of question, until the returned function is called. */
export async function holdBack(page, question) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/*", async (route) => {
    if (route.request().postDataJSON()?.ask === question) await released;
    await route.continue();
  });
  return release;
}

/** Whether all of an element is on the screen, with nothing over its middle. */
export const isInSight = (page, selector) =>
  page
    .locator(selector)
    .first()
    .evaluate((element) => {
      const { ownerDocument: document } = element;
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const { clientWidth, clientHeight } = document.documentElement;
      const isInside = left >= 0 && top >= 0 && right <= clientWidth && bottom <= clientHeight;
      return (
        isInside &&
        element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2))
      );
    });
