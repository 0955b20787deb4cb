// The front page.

/** @import { Message, Page, Person, Summary } from "./types.js" */
import { button, card, h, table } from "./dom.js";
import { gallery } from "./gallery.js";
import { hero } from "./hero.js";
import { gameList } from "./lists.js";
import { lobbyChat } from "./lobby-chat.js";
import { Lobby } from "./lobby.js";
import { ownGames } from "./own-games.js";
import { gather, gatherBeyond, listCard } from "./paging.js";
import { markedName, memberButton, nameButton, taggedName } from "./people.js";
import { askTerms, isOwnGame, sitAndGo } from "./seating.js";
import { levelSelect, remember, termsFields } from "./terms.js";
import { tournamentCard } from "./tournaments.js";

/** @param {Summary} game */
const wasPlayed = (game) => game.result?.reason !== "aborted";

/** @param {Page} page */
function starter(page) {
  const terms = termsFields({ canRate: page.me.isAccount });
  const level = levelSelect();
  remember({ level });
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
        class: "wide",
      }),
      button("Invite a friend", () => open(`vs anyone private ${terms.side()} ${terms.stakes()}`)),
      button("Play anyone", () =>
        sitAndGo(page, `play ${terms.game()} ${terms.side()} ${terms.stakes()}`),
      ),
      button("Challenge…", () => askTerms(page)),
      button("Play both sides", () => open("")),
    ),
  );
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
    memberButton(name),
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
    const { name } = person;
    const hasNamesake = listed.some((other) => other.name === name && other.tag !== person.tag);
    return h(
      "li",
      { class: "row" },
      h(
        "span",
        { class: "grow" },
        nameButton(person, hasNamesake ? taggedName(person) : markedName(person)),
      ),
      button("Play", () => askTerms(page, person), {
        class: "minor",
        "aria-label": `Play ${name}`,
      }),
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
    { class: "stack" },
    h("div", { class: "columns" }, hero(page), starter(page)),
    h(
      "div",
      { class: "columns" },
      h("div", { class: "stack" }, ...left),
      h("div", { class: "stack" }, ...right),
    ),
  );
}
