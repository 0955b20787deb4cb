// Short messages that go by themselves. What needs an answer is in waiting.js instead.

import { h, part } from "./dom.js";

const SHOWN_MS = 6000;
const MOST_SHOWN = 3;

/** @param {string} text */
export function toast(text, { isProblem = false } = {}) {
  const corner = part("toasts");
  const message = h("p", { class: isProblem && "problem" }, text);
  for (const shown of [...corner.children]) if (shown.textContent === text) shown.remove();
  corner.append(message);
  if (corner.childElementCount > MOST_SHOWN) corner.firstElementChild?.remove();
  setTimeout(() => message.remove(), SHOWN_MS);
}

export function clearProblems() {
  for (const message of part("toasts").querySelectorAll(".problem")) message.remove();
}
