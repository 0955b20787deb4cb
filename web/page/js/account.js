// The corner that says who you are, and the dialog that changes it.

/** @import { App } from "./types.js" */
import { dialog, nameField } from "./dialog.js";
import { button, h, part, quiet, show, svg } from "./dom.js";
import { playerLink } from "./lists.js";
import { openMessages } from "./messages.js";
import { explain, isAboutName } from "./refusals.js";

/**
 * @param {App} app
 * @param {string} [why]
 */
export function askWho({ me, keys }, why) {
  const name = nameField({ autocomplete: "username", value: me.name });
  const password = h("input", { type: "password", autocomplete: "current-password" });
  const submit = async (/** @type {string} */ verb) => {
    if (verb !== "name" && !password.value.trim()) return "An account needs a password.";
    const reply = await me.become(verb, name.value, password.value);
    if (reply.ok && verb === "register") keys.handToAccount();
    if (reply.ok) return;
    return isAboutName(reply)
      ? `Nobody can be called ${name.value}. Choose another name.`
      : explain(reply, { "name-taken": "That name is taken. If it is yours, log in." });
  };
  dialog(
    "Who are you?",
    [
      why && h("p", {}, why),
      h("label", {}, "Name", name),
      h("label", {}, "Password", password),
      quiet(
        "An account gives you ratings, tournaments, and your games on any device. A guest needs no password.",
      ),
    ],
    { submits: { login: "Log in", register: "Register", name: "Go on as a guest" }, submit },
  );
}

/** @param {App} app */
export function askToClose({ me }) {
  const password = h("input", {
    type: "password",
    autocomplete: "current-password",
    required: true,
  });
  const submit = async () => {
    const reply = await me.close(password.value);
    return reply.ok ? undefined : explain(reply, { "bad-login": "The password is wrong." });
  };
  const kept =
    "This cannot be undone, and nobody can take the name again. The log is never rewritten, so it keeps your name, games, ratings and public chat, and the hashes of your passwords.";
  dialog("Close your account", [h("p", {}, kept), h("label", {}, "Password", password)], {
    submits: { close: "Close it for good" },
    submit,
  });
}

/** @param {App} app */
export function drawAccount(app) {
  const { me } = app;
  const messages = h(
    "button",
    { type: "button", class: "icon", "aria-label": "Messages", click: () => openMessages(app) },
    svg(
      "svg",
      { viewBox: "0 0 20 16", "aria-hidden": "true" },
      svg("path", { d: "M1 1h18v14H1zM1 2l9 7 9-7" }),
    ),
  );
  show(
    part("account"),
    me.account ? playerLink(me.account) : me.name && h("span", { class: "quiet" }, me.name),
    messages,
    me.account ? button("Log out", () => me.logOut()) : button("Log in", () => askWho(app)),
  );
}
