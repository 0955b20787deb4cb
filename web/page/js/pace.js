// How long a move stays on the board before the reply to it is shown.

/** @import { Position } from "./types.js" */
import { LOW_TIME_MS } from "./words.js";

export const PAUSE_MS = 650;
/** Our clock runs meanwhile. */
const TIMED_PAUSE_MS = 200;

/** @param {Position} position */
export function pauseAfter({ clocks, days }) {
  if (!clocks || days) return PAUSE_MS;
  return Math.min(...Object.values(clocks)) < LOW_TIME_MS ? 0 : TIMED_PAUSE_MS;
}
