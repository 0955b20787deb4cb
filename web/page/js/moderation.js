// What a moderator can do to a person and to a line of chat.

/** @import { App, Person } from "./types.js" */
import { dialog } from "./dialog.js";
import { button, h, select } from "./dom.js";
import { handleOf, nameOf, taggedName } from "./people.js";
import { complain, explain } from "./refusals.js";
import { toast } from "./toasts.js";

/**
 * @param {App} app
 * @param {Person} person
 */
export function askMeasure({ server }, person) {
  const handle = handleOf(person);
  const measure = select([
    [`silence ${handle} 60`, "Silence for an hour"],
    [`silence ${handle} 1440`, "Silence for a day"],
    [`silence ${handle} 0`, "Let speak again"],
    [`kick ${handle}`, "Kick"],
    [`ban ${handle}`, "Ban"],
    [`unban ${handle}`, "Lift the ban"],
  ]);
  const submit = async () => {
    const reply = await server.ask(`moderate ${measure.value}`);
    if (!reply.ok) return explain(reply);
    toast("It is done.");
  };
  dialog(`Moderate ${taggedName(person)}`, [h("label", {}, "Measure", measure)], {
    submits: { order: "Do it" },
    submit,
  });
}

/**
 * @param {App} app
 * @param {Person} person
 */
export const moderateButton = (app, person) =>
  app.me.isModerator &&
  !app.me.is(person) &&
  button(`Moderate ${nameOf(person)}`, () => askMeasure(app, person), { class: "minor" });

/**
 * @param {App} app
 * @param {string} place As `moderate hide` names it.
 */
export async function hideLine({ server }, place) {
  if (!confirm("Hide this line from everyone, for good?")) return;
  const reply = await server.ask(`moderate hide ${place}`);
  if (!reply.ok) complain(reply);
}
