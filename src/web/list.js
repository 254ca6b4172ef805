// The list of a page's games, the losses first.

import { element, make } from "viewer/dom.js";
import { contents, number } from "viewer/game.js";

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
    const turn = game.decisive === null ? null : game.decisive + 1;
    row
      .insertCell()
      .append(
        turn === null
          ? "none"
          : link(`Turn ${number(turn)}`, `#game=${game.place + 1}&turn=${turn}`),
      );
  }
  const losses = games.filter((game) => game.lost).length;
  element("list-heading", HTMLElement).textContent =
    `${number(games.length)} games, ${number(losses)} lost${missing === null ? "" : `. There is no game ${missing}.`}`;
  document.title = `BlockOut: ${number(games.length)} games`;
}

/** @type {(textContent: string, href: string) => HTMLAnchorElement} */
const link = (textContent, href) => make("a", { textContent, href });
