// Pieces that several pages share.

/** @import { Summary, Tournament } from "./types.js" */
import { h, quiet, table } from "./dom.js";
import { matchup, shortResult, termsOf } from "./words.js";

export function telnetLine() {
  const port = document.querySelector("meta[name=telnet-port]")?.getAttribute("content");
  return `telnet ${location.hostname} ${port}`;
}

/** @param {string} text */
export const missing = (text) =>
  h("div", { class: "card" }, h("h1", {}, text), h("a", { href: "/" }, "To the front page"));

/** @param {Summary} game */
function standingOf({ result, status }) {
  if (result) return shortResult(result);
  return status === "waiting" ? "Open" : "In play";
}

/**
 * A record's date has no time zone, and one that gives only a year is logged at its first moment.
 * @param {Summary} game
 */
function dateOf({ created, source }) {
  if (created === undefined) return "";
  if (source !== "imported")
    return new Date(created).toLocaleDateString([], { dateStyle: "medium" });
  const [year, rest] = new Date(created).toISOString().split(/-(.*)/);
  if (rest === "01-01T00:00:00.000Z") return year;
  return new Date(created).toLocaleDateString([], { dateStyle: "medium", timeZone: "UTC" });
}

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
      h(
        "span",
        { class: "quiet" },
        [`Game ${game.game}`, game.event_name ?? termsOf(game), dateOf(game)]
          .filter(Boolean)
          .join(" · "),
      ),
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
  if (rows.length === 0) return quiet("Nobody has entered yet.");
  const headings = ["Place", "Player", "Points"];
  if (hasDiscs) headings.push("Discs");
  headings.push(ties === "brightwell" ? "BQ" : "Buchholz");
  return table(headings, rows, 1);
}
