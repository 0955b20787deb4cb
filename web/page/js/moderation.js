// What a moderator can do to a person and to a line of chat.

/** @import { App } from "./types.js" */
import { dialog } from "./dialog.js";
import { button, h, select } from "./dom.js";
import { complain, explain } from "./refusals.js";
import { toast } from "./toasts.js";

/**
 * @param {App} app
 * @param {string} name
 */
function askMeasure({ server }, name) {
  const measure = select([
    [`silence ${name} 60`, "Silence for an hour"],
    [`silence ${name} 1440`, "Silence for a day"],
    [`silence ${name} 0`, "Let speak again"],
    [`kick ${name}`, "Kick"],
    [`ban ${name}`, "Ban"],
    [`unban ${name}`, "Lift the ban"],
  ]);
  const submit = async () => {
    const reply = await server.ask(`moderate ${measure.value}`);
    return reply.ok ? void toast("It is done.") : explain(reply);
  };
  dialog(`Moderate ${name}`, [h("label", {}, "Measure", measure)], {
    submits: { order: "Do it" },
    submit,
  });
}

/**
 * @param {App} app
 * @param {string} name
 */
export const moderateButton = (app, name) =>
  app.me.isModerator &&
  !app.me.isCalled(name) &&
  name !== "guest" &&
  button(`Moderate ${name}`, () => askMeasure(app, name), { class: "minor" });

/**
 * @param {App} app
 * @param {string} place As `moderate hide` names it.
 */
export function hideButton({ me, server }, place) {
  const hide = async () => {
    const reply =
      confirm("Hide this line from everyone, for good?") &&
      (await server.ask(`moderate hide ${place}`));
    if (reply && !reply.ok) complain(reply);
  };
  return me.isModerator && button("Hide", hide, { class: "minor", "data-place": place });
}
