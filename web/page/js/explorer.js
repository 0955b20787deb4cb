// What all the games say about a position, beside what the engine says, and a way to follow their moves.

/** @import { Message, Page, Values } from "./types.js" */
import { button, card, h, quiet, select, show, table as grid } from "./dom.js";
import { gameList } from "./lists.js";
import { coalesced, sleep } from "./observable.js";
import { moreButton } from "./paging.js";
import { explain } from "./refusals.js";
import { signed } from "./values.js";
import { count, seatTitle } from "./words.js";

/** Stepping quickly asks no more often than this. */
const REST_MS = 150;
const FIRST_GAMES = 5;
const MORE_GAMES = 20;
/** @type {[string, string][]} Each a filter, and which games it counts. */
const COUNTED = [
  ["", "All games, the bot's too"],
  ["nobots", "All but the bot's games"],
  ["imported", "Only the archive"],
  ["played nobots", "Only this server's, without the bot's"],
  ["bots", "Only the bot's games"],
];
/** The choice among those lasts from one replay to the next. */
let filter = "";

/** @param {Message} tally */
function share(tally) {
  const games = Math.max(1, tally.wins.black + tally.wins.white + tally.draws);
  const bar = (/** @type {string} */ name, /** @type {number} */ wins) => {
    const part = h("span", { class: name });
    part.style.width = `${(100 * wins) / games}%`;
    return part;
  };
  const label = `Black won ${tally.wins.black}, White ${tally.wins.white}, and ${tally.draws} drawn`;
  return h(
    "div",
    { class: "share", role: "img", "aria-label": label, title: label },
    bar("first", tally.wins.black),
    bar("second", tally.wins.white),
  );
}

/**
 * @typedef {object} Place
 * @property {string[]} board
 * @property {string | null} turn
 * @property {number} moves
 * @property {string[]} tried Of several moves that are the same but for a mirror, one of these is named.
 * @property {boolean} isUsual The game began at the usual start, so other games count their moves alike.
 */

/**
 * @param {Page} page
 * @param {(move: string) => unknown} play
 */
export function explorer({ server, signal }, play) {
  const findings = h("div", { class: "stack findings" });
  /** @type {Place & {wanted: number} | undefined} */
  let place;
  /** @type {typeof place} The one that the figures are about. */
  let shown;
  /** @type {Values | undefined} */
  let values;

  /** @param {NonNullable<typeof place>} next */
  function visit(next) {
    place = next;
    findings.ariaBusy = "true";
    void load();
  }

  /** They change often, so they go into the table as it is, and no press on it is lost. */
  function drawValues() {
    if (shown?.board !== place?.board) return;
    for (const cell of findings.querySelectorAll("[data-move]")) {
      const value = values?.moves.find(({ move }) => move === cell.getAttribute("data-move"));
      cell.textContent = value ? signed(value.lead) : "";
    }
  }

  /**
   * @param {NonNullable<typeof place>} at
   * @param {Message} found
   */
  function draw(at, found) {
    const rows = found.next.map((/** @type {Message} */ next) => {
      const move = [next.move, ...next.same].find((it) => at.tried.includes(it)) ?? next.move;
      const press = () => shown?.board === place?.board && play(move);
      return [
        h("span", { class: "named" }, button(move, press, { class: "minor" }), next.opening_name),
        h("b", { "data-move": move }),
        next.count,
        share(next),
        next.score === null ? "–" : `${Math.round(next.score)}%`,
      ];
    });
    const more = () => {
      if (place) visit({ ...place, wanted: place.wanted + MORE_GAMES });
    };
    const hasMore = found.more || found.games.length > at.wanted;
    const after = at.moves ? `, after move ${at.moves}` : "";
    show(
      findings,
      quiet(
        at.turn ? `This position is in ${count(found.count, "game")}${after}.` : "No move follows.",
      ),
      rows.length > 0 &&
        grid(["Move", "Value", "Games", "Results", `${seatTitle(found.turn)}'s score`], rows, 0),
      gameList(found.games.slice(0, at.wanted), { query: at.isUsual ? `?move=${at.moves}` : "" }),
      hasMore && moreButton("games", more),
    );
    drawValues();
  }

  const load = coalesced(async () => {
    const at = place;
    if (!at || signal.aborted) return;
    const position = `${at.board.join("")} ${at.turn === "white" ? "W" : "B"}`;
    const ask = (/** @type {number} */ page) =>
      server.ask(`explore from ${position} ${filter} ${page}`);
    let found = await ask(1);
    while (found.more && found.games.length < at.wanted && at === place) {
      const next = await ask(found.page + 1);
      found = next.ok ? { ...next, games: [...found.games, ...next.games] } : next;
    }
    if (signal.aborted) return;
    shown = at;
    if (found.ok) draw(at, found);
    else show(findings, quiet(explain(found)));
    if (at === place) findings.ariaBusy = null;
    await sleep(REST_MS);
  });

  const counted = select(COUNTED, {
    change: () => {
      filter = counted.value;
      if (place) visit({ ...place, wanted: FIRST_GAMES });
    },
  });
  counted.value = filter;

  return {
    element: card("Explore", h("label", {}, "Counted", counted), findings),
    follow: (/** @type {Place} */ next) => visit({ ...next, wanted: FIRST_GAMES }),
    /** @param {Values} [known] */
    setValues(known) {
      values = known;
      drawValues();
    },
  };
}
