// The dialog of private messages, which also lists who is muted.

/** @import { Letter } from "./inbox.js" */
/** @import { App, Person } from "./types.js" */
import { dialog, handleField } from "./dialog.js";
import { h, quiet, show } from "./dom.js";
import { handleOf, markedName, nameOf } from "./people.js";
import { explain } from "./refusals.js";
import { remark } from "./remarks.js";
import { chatLog } from "./say.js";

const UNANSWERED = "The server did not answer, so this may not have arrived.";

/**
 * @param {App} app
 * @param {Person} [to]
 */
export function openMessages(app, to) {
  const { inbox, mutes } = app;
  const lines = chatLog("Private messages");
  const unmuteButtons = h("div", { class: "row" });
  const addressee = to ?? inbox.letters.findLast((letter) => !mutes.has(letter));
  const handle = handleField({ value: addressee && handleOf(addressee), autofocus: !addressee });
  const text = h("input", {
    required: true,
    maxlength: 500,
    autocomplete: "off",
    autofocus: Boolean(addressee),
  });
  const send = async () => {
    const reply = await inbox.send(handle.value, text.value);
    if (!reply.ok) return explain(reply, { offline: UNANSWERED });
    text.value = "";
    return "";
  };
  const { signal } = dialog(
    "Messages",
    [
      lines,
      unmuteButtons,
      h("label", {}, "To", handle),
      h("label", {}, "Private message", text),
      quiet("It reaches only somebody who is here, and the server does not keep it."),
    ],
    { submits: { send: "Send" }, submit: send },
  );
  /** @param {Letter} letter */
  const line = (letter) => {
    const isOwn = Boolean(letter.isOwn);
    const speaker = isOwn ? `You to ${nameOf(letter)}` : markedName(letter);
    return remark({ person: letter, speaker, text: letter.text, isOwn });
  };
  const draw = () => {
    show(lines, ...inbox.letters.filter((it) => it.isOwn || !mutes.has(it)).map(line));
    lines.scrollTop = lines.scrollHeight;
    show(unmuteButtons, ...mutes.people.map((person) => mutes.toggle(person)));
    inbox.markRead(() => true);
  };
  inbox.onChange(draw, signal);
  mutes.onChange(draw, signal);
  draw();
  // Another tab or device may have changed the list.
  void mutes.read();
}
