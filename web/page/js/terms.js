// The fields that choose what is played, and the words of the protocol that they come to.

import { h, select } from "./dom.js";

const SPOT_SIZES = Array.from({ length: 49 }, (_, index) => index + 2);
const CLOCKS = ["1+0", "3+2", "5+3", "10+5", "15+10", "30+0"];

export function levelSelect() {
  const level = select([
    ["1", "1, easy"],
    ["2", "2"],
    ["3", "3"],
    ["4", "4"],
    ["5", "5, strong"],
  ]);
  level.value = "2";
  return level;
}

/**
 * @param {string} label
 * @param {number} most
 * @param {number} [value]
 */
export function numberField(label, most, value) {
  const input = h("input", { type: "number", min: 0, max: most, step: "any", value });
  return { input, label: h("label", {}, label, input) };
}

/** @param {{canRate: boolean, hasSides?: boolean}} options */
export function termsFields({ canRate, hasSides = true }) {
  const game = select([["othello", "Othello"]]);
  for (const size of SPOT_SIZES) game.add(new Option(`Spot ${size}×${size}`, `spot ${size}`));
  const clock = select([["", "None"]]);
  for (const choice of [...CLOCKS, "Other"]) clock.add(new Option(choice));
  const side = select([
    ["first", "First"],
    ["second", "Second"],
  ]);
  const [minutes, seconds] = [
    numberField("Minutes each", 1440, 10),
    numberField("Seconds a move", 3600, 0),
  ];
  const rated = h("input", { type: "checkbox" });
  const reveal = () => (minutes.label.hidden = seconds.label.hidden = clock.value !== "Other");
  clock.addEventListener("change", reveal);
  reveal();
  const time = () =>
    clock.value === "Other" ? `${+minutes.input.value}+${+seconds.input.value}` : clock.value;
  return {
    element: h(
      "div",
      { class: "choices" },
      h("label", {}, "Game", game),
      h("label", {}, "Clock", clock),
      minutes.label,
      seconds.label,
      hasSides && h("label", {}, "You move", side),
      canRate && h("label", { class: "row wide" }, rated, "Rated, against people"),
    ),
    game: () => `${game.value}${time() && ` clock ${time()}`}`,
    stakes: () => (rated.checked ? "rated" : ""),
    side: () =>
      side.value === "first" ? "" : `as ${game.value === "othello" ? "white" : "player2"}`,
  };
}
