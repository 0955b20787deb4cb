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
