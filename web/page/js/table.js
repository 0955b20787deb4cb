// This browser's place at one game: its seat or none, and the game as the server last showed it.

/** @import { GameEvent, Message, Page, Position } from "./types.js" */

export class Table extends EventTarget {
  /** @type {Position | null} */
  position = null;
  readAt = 0;
  /** @type {GameEvent[]} */
  events = [];
  /** @type {string[]} */
  legal = [];
  /** @type {string | null} "both" in a solo game. */
  seat = null;
  isBlocked = false;
  isOpponentAway = false;
  /** Another tab or device has taken the seat, so it is not taken back unasked. */
  isReplaced = false;
  problem = "";
  /** @type {string | null} A command that got no reply, and is sent again on the next connection. */
  #unsettled = null;
  #isStale = false;
  #isRefreshing = false;
  #page;

  /**
   * @param {Page} page
   * @param {number} game
   */
  constructor(page, game) {
    super();
    this.#page = page;
    this.game = game;
    page.server.whenReady(() => this.enter(), page.signal);
    page.server.listen((news) => news.game === game && this.#hear(news), page.signal);
    page.server.listen(
      (news) => news.local === "lost" && (this.isOpponentAway = false),
      page.signal,
    );
    page.me.waitingAt.delete(game);
    page.signal.addEventListener("abort", () => {
      if (this.seat && this.position?.status === "waiting") page.me.waitingAt.add(game);
      else void page.server.ask(`${game}: Q`);
    });
  }

  /** @param {string} line */
  #ask(line) {
    const { server, signal } = this.#page;
    return signal.aborted
      ? Promise.resolve(/** @type {Message} */ ({ error: "offline" }))
      : server.insist(line, signal);
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  async enter() {
    const [{ me }, game] = [this.#page, this.game];
    const key = me.key(game);
    const resumed =
      !this.isReplaced && (key || me.isAccount)
        ? await this.#ask(`resume ${game} ${key ?? ""}`)
        : {};
    if (resumed.error === "bad-key") me.keep(game, null);
    const entered = resumed.ok ? resumed : await this.#ask(`watch ${game}`);
    const log = entered.ok ? await this.#ask(`log ${game}`) : entered;
    if (log.error === "offline") return;
    this.seat = resumed.ok ? (resumed.seat ?? "both") : null;
    [this.events, this.problem] = [log.events ?? [], log.ok ? "" : "There is no such game."];
    if (!log.ok) return this.#changed();
    this.dispatchEvent(new Event("enter"));
    if (this.#unsettled) await this.#send(this.#unsettled);
    await this.#refresh();
  }

  /** @param {Message} news */
  #hear(news) {
    if (news.event) {
      this.events[news.seq - 1] = /** @type {GameEvent} */ (news);
      void this.#refresh();
    } else if (news.notice === "replaced") {
      this.isReplaced = true;
      void this.enter();
    } else if (news.notice === "left" || news.notice === "returned") {
      this.isOpponentAway = news.notice === "left";
      this.#changed();
    }
  }

  /** Events that come meanwhile share the next round. */
  async #refresh() {
    this.#isStale = true;
    if (this.#isRefreshing) return;
    this.#isRefreshing = true;
    while (this.#isStale) {
      this.#isStale = false;
      const [board, listed] = await Promise.all([
        this.#ask(`board ${this.game}`),
        this.seat ? this.#ask(`${this.game}: L`) : null,
      ]);
      if (!board.ok) break;
      [this.position, this.readAt] = [/** @type {Position} */ (board), performance.now()];
      this.legal =
        this.isOnMove && listed?.seq === board.seq ? this.#playable(listed?.legal ?? []) : [];
      this.#changed();
    }
    this.#isRefreshing = false;
  }

  /**
   * In a solo game a blocked side stays current and lists nothing. The other may then try any empty square.
   * @param {string[]} legal
   */
  #playable(legal) {
    const empties = () =>
      (this.position?.board ?? []).flatMap((cells, row) =>
        [...cells].flatMap((cell, column) =>
          cell === "-" ? [`${"abcdefgh"[column]}${row + 1}`] : [],
        ),
      );
    this.isBlocked = legal.length === 0;
    return this.isBlocked ? empties() : legal;
  }

  get isOnMove() {
    return (
      Boolean(this.position?.turn) && (this.seat === "both" || this.seat === this.position?.turn)
    );
  }

  get lastMove() {
    /** @type {(string | undefined)[]} */
    const standing = [];
    for (const { event, move, to } of this.events.slice(0, this.position?.seq).filter(Boolean)) {
      if (event === "moved") standing.push(move);
      else if (event === "undone") standing.length = to ?? 0;
    }
    return standing.at(-1);
  }

  /**
   * Sends a command that changes the game, in a way that is safe to repeat.
   * @param {string} command
   */
  async act(command) {
    await this.#send(`${this.game}: ${command} @${this.position?.seq ?? 0}`);
    this.#changed();
  }

  /** @param {string} line */
  async #send(line) {
    const reply = await this.#ask(line);
    this.#unsettled = reply.error === "offline" ? line : null;
    if (this.#unsettled) return void (this.problem = "That will be sent when the server is back.");
    // The server's own sentence goes on to say what to type.
    this.problem =
      reply.ok || reply.error === "stale" ? "" : reply.message.replace(/ Type\b.*/, "");
  }
}
