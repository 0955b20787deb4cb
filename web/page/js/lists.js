// Pieces that several pages share.

/** @import { Summary, Tournament } from "./types.js" */
import { h, quiet, table } from "./dom.js";
import { matchup, shortResult, termsOf } from "./words.js";

export function telnetLine() {
  return `telnet ${location.hostname} ${document.querySelector("meta[name=telnet-port]")?.getAttribute("content")}`;
}

/** @param {string} text */
export const missing = (text) =>
  h("div", { class: "card" }, h("h1", {}, text), h("a", { href: "/" }, "To the front page"));

/** @param {Summary} game */
const standingOf = (game) =>
  game.result ? shortResult(game.result) : game.status === "waiting" ? "Open" : "In play";

/**
 * @param {Summary[]} games
 * @param {{note?: (game: Summary) => string, query?: string}} options
 */
export function gameList(games, { note = standingOf, query = "" } = {}) {
  const entry = (/** @type {Summary} */ game) => {
    const about = h(
      "span",
      { class: "grow" },
      h("bdi", {}, matchup(game)),
      h("span", { class: "quiet" }, `Game ${game.game} · ${game.event_name ?? termsOf(game)}`),
    );
    const href = `/games/${game.game}${query}`;
    return h("li", {}, h("a", { href }, about, h("b", {}, note(game))));
  };
  return h("ul", { class: "entries" }, ...games.map(entry));
}

/** @param {string} name */
export const playerLink = (name) => h("a", { href: `/players/${name}` }, name);

/**
 * @param {Tournament} tournament
 * @param {string | null} own The reader's account.
 * @param {number} most
 */
export function standingsTable({ standings, kind, ties }, own, most = Infinity) {
  const hasDiscs = kind === "othello";
  const rows = standings
    .slice(0, most)
    .map((row) => [
      row.place,
      h("span", {}, playerLink(row.name), row.name === own && " (you)", row.left && " (left)"),
      row.points,
      ...(hasDiscs ? [row.discs] : []),
      row.brightwell ?? row.buchholz,
    ]);
  return rows.length
    ? table(
        [
          "Place",
          "Player",
          "Points",
          ...(hasDiscs ? ["Discs"] : []),
          ties === "brightwell" ? "BQ" : "Buchholz",
        ],
        rows,
        1,
      )
    : quiet("Nobody has entered yet.");
}
