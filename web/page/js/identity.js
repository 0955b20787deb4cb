// Who this browser is, and the keys to its seats. They are kept in its storage, and never in a URL.

/** @import { Connection } from "./connection.js" */

const MOST_KEYS = 200;

/** A browser may refuse storage. Seats then last until the page is closed. */
const kept = {
  /** @type {Map<string, string | null>} */
  fallback: new Map(),
  /** @param {string} name */
  get(name) {
    try {
      return JSON.parse(this.fallback.get(name) ?? localStorage.getItem(name) ?? "null");
    } catch {
      return null;
    }
  },
  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    try {
      localStorage.setItem(name, JSON.stringify(value));
    } catch {
      this.fallback.set(name, JSON.stringify(value));
    }
  },
};

export class Identity {
  /** @type {string | null} */
  name = null;
  isAccount = false;
  /** @type {Set<number>} The games that were left while they waited for an opponent. */
  waitingAt = new Set();
  #server;

  /** @param {Connection} server */
  constructor(server) {
    this.#server = server;
  }

  /** Tells a new connection who we were on the last one. */
  async introduce() {
    const { name, token } = kept.get("identity") ?? {};
    [this.name, this.isAccount] = [null, false];
    if (!name) return;
    const reply = await this.#server.insist(token ? `relogin ${name} ${token}` : `name ${name}`);
    if (reply.ok) [this.name, this.isAccount] = [reply.name, Boolean(token)];
    else if (reply.error !== "offline") this.forget();
  }

  forget() {
    [this.name, this.isAccount] = [null, false];
    kept.set("identity", null);
  }

  /**
   * @param {string} verb "name", "login" or "register".
   * @param {string} name
   * @param {string} password
   */
  async become(verb, name, password) {
    const reply = await this.#server.ask(
      verb === "name" ? `name ${name}` : `${verb} ${name} ${password}`,
    );
    if (reply.ok) {
      [this.name, this.isAccount] = [reply.name, verb !== "name"];
      const { token } = this.isAccount ? await this.#server.insist("token") : { token: undefined };
      kept.set("identity", { name: reply.name, token });
    }
    return reply;
  }

  async logOut() {
    await this.#server.ask("logout");
    this.forget();
  }

  /** @returns {[number, string, string | null][]} Each with the account that it may be used by, if one took it. */
  #keys() {
    return kept.get("keys") ?? [];
  }

  #account() {
    return this.isAccount ? this.name : null;
  }

  /** @param {number} game */
  key(game) {
    return this.#keys().find(
      ([number, , owner]) => number === game && (!owner || owner === this.#account()),
    )?.[1];
  }

  /**
   * @param {number} game
   * @param {string | null} key Null forgets it.
   */
  keep(game, key) {
    const others = this.#keys().filter(([number]) => number !== game);
    kept.set("keys", (key ? [...others, [game, key, this.#account()]] : others).slice(-MOST_KEYS));
  }

  /**
   * Sends a command that takes a seat, and keeps its key.
   * @param {string} command
   * @param {number} [game] With it, the key is kept first, so that a lost reply cannot lose the seat.
   */
  async sit(command, game) {
    const random = [...crypto.getRandomValues(new Uint8Array(12))].map((byte) =>
      byte.toString(16).padStart(2, "0"),
    );
    const key = (game && this.key(game)) || random.join("");
    if (game) this.keep(game, key);
    const reply = await this.#server.ask(`${command} key ${key}`);
    if (reply.ok) this.keep(reply.game, reply.key);
    else if (game && reply.error !== "offline") this.keep(game, null);
    return reply;
  }
}
