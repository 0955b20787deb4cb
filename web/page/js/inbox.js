// Private messages, and news that the server tells once and does not keep. They last as long as
// the tab, or until the account that got them logs out.

/** @import { Connection } from "./connection.js" */
/** @import { Identity } from "./identity.js" */
/** @import { Message } from "./types.js" */
import { Observable } from "./observable.js";
import { keptByTab } from "./storage.js";
import { toast } from "./toasts.js";
import { moment } from "./words.js";

const MOST_KEPT = 200;

/**
 * @typedef {object} Letter
 * @property {string} name The other person.
 * @property {string} text
 * @property {boolean} [isGuest]
 * @property {boolean} [isOwn]
 * @property {boolean} [isUnread]
 */

/** @typedef {{text: string, path?: string}} Note */

/**
 * @param {Message} news
 * @returns {Note | undefined}
 */
function noteOf({ notice, tournament, round, game, cancelled, name, banned, text, until }) {
  const path = `/tournaments/${tournament}`;
  switch (notice) {
    case "paired":
      return game ? undefined : { text: `Round ${round}: you have a bye.`, path };
    case "ruled":
      return { text: `The organiser has set the result of game ${game}.`, path };
    case "invited":
      return { text: `${name} invites you to tournament ${tournament}.`, path };
    case "announced":
      return { text: `${name} announces: ${text}`, path };
    case "silenced":
      return {
        text: until
          ? `A moderator has silenced you until ${moment(until)}.`
          : "You may speak again.",
      };
    case "removed":
      return { text: `The organiser has removed you from tournament ${tournament}.`, path };
    case "tournament-over":
      return { text: `Tournament ${tournament} ${cancelled ? "was cancelled" : "is over"}.`, path };
    case "name-taken":
      return { text: `Somebody has registered the name ${name}.` };
    case "logged-out":
      return {
        text: banned ? "Your account is banned." : "Your password has changed. Log in again.",
      };
  }
}

export class Inbox extends Observable {
  /** @type {Letter[]} */
  letters = [];
  /** @type {Note[]} */
  notes = [];
  /** @type {string | null} */
  #owner = null;
  #server;

  /**
   * @param {Connection} server
   * @param {Identity} me It must listen first, so that a note about a logout outlasts it.
   */
  constructor(server, me) {
    super();
    this.#server = server;
    const stored = keptByTab.get("inbox");
    if (stored)
      [this.#owner, this.letters, this.notes] = [stored.owner, stored.letters, stored.notes];
    const handOver = () => {
      if (!me.mayUse(this.#owner)) this.letters = [];
      if (me.account !== this.#owner) this.notes = [];
      this.#owner = me.account;
      this.#save();
    };
    handOver();
    me.onChange(handOver);
    server.listen((news) => this.#hear(news));
  }

  #save() {
    [this.letters, this.notes] = [this.letters.slice(-MOST_KEPT), this.notes.slice(-MOST_KEPT)];
    keptByTab.set("inbox", { owner: this.#owner, letters: this.letters, notes: this.notes });
    this.changed();
  }

  /** @param {Message} news */
  #hear(news) {
    const { notice, name, identity, text, rating, change } = news;
    const note = noteOf(news);
    if (notice === "rated")
      toast(`Your rating is now ${rating} (${change < 0 ? "−" : "+"}${Math.abs(change)}).`);
    if (note) this.notes.push(note);
    else if (notice === "told")
      this.letters.push({ name, text, isGuest: identity === "guest", isUnread: true });
    else return;
    this.#save();
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  async send(name, text) {
    const reply = await this.#server.ask(`tell ${name} ${text}`);
    if (reply.ok) this.letters.push({ name, text, isOwn: true });
    this.#save();
    return reply;
  }

  /** @param {string} [name] With it, only that person's. */
  markRead(name) {
    const unread = this.letters.filter((it) => it.isUnread && (!name || it.name === name));
    for (const letter of unread) letter.isUnread = false;
    if (unread.length > 0) this.#save();
  }

  /** @param {string} text */
  dismiss(text) {
    this.notes = this.notes.filter((note) => note.text !== text);
    this.#save();
  }
}
