// The page of a player.

/** @import { Message, Page } from "./types.js" */
import { askToClose } from "./account.js";
import { button, card, h, quiet, show } from "./dom.js";
import { gameList, missing } from "./lists.js";
import { openMessages } from "./messages.js";
import { moderateButton } from "./moderation.js";
import { SLOW_POLL_MS, gather, listCard, poll } from "./paging.js";
import { askTerms } from "./seating.js";

/**
 * @param {string} title
 * @param {Message} record
 */
function rating(title, { rating: value, provisional, wins, draws, losses }) {
  if (wins + draws + losses === 0) return card(title, quiet("No rated games."));
  return card(
    title,
    h("p", { class: "figure" }, value),
    quiet(`${provisional ? "Provisional. " : ""}Won ${wins}, drawn ${draws}, lost ${losses}.`),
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
  const state = states.flatMap((it) => (it ? [` · ${it}`] : [])).join("");
  const isOther = !page.me.isCalled(name) && !banned && !closed;
  return [
    h("div", { class: "lead" }, h("h1", {}, name), quiet(`A member since ${date}${state}`)),
    isOther && button("Challenge", () => askTerms(page, name), { class: "primary" }),
    isOther && online && button("Send a message", () => openMessages(page, name)),
    isOther && page.mutes.toggle(name),
    !closed && !moderator && moderateButton(page, name),
    page.me.account === name &&
      button("Close my account", () => askToClose(page), { class: "minor" }),
    h("a", { href: `/search?player=${name}*` }, "Their results and openings"),
  ];
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function profile(page, name) {
  const top = h("div", { class: "row" });
  const ratings = h("div", { class: "stack" });
  const games = listCard(page, {
    title: "Latest games",
    what: "games",
    first: 10,
    everyMs: SLOW_POLL_MS,
    load: (wanted) => gather(page.server, `games played player ${name}*`, "games", wanted),
    draw: gameList,
    ifNone: "None yet.",
  });
  const view = h("div", { class: "stack" });
  page.entitle(name);
  const refresh = poll(page, async () => {
    const found = await page.server.ask(`profile ${name}`);
    if (found.error === "unknown-player" || found.error === "bad-argument")
      show(view, missing("There is no such player."));
    if (!found.ok) return;
    if (!top.isConnected) view.replaceChildren(top, h("div", { class: "columns" }, games, ratings));
    show(top, ...heading(page, found));
    show(
      ratings,
      rating("Othello", found.ratings.othello),
      rating("The Spot Game", found.ratings.spot),
    );
  });
  page.mutes.onChange(refresh, page.signal);
  return view;
}
