// Who this browser is, in every tab, and the keys to its seats. None of it is ever put in a URL.

/** @import { Connection } from "./connection.js" */
/** @import { Ask, Summary } from "./types.js" */
import { Observable } from "./observable.js";
import { kept, whenChangedElsewhere } from "./storage.js";

const MOST_KEYS = 200;

export class Identity extends Observable {
  /** @type {string | null} */
  name = null;
  isAccount = false;
  isModerator = false;
  #server;

  /** @param {Connection} server */
  constructor(server) {
    super();
    this.#server = server;
    this.#recall();
    whenChangedElsewhere("identity", () => {
      server.restart();
      this.#recall();
    });
    server.listen(({ notice }) => {
      // Storage is left alone, since it may be another tab that has registered the name.
      if (notice === "name-taken" || notice === "logged-out") this.#be(null, false);
    });
  }

  #recall() {
    const { name = null, token, isModerator } = kept.get("identity") ?? {};
    this.#be(name, Boolean(token), isModerator);
  }

  /**
   * @param {string | null} name
   * @param {boolean} isAccount
   */
  #be(name, isAccount, isModerator = false) {
    if (name === this.name && isAccount === this.isAccount && isModerator === this.isModerator)
      return;
    [this.name, this.isAccount, this.isModerator] = [name, isAccount, isModerator];
    this.changed();
  }

  #forget() {
    kept.set("identity", null);
    this.#be(null, false);
  }

  /**
   * Tells a new connection who we were on the last one.
   * @param {Ask} ask
   */
  async introduce(ask) {
    const { name, token } = kept.get("identity") ?? {};
    if (!name) return this.#be(null, false);
    const reply = await ask(token ? `relogin ${name} ${token}` : `name ${name}`);
    if (reply.ok) this.#be(reply.name, Boolean(token), reply.moderator);
    else if (reply.error !== "offline" && kept.get("identity")?.token === token) this.#forget();
  }

  /**
   * @param {string} verb "name", "login" or "register".
   * @param {string} name
   * @param {string} password
   */
  async become(verb, name, password) {
    const isAccount = verb !== "name";
    const reply = await this.#server.ask(`${verb} ${name} ${isAccount ? password : ""}`);
    if (!reply.ok) return reply;
    const issued = isAccount ? await this.#server.insist("token") : reply;
    if (issued.error === "offline") return issued;
    kept.set("identity", { name: reply.name, token: issued.token, isModerator: reply.moderator });
    this.#be(reply.name, isAccount, reply.moderator);
    return reply;
  }

  async logOut() {
    const asked = this.#server.ask("logout");
    this.#forget();
    // The connection would keep the account's mutes, and its login too if that was refused.
    if ((await asked).error !== "offline") this.#server.restart();
  }

  /** @param {string} password */
  async close(password) {
    const reply = await this.#server.ask(`unregister ${password}`);
    if (reply.ok) this.#forget();
    return reply;
  }

  get account() {
    return this.isAccount ? this.name : null;
  }

  /** @param {string | null | undefined} name */
  isCalled(name) {
    return Boolean(name) && name?.toLowerCase() === this.name?.toLowerCase();
  }

  /**
   * What an account stored is not for whoever uses this browser next.
   * @param {string | null} owner
   */
  mayUse(owner) {
    return !owner || owner === this.account;
  }

  /** @param {Summary} game */
  accountSeat({ players, identities }) {
    const isOwn = (/** @type {string} */ seat) =>
      identities[seat] === "account" && players[seat] === this.account;
    return Object.keys(players).find(isOwn);
  }

  /** @returns {[number, string, string | null][]} Each game, its key, and the account that took it. */
  #keys() {
    return kept.get("keys") ?? [];
  }

  /** The games in which a guest of this browser sat down. */
  get guestGames() {
    return this.#keys().flatMap(([game, , owner]) => (owner ? [] : [game]));
  }

  /** @param {number} game */
  key(game) {
    return this.#keys().find(([number, , owner]) => number === game && this.mayUse(owner))?.[1];
  }

  /**
   * @param {number} game
   * @param {string | null} key Null forgets it.
   */
  keep(game, key) {
    const others = this.#keys().filter(([number]) => number !== game);
    kept.set("keys", (key ? [...others, [game, key, this.account]] : others).slice(-MOST_KEYS));
  }

  /**
   * The command that takes our seat back.
   * @param {number} game
   */
  resumption(game) {
    return `resume ${game} ${this.key(game) ?? ""}`;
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
    const known = game && this.key(game);
    const key = known || random.join("");
    if (game) this.keep(game, key);
    const reply = await this.#server.ask(`${command} key ${key}`);
    if (reply.ok) this.keep(reply.game, reply.key);
    else if (game && !known && reply.error !== "offline") this.keep(game, null);
    return reply;
  }
}
