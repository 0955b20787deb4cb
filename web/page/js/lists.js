// Pieces that several pages share.

/** @import { Summary, Tournament } from "./types.js" */
import { setting } from "./club.js";
import { h, quiet, table } from "./dom.js";
import { memberButton } from "./people.js";
import { clockFace, matchup, ownResult, shortResult, termsOf } from "./words.js";

/** Empty if the server has no plain listener. */
export function telnetLine() {
  const port = setting("telnet-port");
  return port ? `telnet ${location.hostname} ${port}` : "";
}

/** Empty if the server has no SSH. */
export function sshLine() {
  const port = setting("ssh-port");
  return port ? `ssh ${port === "22" ? "" : `-p ${port} `}${location.hostname}` : "";
}

/** @param {string} text */
export const missing = (text) =>
  h("div", { class: "card" }, h("h1", {}, text), h("a", { href: "/" }, "To the front page"));

/** @param {Summary} game With a `seat`, it is the reader's. */
export function standingOf({ result, status, seat, turn, deadline }) {
  if (result) return seat ? ownResult(result, seat) : shortResult(result);
  if (!seat || !turn) return status === "waiting" ? "Open" : "In play";
  const left = deadline ? `, ${timeLeft(deadline - Date.now())} left` : "";
  return `${turn === seat ? "Your" : "Their"} move${left}`;
}

/**
 * It is rough, since a list does not tick.
 * @param {number} millis
 */
function timeLeft(millis) {
  const minutes = Math.floor(millis / 60000);
  if (minutes >= 120) return clockFace(millis);
  return minutes > 0 ? `${minutes} min` : "under 1 min";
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
      h("span", {}, memberButton(row.name), row.name === own && " (you)", row.left && " (left)"),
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
