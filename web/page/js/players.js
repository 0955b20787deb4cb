// The two players above the board, with their discs and clocks.

/** @import { Position } from "./types.js" */
import { h, show } from "./dom.js";
import { nameButton, personAt } from "./people.js";
import { LOW_TIME_MS, clockFace, playerName, seatTitle } from "./words.js";

/**
 * @param {string[]} rows
 * @param {string} mark
 */
export const tally = (rows, mark) => rows.join("").split(mark).length - 1;

export class Players {
  element = h("div", { class: "players" });
  #tick = () => {};

  #table;

  /**
   * @param {{seat: string | null}} table
   * @param {AbortSignal} signal
   */
  constructor(table, signal) {
    this.#table = table;
    const ticks = setInterval(() => this.#tick(), 100);
    signal.addEventListener("abort", () => clearInterval(ticks));
  }

  /**
   * @param {Position} position
   * @param {number | null} readAt When its clocks were read. With null they stand still.
   */
  draw(position, readAt) {
    const seats = Object.keys(position.players);
    show(
      this.element,
      ...seats.map((seat, index) => {
        const name = playerName(position, seat);
        const person = personAt(position, seat);
        const isYou = this.#table.seat === seat && name === "guest";
        const hasMenu = !isYou && (position.identities[seat] === "account" || person.tag);
        const discs = position.kind === "othello" && tally(position.board, index ? "W" : "B");
        return h(
          "div",
          {
            class: position.turn === seat ? "player to-move" : "player",
            role: "group",
            "aria-label": seatTitle(seat),
          },
          h("span", { class: `chip ${seat}` }),
          hasMenu ? nameButton(person, name) : h("span", { class: "name" }, isYou ? "You" : name),
          discs !== false &&
            h(
              "span",
              { class: "count" },
              discs,
              h("span", { class: "unseen" }, discs === 1 ? " disc" : " discs"),
            ),
          position.clocks && h("span", { class: "clock", role: "timer" }),
        );
      }),
    );
    const faces = [...this.element.querySelectorAll(".clock")];
    this.#tick = () => {
      for (const [index, seat] of seats.entries()) {
        const isRunning = position.turn === seat && !position.awaited;
        const spent = readAt !== null && isRunning ? performance.now() - readAt : 0;
        const face = faces[index];
        const left = Math.max(0, (position.clocks?.[seat] ?? 0) - spent);
        if (face) show(face, clockFace(left));
        face?.classList.toggle("low", left < LOW_TIME_MS);
      }
    };
    this.#tick();
  }
}
