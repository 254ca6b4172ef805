// The replay page: which game and turn it shows, as its address says.

import { element } from "#web/common/dom.js";
import { contents, storedGame } from "#web/replay/game.js";
import { showList } from "#web/replay/list.js";
import { currentTurn, isAtEnd, onPause, openGames, pause, pauseAt } from "#web/replay/playback.js";

const HAS_LIST = contents.list.length > 1 && !contents.parting;
/** Safari allows 100 changes of the address in 30 seconds. After half of those, the next waits for a lull. */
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
  const game = HAS_LIST ? `game=${place + 1}&` : "";
  history.replaceState(null, "", `#${game}turn=${isAtEnd() ? "end" : currentTurn() + 1}`);
}

onPause(() => {
  clearTimeout(waiting);
  const isBusy = performance.now() - (changes.at(-BURST.changes) ?? -Infinity) < BURST.milliseconds;
  if (isBusy) waiting = setTimeout(writeAddress, BURST.lull);
  else writeAddress();
});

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
  const turn = address.get("turn") === "end" ? Infinity : Math.floor(Number(address.get("turn")));
  pauseAt(turn ? turn - 1 : (contents.parting?.index ?? 0));
}

history.scrollRestoration = "manual";
element("list", HTMLElement).addEventListener("click", () => (listScroll = scrollY));
addEventListener("popstate", followAddress);
addEventListener("pageshow", followAddress);
document.body.classList.toggle("pair", Boolean(contents.parting));
element("all-games", HTMLElement).hidden = !HAS_LIST;
followAddress();
