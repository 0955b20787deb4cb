// Whom we have muted. The server keeps the list, and sends nothing new of theirs. The page reads it
// for its buttons, and to hide what they said in a game's log or an earlier message.

/** @import { Connection } from "./connection.js" */
/** @import { Identity } from "./identity.js" */
/** @import { Message, Person } from "./types.js" */
import { button } from "./dom.js";
import { Observable } from "./observable.js";
import { handleOf, nameOf, personOf } from "./people.js";
import { complain } from "./refusals.js";
import { kept } from "./storage.js";

export class Mutes extends Observable {
  /** @type {string[]} Names in lower case, each with a tag if it means one guest. */
  #handles = [];
  #server;

  /**
   * @param {Connection} server
   * @param {Identity} me
   */
  constructor(server, me) {
    super();
    this.#server = server;
    server.whenReady(() => {
      void this.read();
      if (!me.isAccount) void this.#handOverStoredList();
    });
    me.onChange(() => server.isReady && this.read());
  }

  /** Earlier versions of the page kept a guest's list in the browser. */
  async #handOverStoredList() {
    const stored = kept.get("muted");
    if (!stored || stored.owner) return;
    for (const name of stored.names) {
      // That stood for all the guests with no name, and would now mute one of them by chance.
      if (name === "guest") continue;
      const reply = await this.#server.insist(`mute ${name}`);
      if (!reply.ok) return;
      this.#take(reply);
    }
    kept.set("muted", null);
  }

  async read() {
    this.#take(await this.#server.insist("mute"));
  }

  /** @param {Message} reply */
  #take({ ok, muted }) {
    if (!ok || muted.join() === this.#handles.join()) return;
    this.#handles = muted;
    this.changed();
  }

  /** @param {string} command */
  async #change(command) {
    const reply = await this.#server.ask(command);
    if (reply.ok) this.#take(reply);
    else complain(reply);
  }

  get people() {
    return this.#handles.map(personOf);
  }

  /**
   * The entry of the list that mutes this person. One with a tag holds under any name.
   * @param {Person} person
   */
  #entryFor({ name, tag }) {
    return this.people.find((muted) =>
      muted.tag ? tag?.startsWith(muted.tag) : muted.name === name.toLowerCase(),
    );
  }

  /** @param {Person} person */
  has(person) {
    return Boolean(this.#entryFor(person));
  }

  /** @param {Person} person */
  mute(person) {
    return this.#change(`mute ${handleOf(person)}`);
  }

  /** @param {Person} person */
  unmute(person) {
    return this.#change(`unmute ${handleOf(this.#entryFor(person) ?? person)}`);
  }

  /**
   * A button that mutes that person, or undoes it.
   * @param {Person} person
   */
  toggle(person) {
    const attributes = { class: "minor", "data-person": handleOf(person) };
    return this.has(person)
      ? button(`Unmute ${nameOf(person)}`, () => this.unmute(person), attributes)
      : button(`Mute ${nameOf(person)}`, () => this.mute(person), attributes);
  }
}
