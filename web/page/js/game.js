// The page of one game, which shows it live or as a replay.

/** @import { Child } from "./dom.js" */
/** @import { Page, Position } from "./types.js" */
import { Board } from "./board.js";
import { goToBoardWhenPaired } from "./countdown.js";
import { h, quiet, show } from "./dom.js";
import { missing } from "./lists.js";
import { live } from "./live.js";
import { Players } from "./players.js";
import { replay } from "./replay.js";
import { Table } from "./table.js";
import { written } from "./values.js";
import { waitingList } from "./waiting.js";
import { matchup, termsOf } from "./words.js";

/** A player who comes to a game that ended longer ago than this sees its replay. */
const FRESH_MS = 600000;

/**
 * What the two modes draw on.
 * @typedef {object} Stage
 * @property {Table} table
 * @property {Board} board
 * @property {Players} players
 * @property {HTMLElement} below Under the board.
 * @property {HTMLElement} side Beside it.
 * @property {HTMLElement} heading
 * @property {(mode: typeof live, wantsReview?: boolean) => void} switchTo
 * @property {boolean} wantsReview The reader has come to the replay for the game's mistakes.
 */

/**
 * @param {Page} page
 * @param {string} number
 */
export function game(page, number) {
  const table = new Table(page, Number(number));
  const waiting = waitingList(page, 1);
  const view = h("div", { class: "stack" }, quiet("Loading…"));
  const begin = () => {
    if (!table.position) return view.replaceChildren(waiting, missing(table.failure));
    table.removeEventListener("change", begin);
    setStage(page, table, table.position, view, waiting);
  };
  table.onChange(begin, page.signal);
  goToBoardWhenPaired(
    page,
    ({ game }) => game !== table.game && !(table.seat && table.position?.turn),
  );
  return view;
}

/**
 * Its terms, and where it comes from.
 * @param {Table} table
 * @param {Position} position
 */
function about({ created, events }, position) {
  const { record, parent, parent_moves } = created ?? {};
  const { tournament, round } = position;
  // The parent may have taken those moves back, so the link names them.
  const played = events.flatMap((it) => (it?.event === "moved" ? [it.move] : []));
  const line = written(played.slice(0, parent_moves));
  const facts = [
    termsOf(position),
    record?.event,
    record?.date,
    events.at(-1)?.event === "retracted" && "withdrawn from the archive",
    tournament &&
      h("a", { href: `/tournaments/${tournament}` }, `Tournament ${tournament}, round ${round}`),
    parent &&
      h(
        "a",
        { href: `/games/${parent}?${new URLSearchParams({ move: `${parent_moves}`, line })}` },
        `From game ${parent}, move ${parent_moves}`,
      ),
  ];
  /** @type {Child[]} */
  const parts = [];
  for (const fact of facts.filter(Boolean)) {
    if (parts.length > 0) parts.push(" · ");
    parts.push(fact);
  }
  return parts;
}

/**
 * @param {Page} page
 * @param {Table} table
 * @param {Position} first
 * @param {HTMLElement} view
 * @param {HTMLElement} waiting
 */
function setStage(page, table, first, view, waiting) {
  const board = new Board(first.kind, first.size);
  const players = new Players(table, page.signal);
  const below = h("div", { class: "stack" });
  const side = h("div", { class: "stack", tabindex: -1 });
  const heading = h("div", { class: "heading" });
  const title = () => {
    const position = table.position ?? first;
    const isOurMove = table.isOnMove && !position.solo;
    page.entitle(isOurMove ? `Your move · ${matchup(position)}` : matchup(position));
    show(
      heading,
      h("h1", {}, `Game ${table.game}`),
      h("p", { class: "quiet" }, ...about(table, position)),
    );
  };
  table.onChange(title, page.signal);
  title();
  const holder = h("div", { class: "holder" }, board.element);
  view.className = "game";
  view.replaceChildren(
    h("div", { class: "stage" }, players.element, holder, below, board.zoom),
    h("div", { class: "stack" }, waiting, side),
  );

  let current = new AbortController();
  /** @type {Stage["switchTo"]} */
  const switchTo = (mode, wantsReview = false) => {
    current.abort();
    current = new AbortController();
    const hadFocus = [below, side].some((it) => it.contains(document.activeElement));
    below.replaceChildren();
    board.showWhole(mode === replay || (!table.seat && table.position?.status !== "waiting"));
    // The control that has the focus is about to go.
    if (hadFocus) side.focus({ preventScroll: true });
    mode(
      { ...page, signal: AbortSignal.any([page.signal, current.signal]) },
      { table, board, players, below, side, heading, switchTo, wantsReview },
    );
  };
  const isFresh = Date.now() - (table.events.at(-1)?.at ?? 0) < FRESH_MS;
  const isOver = first.status === "finished" && first.moves > 0 && !(table.seat && isFresh);
  const isLinked = /[?&](move|step)=/.test(location.search);
  const isAwaited = (table.isOnMove && !first.solo) || table.unsent.length > 0 || table.problem;
  switchTo((isOver || isLinked) && !isAwaited ? replay : live);
}
