// The discs of each side, the spots, or the lead, along a line of play.

/** @import { Step } from "./tree.js" */
import { svg } from "./dom.js";
import { tally } from "./players.js";

/**
 * The area between a curve and the level line at `base`.
 * @param {string} name Its class.
 * @param {number[]} heights One for each move.
 * @param {number} base
 */
function area(name, heights, base) {
  const width = Math.max(1, heights.length - 1);
  const points = [`0,${base}`, ...heights.map((y, x) => `${x},${y}`), `${width},${base}`];
  return svg("polygon", { class: name, points: points.join(" ") });
}

/**
 * Black's share of the discs rises from the bottom, and White's hangs from the top.
 * @param {Step[]} line
 * @param {number} current
 * @param {(index: number) => unknown} choose
 */
export function graph(line, current, choose) {
  const boards = line.map((step) => step.scene.board);
  const width = Math.max(1, line.length - 1);
  const isOthello = line[0]?.scene.kind === "othello";
  const first = boards.map((board) => tally(board, isOthello ? "B" : "*"));
  const second = boards.map((board) => tally(board, "W"));
  // With no second side, one spot's room is left above the curve.
  const totals = first.map((count, move) => count + (isOthello ? (second[move] ?? 0) : 1));
  const height = Math.max(1, ...totals);
  const label = isOthello
    ? `Discs by move. Now Black ${first[current]}, White ${second[current]}.`
    : `Spots by move. Now ${first[current]}.`;
  const rising = first.map((count) => height - count);
  return chart(
    { label, width, height, current, choose },
    area("first", rising, height),
    isOthello && area("second", second, 0),
  );
}

/**
 * Black's lead rises from the middle, and White's hangs from it.
 * @param {number[]} leads
 * @param {number[]} turningPoints
 * @param {number | null} current
 * @param {(index: number) => unknown} choose
 */
export function leadGraph(leads, turningPoints, current, choose) {
  const width = Math.max(1, leads.length - 1);
  const middle = Math.max(8, ...leads.map(Math.abs)) + 2;
  const above = leads.map((lead) => middle - Math.max(lead, 0));
  const below = leads.map((lead) => middle - Math.min(lead, 0));
  const now = current === null || current >= leads.length ? "" : ` Now ${leads[current]}.`;
  return chart(
    { label: `Black’s lead by move.${now}`, width, height: 2 * middle, current, choose },
    area("first", above, middle),
    area("second", below, middle),
    ...turningPoints.map((x) =>
      svg("line", { class: "turn", x1: x, x2: x, y1: 0, y2: 2 * middle }),
    ),
  );
}

/**
 * @param {{label: string, width: number, height: number, current: number | null, choose: (index: number) => unknown}} frame
 * @param {...(Element | false)} shapes
 */
function chart({ label, width, height, current, choose }, ...shapes) {
  const click = (/** @type {MouseEvent} */ event) => {
    const box = element.getBoundingClientRect();
    choose(Math.round(((event.clientX - box.left) / box.width) * width));
  };
  const element = svg(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${width} ${height}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": label,
      click,
    },
    ...shapes,
    current !== null && svg("line", { x1: current, x2: current, y1: 0, y2: height }),
  );
  return element;
}
