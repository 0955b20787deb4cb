// What can be done from one position of a replay or an analysis: play on from it, and save the game.

/** @import { Message } from "./types.js" */
import { button, h, select } from "./dom.js";
import { saveRecords } from "./download.js";
import { complain } from "./refusals.js";
import { levelSelect } from "./terms.js";

/** @type {[string, string][]} The last two hold either game. */
const FORMATS = [
  ["pgn", "PGN"],
  ["ggf", "GGF"],
  ["transcript", "Transcript"],
  ["jsonl", "JSON lines"],
  ["uva", "UVa"],
];

/**
 * @param {string} name The file's, without its extension.
 * @param {string} kind
 * @param {(format: string) => Promise<Message>} exported
 */
export function download(name, kind, exported) {
  const format = select(FORMATS.slice(kind === "spot" ? -2 : 0), {
    class: "grow",
    "aria-label": "Format",
  });
  const save = async () => {
    const reply = await exported(format.value);
    if (reply.ok) saveRecords(name, format.value, reply.text);
    else complain(reply);
  };
  return h("div", { class: "row" }, button("Download", save), format);
}

/** @param {(seating: string) => unknown} fork It is given the words after "fork". */
export function playOn(fork) {
  /** @type {string | null} */
  let mover = null;
  const rival = select([
    ["vs bot", "The bot"],
    ["vs anyone private", "A friend"],
    ["", "Nobody"],
  ]);
  const level = levelSelect();
  rival.addEventListener("change", () => {
    level.disabled = rival.value !== "vs bot";
  });
  const seating = () =>
    rival.value && `${rival.value} ${level.disabled ? "" : level.value} as ${mover}`;
  const start = button("Play on", () => fork(seating()), { class: "grow", disabled: true });
  return {
    choices: h(
      "div",
      { class: "choices" },
      h("label", {}, "Opponent", rival),
      h("label", {}, "Bot level", level),
    ),
    start,
    /** @param {string | null} seat The side to move, which the reader takes. */
    enable(seat) {
      mover = seat;
      start.disabled = !seat;
    },
  };
}
