// Lists that the server gives a page at a time. Wherever one is cut short, it offers more.

/** @import { Connection } from "./connection.js" */
/** @import { Child } from "./dom.js" */
/** @import { Observable } from "./observable.js" */
/** @import { Page } from "./types.js" */
import { button, h, quiet, show } from "./dom.js";
import { coalesced } from "./observable.js";

const POLL_MS = 3000;
/** For a list that the server must search all its games for. */
export const SLOW_POLL_MS = 15000;
const PAGE_SIZE = 20;
/** How many entries a filter may pass over before the reader is asked whether to go on. */
const MOST_SKIPPED = 100;

/** @typedef {{entries: any[], more: boolean}} Found */

/**
 * Runs `load` now and every few seconds, while the page can be seen. It gives a way to run it sooner.
 * @param {Page} page
 * @param {() => Promise<unknown>} load
 */
export function poll({ server, signal }, load, everyMs = POLL_MS) {
  const run = coalesced(async () => server.isReady && !signal.aborted && load());
  const timer = setInterval(() => document.hidden || run(), everyMs);
  signal.addEventListener("abort", () => clearInterval(timer));
  server.whenReady(run, signal);
  return run;
}

/**
 * Reads pages until it has `wanted` entries.
 * @param {Connection} server
 * @param {string} command
 * @param {string} field
 * @param {number} wanted
 * @param {(entry: any) => unknown} keep
 * @returns {Promise<Found | null>} Null if the server did not answer.
 */
export async function gather(server, command, field, wanted, keep = () => true) {
  const entries = [];
  for (let page = 1; ; page += 1) {
    const reply = await server.ask(`${command} ${page}`);
    if (!reply.ok) return null;
    entries.push(...reply[field].filter(keep));
    if (!reply.more || entries.length >= wanted || page * PAGE_SIZE >= wanted + MOST_SKIPPED)
      return { entries, more: reply.more };
  }
}

/**
 * @param {string} what
 * @param {() => unknown} press
 */
export const moreButton = (what, press) => button(`More ${what}`, press, { class: "minor more" });

/**
 * A card with the first entries of a list, which keeps itself up to date.
 * @param {Page} page
 * @param {object} list
 * @param {string} list.title
 * @param {string} list.what What there may be more of.
 * @param {number} list.first
 * @param {(wanted: number) => Promise<Found | null>} list.load
 * @param {(entries: any[]) => Child | Promise<Child>} list.draw
 * @param {string} [list.ifNone] Without it, an empty list has no card.
 * @param {Child} [list.footer]
 * @param {number} [list.everyMs]
 * @param {Observable} [list.source] It is also read again when this changes.
 */
export function listCard(
  page,
  { title, what, first, load, draw, ifNone, footer, everyMs, source },
) {
  const body = h("div", { class: "stack" });
  const element = h("section", { class: "card", hidden: true }, h("h2", {}, title), body, footer);
  let wanted = first;
  const more = () => {
    wanted += PAGE_SIZE;
    return refresh();
  };
  const refresh = poll(
    page,
    async () => {
      const found = await load(wanted);
      if (!found) return;
      const entries = found.entries.slice(0, wanted);
      const hasMore = found.more || found.entries.length > entries.length;
      const shown = entries.length > 0 ? await draw(entries) : !hasMore && quiet(ifNone ?? "");
      show(body, shown, hasMore && moreButton(what, more));
      element.hidden = entries.length === 0 && !hasMore && !ifNone;
    },
    everyMs,
  );
  source?.onChange(refresh, page.signal);
  return element;
}
