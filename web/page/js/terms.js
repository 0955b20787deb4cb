// The fields that choose what is played, and the words of the protocol that they come to.

import { h, select } from "./dom.js";
import { kept } from "./storage.js";
import { count } from "./words.js";

const SPOT_SIZES = Array.from({ length: 49 }, (_, index) => index + 2);
const CLOCKS = ["1+0", "3+2", "5+3", "10+5", "15+10", "30+0"];
const DAYS = [1, 3, 7, 14];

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

/**
 * Has the fields begin as they were last set, in any form.
 * @param {Record<string, HTMLInputElement | HTMLSelectElement>} fields
 */
export function remember(fields) {
  const stored = () => kept.get("terms") ?? {};
  for (const [name, field] of Object.entries(fields)) {
    const isBox = field instanceof HTMLInputElement && field.type === "checkbox";
    const value = stored()[name];
    if (isBox) field.checked = Boolean(value);
    else if (value !== undefined) field.value = value;
    field.addEventListener("change", () =>
      kept.set("terms", { ...stored(), [name]: isBox ? field.checked : field.value }),
    );
  }
}

/** @param {{canRate: boolean, hasSides?: boolean}} options */
export function termsFields({ canRate, hasSides = true }) {
  const game = select([["othello", "Othello"]]);
  for (const size of SPOT_SIZES) game.add(new Option(`Spot ${size}×${size}`, `spot ${size}`));
  const clock = select([["", "None"]]);
  for (const choice of CLOCKS) clock.add(new Option(choice));
  for (const days of DAYS) clock.add(new Option(`${count(days, "day")} a move`, `days ${days}`));
  clock.add(new Option("Other"));
  const side = select([
    ["", "Either"],
    ["first", "First"],
    ["second", "Second"],
  ]);
  const minutes = numberField("Minutes each", 1440, 10);
  const seconds = numberField("Seconds a move", 3600, 0);
  const rated = h("input", { type: "checkbox" });
  const opening = h("input", { type: "checkbox" });
  const openingField = h(
    "label",
    { class: "row wide" },
    opening,
    "Begin with a random, level opening",
  );
  remember({ game, clock, side, minutes: minutes.input, seconds: seconds.input, rated, opening });
  const reveal = () => {
    openingField.hidden = game.value !== "othello";
    for (const { label } of [minutes, seconds]) label.hidden = clock.value !== "Other";
  };
  for (const field of [game, clock]) field.addEventListener("change", reveal);
  reveal();
  const time = () => {
    if (clock.value === "Other") return `clock ${+minutes.input.value}+${+seconds.input.value}`;
    return clock.value.includes("+") ? `clock ${clock.value}` : clock.value;
  };
  return {
    element: h(
      "div",
      { class: "choices" },
      h("label", {}, "Game", game),
      h("label", {}, "Clock", clock),
      minutes.label,
      seconds.label,
      hasSides && h("label", {}, "You move", side),
      openingField,
      canRate && h("label", { class: "row wide" }, rated, "Rated, against people"),
    ),
    isOthello: () => game.value === "othello",
    game: () =>
      `${game.value} ${time()} ${opening.checked && !openingField.hidden ? "opening random" : ""}`,
    stakes: () => (canRate && rated.checked ? "rated" : ""),
    side() {
      const [first, second] =
        game.value === "othello" ? ["black", "white"] : ["player1", "player2"];
      return side.value && `as ${side.value === "first" ? first : second}`;
    },
  };
}
