// What can be done from one position of a replay: play on from it, link to it, save the game.

/** @import { Table } from "./table.js" */
/** @import { Page, Scene } from "./types.js" */
import { button, card, h, quiet, select, show } from "./dom.js";
import { saveRecords } from "./download.js";
import { copy } from "./invitation.js";
import { complain } from "./refusals.js";
import { sitAndGo } from "./seating.js";
import { levelSelect } from "./terms.js";
import { count, seatTitle, shortMove } from "./words.js";

/** @type {[string, string][]} The last two hold either game. */
const FORMATS = [
  ["pgn", "PGN"],
  ["ggf", "GGF"],
  ["transcript", "Transcript"],
  ["jsonl", "JSON lines"],
  ["uva", "UVa"],
];

/**
 * @param {Page} page
 * @param {Table} table
 */
function download({ server }, { game, position }) {
  const format = select(FORMATS.slice(position?.kind === "spot" ? -2 : 0), {
    class: "grow",
    "aria-label": "Format",
  });
  const save = async () => {
    const reply = await server.ask(`export ${game} ${format.value}`);
    if (!reply.ok) return complain(reply);
    saveRecords(`fliplog-${game}`, format.value, reply.text);
  };
  return h("div", { class: "row" }, button("Download", save), format);
}

/**
 * @param {Page} page
 * @param {Table} table
 */
export function tools(page, table) {
  const { server } = page;
  /** @type {Scene | null} */
  let scene = null;
  const rival = select([
    ["vs bot", "The bot"],
    ["vs anyone private", "A friend"],
    ["", "Nobody"],
  ]);
  const level = levelSelect();
  rival.addEventListener("change", () => {
    level.disabled = rival.value !== "vs bot";
  });
  const fork = () => {
    const seating =
      rival.value && `${rival.value} ${level.disabled ? "" : level.value} as ${scene?.mover}`;
    void server.ask(`goto ${scene?.step}`);
    return sitAndGo(page, `fork ${seating}`);
  };
  const advice = h("div", { role: "status" });
  const hint = async () => {
    const asked = scene;
    const [, reply] = await Promise.all([server.ask(`goto ${asked?.step}`), server.ask("hint")]);
    if (!reply.ok) return complain(reply);
    if (asked !== scene) return;
    const { move, lead, exact } = reply;
    const margin = `${exact ? "" : "about "}${count(Math.abs(lead), "disc")} ${lead < 0 ? "behind" : "ahead"}`;
    const outlook = lead === undefined ? "" : `, and ends ${lead ? margin : "level"}`;
    show(
      advice,
      quiet(`${seatTitle(asked?.mover ?? "")} does best with ${shortMove(move)}${outlook}.`),
    );
  };
  const playOn = button("Play on", fork, { class: "grow" });
  const advise = button("Hint", hint, { class: "grow" });
  const element = card(
    "From here",
    h(
      "div",
      { class: "choices" },
      h("label", {}, "Opponent", rival),
      h("label", {}, "Bot level", level),
    ),
    h("div", { class: "row" }, playOn, advise),
    advice,
    download(page, table),
    button("Copy a link to this move", () => copy(location.href)),
  );
  /** @param {Scene | null} next Null for a position that is not the game's. */
  const follow = (next) => {
    const { result, solo, bot } = table.position ?? {};
    scene = next;
    playOn.disabled = !scene?.mover;
    advise.disabled = !scene?.mover;
    advise.hidden = !(result || solo || bot);
    show(advice);
  };
  follow(null);
  return { element, follow };
}
