// Lists that the server gives a page at a time. Wherever one is cut short, it offers more.

/** @import { Connection } from "./connection.js" */
/** @import { Child } from "./dom.js" */
/** @import { Observable } from "./observable.js" */
/** @import { Page } from "./types.js" */
import { button, h, quiet, show } from "./dom.js";
import { coalesced, sleep } from "./observable.js";

/** On a busy server the lobby changes every second, which is too often to read a list again. */
const REST_MS = 3000;
/** For a list that the server must search all its games for. */
export const LONG_REST_MS = 15000;
const PAGE_SIZE = 20;
/** How many entries a filter may pass over before the reader is asked whether to go on. */
const MOST_SKIPPED = 100;

/** @typedef {{entries: any[], more: boolean}} Found */

/**
 * Runs `load` on each connection, and when `source` changes. It gives a way to run it at once.
 * @param {Page} page
 * @param {Observable} source
 * @param {() => Promise<unknown>} load
 * @param {number} restMs The least time between two runs that `source` causes.
 */
export function keepFresh({ server, signal }, source, load, restMs = REST_MS) {
  const run = coalesced(async () => {
    if (server.isReady && !signal.aborted) await load();
  });
  let isStale = false;
  const catchUp = coalesced(async () => {
    if (!isStale || document.hidden) return;
    isStale = false;
    await run();
    await sleep(restMs);
  });
  source.onChange(() => {
    isStale = true;
    void catchUp();
  }, signal);
  document.addEventListener("visibilitychange", catchUp, { signal });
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
 * As `gather`, but it asks nothing if the page that the lobby has sent is enough.
 * @param {any[] | undefined} firstPage
 * @param {Parameters<typeof gather>} request
 * @returns {Promise<Found | null>}
 */
export async function gatherBeyond(firstPage, ...request) {
  if (!firstPage) return null;
  const [, , , wanted, keep = () => true] = request;
  const entries = firstPage.filter(keep);
  const isWholeList = firstPage.length < PAGE_SIZE;
  if (isWholeList || entries.length > wanted) return { entries, more: !isWholeList };
  return gather(...request);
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
 * @param {Observable} list.source It is read again when this changes.
 * @param {number} [list.restMs]
 * @param {Observable} [list.urgentSource] A change of this does not wait for the rest to end.
 */
export function listCard(page, list) {
  const { title, what, first, load, draw, ifNone, footer, source, restMs, urgentSource } = list;
  const body = h("div", { class: "stack" });
  const element = h("section", { class: "card", hidden: true }, h("h2", {}, title), body, footer);
  let wanted = first;
  const more = () => {
    wanted += PAGE_SIZE;
    return refresh();
  };
  const update = async () => {
    const found = await load(wanted);
    if (!found) return;
    const entries = found.entries.slice(0, wanted);
    const hasMore = found.more || found.entries.length > entries.length;
    const isEmpty = entries.length === 0 && !hasMore;
    const shown = entries.length > 0 && (await draw(entries));
    show(body, shown, isEmpty && ifNone && quiet(ifNone), hasMore && moreButton(what, more));
    element.hidden = isEmpty && !ifNone;
  };
  const refresh = keepFresh(page, source, update, restMs);
  urgentSource?.onChange(refresh, page.signal);
  return element;
}
