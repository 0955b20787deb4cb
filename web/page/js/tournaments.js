// The list of tournaments.

/** @import { Page, Tournament } from "./types.js" */
import { button, h, quiet } from "./dom.js";
import { standingsTable } from "./lists.js";
import { Lobby } from "./lobby.js";
import { askPlan } from "./organiser.js";
import { gatherBeyond, listCard } from "./paging.js";
import { progress, titleOf } from "./words.js";

const MOST_STANDINGS = 6;
const REST_MS = 1000;

/**
 * @param {Page} page
 * @param {Lobby} lobby
 * @param {number} most How many it shows at first.
 */
export function tournamentCard(page, lobby, most) {
  const { server, me } = page;
  const link = (/** @type {Tournament} */ it, /** @type {string} */ text) =>
    h("a", { href: `/tournaments/${it.tournament}` }, text);
  const title = (/** @type {Tournament} */ it) =>
    h(
      "p",
      {},
      link(it, titleOf(it)),
      " ",
      it.invited?.includes(me.account ?? "") && h("b", {}, "You are invited. "),
      h("span", { class: "quiet" }, progress(it)),
    );
  const load = async (/** @type {number} */ wanted) => {
    const wasHeld = (/** @type {Tournament} */ it) => it.status !== "cancelled";
    const found = await gatherBeyond(
      lobby.lists?.tournaments,
      server,
      "tournaments",
      "tournaments",
      wanted,
      wasHeld,
    );
    const isOver = (/** @type {Tournament} */ it) => Number(it.status === "finished");
    found?.entries.sort((one, other) => isOver(one) - isOver(other));
    return found;
  };
  const draw = async (/** @type {Tournament[]} */ all) => {
    const [newest, ...others] = all;
    if (!newest) return null;
    const reply = await server.ask(`standings ${newest.tournament}`);
    const entrants = reply.ok ? reply.standings.length : 0;
    return h(
      "div",
      { class: "stack" },
      title(newest),
      reply.ok && standingsTable(/** @type {Tournament} */ (reply), me.account, MOST_STANDINGS),
      entrants > MOST_STANDINGS && link(newest, `All ${entrants} players`),
      ...others.map(title),
    );
  };
  return listCard(page, {
    title: "Tournaments",
    what: "tournaments",
    first: most,
    source: lobby,
    restMs: REST_MS,
    load,
    draw,
    ifNone: "None has been held yet.",
    footer: me.isAccount && button("New tournament", () => askPlan(page)),
  });
}

/** @param {Page} page */
export function tournamentList(page) {
  page.entitle("Tournaments");
  const advice = !page.me.isAccount && quiet("To enter one, or to hold your own, log in.");
  return h(
    "div",
    { class: "stack" },
    h("h1", {}, "All tournaments"),
    advice,
    tournamentCard(page, new Lobby(page.server, page.signal), 20),
  );
}
