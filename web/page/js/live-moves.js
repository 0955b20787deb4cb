// The moves of a game as it is played. A press on one opens the replay there.

/** @import { Table } from "./table.js" */
/** @import { Page } from "./types.js" */
/** @import { Variation } from "./variations.js" */
import { h, quiet } from "./dom.js";
import { MoveList } from "./move-list.js";
import { Tree, movesTo } from "./tree.js";
import { Variations } from "./variations.js";

/**
 * The moves that stand in the position that is shown.
 * @param {Table} table
 */
function standingMoves({ events, position }) {
  const moves = [];
  for (const event of events.slice(0, position?.seq)) {
    if (event?.event === "moved") moves.push(event.move);
    if (event?.event === "undone") moves.splice(event.to);
  }
  return moves;
}

/**
 * @param {Page} page
 * @param {Table} table
 * @param {() => unknown} openReplay It shows the move that the address names.
 */
export function liveMoves({ signal }, table, openReplay) {
  const list = new MoveList("", (/** @type {Variation} */ chosen) => {
    history.replaceState(null, "", `?move=${movesTo(chosen).length}`);
    openReplay();
  });
  const none = quiet("None yet.");
  let listed = "";
  const draw = () => {
    const moves = standingMoves(table);
    none.hidden = moves.length > 0;
    if (moves.join() === listed) return;
    listed = moves.join();
    const { root } = new Variations(moves);
    list.fill(root, () => undefined);
    list.point(Tree.lineThrough(root).at(-1) ?? root);
  };
  table.onChange(draw, signal);
  draw();
  return h("div", {}, none, list.element);
}
