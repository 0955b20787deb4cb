// What can be done when a game has just ended.

/** @import { Table } from "./table.js" */
/** @import { Page, Position } from "./types.js" */
import { button, h } from "./dom.js";
import { offerRematch, sitAndGo } from "./seating.js";

const STRONGEST_LEVEL = 5;

/**
 * @param {Page} page
 * @param {Table} table
 * @param {Position} position
 * @param {() => unknown} review
 */
export function ending(page, { game, seat }, position, review) {
  const { result, bot, kind, size, solo, tournament, moves } = position;
  const canRepeat = seat && !solo && !tournament && result?.reason !== "aborted";
  const level = bot && bot < STRONGEST_LEVEL && result?.winner === seat ? bot + 1 : 0;
  const harder = () => sitAndGo(page, `new ${kind} ${kind === "spot" ? size : ""} vs bot ${level}`);
  return h(
    "div",
    { class: "row actions answers" },
    canRepeat && button("Rematch", () => offerRematch(page, game), { class: "primary" }),
    moves > 0 && button("Review", review),
    level > 0 && button(`Try level ${level}`, harder),
    tournament && button("Standings", () => page.go(`/tournaments/${tournament}`)),
  );
}
