// Short messages in the corner.

import { button, h, part } from "./dom.js";

const SHOWN_MS = 6000;
const MOST_SHOWN = 4;

/**
 * One with choices stays until it is answered.
 * @param {string} text
 * @param {Record<string, () => unknown>} choices By their labels. The first is the main one.
 * @param {number} [game] Going to that game answers it too.
 */
export function toast(text, choices = {}, game = undefined) {
  const buttons = Object.entries(choices).map(([label, choose], index) =>
    button(label, choose, { class: index === 0 && "primary" }),
  );
  /** @type {HTMLElement} */
  const message = h(
    "div",
    { class: "card", "data-game": game },
    h("p", {}, text),
    h("div", { class: "row", click: () => message.remove() }, ...buttons),
  );
  const corner = part("toasts");
  corner.append(message);
  if (corner.childElementCount > MOST_SHOWN) corner.firstElementChild?.remove();
  if (buttons.length === 0) setTimeout(() => message.remove(), SHOWN_MS);
}

/** @param {number} game */
export function dismiss(game) {
  for (const message of part("toasts").querySelectorAll(`[data-game="${game}"]`)) message.remove();
}
