// One line of any chat.

/** @import { App, GameEvent, Person, Position } from "./types.js" */
import { h } from "./dom.js";
import { nameButton, personAt } from "./people.js";
import { who } from "./words.js";

/**
 * @typedef {object} Line
 * @property {Person} person
 * @property {string} speaker How the person is shown.
 * @property {string} text
 * @property {boolean} isOwn
 * @property {string} [place] As `moderate hide` names it. A private message has none.
 */

/**
 * What a player said in a game.
 * @param {App} app
 * @param {Position} position
 * @param {string | null} ownSeat
 * @param {Extract<GameEvent, {event: "said"}>} said
 * @returns {Line}
 */
export function playersLine({ me }, position, ownSeat, { seq, seat, text }) {
  const person = personAt(position, seat);
  const isOwn = ownSeat === seat || ownSeat === "both" || me.is(person);
  return {
    person,
    speaker: who(position, seat),
    text,
    isOwn,
    place: `log ${position.game} ${seq}`,
  };
}

/** @param {Line} line */
export function remark({ person, speaker, text, isOwn, place }) {
  const name = isOwn ? speaker : nameButton(person, speaker, place);
  return h("p", {}, h("b", {}, name), " ", h("bdi", {}, text));
}
