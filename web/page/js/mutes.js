// Whom we do not hear. The server keeps an account's list, and this browser a guest's.

/** @import { Connection } from "./connection.js" */
/** @import { Identity } from "./identity.js" */
/** @import { Ask } from "./types.js" */
import { button } from "./dom.js";
import { Observable } from "./observable.js";
import { complain } from "./refusals.js";
import { kept, whenChangedElsewhere } from "./storage.js";

export class Mutes extends Observable {
  /** @type {string[]} In lower case. */
  names = [];
  #server;
  #me;

  /**
   * @param {Connection} server
   * @param {Identity} me
   */
  constructor(server, me) {
    super();
    this.#server = server;
    this.#me = me;
    this.names = this.#stored();
    me.onChange(() => {
      this.#take(this.#stored());
      if (me.isAccount && server.isReady) void this.introduce((line) => server.ask(line));
    });
    // Each tab's connection has its own copy of the list.
    whenChangedElsewhere("muted", () => {
      const [before, now] = [this.names, this.#stored()];
      if ((kept.get("muted")?.owner ?? null) !== me.account) return;
      for (const name of now) if (!before.includes(name)) void server.ask(`mute ${name}`);
      for (const name of before) if (!now.includes(name)) void server.ask(`unmute ${name}`);
      this.#take(now);
    });
  }

  /** @returns {string[]} */
  #stored() {
    const { owner = null, names = [] } = kept.get("muted") ?? {};
    return owner === this.#me.account ? names : [];
  }

  /** @param {string[]} names */
  #take(names) {
    if (`${names}` === `${this.names}`) return;
    this.names = names;
    this.changed();
  }

  /** @param {string[]} names */
  #keep(names) {
    kept.set("muted", { owner: this.#me.account, names });
    this.#take(names);
  }

  /** @param {Ask} ask */
  async introduce(ask) {
    if (!this.#me.isAccount) for (const name of this.#stored()) void ask(`mute ${name}`);
    const reply = await ask("mute");
    if (reply.ok) this.#keep(reply.muted);
  }

  /** @param {string | null | undefined} name */
  has(name) {
    return this.names.includes(name?.toLowerCase() ?? "");
  }

  /**
   * A button that mutes that name, or undoes it.
   * @param {string} name
   */
  toggle(name) {
    const verb = this.has(name) ? "Unmute" : "Mute";
    const press = async () => {
      const reply = await this.#server.ask(`${verb} ${name}`);
      if (reply.ok) this.#keep(reply.muted);
      else complain(reply);
    };
    return button(`${verb} ${name === "guest" ? "unnamed guests" : name}`, press, {
      class: "minor",
    });
  }
}
