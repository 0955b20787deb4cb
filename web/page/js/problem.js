// A line for a refusal, which goes when it is no longer true.

/** @import { Connection } from "./connection.js" */
/** @import { Message } from "./types.js" */
import { h, show } from "./dom.js";
import { explain } from "./refusals.js";

/**
 * @param {Connection} server
 * @param {AbortSignal} signal
 */
export function problemLine(server, signal) {
  const element = h("p", { class: "problem", role: "alert" });
  let timer = 0;
  const clear = () => {
    clearTimeout(timer);
    show(element);
  };
  server.listen(({ local, notice }) => {
    if (local === "ready" || notice === "silenced") clear();
  }, signal);
  /** @param {Message} refusal */
  const tell = (refusal) => {
    clear();
    show(element, explain(refusal));
    if (refusal.retry_ms) timer = window.setTimeout(clear, refusal.retry_ms);
  };
  return { element, tell, clear };
}
