// A form in a modal dialog.

/** @import { Attributes, Child } from "./dom.js" */
import { button, h, show } from "./dom.js";

const NAME = "[A-Za-z][A-Za-z0-9_\\-]{1,19}";

/** @param {Attributes} attributes */
export const nameField = (attributes) =>
  h("input", {
    required: true,
    pattern: NAME,
    title: "2 to 20 letters, digits, _ or -, starting with a letter",
    autocomplete: "off",
    autocapitalize: "off",
    ...attributes,
  });

/**
 * For somebody else's name, which may have a guest's tag.
 * @param {Attributes} attributes
 */
export const handleField = (attributes) =>
  nameField({ pattern: `${NAME}(#[0-9a-fA-F]{4,20})?`, ...attributes });

export function closeDialogs() {
  for (const open of document.querySelectorAll("dialog")) open.close();
}

/** The problem that a dialog shows may have been the lack of a connection. */
export function clearDialogProblems() {
  for (const problem of document.querySelectorAll("dialog .problem")) show(problem);
}

/**
 * A dialog with nothing to send.
 * @param {string} title
 * @param {Child[]} content
 */
export const notice = (title, content) =>
  dialog(title, content, { submits: {}, submit: async () => {} });

/**
 * A dialog that closes as one of its choices is made.
 * @param {string} title
 * @param {Record<string, () => unknown>} choices By label.
 */
export function menu(title, choices) {
  const buttons = Object.entries(choices).map(([label, choose]) =>
    button(label, () => {
      list.closest("dialog")?.close();
      void choose();
    }),
  );
  /** @type {HTMLElement} */
  const list = h("div", { class: "choices" }, ...buttons);
  notice(title, [list]);
}

/**
 * @param {string} title
 * @param {Child[]} fields
 * @param {object} actions
 * @param {Record<string, string>} actions.submits Labels by value. The first is the main one.
 * @param {(value: string) => Promise<string | void>} actions.submit A text that it gives is shown
 *   as the problem, and keeps the dialog open even if it is empty.
 * @returns {{signal: AbortSignal}} It is aborted when the dialog closes.
 */
export function dialog(title, fields, { submits, submit }) {
  const problem = h("p", { class: "problem", role: "alert" });
  const closing = new AbortController();
  const buttons = Object.entries(submits).map(([value, label], index) =>
    h("button", { value, class: index ? "grow" : "primary grow" }, label),
  );
  const send = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    if (buttons[0]?.ariaDisabled) return;
    show(problem);
    for (const it of buttons) it.ariaDisabled = "true";
    const text = await submit((event.submitter ?? buttons[0])?.getAttribute("value") ?? "");
    for (const it of buttons) it.ariaDisabled = null;
    if (typeof text === "string") show(problem, text || null);
    else element.close();
  };
  const close = () => {
    element.remove();
    closing.abort();
  };
  /** @type {HTMLDialogElement} */
  const element = h(
    "dialog",
    { "aria-label": title, close },
    h(
      "form",
      { class: "stack", submit: send, input: () => show(problem) },
      h("h2", {}, title),
      ...fields,
      problem,
      h(
        "div",
        { class: "row" },
        ...buttons,
        button("Close", () => element.close()),
      ),
    ),
  );
  document.body.append(element);
  element.showModal();
  return closing;
}
