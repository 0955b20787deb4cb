// Who this browser is, in every tab: an account, or else a guest. A token in storage stands for each.

/** @import { Connection } from "./connection.js" */
/** @import { Ask, Message, Person, Summary } from "./types.js" */
import { Observable } from "./observable.js";
import { kept, whenChangedElsewhere } from "./storage.js";
import { toast } from "./toasts.js";

export class Identity extends Observable {
  /** @type {string | null} */
  name = null;
  isAccount = false;
  isModerator = false;
  /** @type {string | undefined} What tells us from other guests. */
  #tag;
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
    // Two tabs that are opened at once may each be given a token. The one that is stored last holds.
    whenChangedElsewhere("guestToken", () => server.restart());
    server.listen(({ notice, name }) => {
      if (notice === "renamed") this.#takeNewName(name);
      // Storage is left alone, since it may be another tab that has registered or logged in anew.
      if (notice === "name-taken" || notice === "logged-out") this.#be(null, false);
      if (notice === "logged-out") server.restart();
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
    this.name = name;
    this.isAccount = isAccount;
    this.isModerator = isModerator;
    this.changed();
  }

  /** @param {string} name It is "guest" if a moderator has hidden a guest's. */
  #takeNewName(name) {
    const stored = kept.get("identity");
    if (name === "guest") return this.#forget();
    if (stored && stored.name !== name) kept.set("identity", { ...stored, name });
    this.#be(name, true, this.isModerator);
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
    if (!token) return this.#introduceGuest(ask, name);
    const reply = await ask(`relogin ${name} ${token}`);
    // The account may have been renamed, and its former name works only for a time.
    if (reply.ok && reply.name !== name) this.#takeNewName(reply.name);
    if (reply.ok) return this.#be(reply.name, true, reply.moderator);
    if (reply.error === "offline") return;
    if (reply.error === "banned" && this.isAccount) toast("Your account is banned.");
    if (kept.get("identity")?.token === token) this.#forget();
    return this.#introduceGuest(ask, undefined);
  }

  /**
   * @param {Ask} ask
   * @param {string | undefined} name
   */
  async #introduceGuest(ask, name) {
    if (!kept.get("guestToken")) {
      const issued = await ask("token");
      if (!issued.ok) return;
      if (!kept.get("guestToken")) kept.set("guestToken", issued.token);
    }
    const [guest, named] = await Promise.all([
      ask(`relogin guest ${kept.get("guestToken")}`),
      name ? ask(`name ${name}`) : null,
    ]);
    if (!guest.ok) return;
    this.#tag = guest.tag;
    if (named?.ok) return this.#be(named.name, false);
    if (named?.error === "name-taken" && !kept.get("identity")?.token) kept.set("identity", null);
    // The server gives a guest back the name under which they have a game open.
    this.#be(guest.name === "guest" ? null : guest.name, false);
  }

  /**
   * @param {string} verb "name", "login" or "register".
   * @param {string} name
   * @param {string} password
   * @returns {Promise<Message>}
   */
  async become(verb, name, password) {
    const isAccount = verb !== "name";
    const reply = await this.#server.ask(`${verb} ${name} ${isAccount ? password : ""}`);
    if (!reply.ok) return reply;
    const issued = isAccount ? await this.#server.insist("token") : null;
    if (issued?.error === "offline") return issued;
    kept.set("identity", { name: reply.name, token: issued?.token, isModerator: reply.moderator });
    this.#be(reply.name, isAccount, reply.moderator);
    return reply;
  }

  /**
   * @param {string} current The connection has only a token, which may change no password.
   * @param {string} wanted
   * @returns {Promise<Message>}
   */
  async changePassword(current, wanted) {
    const confirmed = await this.#server.ask(`login ${this.name} ${current}`);
    const changed = confirmed.ok ? await this.#server.ask(`password ${wanted}`) : confirmed;
    if (!changed.ok) return changed;
    const { token } = await this.#server.insist("token");
    kept.set(
      "identity",
      token && { name: confirmed.name, token, isModerator: confirmed.moderator },
    );
    return changed;
  }

  async logOut() {
    const asked = this.#server.ask("logout");
    this.#forget();
    // The connection is now a guest whom no other tab knows, or still the account if that was refused.
    if ((await asked).error !== "offline") this.#server.restart();
  }

  /**
   * @param {"unregister" | "erase"} verb
   * @param {string} password
   */
  async close(verb, password) {
    const reply = await this.#server.ask(`${verb} ${password}`);
    if (reply.ok) {
      this.#forget();
      this.#server.restart();
    }
    return reply;
  }

  get account() {
    return this.isAccount ? this.name : null;
  }

  /**
   * Whether that is us, and not just somebody of our name.
   * @param {Person} person
   */
  is({ name, identity, tag }) {
    return tag ? tag === this.#tag : identity === "account" && name === this.account;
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
  hasAccountSeat({ players, identities }) {
    return Object.keys(players).some(
      (seat) => identities[seat] === "account" && players[seat] === this.account,
    );
  }
}
