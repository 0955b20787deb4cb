// The lobby's chat.

/** @import { Message, Page } from "./types.js" */
import { askWho } from "./account.js";
import { chatParts } from "./chat.js";
import { card, h, quiet, show } from "./dom.js";
import { coalesced } from "./observable.js";
import { markedName } from "./people.js";
import { explain } from "./refusals.js";
import { remark } from "./remarks.js";

/** @param {Page} page */
export function lobbyChat(page) {
  const { server, me, mutes, signal } = page;
  const { lines, problem, input } = chatParts("Lobby chat", "Message to the lobby");
  const load = coalesced(async () => {
    if (signal.aborted) return;
    /** @type {Message[] | undefined} */
    const chat = (await server.ask("chat")).chat;
    if (!chat) return;
    const wasAtEnd = lines.scrollTop + lines.clientHeight >= lines.scrollHeight - 8;
    const draw = (/** @type {Message} */ { name, identity, tag, text, line }) => {
      const person = { name, identity, tag };
      const speaker = markedName(person);
      return remark(page, { person, speaker, text, isOwn: me.is(person), place: `chat ${line}` });
    };
    show(lines, ...chat.map(draw), chat.length === 0 && quiet("Nobody has spoken yet."));
    if (wasAtEnd) lines.scrollTop = lines.scrollHeight;
  });
  const submit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return;
    if (!me.name) return askWho(page, "To speak in the lobby, you need a name.");
    input.value = "";
    // That one word alone is a command.
    const reply = await server.ask(`chat ${text.replace(/^off$/i, "$&.")}`);
    if (reply.ok) return load();
    input.value ||= text;
    show(problem, explain(reply));
  };
  server.whenReady(load, signal);
  server.listen(({ notice, game }) => {
    if (notice === "chat" || (notice === "hidden" && !game)) void load();
  }, signal);
  mutes.onChange(load, signal);
  signal.addEventListener("abort", () => void server.ask("chat off"));
  const form = h("form", { class: "row", submit }, input, h("button", {}, "Say"));
  return card("Lobby", lines, form, problem, quiet("Anyone can read this chat."));
}
