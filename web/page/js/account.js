// The corner that says who you are, and the dialog that changes it.

/** @import { Identity } from "./identity.js" */
import { button, h, part, quiet, show } from "./dom.js";
import { playerLink } from "./lists.js";

/**
 * @param {Identity} me
 * @param {() => void} changed
 */
function ask(me, changed) {
  const name = h("input", {
    required: true,
    pattern: "[A-Za-z][A-Za-z0-9_\\-]{1,19}",
    title: "2 to 20 letters, digits, _ or -",
    autocomplete: "username",
    autocapitalize: "off",
    value: me.name,
  });
  const password = h("input", { type: "password", autocomplete: "current-password" });
  const problem = h("p", { class: "problem", role: "alert" });
  const submit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const reply = await me.become(
      event.submitter?.getAttribute("value") ?? "login",
      name.value,
      password.value,
    );
    if (!reply.ok) return show(problem, reply.message.replace(/ (Type\b|If it is yours).*/, ""));
    dialog.close();
    changed();
  };
  const form = h(
    "form",
    { class: "stack", submit },
    h("h2", { id: "login-title" }, "Who are you?"),
    h("label", {}, "Name", name),
    h("label", {}, "Password", password),
    problem,
    h(
      "div",
      { class: "row" },
      h("button", { value: "login", class: "primary grow" }, "Log in"),
      h("button", { value: "register", class: "grow" }, "Register"),
    ),
    quiet(
      "An account gives you ratings, tournaments, and your games on any device. A guest needs no password.",
    ),
    h(
      "div",
      { class: "row" },
      h("button", { value: "name", class: "grow" }, "Go on as a guest"),
      button("Close", () => dialog.close()),
    ),
  );
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": "login-title", close: () => dialog.remove() },
    form,
  );
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {Identity} me
 * @param {() => void} changed
 */
export function drawAccount(me, changed) {
  if (me.isAccount && me.name)
    show(
      part("account"),
      playerLink(me.name),
      button("Log out", () => me.logOut().then(changed)),
    );
  else
    show(
      part("account"),
      me.name && h("span", { class: "quiet" }, me.name),
      button("Log in", () => ask(me, changed)),
    );
}
