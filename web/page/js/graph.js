// The discs of each side, or the spots, along a line of play.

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
  const [boards, width] = [line.map((step) => step.scene.board), Math.max(1, line.length - 1)];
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
  const click = (/** @type {MouseEvent} */ event) => {
    const box = chart.getBoundingClientRect();
    choose(Math.round(((event.clientX - box.left) / box.width) * width));
  };
  const label = isOthello
    ? `Discs by move. Now Black ${first?.[current]}, White ${second?.[current]}.`
    : `Spots by move. Now ${first?.[current]}.`;
  const chart = svg(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${width} ${height}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": label,
      click,
    },
    first &&
      area(
        "first",
        first.map((count) => height - count),
        height,
      ),
    second && area("second", second, 0),
    svg("line", { x1: current, x2: current, y1: 0, y2: height }),
  );
  return chart;
}
