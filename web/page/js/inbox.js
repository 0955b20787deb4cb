// Private messages, and news that the server tells once and does not keep. They last as long as
// the tab, or until the account that got them logs out.

/** @import { Agenda } from "./agenda.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Identity } from "./identity.js" */
/** @import { Mutes } from "./mutes.js" */
/** @import { Message, Person } from "./types.js" */
import { Observable } from "./observable.js";
import { personOf } from "./people.js";
import { keptByTab } from "./storage.js";
import { toast } from "./toasts.js";
import { moment } from "./words.js";

const MOST_KEPT = 200;

/**
 * A private message, with the person whom it came from or went to.
 * @typedef {Person & {text: string, isOwn?: boolean, isUnread?: boolean}} Letter
 */

/**
 * @typedef {object} Note
 * @property {string} text
 * @property {string} [path] Of the tournament that it is about.
 * @property {number} [game] A round has begun with this game. The agenda lists it only when we are
 *   to move, so the note stands until then.
 */

/**
 * @param {Message} news
 * @returns {Note | undefined}
 */
function noteOf(news) {
  const { notice, tournament, round, game, opponent, cancelled, name, banned, text, until } = news;
  const path = `/tournaments/${tournament}`;
  switch (notice) {
    case "paired":
      if (game) return { text: `Round ${round} has begun. You play ${opponent}.`, game };
      return { text: `Round ${round}: you have a bye.`, path };
    case "ruled":
      return { text: `The organiser has set the result of game ${game}.`, path };
    case "invited":
      return { text: `${name} invites you to tournament ${tournament}.`, path };
    case "announced":
      return { text: `${name} announces: ${text}`, path };
    case "announcement":
      return { text: `${news.identity === "account" ? name : "The operator"} announces: ${text}` };
    case "renamed":
      return {
        text:
          name === "guest"
            ? "A moderator has hidden your name."
            : `Your account is now called ${name}.`,
      };
    case "silenced":
      return {
        text: until
          ? `A moderator has silenced you until ${moment(until)}.`
          : "You may speak again.",
      };
    case "removed":
      // The notice does not say whether the organiser did it, or a game that we missed.
      return { text: `You will not be paired again in tournament ${tournament}.`, path };
    case "tournament-over":
      return { text: `Tournament ${tournament} ${cancelled ? "was cancelled" : "is over"}.`, path };
    case "name-taken":
      return { text: `Somebody has registered the name ${name}.` };
    case "logged-out":
      return {
        text: banned
          ? "Your account is banned."
          : "Your password has changed, or your account is closed.",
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
  #agenda;

  /**
   * @param {Connection} server
   * @param {Identity} me It must listen first, so that a note about a logout outlasts it.
   * @param {Agenda} agenda
   * @param {Mutes} mutes
   */
  constructor(server, me, agenda, mutes) {
    super();
    this.#server = server;
    this.#agenda = agenda;
    const stored = keptByTab.get("inbox");
    if (stored) {
      this.#owner = stored.owner;
      this.letters = stored.letters;
      this.notes = stored.notes;
    }
    const handOver = () => {
      if (!me.mayUse(this.#owner)) this.letters = [];
      if (me.account !== this.#owner) this.notes = [];
      this.#owner = me.account;
      this.#save();
    };
    handOver();
    me.onChange(handOver);
    agenda.onChange(() => this.#save());
    mutes.onChange(() => this.markRead((letter) => mutes.has(letter)));
    server.listen((news) => this.#hear(news));
  }

  #save() {
    const isOnAgenda = (/** @type {Note} */ { game }) => game && this.#agenda.find(game);
    this.letters = this.letters.slice(-MOST_KEPT);
    this.notes = this.notes.filter((note) => !isOnAgenda(note)).slice(-MOST_KEPT);
    keptByTab.set("inbox", { owner: this.#owner, letters: this.letters, notes: this.notes });
    this.changed();
  }

  /** @param {Message} news */
  #hear(news) {
    const { notice, name, identity, tag, text, rating, change } = news;
    const note = noteOf(news);
    if (notice === "rated")
      toast(`Your rating is now ${rating} (${change < 0 ? "−" : "+"}${Math.abs(change)}).`);
    if (note) this.notes.push(note);
    if (notice === "told") this.letters.push({ name, identity, tag, text, isUnread: true });
    if (note || notice === "told") this.#save();
  }

  /**
   * @param {string} handle
   * @param {string} text
   */
  async send(handle, text) {
    const reply = await this.#server.ask(`tell ${handle} ${text}`);
    if (reply.ok) this.letters.push({ ...personOf(handle), text, isOwn: true });
    this.#save();
    return reply;
  }

  /** @param {(letter: Letter) => boolean} isMeant */
  markRead(isMeant) {
    const unread = this.letters.filter((letter) => letter.isUnread && isMeant(letter));
    for (const letter of unread) letter.isUnread = false;
    if (unread.length > 0) this.#save();
  }

  /** @param {(note: Note) => boolean} isMeant */
  dismiss(isMeant) {
    if (!this.notes.some(isMeant)) return;
    this.notes = this.notes.filter((note) => !isMeant(note));
    this.#save();
  }
}
