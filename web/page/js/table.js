// This browser's place at one game: its seat or none, and the game as the server last showed it.

/** @import { GameEvent, Message, Page, Position } from "./types.js" */
import { isOnScreen } from "./address.js";
import { Observable, coalesced, sleep } from "./observable.js";
import { isMove } from "./outbox.js";
import { pauseAfter } from "./pace.js";
import { explain } from "./refusals.js";

/** More new moves than this are shown at once. */
const MOST_PACED = 6;

/** @param {string[]} rows Of Othello. */
function emptySquares(rows) {
  const squares = [];
  for (const [row, cells] of rows.entries()) {
    for (const [column, cell] of [...cells].entries()) {
      if (cell === "-") squares.push(`${"abcdefgh"[column]}${row + 1}`);
    }
  }
  return squares;
}

export class Table extends Observable {
  /** @type {Position | null} */
  position = null;
  readAt = 0;
  /** @type {GameEvent[]} */
  events = [];
  /** @type {string | null} "both" in a solo game. */
  seat = null;
  /** @type {string | undefined} To our private game. */
  invite;
  isBlocked = false;
  isOpponentAway = false;
  /** Another tab or device has taken the seat, so it is not taken back unasked. */
  isReplaced = false;
  /** Why there is no position. */
  failure = "";
  /** @type {string | undefined} The move that we will make when our turn comes. */
  ahead;
  /** @type {string[]} */
  #legal = [];
  #landedAt = 0;
  /** The last event that the server has told of, which may not be on the board yet. */
  #seq = 0;
  #refresh = coalesced(() => this.#read());
  #page;

  /**
   * @param {Page} page
   * @param {number} game
   */
  constructor(page, game) {
    super();
    const { server, outbox, signal } = page;
    this.#page = page;
    this.game = game;
    server.whenReady(() => this.enter(), signal);
    server.listen((news) => this.#hear(news), signal);
    outbox.onChange(() => {
      if (this.position) this.changed();
    }, signal);
    signal.addEventListener("abort", () => this.#leave());
  }

  /** The agenda has the result of a game only for a player who was not at it, so we get up. */
  #leave() {
    const { server, outbox } = this.#page;
    // The page is only being drawn anew, which the opponent need not be told.
    if (isOnScreen(this.game)) return;
    outbox.dismiss(this.game);
    if (this.#isSeeking) this.#leaveOnceJoined();
    else void server.ask(`${this.game}: Q`);
  }

  /** Only a host who is still seated is matched with somebody who asks for any opponent. */
  get #isSeeking() {
    const { status, opponent, private: isPrivate } = this.position ?? {};
    return Boolean(this.seat) && status === "waiting" && !opponent && !isPrivate;
  }

  #leaveOnceJoined() {
    const { server } = this.#page;
    const waiting = new AbortController();
    server.listen(({ game, event }) => {
      if (game !== this.game || (event !== "started" && event !== "finished")) return;
      waiting.abort();
      if (!isOnScreen(game)) void server.ask(`${game}: Q`);
    }, waiting.signal);
  }

