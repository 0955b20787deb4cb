// The page of a player.

/** @import { Message, Page } from "./types.js" */
import { askForNewPassword, askToClose } from "./account.js";
import { careerParts } from "./career.js";
import { button, card, h, quiet, show } from "./dom.js";
import { gameList, missing } from "./lists.js";
import { Lobby } from "./lobby.js";
import { openMessages } from "./messages.js";
import { moderateButton } from "./moderation.js";
import { LONG_REST_MS, gather, keepFresh, listCard } from "./paging.js";
import { askTerms } from "./seating.js";
import { gameTitle } from "./words.js";

/**
 * @param {Message} found
 * @param {string} kind
 */
function gameCard({ ratings, careers }, kind) {
  const { rating, provisional, wins, draws, losses } = ratings[kind];
  const rated = wins + draws + losses;
  return card(
    gameTitle(kind),
    rated > 0 && h("p", { class: "figure" }, rating),
    rated > 0 &&
      quiet(
        `${provisional ? "Provisional. " : ""}Rated: won ${wins}, drawn ${draws}, lost ${losses}.`,
      ),
    ...careerParts(careers[kind]),
  );
}

/**
 * @param {Page} page
 * @param {Message} found
 */
function heading(page, { name, since, banned, closed, moderator, online }) {
  const date = new Date(since).toLocaleDateString(undefined, { dateStyle: "long" });
  const states = [
    moderator && "moderator",
    closed && "closed",
    banned && "banned",
    online && "here now",
  ];
  const about = [`A member since ${date}`, ...states.filter(Boolean)].join(" · ");
  const person = { name, identity: "account" };
  const isOwn = page.me.is(person);
  const isOther = !isOwn && !banned && !closed;
  return [
    h("div", { class: "lead" }, h("h1", {}, name), quiet(about)),
    isOther && button("Challenge", () => askTerms(page, person), { class: "primary" }),
    isOther && online && button("Send a message", () => openMessages(page, person)),
    isOther && page.mutes.toggle(person),
    !closed && !moderator && moderateButton(page, person),
    isOwn && h("a", { href: "/progress" }, "Your progress"),
    isOwn && button("Change my password", () => askForNewPassword(page), { class: "minor" }),
    isOwn && button("Close my account", () => askToClose(page), { class: "minor" }),
    h("a", { href: `/search?player=${name}*` }, `${isOwn ? "Your" : "Their"} results and openings`),
  ];
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function profile(page, name) {
  const lobby = new Lobby(page.server, page.signal);
  const top = h("div", { class: "row" });
  const ratings = h("div", { class: "stack" });
  const games = listCard(page, {
    title: "Latest games",
    what: "games",
    first: 10,
    source: lobby,
    restMs: LONG_REST_MS,
    load: (wanted) => gather(page.server, `games played player ${name}*`, "games", wanted),
    draw: gameList,
    ifNone: "None under this account yet.",
  });
  const view = h("div", { class: "stack" });
  page.entitle(name);
  const refresh = keepFresh(page, lobby, async () => {
    const found = await page.server.ask(`profile ${name}`);
    if (found.error === "unknown-player" || found.error === "bad-argument")
      show(view, missing("There is no such player."));
    if (!found.ok) return;
    if (!top.isConnected) view.replaceChildren(top, h("div", { class: "columns" }, games, ratings));
    show(top, ...heading(page, found));
    show(ratings, gameCard(found, "othello"), gameCard(found, "spot"));
  });
  page.mutes.onChange(refresh, page.signal);
  return view;
}
