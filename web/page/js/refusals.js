// The server's refusals in the page's words. Its own are for a terminal, and say what to type.

/** @import { ErrorCode, Message } from "./types.js" */
import { toast } from "./toasts.js";
import { count, moment } from "./words.js";

/** @typedef {Partial<Record<ErrorCode, string | null>>} OwnWords What some errors mean where they are shown. */

/**
 * Null where the server's own sentence says more than the code does.
 * @type {Record<ErrorCode, string | null>}
 */
const SENTENCES = {
  offline: "The server cannot be reached just now.",
  "unknown-game": "There is no such game.",
  "unknown-player": "There is no such player.",
  "unknown-tournament": "There is no such tournament.",
  "bad-key": "You have no seat at that game.",
  "not-seated": "You have no seat at that game.",
  "game-full": "That game has begun already.",
  "not-started": "Nobody has joined yet.",
  "game-over": "That game is over.",
  "not-your-turn": "It is not your turn.",
  "illegal-move": "The rules do not allow that move.",
  stale: "The game had changed by then.",
  "nothing-to-undo": "You have no move to take back.",
  "no-offer": "That offer is no longer open.",
  "offer-open": "An offer is open already, and must be answered first.",
  "not-invited": "That game is for somebody else.",
  "not-logged-in": "That needs an account. Log in first.",
  "bad-login": "The name or the password is wrong.",
  "name-taken": "That name is taken.",
  "not-online": "Nobody of that name is here just now.",
  "too-many-games": "You are at too many games. Finish one first.",
  "line-too-long": "That is too long.",
  "unknown-command": null,
  "bad-argument": null,
  "no-game": null,
  "rate-limited": null,
  unavailable: null,
  "too-many-events": null,
  "not-abandoned": null,
  banned: null,
  "not-allowed": null,
};

const SERVER_TIME = /(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) UTC/g;

/** A sentence that quotes a command, spells one's arguments, or says to type one. */
const FOR_TERMINAL = /"|\b([Tt]ype|command|NAME|GAME|KEY|PASSWORD)\b/;

/**
 * @param {Message} refusal
 * @param {OwnWords} own
 */
export function explain({ error, message = "", retry_ms }, own = {}) {
  const wait = count(Math.ceil(retry_ms / 1000), "second");
  if (error === "rate-limited") return `That was too often. Try again in ${wait}.`;
  if (error === "not-abandoned" && retry_ms) {
    const time = new Date(Date.now() + retry_ms).toLocaleTimeString();
    return `Your opponent has until ${time} to come back.`;
  }
  const plain = message
    .split(/(?<=\.) /)
    .filter((/** @type {string} */ sentence) => !FOR_TERMINAL.test(sentence))
    .join(" ")
    .replace(SERVER_TIME, (/** @type {string} */ _, /** @type {string} */ time) =>
      moment(Date.parse(`${time.replace(" ", "T")}Z`)),
    );
  const known = error && { ...SENTENCES, ...own }[error];
  return known ?? (plain || "That cannot be done.");
}

/**
 * Whether a well-formed name was refused, as the protocol's own words are.
 * @param {Message} refusal
 */
export const isAboutName = ({ error, message }) =>
  error === "bad-argument" && /\bname\b/.test(message);

/**
 * Shows a refusal for a few seconds. One that a login would mend asks for it.
 * @param {Message} refusal
 * @param {OwnWords} [own]
 */
export function complain(refusal, own) {
  if (refusal.error === "not-logged-in") dispatchEvent(new Event("loginneeded"));
  else toast(explain(refusal, own), { isProblem: true });
}
