// The line protocol over a WebSocket, which is opened again whenever it closes.

/** @import { Message } from "./types.js" */

const OFFLINE = { ok: false, error: "offline", message: "The server cannot be reached just now." };
const LONGEST_PAUSE_MS = 4000;
/** A connection whose ping has had no reply by the next one is given up. */
const PING_MS = 15000;

export class Connection {
  /** Whether the server has been told who we are. */
  isReady = false;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {((reply: Message) => void)[]} */
  #awaited = [];
  #news = new EventTarget();
  #pause = 250;
  #isPinging = false;

  /** @param {() => Promise<void>} introduce It runs first on each new connection. */
  open(introduce) {
    const socket = new WebSocket(
      `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/ws`,
    );
    const pings = setInterval(() => (this.#isPinging ? lose() : void this.#ping()), PING_MS);
    const lose = () => {
      socket.onclose = socket.onmessage = null;
      socket.close();
      clearInterval(pings);
      [this.#socket, this.isReady] = [null, false];
      for (const resolve of this.#awaited.splice(0)) resolve(OFFLINE);
      this.#publish({ local: "lost" });
      setTimeout(() => this.open(introduce), this.#pause * (0.5 + Math.random()));
      this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE_MS);
    };
    socket.onclose = lose;
    socket.onmessage = async ({ data }) => {
      if (this.#socket === socket) return this.#receive(JSON.parse(data));
      // That was the greeting.
      this.#socket = socket;
      await this.ask("style json");
      await introduce();
      if (this.#socket !== socket) return;
      [this.isReady, this.#pause] = [true, 250];
      this.#publish({ local: "ready" });
    };
  }

  async #ping() {
    this.#isPinging = true;
    await this.ask("ping");
    this.#isPinging = false;
  }

  /** @param {Message} message */
  #receive(message) {
    if ("ok" in message) this.#awaited.shift()?.(message);
    else this.#publish(message);
  }

  /** @param {Message} detail */
  #publish(detail) {
    this.#news.dispatchEvent(new CustomEvent("news", { detail }));
  }

  /**
   * With no connection, the reply is a refusal whose error is "offline".
   * @param {string} line
   * @returns {Promise<Message>}
   */
  ask(line) {
    if (!this.#socket) return Promise.resolve(OFFLINE);
    this.#socket.send(line.replace(/[\r\n]/g, " "));
    return new Promise((resolve) => this.#awaited.push(resolve));
  }

  /**
   * The same, but it asks again while the server says to try later.
   * @param {string} line
   * @param {AbortSignal} [signal]
   */
  async insist(line, signal) {
    for (;;) {
      const reply = await this.ask(line);
      if (!["unavailable", "rate-limited"].includes(reply.error)) return reply;
      await new Promise((resolve) => setTimeout(resolve, reply.retry_ms));
      if (signal?.aborted) return reply;
    }
  }

  /**
   * @param {(message: Message) => unknown} hear It gets events, notices, and "lost" and "ready" as `local`.
   * @param {AbortSignal} [signal]
   */
  listen(hear, signal) {
    this.#news.addEventListener(
      "news",
      (event) => hear(/** @type {CustomEvent} */ (event).detail),
      signal && { signal },
    );
  }

  /**
   * Runs `load` as soon as there is a connection, and again on each new one.
   * @param {() => unknown} load
   * @param {AbortSignal} signal
   */
  whenReady(load, signal) {
    this.listen((message) => message.local === "ready" && load(), signal);
    if (this.isReady) load();
  }
}
