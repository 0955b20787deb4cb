// Other people's games in play, as small boards that follow their moves.

/** @import { Lobby } from "./lobby.js" */
/** @import { Page, Position, Summary } from "./types.js" */
import { picture } from "./board.js";
import { h } from "./dom.js";
import { Observable } from "./observable.js";
import { gatherBeyond, listCard } from "./paging.js";
import { isOwnGame } from "./seating.js";
import { count, matchup } from "./words.js";

const REST_MS = 1000;

/**
 * @param {Position} game
 * @param {string} [note]
 */
export function smallBoard(game, note) {
  const label = `Game ${game.game}, after ${count(game.moves, "move")}`;
  const board = picture(game.kind, game.board, label, { last: game.last });
  const caption = [
    h("bdi", {}, matchup(game)),
    note && h("span", {}, `Game ${game.game}: `, h("b", {}, note)),
  ];
  return h("li", {}, h("a", { href: `/games/${game.game}` }, board, ...caption));
}

/**
 * @param {Page} page
 * @param {Lobby} lobby
 */
export function gallery(page, lobby) {
  const { server, signal } = page;
  const changes = new Observable();
  /** @type {Set<number>} */
  const watched = new Set();
  /** @type {Map<number, Position>} Those of the watched games in which nothing has happened since. */
  const positions = new Map();

  /** @param {number[]} games */
  const watchOnly = (games) => {
    for (const game of watched) {
      if (games.includes(game)) continue;
      watched.delete(game);
      positions.delete(game);
      void server.ask(`${game}: Q`);
    }
  };
  /** @param {Summary} summary */
  const positionOf = async ({ game }) => {
    if (!positions.has(game) && !signal.aborted) {
      watched.add(game);
      const reply = await server.ask(`watch ${game}`);
      if (reply.ok) positions.set(game, /** @type {Position} */ (reply));
    }
    return positions.get(game);
  };
  // To watch a game of our own would count as seeing its end, and its result would not wait for us.
  const isOthers = (/** @type {Summary} */ game) => !game.solo && !isOwnGame(page, game);
  /** @param {number} wanted */
  const load = async (wanted) => {
    const live = lobby.lists?.live;
    const found = await gatherBeyond(
      live,
      server,
      "games playing played",
      "games",
      wanted,
      isOthers,
    );
    if (found) watchOnly(found.entries.slice(0, wanted).map(({ game }) => game));
    return found;
  };
  /** @param {Summary[]} games */
  const draw = async (games) => {
    const read = await Promise.all(games.map(positionOf));
    return h(
      "ul",
      { class: "gallery" },
      ...read.map((position) => position && smallBoard(position)),
    );
  };

  lobby.onChange(() => changes.changed(), signal);
  server.listen(({ local, event, game }) => {
    // A new connection watches nothing.
    if (local === "ready") {
      watched.clear();
      positions.clear();
    }
    if (event && positions.delete(game)) changes.changed();
  }, signal);
  signal.addEventListener("abort", () => watchOnly([]));
  return listCard(page, {
    title: "Live",
    what: "live games",
    first: 4,
    source: changes,
    restMs: REST_MS,
    load,
    draw,
    ifNone: "Nobody else is playing just now.",
  });
}
