// The replay page: which game and turn it shows, as its address says.

import { element } from "viewer/dom.js";
import { contents, storedGame } from "viewer/game.js";
import { showList } from "viewer/list.js";
import { currentTurn, isAtEnd, openGames, page, pause, pauseAt } from "viewer/playback.js";

const HAS_LIST = contents.list.length > 1 && !contents.parting;
/** Safari allows 100 changes of the address in 30 seconds. After so many, the next waits for a lull. */
const BURST = { changes: 50, milliseconds: 30_000, lull: 1000 };

/** The open game's place in the list, and how far the list was scrolled. */
let place = -1;
let listScroll = 0;
/** @type {number[]} When the address was last changed. */
let changes = [];
let waiting = 0;

/** A game is one entry in the history, however many turns are seen. */
function writeAddress() {
  changes = changes.slice(-BURST.changes).concat(performance.now());
  history.replaceState(
    null,
    "",
    `#${HAS_LIST ? `game=${place + 1}&` : ""}turn=${isAtEnd() ? "end" : currentTurn() + 1}`,
  );
}

page.onPause = () => {
  clearTimeout(waiting);
  const isBusy = performance.now() - (changes.at(-BURST.changes) ?? -Infinity) < BURST.milliseconds;
  if (isBusy) waiting = setTimeout(writeAddress, BURST.lull);
  else writeAddress();
};

function followAddress() {
  clearTimeout(waiting);
  const address = new URLSearchParams(location.hash.slice(1));
  const wanted = HAS_LIST ? Number(address.get("game")) - 1 : 0;
  const isListing = !(wanted in contents.list);
  document.body.classList.toggle("listing", isListing);
  if (isListing) {
    pause();
    showList(address.get("game"));
    return scrollTo(0, listScroll);
  }
  if (wanted !== place) openGames((contents.parting ? [0, 1] : [wanted]).map(storedGame));
  place = wanted;
  const turn = address.get("turn");
  pauseAt(
    turn === "end"
      ? Infinity
      : (Math.floor(Number(turn)) || (contents.parting?.index ?? 0) + 1) - 1,
  );
}

history.scrollRestoration = "manual";
element("list", HTMLElement).addEventListener("click", () => (listScroll = scrollY));
addEventListener("popstate", followAddress);
addEventListener("pageshow", followAddress);
document.body.classList.toggle("pair", Boolean(contents.parting));
element("all-games", HTMLElement).hidden = !HAS_LIST;
followAddress();
