// The list of a page's games, the losses first.

import { element, make } from "#web/common/dom.js";
import { number } from "#web/common/words.js";
import { contents } from "#web/replay/game.js";

/** @param {?string} missing A game that the address asks for in vain. */
export function showList(missing) {
  const games = contents.list
    .map((game, place) => ({ ...game, place }))
    .sort((a, b) => Number(b.lost) - Number(a.lost));
  const body = element("games", HTMLTableSectionElement);
  body.replaceChildren();
  for (const game of games) {
    const row = body.insertRow();
    row.className = game.lost ? "blunder" : "";
    row.insertCell().append(link(game.case, `#game=${game.place + 1}&turn=1`));
    row.insertCell().textContent = game.player ?? "unknown";
    row.insertCell().textContent = game.result;
    row.insertCell().append(worstTurn(game.place, game.decisive));
  }
  const losses = games.filter((game) => game.lost).length;
  let heading = `${number(games.length)} games, ${number(losses)} lost`;
  if (missing !== null) heading += `. There is no game ${missing}.`;
  element("list-heading", HTMLElement).textContent = heading;
  document.title = `BlockOut: ${number(games.length)} games`;
}

/** @type {(textContent: string, href: string) => HTMLAnchorElement} */
const link = (textContent, href) => make("a", { textContent, href });

/** @type {(place: number, index: ?number) => Node | string} */
function worstTurn(place, index) {
  if (index === null) return "none";
  return link(`Turn ${number(index + 1)}`, `#game=${place + 1}&turn=${index + 1}`);
}
