// The line protocol over a WebSocket, which is opened again whenever it closes or falls silent.

/** @import { Ask, Message } from "./types.js" */
import { sleep } from "./observable.js";

/** @type {Message} */
const OFFLINE = { ok: false, error: "offline" };
const LONGEST_PAUSE_MS = 4000;
/** Silence is counted in ticks, so that time in which the page was frozen does not count. */
const TICK_MS = 500;
const SLOW_MS = 2000;
const PING_MS = 10000;
/** How long a reply that takes the server no work may be in coming, and how long any other. */
export const PROMPT_MS = 8000;
const PATIENT_MS = 30000;

/**
 * Asks again while the server says to try later.
 * @param {() => Promise<Message>} ask
 * @param {AbortSignal} [signal]
 */
async function retrying(ask, signal) {
  for (;;) {
    const reply = await ask();
    if (reply.error !== "unavailable" && reply.error !== "rate-limited") return reply;
    await sleep(reply.retry_ms);
    if (signal?.aborted) return reply;
  }
}

export class Connection {
  /** Whether the server has been told who we are. */
  isReady = false;
  /** @type {"" | "slow" | "lost" | "kicked"} */
  trouble = "";
  /** @type {WebSocket | null} */
  #socket = null;
  /** @typedef {{line: string, patience: number, resolve: (reply: Message) => void}} Question */
  /** @type {Question[]} */
  #sent = [];
  /** @type {Question[]} Asked before the server knew who we are. */
  #held = [];
  /** @type {(ask: Ask) => Promise<unknown>} */
  #introduce = async () => {};
  #news = new EventTarget();
  #pause = 250;
  #retry = 0;
  #silentMs = 0;
  #heardAt = Date.now();

  /** @param {(ask: Ask) => Promise<unknown>} introduce It runs first on each new connection. */
  open(introduce) {
    this.#introduce = introduce;
    setInterval(() => this.#tick(), TICK_MS);
    this.#connect();
  }

  /** Starts again on a new connection, of which the server knows nothing. */
  restart() {
    this.#close();
    this.#connect();
  }

  #connect() {
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    const socket = new WebSocket(`${scheme}://${location.host}/ws`);
    this.#socket = socket;
    /** @type {Ask} */
    const ask = (line) =>
      new Promise((resolve) => {
        if (this.#socket === socket) this.#send({ line, patience: PATIENT_MS, resolve });
        else resolve(OFFLINE);
      });
    socket.onclose = () => this.#lose();
    socket.onmessage = async () => {
      // That was the greeting.
      socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
      await Promise.all([ask("style json"), this.#introduce((line) => retrying(() => ask(line)))]);
      if (this.#socket !== socket) return;
      this.isReady = true;
      this.#pause = 250;
      for (const question of this.#held.splice(0)) this.#send(question);
      this.#report("");
      this.#publish({ local: "ready" });
    };
  }

  #close() {
    if (this.#socket) {
      this.#socket.onclose = null;
      this.#socket.onmessage = null;
      this.#socket.close();
    }
    clearTimeout(this.#retry);
    this.#socket = null;
    this.isReady = false;
    this.#silentMs = 0;
    for (const { resolve } of [...this.#sent.splice(0), ...this.#held.splice(0)]) resolve(OFFLINE);
  }

  #lose() {
    this.#close();
    this.#report("lost");
    this.#retry = window.setTimeout(() => this.#connect(), this.#pause * (0.5 + Math.random()));
    this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE_MS);
  }

  #tick() {
    if (!this.#socket) return;
    if (this.isReady && this.#sent.length === 0) {
      if (Date.now() - this.#heardAt > PING_MS) void this.ask("ping", PROMPT_MS);
      return;
    }
    this.#silentMs += TICK_MS;
    const waits = this.#sent.map(({ patience }) => patience);
    if (this.#silentMs >= (waits.length ? Math.min(...waits) : PROMPT_MS)) this.#lose();
    else if (this.#silentMs >= SLOW_MS && !this.trouble) this.#report("slow");
  }

  /** @param {Connection["trouble"]} trouble */
  #report(trouble) {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.#publish({ local: trouble || "well" });
  }

  /** @param {Question} question */
  #send(question) {
    this.#socket?.send(question.line.replace(/[\r\n]/g, " "));
    this.#sent.push(question);
  }

  /** @param {Message} message */
  #receive(message) {
    this.#silentMs = 0;
    this.#heardAt = Date.now();
    if (this.isReady) this.#report("");
    if ("ok" in message) this.#sent.shift()?.resolve(message);
    else if (message.notice !== "kicked") this.#publish(message);
    else {
      // Connecting again by itself would undo that.
      this.#close();
      this.#report("kicked");
    }
  }

  /** @param {Message} detail */
  #publish(detail) {
    this.#news.dispatchEvent(new CustomEvent("news", { detail }));
  }

  /**
   * If the connection is lost, the reply is a refusal whose error is "offline".
   * @param {string} line
   * @param {number} patience After this much silence the connection is given up.
   * @returns {Promise<Message>}
   */
  ask(line, patience = PATIENT_MS) {
    return new Promise((resolve) => {
      if (this.isReady) this.#send({ line, patience, resolve });
      else if (["lost", "kicked"].includes(this.trouble)) resolve(OFFLINE);
      else this.#held.push({ line, patience, resolve });
    });
  }

  /**
   * The same, but it asks again while the server says to try later.
   * @param {string} line
   * @param {AbortSignal} [signal]
   * @param {number} [patience]
   */
  insist(line, signal, patience) {
    return retrying(() => this.ask(line, patience), signal);
  }

  /**
   * @param {(message: Message) => unknown} hear It gets events and notices, and as `local`
   *   "ready", "slow", "lost" and "well".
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
   * @param {AbortSignal} [signal]
   */
  whenReady(load, signal) {
    this.listen((message) => {
      if (message.local === "ready") load();
    }, signal);
    if (this.isReady) load();
  }
}
