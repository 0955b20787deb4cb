// Links that give a seat, and a game that waits for its second player.

/** @import { Keys } from "./keys.js" */
/** @import { Table } from "./table.js" */
/** @import { Page, Position } from "./types.js" */
import { askWho } from "./account.js";
import { notice } from "./dialog.js";
import { button, h, quiet } from "./dom.js";
import { sshLine, telnetLine } from "./lists.js";
import { complain } from "./refusals.js";
import { decline, isOursByKey, join } from "./seating.js";
import { keptByTab } from "./storage.js";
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

/**
 * Takes an invitation or a key out of the address. They stand after the #, which no server is sent.
 * @param {Keys} keys
 * @param {number} game
 */
export function takeSecrets(keys, game) {
  const [, kind, secret] = /^#(invite|key)=([a-z0-9]{16,64})$/i.exec(location.hash) ?? [];
  if (!secret) return;
  if (kind === "invite") keptByTab.set(`invitation ${game}`, secret);
  else if (!keys.get(game)) keys.keep(game, secret);
  history.replaceState(null, "", location.pathname);
}

/**
 * @param {string} fragment
 * @param {string} command The same for a terminal.
 * @param {string} note
 */
function linkToShare(fragment, command, note) {
  const link = h("input", {
    class: "grow",
    readonly: true,
    "aria-label": "Link to this game",
    value: location.origin + location.pathname + fragment,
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
    h("p", { class: "quiet" }, note, ...fromTerminal(command)),
  );
}

/** @param {string} command */
function fromTerminal(command) {
  const line = telnetLine() || sshLine();
  if (!line) return [];
  return [
    " From a terminal it is ",
    h("code", {}, line),
    ", and there ",
    h("code", {}, command),
    ".",
  ];
}

/**
 * @param {Position} position
 * @param {string | undefined} invite
 */
function forHost({ game, opponent, private: isPrivate }, invite) {
  if (invite)
    return linkToShare(
      `#invite=${invite}`,
      `join ${game} invite ${invite}`,
      "Only somebody with this link can join.",
    );
  if (isPrivate) return quiet("The link is shown in the browser that opened this game.");
  const note = opponent
    ? "They can open the link."
    : "Anyone who is looking for such a game can join, and a friend can open the link.";
  return linkToShare("", `join ${game}`, note);
}

/**
 * @param {Page} page
 * @param {number} game
 */
export async function readmit({ server }, game) {
  const question =
    "Has your opponent lost their way back to this game? The log will show that you made them a new link.";
  if (!confirm(question)) return;
  const reply = await server.ask(`readmit ${game}`);
  if (!reply.ok) return complain(reply, { "not-abandoned": "Your opponent is at the game." });
  const link = linkToShare(
    `#key=${reply.key}`,
    `resume ${game} ${reply.key}`,
    "Send this to your opponent alone.",
  );
  notice("A way back", [link]);
}

/**
 * @param {Page} page
 * @param {Table} table
 * @param {Position} position
 */
export function invitation(page, table, position) {
  const { opponent, rematch_of, rated } = position;
  const isInvited =
    page.agenda.find(position.game)?.kind === "challenge" || isOursByKey(page, position);
  if (table.isReplaced) return null;
  if (table.seat) return rematch_of ? null : forHost(position, table.invite);
  /** @type {string | null} */
  const invite = keptByTab.get(`invitation ${position.game}`);
  if (position.private && !invite)
    return quiet("This game is private. To join, open the link that you were sent.");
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
    button(label, () => join(page, position, invite), { class: "primary grow" }),
    isInvited && button("Decline", () => decline(page, position)),
  );
}

/**
 * What to do for somebody who has no seat at a game in play, but may have expected one.
 * @param {Table} table
 * @param {Position} position
 */
export function wayBack({ seat, isReplaced }, { game, status, identities }) {
  if (seat || isReplaced || status !== "playing") return [];
  const isInvited = keptByTab.get(`invitation ${game}`);
  const seats = Object.values(identities);
  if (!isInvited && (!seats.includes("guest") || seats.includes("bot"))) return [];
  const ways = seats.includes("guest")
    ? "open this game in the browser that you played in. Or ask your opponent to press “Let them back in”, and to send you that link."
    : "log in.";
  return [
    isInvited && h("p", {}, "This invitation has been used, so you are watching."),
    quiet(`If one of these seats is yours, ${ways}`),
  ];
}
