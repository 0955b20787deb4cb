// The lobby's chat.

/** @import { Message, Page } from "./types.js" */
import { askWho } from "./account.js";
import { card, quiet, show } from "./dom.js";
import { announceButton } from "./moderation.js";
import { coalesced } from "./observable.js";
import { markedName } from "./people.js";
import { remark } from "./remarks.js";
import { chatLog, sayForm } from "./say.js";

/** @param {Page} page */
export function lobbyChat(page) {
  const { server, me, mutes, signal } = page;
  const lines = chatLog("Lobby chat");
  const { form, problem, noteOwn } = sayForm(page, {
    label: "Message to the lobby",
    action: "Say",
    mayWrite() {
      if (!me.name) askWho(page, "To speak in the lobby, you need a name.");
      return Boolean(me.name);
    },
    async send(text) {
      // That one word alone is a command.
      const reply = await server.ask(`chat ${text.replace(/^off$/i, "$&.")}`);
      if (reply.ok) void load();
      return reply;
    },
  });
  const load = coalesced(async () => {
    if (signal.aborted) return;
    /** @type {Message[] | undefined} */
    const chat = (await server.ask("chat")).chat;
    if (!chat) return;
    const wasAtEnd = lines.scrollTop + lines.clientHeight >= lines.scrollHeight - 8;
    const said = chat.map(({ name, identity, tag, text, line }) => {
      const person = { name, identity, tag };
      const speaker = markedName(person);
      return { person, speaker, text, isOwn: me.is(person), place: `chat ${line}` };
    });
    show(lines, ...said.map(remark), said.length === 0 && quiet("Nobody has spoken yet."));
    noteOwn(said.findLast((line) => line.isOwn));
    if (wasAtEnd) lines.scrollTop = lines.scrollHeight;
  });
  server.whenReady(load, signal);
  server.listen(({ notice, game }) => {
    const isOfAllChat = notice === "words-hidden" || notice === "revised";
    if (notice === "chat" || isOfAllChat || (notice === "hidden" && !game)) void load();
  }, signal);
  mutes.onChange(load, signal);
  signal.addEventListener("abort", () => void server.ask("chat off"));
  return card(
    "Lobby",
    lines,
    form,
    problem,
    quiet("Anyone can read this chat."),
    announceButton(page),
  );
}
