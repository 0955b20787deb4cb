// The games that may need us, whichever page we are on: our own, and those that we are invited to.
// They are read from the server. A notice only says when to read again.

/** @import { Connection } from "./connection.js" */
/** @import { Identity } from "./identity.js" */
/** @import { Message, Position, Summary } from "./types.js" */
import { Observable, coalesced } from "./observable.js";
import { gather } from "./paging.js";
import { kept, whenChangedElsewhere } from "./storage.js";

const MOST_FOLLOWED = 100;
const RELOAD_MS = 30000;
/** A guest with no name is told of a rematch only at the game before, so the open games are read. */
const REMATCH_POLL_MS = 4000;
/** @type {Message["notice"][]} */
const NOTICES = ["challenge", "challenge-ended", "paired", "ruled"];

/**
 * A game of ours whose end we have not seen.
 * @typedef {object} Followed
 * @property {number} game
 * @property {string} seat
 * @property {string | null} owner
 * @property {boolean} [isStartSeen]
 * @property {number} [dismissedAt] Nothing up to this event is news.
 */

/**
 * Whether a person or a clock is waiting in it.
 * @param {Summary} game
 */
const isPressing = (game) => !game.solo && (!game.bot || Boolean(game.clock));

export class Agenda extends Observable {
  /** @type {Map<number, Position>} */
  #positions = new Map();
  /** @type {Set<number>} */
  #invited = new Set();
  reload = coalesced(() => this.#load());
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
    server.whenReady(() => this.#findRematches(200).then(this.reload));
    server.listen((news) => this.#hear(news));
    me.onChange(() => {
      this.#invited.clear();
      void this.reload();
    });
    whenChangedElsewhere("followed", this.reload);
    setInterval(this.reload, RELOAD_MS);
    const poll = async () => !document.hidden && (await this.#findRematches(1)) && this.reload();
    setInterval(coalesced(poll), REMATCH_POLL_MS);
  }

  /** @returns {Followed[]} */
  #stored() {
    return kept.get("followed") ?? [];
  }

  #followed() {
    return this.#stored().filter(({ owner }) => this.#me.mayUse(owner));
  }

  /** Our games, as far as they have been read. */
  get own() {
    return this.#followed().flatMap((followed) => {
      const position = this.#positions.get(followed.game);
      return position ? [{ ...followed, position }] : [];
    });
  }

  /** Open challenges and rematch offers, from the oldest. */
  get invitations() {
    return [...this.#invited]
      .flatMap((game) => this.#positions.get(game) ?? [])
      .filter(({ game, status }) => status === "waiting" && !this.#me.key(game))
      .sort((one, other) => one.game - other.game);
  }

  /**
   * @param {number} game
   * @param {Partial<Followed>} marks The seat among them, if it is not followed yet.
   */
  follow(game, marks) {
    const stored = this.#stored();
    const known = stored.find((it) => it.game === game && this.#me.mayUse(it.owner));
    if (known) Object.assign(known, marks);
    else stored.push({ game, seat: "", owner: this.#me.account, ...marks });
    kept.set("followed", stored.slice(-MOST_FOLLOWED));
    this.changed();
  }

  /** @param {number} game */
  drop(game) {
    const others = this.#stored().filter((it) => it.game !== game || !this.#me.mayUse(it.owner));
    kept.set("followed", others);
    this.changed();
  }

  /**
   * The game's own page has shown this.
   * @param {Position} position
   * @param {string} seat
   */
  see(position, seat) {
    this.#positions.set(position.game, position);
    if (position.result || !isPressing(position)) this.drop(position.game);
    else this.follow(position.game, { seat, isStartSeen: position.status === "playing" });
  }

  /** @param {Message} news */
  #hear(news) {
    if (news.notice === "challenge") this.#invited.add(news.game);
    if (NOTICES.includes(news.notice)) void this.reload();
    else if (news.event && news.event !== "said" && this.#isWatched(news.game))
      void this.#read("board", news.game).then(() => this.changed());
  }

  /** @param {number} game */
  #isWatched(game) {
    const isOnScreen = location.pathname === `/games/${game}`;
    return (
      !isOnScreen && (this.#invited.has(game) || this.#followed().some((it) => it.game === game))
    );
  }

  /**
   * Says whether it found a new one.
   * @param {number} most How many open games to look at, at least.
   */
  async #findRematches(most) {
    const [played, before] = [this.#me.guestGames, this.#invited.size];
    if (played.length === 0 || !this.#server.isReady) return false;
    const open = await gather(this.#server, "games waiting", "games", most);
    for (const { game, rematch_of } of open?.entries ?? [])
      if (played.includes(rematch_of) && !this.#me.key(game)) this.#invited.add(game);
    return this.#invited.size > before;
  }

  /**
   * @param {"board" | "watch"} verb
   * @param {number} game
   */
  async #read(verb, game) {
    const reply = await this.#server.ask(`${verb} ${game}`);
    if (reply.error === "unknown-game") this.drop(game);
    if (!reply.ok) return;
    const position = /** @type {Position} */ (reply);
    this.#positions.set(game, position);
    if (position.status !== "waiting") this.#invited.delete(game);
    if (!isPressing(position)) this.drop(game);
  }

  async #load() {
    const [server, me] = [this.#server, this.#me];
    if (!server.isReady) return;
    const who = me.name;
    const list = async (/** @type {string} */ filter, /** @type {boolean} */ applies) =>
      (applies && (await gather(server, `games ${filter}`, "games", MOST_FOLLOWED))?.entries) || [];
    const [invited, playing, waiting] = await Promise.all([
      list("invited", Boolean(me.name)),
      list("mine playing", me.isAccount),
      list("mine waiting", me.isAccount),
    ]);
    if (who !== me.name) return;
    for (const { game } of invited) this.#invited.add(game);
    const known = this.#followed().map(({ game }) => game);
    for (const game of [...playing, ...waiting].filter(isPressing).slice(0, MOST_FOLLOWED / 2)) {
      const seat = me.accountSeat(game);
      if (seat && !known.includes(game.game)) this.follow(game.game, { seat });
    }
    // Watching brings a game's events here, and takes its seat from no other tab.
    const games = new Set([...this.#invited, ...this.#followed().map(({ game }) => game)]);
    await Promise.all([...games].map((game) => this.#read("watch", game)));
    for (const game of this.#positions.keys()) if (!games.has(game)) this.#positions.delete(game);
    this.changed();
  }
}
