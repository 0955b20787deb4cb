// One line of any chat, with a way to mute or moderate the one person who said it.

/** @import { App, GameEvent, Person, Position } from "./types.js" */
import { dialog } from "./dialog.js";
import { button, h } from "./dom.js";
import { askMeasure, hideLine } from "./moderation.js";
import { handleOf, nameOf, personAt } from "./people.js";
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
const wordsOf = ({ speaker, text }) => [h("b", {}, speaker), " ", h("bdi", {}, text)];

/**
 * @param {App} app
 * @param {Line} line
 */
function askAboutLine(app, line) {
  const { person, place = "" } = line;
  /** @type {Record<string, string>} */
  const submits = { mute: "Mute" };
  if (app.me.isModerator) submits.moderate = "Moderate";
  if (app.me.isModerator && place) submits.hide = "Hide the line";
  const submit = async (/** @type {string} */ choice) => {
    if (choice === "hide") return hideLine(app, place);
    if (choice === "mute") return app.mutes.mute(person);
    askMeasure(app, person);
  };
  const quotation = h("div", { class: "chat" }, h("p", {}, ...wordsOf(line)));
  dialog(`A line from ${nameOf(person)}`, [quotation], { submits, submit });
}

/**
 * @param {App} app
 * @param {Line} line
 */
export function remark(app, line) {
  const { person, place, isOwn } = line;
  const label = `${app.me.isModerator ? "Mute or moderate" : "Mute"} ${nameOf(person)}…`;
  const more = button("⋯", () => askAboutLine(app, line), {
    class: "minor",
    "aria-label": label,
    title: label,
  });
  const attributes = { "data-person": handleOf(person), "data-place": place };
  return h("p", attributes, ...wordsOf(line), !isOwn && more);
}
