// Shows why a Spot game was lost: the earlier pattern, turning until it matches the last.

/** @import { Table } from "./table.js" */
/** @import { Page } from "./types.js" */
import { picture } from "./board.js";
import { button, card, h } from "./dom.js";

/**
 * It is empty unless the game has ended in a repeat.
 * @param {Page} page
 * @param {Table} table
 */
export function repetition({ signal }, table) {
  const view = h("div", { class: "stack" });
  let drawn = "";
  const draw = () => {
    const { position } = table;
    const { repeats, rotation = 0 } = position?.result ?? {};
    const wanted = repeats ? `${repeats} ${position?.board}` : "";
    if (wanted === drawn) return;
    drawn = wanted;
    view.replaceChildren();
    if (!position?.repeated) return;
    const turning = picture("spot", position.repeated, `The pattern after move ${repeats}`);
    turning.style.setProperty("--turn", `${rotation}deg`);
    turning.classList.add("turning");
    const figure = (/** @type {HTMLElement} */ board, /** @type {string} */ caption) =>
      h("figure", {}, board, h("figcaption", { class: "quiet" }, caption));
    const first = figure(
      turning,
      `Move ${repeats}, ${rotation ? `turned ${rotation}° clockwise` : "not turned"}`,
    );
    const last = figure(
      picture("spot", position.board, "The last pattern"),
      `Move ${position.moves}, which lost`,
    );
    // Putting it back on the page starts its animation again.
    const again = rotation > 0 && button("Turn it again", () => first.prepend(turning));
    view.append(card("The repeat", h("div", { class: "patterns" }, first, last), again));
  };
  table.onChange(draw, signal);
  draw();
  return view;
}
