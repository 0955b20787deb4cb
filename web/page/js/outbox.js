// Commands that change a game. Each is stored until the server answers, and is safe to send again.

/** @import { Connection } from "./connection.js" */
/** @import { Identity } from "./identity.js" */
/** @import { Keys } from "./keys.js" */
/** @import { Message } from "./types.js" */
import { isOnScreen } from "./address.js";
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
  #keys;

  /**
   * @param {Connection} server
   * @param {Identity} me
   * @param {Keys} keys
   */
  constructor(server, me, keys) {
    super();
    this.#server = server;
    this.#me = me;
    this.#keys = keys;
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
      const reply = await this.#send(game, `${game}: ${command} @${seq}`);
      if (reply.error === "offline") return;
      const others = this.#stored().filter((it) => it.game !== game || it.command !== command);
      kept.set("unsent", others);
      if (!reply.ok) this.#refuse(next, reply);
      this.changed();
    }
    this.#adopted.clear();
  }

  /**
   * Takes the seat for it, if this connection does not have that.
   * @param {number} game
   * @param {string} line
   */
  async #send(game, line) {
    const ask = (/** @type {string} */ text) => this.#server.insist(text, undefined, PROMPT_MS);
    const reply = await ask(line);
    if (reply.error !== "not-seated") return reply;
    const [, seated] = await Promise.all([ask(this.#keys.resumption(game)), ask(line)]);
    // The agenda has the result of a game only for a player who was not at it.
    if (!isOnScreen(game)) void this.#server.ask(`${game}: Q`);
    return seated;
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
    const expire = () => {
      if (this.refused.get(game) === refusal) this.dismiss(game);
    };
    if (reply.retry_ms) setTimeout(expire, reply.retry_ms);
  }
}
