// The front page.

/** @import { Found } from "./paging.js" */
/** @import { Message, Page, Position, Summary } from "./types.js" */
import { picture } from "./board.js";
import { button, card, h, table } from "./dom.js";
import { gameList, playerLink, telnetLine } from "./lists.js";
import { lobbyChat } from "./lobby.js";
import { openMessages } from "./messages.js";
import { moderateButton } from "./moderation.js";
import { SLOW_POLL_MS, gather, listCard } from "./paging.js";
import { askTerms, sitAndGo } from "./seating.js";
import { levelSelect, termsFields } from "./terms.js";
import { tournamentCard } from "./tournaments.js";
import { count, matchup } from "./words.js";

/** @param {Summary} game */
const wasPlayed = (game) => game.result?.reason !== "aborted";

/** @param {Page} page */
function starter(page) {
  const terms = termsFields({ canRate: page.me.isAccount });
  const level = levelSelect();
  terms.element.insertBefore(
    h("label", {}, "Bot level", level),
    terms.element.querySelector(".wide"),
  );
  const open = (/** @type {string} */ rest) => sitAndGo(page, `new ${terms.game()} ${rest}`);
  return card(
    "New game",
    terms.element,
    h(
      "div",
      { class: "row starts" },
      button("Play the bot", () => open(`vs bot ${level.value} ${terms.side()}`), {
        class: "primary",
      }),
      button("Invite a friend", () => open(`vs anyone private ${terms.side()} ${terms.stakes()}`)),
      button("Play anyone", () => sitAndGo(page, `play ${terms.game()} ${terms.stakes()}`)),
      button("Challenge…", () => askTerms(page)),
      button("Play both sides", () => open("")),
    ),
  );
}

/**
 * An account's games and those that this browser has a guest's key to, the unfinished ones first.
 * @param {Page} page
 */
function ownGames(page) {
  const { server, me } = page;
  /** @type {Map<number, Summary>} */
  const read = new Map();
  /** @type {Summary[]} */
  let shown = [];
  const rank = (/** @type {Summary} */ game) => (game.result ? 2 : game.solo || game.bot ? 1 : 0);
  /** @type {(wanted: number) => Promise<Found | null>} */
  const load = async (wanted) => {
    const mayChange = (/** @type {number} */ game) =>
      !read.has(game) || shown.some((it) => it.game === game && !it.result);
    const readOne = async (/** @type {number} */ game) => {
      const reply = await server.ask(`board ${game}`);
      if (reply.ok) read.set(game, /** @type {Summary} */ (reply));
      else if (reply.error === "unknown-game") me.keep(game, null);
    };
    const statuses = me.isAccount ? ["playing", "waiting", "finished"] : [];
    const [lists] = await Promise.all([
      Promise.all(
        statuses.map((it) => gather(server, `games mine ${it}`, "games", wanted, wasPlayed)),
      ),
      ...me.guestGames.filter(mayChange).map(readOne),
    ]);
    if (lists.includes(null) || !server.isReady) return null;
    const all = [...read.values(), ...lists.flatMap((list) => list?.entries ?? [])];
    const entries = [...new Map(all.map((game) => [game.game, game])).values()]
      .filter(wasPlayed)
      .sort((one, other) => rank(one) - rank(other) || other.game - one.game);
    shown = entries.slice(0, wanted);
    return { entries, more: lists.some((list) => list?.more) };
  };
  return listCard(page, {
    title: "Your games",
    everyMs: SLOW_POLL_MS,
    source: page.agenda,
    what: "of your games",
    first: 6,
    load,
    draw: gameList,
  });
}

