// What a moderator can do.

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
    [`ban ${handle} hide`, "Ban, and hide all that they wrote, for good"],
    [`unban ${handle}`, "Lift the ban"],
    [`hide name ${handle}`, "Hide their name everywhere"],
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
 * @param {string} question
 * @param {string} measure What follows `moderate`.
 */
async function orderIfSure({ server }, question, measure) {
  if (!confirm(question)) return;
  const reply = await server.ask(`moderate ${measure}`);
  if (!reply.ok) complain(reply);
}

/**
 * @param {App} app
 * @param {string} place As `moderate hide` names it.
 */
export const hideLine = (app, place) =>
  orderIfSure(app, "Hide this line from everyone, for good?", `hide ${place}`);

/**
 * @param {App} app
 * @param {string} label
 * @param {string} measure What follows `moderate`.
 */
export const measureButton = (app, label, measure) =>
  app.me.isModerator &&
  button(label, () => orderIfSure(app, `${label}? That cannot be undone.`, measure), {
    class: "minor",
  });

/** @param {App} app */
export function announceButton({ server, me }) {
  const ask = () => {
    const text = h("input", { required: true, maxlength: 500, autocomplete: "off" });
    const submit = async () => {
      const reply = await server.ask(`moderate announce ${text.value}`);
      return reply.ok ? undefined : explain(reply);
    };
    dialog("Announce", [h("label", {}, "To everybody who is connected", text)], {
      submits: { send: "Send" },
      submit,
    });
  };
  return me.isModerator && button("Announce to all", ask, { class: "minor" });
}
