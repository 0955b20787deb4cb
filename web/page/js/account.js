// The corner that says who you are, and the dialog that changes it.

/** @import { App, Message } from "./types.js" */
import { takesRegistrations } from "./club.js";
import { closeDialogs, dialog, nameField, notice } from "./dialog.js";
import { button, h, part, quiet, show, svg } from "./dom.js";
import { openMessages } from "./messages.js";
import { explain, isAboutName } from "./refusals.js";
import { toast } from "./toasts.js";

/** @param {"current" | "new"} which */
const passwordField = (which, required = true) =>
  h("input", { type: "password", autocomplete: `${which}-password`, required });

/**
 * A new password, typed twice.
 * @param {string} label
 */
function newPassword(label, value = "") {
  const [first, again] = [passwordField("new"), passwordField("new")];
  first.value = value;
  return {
    fields: [h("label", {}, label, first), h("label", {}, "The same again", again)],
    value: () => first.value,
    problem: () => (first.value === again.value ? "" : "The two passwords differ."),
  };
}

/**
 * @param {Message} reply
 * @param {string} name
 */
function problemOf(reply, name) {
  if (reply.ok) return;
  return isAboutName(reply)
    ? `Nobody can be called ${name}. Choose another name.`
    : explain(reply, { "name-taken": "That name is taken. If it is yours, log in." });
}

/**
 * @param {App} app
 * @param {string} [why]
 */
export function askWho(app, why) {
  const name = nameField({ autocomplete: "username", value: app.me.name });
  const password = passwordField("current", false);
  const submit = async (/** @type {string} */ verb) => {
    if (verb === "login" && !password.value.trim()) return "An account needs a password.";
    return problemOf(await app.me.become(verb, name.value, password.value), name.value);
  };
  const register = () => {
    closeDialogs();
    askToRegister(app, name.value, password.value);
  };
  dialog(
    "Who are you?",
    [
      why && h("p", {}, why),
      h("label", {}, "Name", name),
      h("label", {}, "Password", password),
      h(
        "div",
        { class: "row" },
        h(
          "p",
          { class: "quiet grow" },
          "An account gives you ratings, tournaments, and your games on any device.",
        ),
        button("Register…", register),
      ),
    ],
    { submits: { login: "Log in", name: "Go on as a guest" }, submit },
  );
}

/**
 * @param {App} app
 * @param {string} typedName
 */
export function askToRegister({ me, keys }, typedName, typedPassword = "") {
  if (!takesRegistrations()) {
    const why = "This club's operator makes the accounts, so ask for one. You can play as a guest.";
    return notice("Register", [h("p", {}, why)]);
  }
  const name = nameField({ autocomplete: "username", value: typedName });
  const password = newPassword("Password", typedPassword);
  const submit = async () => {
    if (password.problem()) return password.problem();
    const reply = await me.become("register", name.value, password.value());
    if (reply.ok) keys.handToAccount();
    return problemOf(reply, name.value);
  };
  const kept = quiet("Your games, lessons and puzzles go with you.");
  return dialog("Register", [h("label", {}, "Name", name), ...password.fields, kept], {
    submits: { register: "Register" },
    submit,
  });
}

/** @param {App} app */
export function askForNewPassword({ me }) {
  const current = passwordField("current");
  const password = newPassword("New password");
  const submit = async () => {
    if (password.problem()) return password.problem();
    const reply = await me.changePassword(current.value, password.value());
    if (!reply.ok) return explain(reply, { "bad-login": "The current password is wrong." });
    toast("Your password is changed.");
  };
  const effects = quiet("This ends your logins on other devices, and removes your SSH keys.");
  dialog(
    "Change your password",
    [h("label", {}, "Current password", current), ...password.fields, effects],
    { submits: { change: "Change it" }, submit },
  );
}

/** @param {App} app */
export function askToClose({ me, go }) {
  const password = passwordField("current");
  const erases = h("input", { type: "checkbox" });
  const submit = async () => {
    const reply = await me.close(erases.checked ? "erase" : "unregister", password.value);
    if (!reply.ok) return explain(reply, { "bad-login": "The password is wrong." });
    if (!erases.checked) return;
    go("/");
    toast("Your account is erased.");
  };
  const fields = [
    h("p", {}, "This cannot be undone. Your games stay, so that your opponents' records stand."),
    h("label", { class: "row" }, erases, "Erase my name and all that I wrote"),
    quiet("Otherwise those stay too, and nobody can take the name again."),
    h("label", {}, "Password", password),
  ];
  dialog("Close your account", fields, { submits: { close: "End my account" }, submit });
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
    me.name && h("a", { href: me.account ? `/players/${me.account}` : "/progress" }, me.name),
    messages,
    me.account ? button("Log out", () => me.logOut()) : button("Log in", () => askWho(app)),
  );
}
