// How long it is until a tournament's next round, and the way to our board when it begins.

/** @import { Table } from "./table.js" */
/** @import { Message, Page, Tournament } from "./types.js" */
import { h, show } from "./dom.js";
import { Lobby } from "./lobby.js";
import { keepFresh } from "./paging.js";

const REST_MS = 1000;

/** @param {number} millis */
function duration(millis) {
  const seconds = Math.ceil(millis / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  return hours > 0 ? `${hours}h ${minutes}m` : `${minutes}:${`${seconds % 60}`.padStart(2, "0")}`;
}

/** @param {AbortSignal} signal */
export function countdown(signal) {
  const element = h("p", { class: "status", role: "timer" });
  /** @type {Tournament | undefined} */
  let shown;
  const draw = () => {
    if (!shown) return;
    const { status, starts, break_ends, held, round } = shown;
    const left = ((status === "open" ? starts : break_ends) ?? 0) - Date.now();
    show(element, left > 0 && !held && `Round ${round + 1} starts in ${duration(left)}.`);
  };
  const ticks = setInterval(draw, 500);
  signal.addEventListener("abort", () => clearInterval(ticks));
  /** @param {Tournament} tournament */
  const follow = (tournament) => {
    shown = tournament;
    draw();
  };
  return { element, follow };
}

/**
 * Takes us to our game when a round begins, unless we are typing or have a dialog open.
 * @param {Page} page
 * @param {(news: Message) => boolean} isWanted
 */
export function goToBoardWhenPaired({ server, signal, go }, isWanted = () => true) {
  server.listen((news) => {
    const field = document.activeElement;
    const isBusy =
      document.querySelector("dialog") || (field instanceof HTMLInputElement && field.value);
    if (news.notice === "paired" && news.game && !isBusy && isWanted(news))
      go(`/games/${news.game}`);
  }, signal);
}

/**
 * The countdown on the page of a tournament's game, once that is over.
 * @param {Page} page
 * @param {Table} table
 */
export function nextRound(page, table) {
  const { element, follow } = countdown(page.signal);
  const begin = () => {
    const { tournament, result } = table.position ?? {};
    if (!tournament || !result) return;
    table.removeEventListener("change", begin);
    const read = async () => {
      const reply = await page.server.ask(`standings ${tournament}`);
      if (reply.ok) follow(/** @type {Tournament} */ (reply));
    };
    keepFresh(page, new Lobby(page.server, page.signal), read, REST_MS);
  };
  table.onChange(begin, page.signal);
  begin();
  return element;
}
