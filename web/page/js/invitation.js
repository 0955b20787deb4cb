// A game that waits for its second player, as its host and as anybody else sees it.

/** @import { Table } from "./table.js" */
/** @import { Page, Position } from "./types.js" */
import { askWho } from "./account.js";
import { button, h, quiet } from "./dom.js";
import { telnetLine } from "./lists.js";
import { decline, isOursBySeat, join } from "./seating.js";
import { toast } from "./toasts.js";

/** @param {string} link */
export async function copy(link) {
  try {
    await navigator.clipboard.writeText(link);
    toast("The link is copied.");
  } catch {
    // Browsers keep the clipboard from pages that are not served over TLS.
    prompt("Copy this link:", link);
  }
}

/** @param {Position} position */
function forHost({ game, opponent }) {
  const link = h("input", {
    class: "grow",
    readonly: true,
    "aria-label": "Link to this game",
    value: location.origin + location.pathname,
  });
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "row" },
      link,
      button("Copy link", () => copy(link.value), { class: "primary" }),
    ),
    h(
      "p",
      { class: "quiet" },
      opponent
        ? "They can open the link. "
        : "Anyone who is looking for such a game can join, and a friend can open the link. ",
      "From a terminal it is ",
      h("code", {}, telnetLine()),
      ", and there ",
      h("code", {}, `join ${game}`),
      ".",
    ),
  );
}

/**
 * @param {Page} page
 * @param {Table} table
 * @param {Position} position
 */
export function invitation(page, table, position) {
  const { opponent, rematch_of, rated } = position;
  const isInvited = page.me.isCalled(opponent) || isOursBySeat(page, position);
  if (table.isReplaced) return null;
  if (table.seat) return rematch_of ? null : forHost(position);
  if ((opponent && !isInvited) || (rated && !page.me.isAccount))
    return h(
      "div",
      { class: "row" },
      quiet(opponent ? "The seat is kept for them." : "A rated game needs an account."),
      !page.me.isAccount && opponent !== "guest" && button("Say who you are", () => askWho(page)),
    );
  const label = rematch_of ? "Accept the rematch" : "Join this game";
  return h(
    "div",
    { class: "row" },
    button(label, () => join(page, position), { class: "primary grow" }),
    isInvited && button("Decline", () => decline(page, position)),
  );
}
