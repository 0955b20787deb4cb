// The open games, live games, tournaments and people. The server sends the first page of each
// whenever one of them changes, which also tells a view when to read its other lists again.

/** @import { Connection } from "./connection.js" */
/** @import { LobbyLists, Message } from "./types.js" */
import { Observable } from "./observable.js";

export class Lobby extends Observable {
  /** @type {LobbyLists | null} */
  lists = null;

  /**
   * @param {Connection} server
   * @param {AbortSignal} signal It follows the lobby until then.
   */
  constructor(server, signal) {
    super();
    server.whenReady(async () => {
      const reply = await server.insist("lobby", signal);
      if (reply.ok) this.#take(reply);
    }, signal);
    server.listen((news) => {
      if (news.notice === "lobby") this.#take(news);
    }, signal);
    signal.addEventListener("abort", () => void server.ask("lobby off"));
  }

  /** @param {Message} message */
  #take({ open, live, tournaments, people }) {
    this.lists = { open, live, tournaments, people };
    this.changed();
  }
}