/** @param {Page} page */
function liveGames(page) {
  const entry = (/** @type {Position} */ game) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: `/games/${game.game}` },
        picture(game.kind, game.board, `Game ${game.game}, after ${count(game.moves, "move")}`),
        h("bdi", {}, matchup(game)),
      ),
    );
  const load = async (/** @type {number} */ wanted) => {
    const found = await gather(page.server, "games playing played", "games", wanted);
    found?.entries.sort((one, other) => Number(one.solo) - Number(other.solo));
    return found;
  };
  const draw = async (/** @type {Summary[]} */ games) => {
    const boards = await Promise.all(games.map(({ game }) => page.server.ask(`board ${game}`)));
    const read = /** @type {Position[]} */ (boards.filter((board) => board.ok));
    return h("ul", { class: "gallery" }, ...read.map(entry));
  };
  const ifNone = "No game is in play. Yours could be the first.";
  return listCard(page, { title: "Live", what: "live games", first: 4, load, draw, ifNone });
}

/** @param {Page} page */
function openGames(page) {
  const { server, me, mutes } = page;
  const canJoin = (/** @type {Summary} */ game) =>
    !game.private &&
    !me.key(game.game) &&
    !me.accountSeat(game) &&
    (!game.opponent ||
      (me.isCalled(game.opponent) && !Object.values(game.players).some((name) => mutes.has(name))));
  return listCard(page, {
    title: "Open",
    source: mutes,
    what: "open games",
    first: 6,
    load: (wanted) => gather(server, "games waiting", "games", wanted, canJoin),
    draw: (games) => gameList(games, { note: () => "Join" }),
    ifNone: "Nobody is waiting just now.",
  });
}

/** @param {Page} page */
const recentGames = (page) =>
  listCard(page, {
    title: "Recent",
    what: "recent games",
    first: 8,
    load: (wanted) => gather(page.server, "games finished played", "games", wanted, wasPlayed),
    draw: gameList,
    ifNone: "No game has finished yet.",
  });

/**
 * @param {Page} page
 * @param {string} kind
 */
function topPlayers(page, kind) {
  const row = (/** @type {Message} */ { name, rating, provisional, wins, draws, losses }) => [
    playerLink(name),
    wins + draws + losses,
    `${rating}${provisional ? "?" : ""}`,
  ];
  return listCard(page, {
    what: "players",
    first: 8,
    load: (wanted) => gather(page.server, `top ${kind}`, "players", wanted),
    draw: (players) => table(["Player", "Games", "Rating"], players.map(row), 0),
    ...(kind === "spot"
      ? { title: "Top players in the Spot Game" }
      : { title: "Top players", ifNone: "Log in and play a rated game to be here." }),
  });
}

/** @param {Page} page */
function people(page) {
  const isOther = (/** @type {Message} */ { name }) => !page.me.isCalled(name);
  const entry = (/** @type {Message} */ { name, identity }) =>
    h(
      "li",
      { class: "row" },
      h("span", { class: "grow" }, identity === "account" ? playerLink(name) : `${name} (guest)`),
      button("Play", () => askTerms(page, name), { class: "minor", "aria-label": `Play ${name}` }),
      button("Write", () => openMessages(page, name), {
        class: "minor",
        "aria-label": `Write to ${name}`,
      }),
      moderateButton(page, name),
    );
  return listCard(page, {
    title: "Here now",
    what: "people",
    first: 6,
    load: (wanted) => gather(page.server, "who", "people", wanted, isOther),
    draw: (entries) => h("ul", { class: "people" }, ...entries.map(entry)),
  });
}

/** @param {Page} page */
export function home(page) {
  const welcome = h(
    "div",
    { class: "stack" },
    h("h1", {}, "Othello and the Spot Game, with every move kept."),
    h(
      "p",
      { class: "lead" },
      "Play here, with no account. Or meet the same players from a terminal:",
    ),
    h("code", { class: "terminal" }, telnetLine()),
  );
  const left = [ownGames(page), liveGames(page), recentGames(page)];
  const right = [
    openGames(page),
    people(page),
    lobbyChat(page),
    topPlayers(page, "othello"),
    topPlayers(page, "spot"),
    tournamentCard(page, 4),
  ];
  return h(
    "div",
    {},
    h("div", { class: "hero" }, welcome, starter(page)),
    h(
      "div",
      { class: "columns" },
      h("div", { class: "stack" }, ...left),
      h("div", { class: "stack" }, ...right),
    ),
  );
}
