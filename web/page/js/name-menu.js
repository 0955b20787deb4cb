// What can be done with a person, from wherever their name is shown.

/** @import { App, Person } from "./types.js" */
import { menu } from "./dialog.js";
import { openMessages } from "./messages.js";
import { askMeasure, hideLine } from "./moderation.js";
import { personOf, taggedName } from "./people.js";
import { askTerms } from "./seating.js";

/**
 * @param {App} app
 * @param {Person} person
 * @param {string} [place] Of the line of chat that the name stands before.
 */
function openMenu(app, person, place) {
  const { me, mutes, go } = app;
  const isAccount = person.identity === "account";
  const profile = () => go(isAccount ? `/players/${person.name}` : "/progress");
  if (me.is(person)) return profile();
  /** @type {Record<string, () => unknown>} */
  const choices = {};
  if (isAccount) choices.Profile = profile;
  choices.Challenge = () => askTerms(app, person);
  choices.Write = () => openMessages(app, person);
  if (mutes.has(person)) choices.Unmute = () => mutes.unmute(person);
  else choices.Mute = () => mutes.mute(person);
  if (me.isModerator) choices.Moderate = () => askMeasure(app, person);
  if (me.isModerator && place) choices["Hide the line"] = () => hideLine(app, place);
  menu(isAccount ? person.name : `${taggedName(person)}, a guest`, choices);
}

/** @param {App} app */
export function openMenusOfNames(app) {
  document.addEventListener("click", ({ target }) => {
    const name = target instanceof Element && target.closest("button.name");
    if (!(name instanceof HTMLElement)) return;
    const { person = "", identity, place } = name.dataset;
    openMenu(app, { ...personOf(person), identity }, place);
  });
}
