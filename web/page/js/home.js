// The front page.

/** @import { Found } from "./paging.js" */
/** @import { Message, Page, Person, Summary } from "./types.js" */
import { button, card, h, table } from "./dom.js";
import { gallery } from "./gallery.js";
import { gameList, playerLink, telnetLine } from "./lists.js";
import { lobbyChat } from "./lobby-chat.js";
import { Lobby } from "./lobby.js";
import { openMessages } from "./messages.js";
import { moderateButton } from "./moderation.js";
import { LONG_REST_MS, gather, gatherBeyond, listCard } from "./paging.js";
import { handleOf, markedName, taggedName } from "./people.js";
import { askTerms, isOwnGame, sitAndGo } from "./seating.js";
import { levelSelect, termsFields } from "./terms.js";
import { tournamentCard } from "./tournaments.js";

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
function ownGames(page, lobby) {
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
      .filter(wasPlayed)
      .sort((one, other) => rank(one) - rank(other) || other.game - one.game);
    return { entries, more: lists.some((list) => list?.more) };
  };
  return listCard(page, {
    title: "Your games",
    what: "of your games",
    first: 6,
    source: lobby,
    restMs: LONG_REST_MS,
    urgentSource: agenda,
    load,
    draw: gameList,
  });
}

/**
 * @param {Page} page
 * @param {Lobby} lobby
 */
function openGames(page, lobby) {
  const canJoin = (/** @type {Summary} */ game) =>
    !game.private && !game.opponent && !isOwnGame(page, game);
  return listCard(page, {
    title: "Open",
    what: "open games",
    first: 6,
    source: lobby,
    restMs: 0,
    load: (wanted) =>
      gatherBeyond(lobby.lists?.open, page.server, "games waiting", "games", wanted, canJoin),
    draw: (games) => gameList(games, { note: () => "Join" }),
    ifNone: "Nobody is waiting just now.",
  });
}

/**
 * @param {Page} page
 * @param {Lobby} lobby
 */
const recentGames = (page, lobby) =>
  listCard(page, {
    title: "Recent",
    what: "recent games",
    first: 8,
    source: lobby,
    load: (wanted) => gather(page.server, "games finished played", "games", wanted, wasPlayed),
    draw: gameList,
    ifNone: "No game has finished yet.",
  });

/**
 * @param {Page} page
 * @param {Lobby} lobby
 * @param {string} kind
 */
function topPlayers(page, lobby, kind) {
  const row = (/** @type {Message} */ { name, rating, provisional, wins, draws, losses }) => [
    playerLink(name),
    wins + draws + losses,
    `${rating}${provisional ? "?" : ""}`,
  ];
  return listCard(page, {
    what: "players",
    first: 8,
    source: lobby,
    load: (wanted) => gather(page.server, `top ${kind}`, "players", wanted),
    draw: (players) => table(["Player", "Games", "Rating"], players.map(row), 0),
    ...(kind === "spot"
      ? { title: "Top players in the Spot Game" }
      : { title: "Top players", ifNone: "Log in and play a rated game to be here." }),
  });
}

/**
 * @param {Page} page
 * @param {Lobby} lobby
 */
function people(page, lobby) {
  const isOther = (/** @type {Person} */ person) => !page.me.is(person);
  /**
   * @param {Person} person
   * @param {Person[]} listed
   */
  const entry = (person, listed) => {
    const { name, identity } = person;
    const hasNamesake = listed.some((other) => other.name === name && other.tag !== person.tag);
    const shown = hasNamesake ? taggedName(person) : markedName(person);
    return h(
      "li",
      { class: "row", "data-person": handleOf(person) },
      h("span", { class: "grow" }, identity === "account" ? playerLink(name) : shown),
      button("Play", () => askTerms(page, person), {
        class: "minor",
        "aria-label": `Play ${name}`,
      }),
      button("Write", () => openMessages(page, person), {
        class: "minor",
        "aria-label": `Write to ${name}`,
      }),
      moderateButton(page, person),
    );
  };
  return listCard(page, {
    title: "Here now",
    what: "people",
    first: 6,
    source: lobby,
    restMs: 0,
    load: (wanted) =>
      gatherBeyond(lobby.lists?.people, page.server, "who", "people", wanted, isOther),
    draw: (entries) => h("ul", { class: "people" }, ...entries.map((it) => entry(it, entries))),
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
  const lobby = new Lobby(page.server, page.signal);
  const left = [ownGames(page, lobby), gallery(page, lobby), recentGames(page, lobby)];
  const right = [
    openGames(page, lobby),
    people(page, lobby),
    lobbyChat(page),
    topPlayers(page, lobby, "othello"),
    topPlayers(page, lobby, "spot"),
    tournamentCard(page, lobby, 4),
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