  /** @param {string} line */
  #ask(line) {
    const { server, signal } = this.#page;
    return signal.aborted
      ? Promise.resolve(/** @type {Message} */ ({ error: "offline" }))
      : server.insist(line, signal);
  }

  async enter() {
    const { keys, outbox } = this.#page;
    const game = this.game;
    const resumed = this.isReplaced ? null : await this.#ask(keys.resumption(game));
    const [watched, log] = await Promise.all([
      this.#ask(`watch ${game}`),
      this.#ask(`log ${game}`),
    ]);
    if ([resumed, log].some((reply) => reply?.error === "offline")) return;
    if (!this.isReplaced) outbox.adopt(game);
    if (resumed?.error === "bad-key") keys.forget(game);
    this.seat = resumed?.ok ? (resumed.seat ?? "both") : null;
    this.invite = resumed?.invite;
    const refusal = [watched, log].find((reply) => !reply.ok);
    this.failure = refusal ? explain(refusal) : "";
    if (refusal) return this.changed();
    this.events = log.events;
    this.dispatchEvent(new Event("enter"));
    await this.#refresh();
  }

  /** @param {Message} news */
  #hear(news) {
    if (news.local === "lost") this.isOpponentAway = false;
    if (news.local && this.position) return this.changed();
    if (news.notice === "words-hidden") void this.enter();
    if (news.notice === "revised") void this.#enterIfRenamed();
    if (news.game !== this.game) return;
    if (news.event === "hidden") void this.enter();
    else if (news.event) {
      this.events[news.seq - 1] = /** @type {GameEvent} */ (news);
      // Until the log has come, it is not known whose seat is whose.
      if (this.events[0]) void this.#refresh();
    } else if (news.notice === "replaced") {
      this.isReplaced = true;
      void this.enter();
    } else if (news.notice === "left" || news.notice === "returned") {
      this.isOpponentAway = news.notice === "left";
      if (this.position) this.changed();
    }
  }

  /** A player who is erased is renamed too, so the words are then read again as well. */
  async #enterIfRenamed() {
    const { ok, players } = await this.#ask(`board ${this.game}`);
    if (ok && JSON.stringify(players) !== JSON.stringify(this.position?.players))
      await this.enter();
  }

  async #read() {
    const [board, listed] = await Promise.all([
      this.#ask(`board ${this.game}`),
      this.seat ? this.#ask(`${this.game}: L`) : null,
    ]);
    if (!board.ok || this.#page.signal.aborted) return;
    const position = /** @type {Position} */ (board);
    const readAt = performance.now();
    this.#seq = position.seq;
    await this.#leadUpTo(position, readAt);
    if (this.#page.signal.aborted) return;
    this.#show(position, readAt);
    if (this.isOnMove && listed?.seq === board.seq) {
      this.#legal = this.#playable(listed?.legal ?? []);
      this.#playAhead();
    }
    this.#page.inbox.dismiss((note) => note.game === this.game);
    this.changed();
  }

  /**
   * @param {Position} position
   * @param {number} readAt
   */
  #show(position, readAt) {
    const gained = position.moves - (this.position?.moves ?? 0);
    if (gained > 0) this.#landedAt = performance.now();
    if (gained < 0 || position.result) this.ahead = undefined;
    this.position = position;
    this.readAt = readAt;
    this.#legal = [];
  }

  /**
   * Shows the moves before the last one by one, and waits before each of the opponent's.
   * @param {Position} latest
   * @param {number} readAt
   */
  async #leadUpTo(latest, readAt) {
    const shown = this.position;
    if (!shown || !this.seat || latest.solo || document.hidden) return;
    const moves = this.events.slice(shown.seq, latest.seq).filter((it) => it?.event === "moved");
    if (moves.length !== latest.moves - shown.moves || moves.length > MOST_PACED) return;
    for (const [index, { seat }] of moves.entries()) {
      if (seat !== this.seat) await sleep(this.#landedAt + pauseAfter(latest) - performance.now());
      const next = moves[index + 1];
      if (!next) return;
      const earlier = await this.#ask(`board ${this.game} ${shown.moves + index + 1}`);
      if (!earlier.ok) return;
      const standing = { seq: next.seq - 1, status: "playing", result: null, offer: null };
      this.#show(
        /** @type {Position} */ ({ ...earlier, ...standing, clocks: latest.clocks }),
        readAt,
      );
      this.changed();
    }
  }

  #playAhead() {
    const move = this.ahead;
    this.ahead = undefined;
    if (move && this.#legal.includes(move)) this.act(move);
    else if (move) this.dispatchEvent(new CustomEvent("dropped", { detail: move }));
  }

  /** @param {string | undefined} move The same one again takes it back. */
  chooseAhead(move) {
    this.ahead = move === this.ahead ? undefined : move;
    this.changed();
  }

  /**
   * In a solo game a blocked side stays current and lists nothing. The other may then try any empty square.
   * @param {string[]} legal
   */
  #playable(legal) {
    this.isBlocked = legal.length === 0;
    return this.isBlocked ? emptySquares(this.position?.board ?? []) : legal;
  }

  /** The first event, once the log has come. */
  get created() {
    const [first] = this.events;
    return first?.event === "created" ? first : undefined;
  }

  get isOnMove() {
    return (
      Boolean(this.position?.turn) && (this.seat === "both" || this.seat === this.position?.turn)
    );
  }

  /** The commands that the server has not answered. */
  get unsent() {
    return this.#page.outbox.commandsFor(this.game);
  }

  /** Our move, from its press until the position shows it. */
  get moveUnderWay() {
    const logged = this.events.slice(this.position?.seq).find((it) => it?.event === "moved");
    return this.isOnMove ? (this.unsent.find(isMove) ?? logged?.move) : undefined;
  }

  get legal() {
    return this.moveUnderWay ? [] : this.#legal;
  }

  /** Our last refusal, for as long as the game is as it was then. */
  get problem() {
    const refusal = this.#page.outbox.refused.get(this.game);
    if (!refusal || (refusal.error === "not-abandoned" && !this.isOpponentAway)) return "";
    return refusal.seq >= (this.position?.seq ?? 0) ? refusal.text : "";
  }

  /**
   * The game that this one is a fork of, if that event was copied from there.
   * @param {GameEvent} event
   */
  sourceOf({ event, seq }) {
    const { parent, parent_moves = 0 } = this.created ?? {};
    const movesBefore = () => this.events.slice(0, seq - 1).filter((it) => it.event === "moved");
    const isPlay = event === "moved" || event === "passed";
    return parent && isPlay && movesBefore().length < parent_moves ? parent : undefined;
  }

  /**
   * Sends a command that changes the game as it is shown.
   * @param {string} command
   */
  act(command) {
    this.#page.outbox.add(this.game, command, this.#seq);
  }
}
