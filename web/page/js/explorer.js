// What all the games say about a position of a replay, and a way to follow their moves.

/** @import { Table } from "./table.js" */
/** @import { Step } from "./tree.js" */
/** @import { Message, Page } from "./types.js" */
import { button, card, h, quiet, select, show, table as grid } from "./dom.js";
import { gameList } from "./lists.js";
import { coalesced, sleep } from "./observable.js";
import { moreButton } from "./paging.js";
import { explain } from "./refusals.js";
import { count, seatTitle } from "./words.js";

/** Stepping quickly asks no more often than this. */
const REST_MS = 150;
const FIRST_GAMES = 5;
const MORE_GAMES = 20;
/** The server reads a transcript from here, so only a game that began here can be left by one. */
const USUAL_START = `${"-".repeat(27)}WB------BW${"-".repeat(27)} black`;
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
 * @param {Step | null} step
 * @returns {string[]}
 */
const movesTo = (step) => (step?.parent ? [...movesTo(step.parent), step.scene.last ?? ""] : []);

/**
 * @param {Page} page
 * @param {Table} table
 * @param {object} replay
 * @param {(step: Step) => unknown} replay.choose
 * @param {(rows: string[], turn: string, detour: string[]) => unknown} replay.showDetour
 */
export function explorer({ server, signal }, table, { choose, showDetour }) {
  const findings = h("div", { class: "stack findings" });
  const isUsual = `${table.created?.board.join("")} ${table.created?.turn}` === USUAL_START;
  /** @typedef {{step: Step, detour: string[], wanted: number}} Place The detour leaves the game at the step. */
  /** @type {Place | undefined} */
  let place;
  /** @type {Place | undefined} The one that the figures are about. */
  let shown;

  /** @param {Place} next */
  function visit(next) {
    place = next;
    findings.ariaBusy = "true";
    void load();
  }

  /** @type {(from: Place, next: Message) => Step | undefined} */
  const stepFor = ({ step, detour }, { move, same }) =>
    detour.length > 0
      ? undefined
      : step.children.findLast(({ scene }) => [move, ...same].includes(scene.last));

  /** @param {Message} next */
  function follow(next) {
    if (!shown) return;
    const own = stepFor(shown, next);
    if (own) choose(own);
    else visit({ ...shown, detour: [...shown.detour, next.move], wanted: FIRST_GAMES });
  }

  /** Takes back a move of the detour, and says whether there was one. */
  function back() {
    if (!place?.detour.length) return false;
    if (place.detour.length === 1) choose(place.step);
    else visit({ ...place, detour: place.detour.slice(0, -1) });
    return true;
  }

  /**
   * @param {Place} at
   * @param {number} page
   */
  function ask({ step, detour }, page) {
    if (detour.length > 0)
      return server.ask(`explore ${[...movesTo(step), ...detour].join("")} ${filter} ${page}`);
    void server.ask(`goto ${step.scene.step}`);
    return server.ask(`explore ${filter} ${page}`);
  }

  /**
   * @param {Place} at
   * @param {Message} found
   */
  function draw(at, found) {
    const moves = at.step.scene.moves + at.detour.length;
    const rows = found.next.map((/** @type {Message} */ next) => {
      const own = stepFor(at, next);
      const label = own?.scene.last ?? next.move;
      return [
        own || isUsual ? button(label, () => follow(next), { class: "minor" }) : label,
        next.count,
        share(next),
        next.score === null ? "–" : `${Math.round(next.score)}%`,
      ];
    });
    const more = () => {
      if (place) visit({ ...place, wanted: place.wanted + MORE_GAMES });
    };
    const leaveDetour = () => {
      if (place) choose(place.step);
    };
    const hasMore = found.more || found.games.length > at.wanted;
    show(
      findings,
      quiet(
        `This position is in ${count(found.count, "game")}${moves ? `, after move ${moves}` : ""}.`,
      ),
      at.detour.length > 0 && button("Back to this game's moves", leaveDetour),
      rows.length > 0 &&
        grid(["Move", "Games", "Results", `${seatTitle(found.turn)}'s score`], rows, 0),
      gameList(found.games.slice(0, at.wanted), { query: isUsual ? `?move=${moves}` : "" }),
      hasMore && moreButton("games", more),
    );
  }

  const load = coalesced(async () => {
    const at = place;
    if (!at || signal.aborted) return;
    let found = await ask(at, 1);
    while (found.more && found.games.length < at.wanted && at === place) {
      const next = await ask(at, found.page + 1);
      found = next.ok ? { ...next, games: [...found.games, ...next.games] } : next;
    }
    if (signal.aborted) return;
    shown = at;
    if (found.ok) draw(at, found);
    else show(findings, quiet(explain(found)));
    if (at === place) findings.ariaBusy = null;
    if (at === place && found.ok && at.detour.length > 0)
      showDetour(found.board, found.turn, at.detour);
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
    follow: (/** @type {Step} */ step) => visit({ step, detour: [], wanted: FIRST_GAMES }),
    back,
  };
}
