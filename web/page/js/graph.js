// The discs of each side, the spots, or the lead, along a line of play.

/** @import { Step } from "./tree.js" */
import { svg } from "./dom.js";
import { tally } from "./players.js";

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
  const [first, second] = (isOthello ? ["B", "W"] : ["*"]).map((mark) =>
    boards.map((board) => tally(board, mark)),
  );
  const height = Math.max(
    1,
    ...(first ?? []).map((count, index) => count + (second?.[index] ?? 1)),
  );
  const area = (
    /** @type {string} */ name,
    /** @type {number[]} */ heights,
    /** @type {number} */ base,
  ) =>
    svg("polygon", {
      class: name,
      points: [`0,${base}`, ...heights.map((y, x) => `${x},${y}`), `${width},${base}`].join(" "),
    });
  const label = isOthello
    ? `Discs by move. Now Black ${first?.[current]}, White ${second?.[current]}.`
    : `Spots by move. Now ${first?.[current]}.`;
  return chart(
    { label, width, height, current, choose },
    first &&
      area(
        "first",
        first.map((count) => height - count),
        height,
      ),
    second && area("second", second, 0),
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
  const area = (/** @type {string} */ name, /** @type {typeof Math.max} */ side) => {
    const points = leads.map((lead, x) => `${x},${middle - side(lead, 0)}`);
    return svg("polygon", {
      class: name,
      points: `0,${middle} ${points.join(" ")} ${width},${middle}`,
    });
  };
  const now = current === null || current >= leads.length ? "" : ` Now ${leads[current]}.`;
  return chart(
    { label: `Black’s lead by move.${now}`, width, height: 2 * middle, current, choose },
    area("first", Math.max),
    area("second", Math.min),
    ...turningPoints.map((x) =>
      svg("line", { class: "turn", x1: x, x2: x, y1: 0, y2: 2 * middle }),
    ),
  );
}

/**
 * @param {{label: string, width: number, height: number, current: number | null, choose: (index: number) => unknown}} frame
 * @param {...(Element | undefined)} shapes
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
