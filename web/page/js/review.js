// The server's review of a finished game: the lead, what each move cost, and a second try.

/** @import { Table } from "./table.js" */
/** @import { Judgement, Page, Review } from "./types.js" */
import { button, card, h, quiet, show } from "./dom.js";
import { leadGraph } from "./graph.js";
import { complain } from "./refusals.js";
import { sitAndGo } from "./seating.js";
import { count, seatTitle, shortMove } from "./words.js";

/** @param {Judgement} judgement */
function verdict({ move, best, loss, exact, turning_point, given }) {
  const played = shortMove(move);
  const better = shortMove(best);
  if (given) return `${played} was given, and is nobody’s move.`;
  if (move === best) return loss === undefined ? "" : `${played} was best.`;
  if (loss === undefined) return `${played} was a mistake. Better was ${better}.`;
  const cost = `${exact ? "" : "about "}${count(loss, "disc")}`;
  return `${played} cost ${cost}${turning_point ? ", and turned the game" : ""}. Best was ${better}.`;
}

/** @param {Judgement} judgement */
function advice({ seat, best, lead, exact }) {
  if (lead === undefined) return `${seatTitle(seat)} has no better move than ${shortMove(best)}.`;
  const margin = `${exact ? "" : "about "}${lead < 0 ? "−" : "+"}${Math.abs(lead)}`;
  return `${seatTitle(seat)}’s best is ${best}, for ${margin}.`;
}

/**
 * Black's lead at the start, and after each move.
 * @param {Judgement[]} judgements
 */
function leads(judgements) {
  const forBlack = (/** @type {Judgement} */ it, /** @type {number} */ lost) =>
    ((it.lead ?? 0) - lost) * (it.seat === "black" ? 1 : -1);
  const all = judgements.map((it) => forBlack(it, 0));
  const last = judgements.at(-1);
  // The review does not say what a given move did to the lead, unless another move follows it.
  if (last && !last.given) all.push(forBlack(last, last.loss ?? 0));
  return all;
}

/**
 * @param {Page} page
 * @param {Table} table
 * @param {{seek: (moves: number) => unknown, redraw: () => unknown}} replay
 */
export function reviewer(page, table, { seek, redraw }) {
  const { server, signal } = page;
  const chart = h("div");
  const remarks = h("div", { role: "status" });
  const sides = h("div");
  const progress = h("progress", { "aria-label": "Reviewing", hidden: true });
  /** @type {Review | null} */
  let made = null;
  let isAsking = false;

  /** @param {[string, Review["sides"][string]]} entry */
  const side = ([seat, { loss, turning_points, mistake }]) =>
    h(
      "div",
      { class: "side" },
      h("p", {}, seatTitle(seat), loss !== undefined && ` gave up ${count(loss, "disc")}.`),
      h(
        "div",
        { class: "moves" },
        turning_points.length ? "Turning points: " : "No turning point.",
        ...turning_points.map((moves) => button(`${moves}`, () => seek(moves))),
      ),
      mistake !== null &&
        button(
          `Try again from ${seat === table.seat ? "my" : `${seatTitle(seat)}’s`} mistake`,
          () => sitAndGo(page, `fork ${table.game} mistake as ${seat}`),
        ),
    );
  const ask = async () => {
    isAsking = true;
    const reply = await server.ask(`review ${table.game}`);
    isAsking = false;
    progress.hidden = true;
    if (signal.aborted) return;
    if (!reply.ok) return complain(reply);
    made = /** @type {Review} */ (reply);
    sides.replaceChildren(...Object.entries(made.sides).map(side));
    redraw();
  };
  server.listen(({ notice, game, done, moves }) => {
    if (notice !== "reviewing" || game !== table.game) return;
    progress.hidden = false;
    progress.max = moves;
    progress.value = done;
  }, signal);
  const start = button("Find the mistakes", ask);
  const element = card("Review", start, progress, chart, remarks, sides);

  /**
   * Gives the best move there, if it is known.
   * @param {number | null} moves Null for a position that the game did not come by in the end.
   */
  const follow = (moves) => {
    const { result, moves: standing, kind } = table.position ?? {};
    if (!result) made = null;
    element.hidden = !result || !standing;
    start.hidden = Boolean(made);
    sides.hidden = !made;
    const judgements = made?.review ?? [];
    const last = moves === null ? undefined : judgements[moves - 1];
    const next = moves === null ? undefined : judgements[moves];
    const turns = judgements.flatMap((it, index) => (it.turning_point ? [index + 1] : []));
    const hasGraph = made && kind === "othello";
    if (hasGraph) chart.replaceChildren(leadGraph(leads(judgements), turns, moves, seek));
    else chart.replaceChildren();
    show(remarks, last && h("p", {}, verdict(last)), next && quiet(advice(next)));
    return next?.best;
  };
  /** For one that the server has already. */
  const fetch = () => {
    if (!made && !isAsking) void ask();
  };
  follow(null);
  return { element, follow, fetch };
}
