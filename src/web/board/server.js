// Questions to the server. `src/board/api.rs` lists them.

import { show } from "viewer/dom.js";

const GONE =
  "The board's server is gone. The game is kept in this tab: save it, and open it with `blockout board GAME.json`.";

/**
 * Fails with the server's own words.
 * @param {string} question
 * @param {object} fields
 */
export async function ask(question, fields) {
  const body = JSON.stringify({ ask: question, ...fields });
  const response = await fetch(location.pathname, { method: "POST", body }).catch(() => null);
  if (!response || response.status === 403) throw new Error(GONE);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * The same action, whose failure is shown to the user.
 * @param {() => unknown} action
 * @param {string} [id] Where.
 */
export const guarded =
  (action, id = "notice") =>
  async () => {
    try {
      await action();
    } catch (error) {
      show(id, error instanceof Error ? error.message : String(error));
    }
  };

/**
 * The same action, which never runs twice at once: the calls that come meanwhile make one more run.
 * @param {() => Promise<void>} action
 */
export function coalesced(action) {
  let [isRunning, isDue] = [false, false];
  return async () => {
    isDue = true;
    if (isRunning) return;
    for (isRunning = true; isDue;) {
      isDue = false;
      await guarded(action)();
    }
    isRunning = false;
  };
}
