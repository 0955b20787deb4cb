// Asks the engine for one move.

/** @import { Message } from "./types.js" */
import { button, h, quiet, show } from "./dom.js";
import { complain } from "./refusals.js";
import { count, placeInWords, seatTitle } from "./words.js";

/** @param {Message} hint */
function sentence({ seat, move, lead, exact }) {
  const margin = `${exact ? "" : "about "}${count(Math.abs(lead), "disc")} ${lead < 0 ? "behind" : "ahead"}`;
  const outlook = lead === undefined ? "" : `, and ends ${lead ? margin : "level"}`;
  return `${seatTitle(seat)} does best with ${placeInWords(move)}${outlook}.`;
}

/** @param {() => Promise<Message>} ask */
export function hinter(ask) {
  const advice = h("div", { role: "status" });
  let positions = 0;
  const press = async () => {
    const askedAt = positions;
    const reply = await ask();
    if (!reply.ok) complain(reply);
    else if (askedAt === positions) show(advice, quiet(sentence(reply)));
  };
  const start = button("Hint", press, { class: "grow" });
  return {
    start,
    advice,
    /** @type {(hasMove: boolean, isAllowed: boolean) => void} For each new position. */
    follow(hasMove, isAllowed) {
      positions += 1;
      start.disabled = !hasMove;
      start.hidden = !isAllowed;
      show(advice);
    },
  };
}
