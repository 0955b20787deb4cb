// Our own games on the front page. The slow ones are small boards.

/** @import { Lobby } from "./lobby.js" */
/** @import { Found } from "./paging.js" */
/** @import { Page, Position, Summary } from "./types.js" */
import { h } from "./dom.js";
import { smallBoard } from "./gallery.js";
import { gameList, standingOf } from "./lists.js";
import { LONG_REST_MS, gather, listCard } from "./paging.js";

/**
 * Games against people come first, then the other unfinished ones.
 * @param {Summary} game
 */
function rank({ result, solo, bot }) {
  if (result) return 2;
  return solo || bot ? 1 : 0;
}

/**
 * The games that the server knows as ours, and those that this browser has only a key to.
 * @param {Page} page
 * @param {Lobby} lobby
 */
export function ownGames(page, lobby) {
  const { server, keys, agenda } = page;
  /** @type {Map<number, Summary>} */
  const byKey = new Map();
  /** @param {number} game */
  const readByKey = async (game) => {
    // To ask for a game would take its result off the agenda.
    const waiting = agenda.find(game);
    if (waiting) byKey.set(game, waiting.summary);
    if (waiting || byKey.get(game)?.result) return;
    const reply = await server.ask(`board ${game}`);
    if (reply.ok) byKey.set(game, /** @type {Summary} */ (reply));
    else if (reply.error === "unknown-game") keys.forget(game);
  };
  /** @type {(wanted: number) => Promise<Found | null>} */
  const load = async (wanted) => {
    const lists = await Promise.all(
      ["playing", "waiting", "finished"].map((status) =>
        gather(server, `games mine ${status}`, "games", wanted),
      ),
    );
    if (lists.includes(null)) return null;
    /** @type {Map<number, Summary>} */
    const listed = new Map(lists.flatMap((list) => list?.entries ?? []).map((it) => [it.game, it]));
    await Promise.all(keys.guestGames.filter((game) => !listed.has(game)).map(readByKey));
    const entries = [...new Map([...byKey, ...listed]).values()]
      .filter((game) => game.result?.reason !== "aborted")
      .sort((one, other) => rank(one) - rank(other) || other.game - one.game);
    return { entries, more: lists.some((list) => list?.more) };
  };
  /** @param {Summary} game */
  const asBoard = async (game) => {
    const reply = await server.ask(`board ${game.game}`);
    return reply.ok && smallBoard(/** @type {Position} */ (reply), standingOf(game));
  };
  /** @param {Summary[]} games */
  const draw = async (games) => {
    const slow = games.filter(({ days, status }) => days && status === "playing");
    const boards = await Promise.all(slow.map(asBoard));
    const others = gameList(games.filter((game) => !slow.includes(game)));
    return h(
      "div",
      { class: "stack" },
      slow.length > 0 && h("ul", { class: "gallery" }, ...boards),
      others,
    );
  };
  return listCard(page, {
    title: "Your games",
    what: "of your games",
    first: 6,
    source: lobby,
    restMs: LONG_REST_MS,
    urgentSource: agenda,
    load,
    draw,
  });
}
