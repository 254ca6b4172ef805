// The browser and a scratch folder. BLOCKOUT is the binary. CHROMIUM is the browser, unless FIREFOX names that.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

export const { BLOCKOUT = "target/debug/blockout", CHROMIUM, FIREFOX } = process.env;
const executablePath =
  FIREFOX ??
  CHROMIUM ??
  execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
export const browser = await (FIREFOX
  ? firefox.launch({ executablePath, channel: "moz-firefox" })
  : chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] }));
export const folder = mkdtempSync(join(tmpdir(), "blockout-"));

export const cleanUp = () => browser.close().then(() => rmSync(folder, { recursive: true }));

/** Starts `blockout board`, and returns its process and its address. */
export async function startBoard(flags, binary = BLOCKOUT) {
  const port = flags.includes("--port") ? [] : ["--port", "0"];
  const server = spawn(binary, ["board", "--no-open", ...port, ...flags], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [address] = await once(createInterface(server.stdout), "line");
  return { server, address };
}
