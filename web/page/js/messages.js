// The dialog of private messages, which also lists who is muted.

/** @import { Letter } from "./inbox.js" */
/** @import { App } from "./types.js" */
import { remark } from "./chat.js";
import { dialog, nameField } from "./dialog.js";
import { h, quiet, show } from "./dom.js";
import { explain } from "./refusals.js";

/** @param {Letter} letter */
export const sender = ({ name, isGuest }) =>
  isGuest && name !== "guest" ? `${name} (guest)` : name;

/**
 * @param {App} app
 * @param {string} [to]
 */
export function openMessages({ inbox, mutes, me }, to) {
  const lines = h("div", {
    class: "chat",
    role: "log",
    "aria-label": "Private messages",
    tabindex: 0,
  });
  const people = h("div", { class: "row" });
  const latest = inbox.letters.findLast(({ name }) => !mutes.has(name) && name !== "guest");
  const name = nameField({ value: to ?? latest?.name, autofocus: !to && !latest });
  const text = h("input", {
    required: true,
    maxlength: 500,
    autocomplete: "off",
    autofocus: Boolean(name.value),
  });
  const send = async () => {
    const reply = await inbox.send(name.value, text.value);
    if (!reply.ok) return explain(reply);
    text.value = "";
    return "";
  };
  const { signal } = dialog(
    "Messages",
    [
      lines,
      people,
      h("label", {}, "To", name),
      h("label", {}, "Private message", text),
      quiet(
        `It reaches only somebody who is here, and the server does not keep it.${me.name ? "" : " To be answered, log in or take a name."}`,
      ),
    ],
    { submits: { send: "Send" }, submit: send },
  );
  const draw = () => {
    const heard = inbox.letters.filter((letter) => letter.isOwn || !mutes.has(letter.name));
    show(lines, ...heard.map((it) => remark(it.isOwn ? `You to ${it.name}` : sender(it), it.text)));
    lines.scrollTop = lines.scrollHeight;
    const senders = heard.filter((letter) => !letter.isOwn).map((letter) => letter.name);
    show(people, ...[...new Set([...senders, ...mutes.names])].map((it) => mutes.toggle(it)));
    inbox.markRead();
  };
  inbox.onChange(draw, signal);
  mutes.onChange(draw, signal);
  draw();
}
