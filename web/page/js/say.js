// The lines of a chat, and the field in which we write.

/** @import { Message, Page } from "./types.js" */
import { h } from "./dom.js";
import { problemLine } from "./problem.js";

/** @param {string} label */
export const chatLog = (label) =>
  h("div", { class: "chat", role: "log", "aria-label": label, tabindex: 0 });

/**
 * @param {Page} page
 * @param {object} chat
 * @param {string} chat.label The field's.
 * @param {string} chat.action The button's.
 * @param {(text: string) => Promise<Message>} chat.send
 * @param {() => boolean} [chat.mayWrite]
 */
export function sayForm({ server, signal }, { label, action, send, mayWrite = () => true }) {
  const problem = problemLine(server, signal);
  const input = h("input", {
    class: "grow",
    maxlength: 500,
    "aria-label": label,
    placeholder: "Say something",
    autocomplete: "off",
    input: problem.clear,
  });
  /** @type {string | undefined} The place of our latest line that the chat has. */
  let latest;
  /** @type {{text: string, after?: string} | null} A line whose reply was lost. */
  let inDoubt = null;
  const submit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const [text, after] = [input.value.trim(), latest];
    if (!text || !mayWrite()) return;
    input.value = "";
    const reply = await send(text);
    if (reply.ok) return problem.clear();
    input.value ||= text;
    inDoubt = reply.error === "offline" ? { text, after } : null;
    problem.tell(reply);
  };
  return {
    form: h("form", { class: "row", submit }, input, h("button", {}, action)),
    problem: problem.element,
    /**
     * Takes a line out of the field again, if it turns out to have arrived.
     * @param {{text: string, place?: string} | undefined} own Our latest line in the chat.
     */
    noteOwn(own) {
      latest = own?.place;
      if (!inDoubt || own?.text !== inDoubt.text || latest === inDoubt.after) return;
      if (input.value.trim() === inDoubt.text) input.value = "";
      inDoubt = null;
    },
  };
}
