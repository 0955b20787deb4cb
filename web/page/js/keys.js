// The keys to this browser's seats. The server knows our own seats without them. A key is for a seat
// that is not ours by person: a guest's after a login, or one that a link gave.
// The link to a private game is made from its key too.

/** @import { Identity } from "./identity.js" */
import { kept } from "./storage.js";

const MOST_KEYS = 200;

/** @typedef {[game: number, key: string, account: string | null]} StoredKey */

export class Keys {
  #me;

  /** @param {Identity} me */
  constructor(me) {
    this.#me = me;
  }

  /** @returns {StoredKey[]} */
  #stored() {
    return kept.get("keys") ?? [];
  }

  /** The games in which a guest of this browser sat down. */
  get guestGames() {
    return this.#stored()
      .filter(([, , account]) => !account)
      .map(([game]) => game);
  }

  /** @param {number} game */
  get(game) {
    const [, key, account = null] = this.#stored().find(([number]) => number === game) ?? [];
    return this.#me.mayUse(account) ? key : undefined;
  }

  /**
   * @param {number} game
   * @param {string} key
   */
  keep(game, key) {
    const others = this.#stored().filter(([number]) => number !== game);
    kept.set("keys", [...others, [game, key, this.#me.account]].slice(-MOST_KEYS));
  }

  /** A guest's games become the account's when they register, so logging out must leave those too. */
  handToAccount() {
    const owned = this.#stored().map(([game, key, owner]) => [
      game,
      key,
      owner ?? this.#me.account,
    ]);
    kept.set("keys", owned);
  }

  /** @param {number} game */
  forget(game) {
    const others = this.#stored().filter(([number]) => number !== game);
    kept.set("keys", others);
  }

  /**
   * The command that takes our seat back.
   * @param {number} game
   */
  resumption(game) {
    return `resume ${game} ${this.get(game) ?? ""}`;
  }
}
