// Commands that change a game. Each is stored until the server answers, and is safe to send again.

/** @import { Connection } from "./connection.js" */
/** @import { Identity } from "./identity.js" */
/** @import { Message } from "./types.js" */
import { PROMPT_MS } from "./connection.js";
import { Observable, coalesced } from "./observable.js";
import { explain } from "./refusals.js";
import { kept, whenChangedElsewhere } from "./storage.js";
import { shortMove } from "./words.js";

/**
 * @typedef {object} Unsent
 * @property {number} game
 * @property {string} command
 * @property {number} seq The last event that was shown when it was pressed.
 * @property {string | null} owner
 */

/** @type {Record<string, string>} */
const SUBJECTS = {
  undo: "Your undo",
  draw: "Your offer of a draw",
  accept: "Your answer",
  decline: "Your answer",
  withdraw: "Your withdrawal",
  resign: "Your resignation",
  cancel: "Your cancellation",
  claim: "Your claim",
};

/** @param {string} command */
export const isMove = (command) => !(command in SUBJECTS);

/** @param {string} command */
export const subjectOf = (command) => SUBJECTS[command] ?? `Your move ${shortMove(command)}`;

export class Outbox extends Observable {
  /** @type {Map<number, {text: string, seq: number, error: Message["error"]}>} Each game's last refusal. */
  refused = new Map();
  /** @type {Set<number>} The games that this tab sends for. Sending takes the seat from any other. */
  #adopted = new Set();
  #flush = coalesced(() => this.#sendAll());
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
    server.whenReady(this.#flush);
    me.onChange(() => this.refused.clear());
    whenChangedElsewhere("unsent", () => this.changed());
  }

  /** @returns {Unsent[]} */
  #stored() {
    return kept.get("unsent") ?? [];
  }

  get unsent() {
    return this.#stored().filter(({ owner }) => this.#me.mayUse(owner));
  }

  /** @param {number} game */
  commandsFor(game) {
    return this.unsent.filter((it) => it.game === game).map(({ command }) => command);
  }

  /**
   * @param {number} game
   * @param {string} command
   * @param {number} seq
   */
  add(game, command, seq) {
    if (this.commandsFor(game).includes(command)) return;
    kept.set("unsent", [...this.#stored(), { game, command, seq, owner: this.#me.account }]);
    this.dismiss(game);
    this.adopt(game);
  }

  /**
   * Sends what is stored for that game, now or when the server is back.
   * @param {number} game
   */
  adopt(game) {
    if (this.commandsFor(game).length > 0) this.#adopted.add(game);
    void this.#flush();
  }

  /** @param {number} game */
  dismiss(game) {
    this.refused.delete(game);
    this.changed();
  }

  async #sendAll() {
    for (;;) {
      const next = this.unsent.find(({ game }) => this.#adopted.has(game));
      if (!next) break;
      const { game, command, seq } = next;
      const ask = (/** @type {string} */ line) => this.#server.insist(line, undefined, PROMPT_MS);
      const send = () => ask(`${game}: ${command} @${seq}`);
      let reply = await send();
      if (reply.error === "not-seated")
        [, reply] = await Promise.all([ask(this.#me.resumption(game)), send()]);
      if (reply.error === "offline") return;
      const others = this.#stored().filter((it) => it.game !== game || it.command !== command);
      kept.set("unsent", others);
      if (!reply.ok) this.#refuse(next, reply);
      this.changed();
    }
    this.#adopted.clear();
  }

  /**
   * @param {Unsent} unsent
   * @param {Message} reply
   */
  #refuse({ game, command, seq }, reply) {
    const why = explain(reply, {
      "game-full": "Your opponent had just joined, so the game is on.",
    });
    const text = isMove(command) ? `${subjectOf(command)} was not played. ${why}` : why;
    const refusal = { text, seq: reply.seq ?? seq, error: reply.error };
    this.refused.set(game, refusal);
    const expire = () => this.refused.get(game) === refusal && this.dismiss(game);
    if (reply.retry_ms) setTimeout(expire, reply.retry_ms);
  }
}
