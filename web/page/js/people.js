// How one person is named: to the server, and to the reader.

/** @import { Person, Position } from "./types.js" */
import { h } from "./dom.js";

const SHOWN_TAG_LENGTH = 6;

/**
 * What a command calls them. Many guests can have one name, so a guest's has their tag.
 * @param {Person} person
 */
export const handleOf = ({ name, tag }) => (tag ? `${name}#${tag}` : name);

/**
 * @param {string} handle
 * @returns {Person}
 */
export function personOf(handle) {
  const [name = "", tag] = handle.split("#");
  return { name, tag };
}

/**
 * The name with enough of a guest's tag to tell them from their namesakes.
 * @param {Person} person
 */
export const taggedName = ({ name, tag }) =>
  handleOf({ name, tag: tag?.slice(0, SHOWN_TAG_LENGTH) });

/**
 * Only a tag tells apart the guests who have no name.
 * @param {Person} person
 */
export const nameOf = (person) => (person.name === "guest" ? taggedName(person) : person.name);

/**
 * The name, marked if it is a guest's, which anybody could have taken.
 * @param {Person} person
 */
export function markedName(person) {
  const isNamedGuest = person.identity === "guest" && person.name !== "guest";
  return isNamedGuest ? `${person.name} (guest)` : nameOf(person);
}

/**
 * @param {Position} position
 * @param {string} seat
 * @returns {Person}
 */
export const personAt = ({ players, identities, tags }, seat) => ({
  name: players[seat] ?? "guest",
  identity: identities[seat] ?? "guest",
  tag: tags?.[seat] ?? undefined,
});

/**
 * A name that opens the menu of name-menu.js.
 * @param {Person} person
 * @param {string} label
 * @param {string} [place] Of the line of chat that it stands before, as `moderate hide` names it.
 */
export const nameButton = (person, label = markedName(person), place) =>
  h(
    "button",
    {
      type: "button",
      class: "name",
      "aria-haspopup": "dialog",
      "data-person": handleOf(person),
      "data-identity": person.identity ?? "guest",
      "data-place": place,
    },
    label,
  );

/** @param {string} name */
export const memberButton = (name) => nameButton({ name, identity: "account" });
