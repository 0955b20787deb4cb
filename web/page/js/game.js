// The page of one game, which shows it live or as a replay.

/** @import { Page, Position } from "./types.js" */
import { Board } from "./board.js";
import { h, quiet, show } from "./dom.js";
import { live } from "./live.js";
import { Players } from "./players.js";
import { replay } from "./replay.js";
import { Table } from "./table.js";
import { dismiss } from "./toasts.js";
import { matchup, termsOf } from "./words.js";

/**
 * What the two modes draw on.
 * @typedef {object} Stage
 * @property {Table} table
 * @property {Board} board
 * @property {Players} players
 * @property {HTMLElement} below Under the board.
 * @property {HTMLElement} side Beside it.
 * @property {HTMLElement} heading
 * @property {(mode: typeof live) => void} switchTo
 */

/**
 * @param {Page} page
 * @param {string} number
 */
export function game(page, number) {
  const [table, view] = [
    new Table(page, Number(number)),
    h("div", { class: "game" }, quiet("Loading…")),
  ];
  dismiss(table.game);
  const begin = () => {
    if (!table.position)
      return show(
        view,
        h(
          "div",
          { class: "card" },
          h("h1", {}, table.problem),
          h("a", { href: "/" }, "To the front page"),
        ),
      );
    table.removeEventListener("change", begin);
    setStage(page, table, table.position, view);
  };
  table.addEventListener("change", begin, { signal: page.signal });
  return view;
}

/**
 * @param {Page} page
 * @param {Table} table
 * @param {Position} first
 * @param {HTMLElement} view
 */
function setStage(page, table, first, view) {
  const [board, players] = [new Board(first.kind, first.size), new Players(table, page.signal)];
  const [below, side, heading] = [
    h("div", { class: "stack" }),
    h("div", { class: "stack", tabindex: -1 }),
    h("div", { class: "heading" }),
  ];
  const title = () => {
    const { position } = table;
    if (!position) return;
    document.title = `${table.isOnMove && !position.solo ? "Your move · " : ""}${matchup(position)} · fliplog`;
    const record = table.events[0]?.record;
    const about = [termsOf(position), record?.event, record?.date].filter(Boolean).join(" · ");
    const tournament =
      position.tournament &&
      h("a", { href: `/tournaments/${position.tournament}` }, `Tournament ${position.tournament}`);
    show(
      heading,
      h("h1", {}, `Game ${table.game}`),
      h("p", { class: "quiet" }, about, tournament && " · ", tournament),
    );
  };
  table.addEventListener("change", title, { signal: page.signal });
  title();
  view.replaceChildren(h("div", { class: "stage" }, players.element, board.element, below), side);

  let current = new AbortController();
  /** @type {Stage["switchTo"]} */
  const switchTo = (mode) => {
    current.abort();
    current = new AbortController();
    below.replaceChildren();
    // The control that has the focus is about to go.
    if (side.contains(document.activeElement)) side.focus();
    mode(
      { ...page, signal: AbortSignal.any([page.signal, current.signal]) },
      { table, board, players, below, side, heading, switchTo },
    );
  };
  const isFresh = Date.now() - (table.events.at(-1)?.at ?? 0) < 600000;
  const isOver = first.status === "finished" && first.moves > 0 && !(table.seat && isFresh);
  const isAwaited = table.isOnMove && !first.solo;
  switchTo(isOver || (/[?&](move|step)=/.test(location.search) && !isAwaited) ? replay : live);
}
