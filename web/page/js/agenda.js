// What waits for us in games. The server works it out, and sends it again whenever it changes.

/** @import { Connection } from "./connection.js" */
/** @import { Identity } from "./identity.js" */
/** @import { AgendaItem, Message } from "./types.js" */
import { Observable } from "./observable.js";

export class Agenda extends Observable {
  /** @type {AgendaItem[]} Moves come first, in the order in which their flags fall. */
  items = [];
  /** A guest at our address is banned, so the server takes no command but a login. */
  isShutOut = false;
  #server;

  /**
   * @param {Connection} server
   * @param {Identity} me
   */
  constructor(server, me) {
    super();
    this.#server = server;
    server.whenReady(() => this.#read());
    server.listen((news) => this.#hear(news));
    me.onChange(() => {
      this.#take([]);
      if (server.isReady) void this.#read();
    });
  }

  async #read() {
    const reply = await this.#server.insist("agenda");
    if (reply.error === "offline") return;
    this.isShutOut = reply.error === "banned";
    this.#take(reply.agenda ?? []);
  }

  /** @param {Message} news */
  #hear({ notice, agenda }) {
    if (notice === "agenda") this.#take(agenda);
  }

  /** @param {AgendaItem[]} items */
  #take(items) {
    this.items = items;
    this.changed();
  }

  /** @param {number} game */
  find(game) {
    return this.items.find((item) => item.game === game);
  }

  /**
   * The server takes a result off the agenda once its game has been asked for.
   * @param {number} game
   */
  dismissResult(game) {
    return this.#server.ask(`board ${game}`);
  }
}
