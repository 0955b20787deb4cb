// Pieces that several pages share.

/** @import { Page, Summary, Tournament } from "./types.js" */
import { h, quiet, table } from "./dom.js";
import { toast } from "./toasts.js";
import { matchup, shortResult, termsOf } from "./words.js";

const POLL_MS = 3000;

export function telnetLine() {
  return `telnet ${location.hostname} ${document.querySelector("meta[name=telnet-port]")?.getAttribute("content")}`;
}

/**
 * @param {Pick<Page, "me" | "go">} page
 * @param {string} command One that takes a seat.
 */
export async function sitAndGo({ me, go }, command) {
  const reply = await me.sit(command);
  if (reply.ok) go(`/games/${reply.game}`);
  else toast(reply.error === "not-logged-in" ? "For that, log in first." : reply.message);
}

/**
 * Runs `load` now and every few seconds, while the page can be seen.
 * @param {Page} page
 * @param {() => Promise<unknown>} load
 */
export function poll({ server, signal }, load) {
  let isLoading = false;
  const run = async () => {
    if (isLoading || !server.isReady) return;
    isLoading = true;
    await load().finally(() => (isLoading = false));
  };
  const timer = setInterval(() => document.hidden || run(), POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  server.whenReady(run, signal);
}

/**
 * @param {Summary[]} games
 * @param {string} ifNone
 * @param {(game: Summary) => string} note
 */
export function gameList(
  games,
  ifNone,
  note = (game) =>
    game.result ? shortResult(game.result) : game.status === "waiting" ? "Open" : "In play",
) {
  const entry = (/** @type {Summary} */ game) => {
    const about = h(
      "span",
      { class: "grow" },
      h("bdi", {}, matchup(game)),
      h("span", { class: "quiet" }, `Game ${game.game} · ${termsOf(game)}`),
    );
    return h("li", {}, h("a", { href: `/games/${game.game}` }, about, h("b", {}, note(game))));
  };
  return games.length ? h("ul", { class: "entries" }, ...games.map(entry)) : quiet(ifNone);
}

/** @param {string} name */
export const playerLink = (name) => h("a", { href: `/players/${name}` }, name);

/**
 * @param {Tournament} tournament
 * @param {number} most
 */
export function standingsTable({ standings, kind }, most = Infinity) {
  const columns = kind === "othello" ? 4 : 3;
  const rows = standings
    .slice(0, most)
    .map((row) =>
      [
        row.place,
        h("span", {}, playerLink(row.name), row.left && " (left)"),
        row.points,
        row.discs,
      ].slice(0, columns),
    );
  return rows.length
    ? table(["Place", "Player", "Points", "Discs"].slice(0, columns), rows, 1)
    : quiet("Nobody has entered yet.");
}
