// Every position of a game, from the server's own replay.

/** @import { Page, Scene } from "./types.js" */

/** A game with more moves and undos than this is shown without its undone lines. */
const MOST_STEPS = 1000;

/**
 * @param {Page} page
 * @param {number} game
 * @param {Scene[]} known What it gave before, which need not be read again.
 * @returns {Promise<{scenes: Scene[], hidesUndone: boolean} | null>} Null if the connection was lost.
 */
export async function fetchScenes({ server, signal }, game, known) {
  let first = await server.insist(`replay ${game} all`, signal);
  const hidesUndone = first.steps > MOST_STEPS;
  if (hidesUndone) first = await server.insist(`replay ${game}`, signal);
  if (!first.ok || signal.aborted) return null;
  // The last scene had the game's standing then, and chat may have been added to it.
  const scenes = hidesUndone ? [] : known.slice(0, -1);
  while (scenes.length <= first.steps) {
    const reply = await server.insist(`steps ${scenes.length}`, signal);
    if (!reply.ok || signal.aborted) return null;
    scenes.push(...reply.scenes);
  }
  return { scenes, hidesUndone };
}

const USUAL_START = `${"-".repeat(27)}WB------BW${"-".repeat(27)} B`;

/**
 * The words after "analyse" that name a game's start.
 * @param {Pick<Scene, "kind" | "size" | "board" | "mover"> | undefined} first
 */
export function startWords(first) {
  if (first?.kind === "spot") return `spot ${first.size}`;
  const position = `${first?.board.join("")} ${first?.mover === "white" ? "W" : "B"}`;
  return position === USUAL_START ? "othello" : `from ${position}`;
}

/**
 * A scene of the Spot Game lists no moves, since it has one for every cell.
 * @param {Scene} scene
 */
export function legalMoves({ legal, mover, board }) {
  if (!mover) return [];
  const ofRow = (/** @type {string} */ marks, /** @type {number} */ row) =>
    [...marks].map((mark, column) => `${row + 1} ${column + 1} ${mark === "-" ? "+" : "-"}`);
  return legal ?? board.flatMap(ofRow);
}
