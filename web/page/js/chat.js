// What the players say, and for a watcher what the other watchers do.

/** @import { Table } from "./table.js" */
/** @import { Page } from "./types.js" */
import { card, h, quiet } from "./dom.js";
import { toast } from "./toasts.js";
import { who } from "./words.js";

/**
 * @param {string} speaker
 * @param {string | undefined} text
 */
export const remark = (speaker, text) => h("p", {}, h("b", {}, speaker), " ", h("bdi", {}, text));

/**
 * @param {Page} page
 * @param {Table} table
 */
export function chat({ server, me, signal }, table) {
  const lines = h("div", { class: "chat", role: "log", "aria-label": "Chat", tabindex: 0 });
  const input = h("input", {
    class: "grow",
    maxlength: 500,
    "aria-label": "Message",
    placeholder: "Say something",
    autocomplete: "off",
  });
  const audience = quiet("Only other watchers hear you while the game is in play.");
  const add = (/** @type {string} */ speaker, /** @type {string | undefined} */ text) => {
    lines.append(remark(speaker, text));
    lines.scrollTop = lines.scrollHeight;
  };
  let [shown, muted] = [0, /** @type {string[] | null} */ (null)];
  const isPlayer = () => Boolean(table.seat) || table.isReplaced;
  const catchUp = () => {
    const { position, events } = table;
    if (!position || !muted) return;
    for (const { event, seat, text } of events.slice(shown, position.seq).filter(Boolean)) {
      if (event === "said" && !muted.includes(position.players[seat]?.toLowerCase() ?? ""))
        add(who(position, seat), text);
    }
    shown = position.seq;
    audience.hidden = Boolean(table.seat) || position.status === "finished";
  };
  const load = async () => {
    const [talk, mutes] = await Promise.all([
      isPlayer() ? null : server.ask(`talk ${table.game}`),
      server.ask("mute"),
    ]);
    lines.replaceChildren();
    [shown, muted] = [0, mutes.muted ?? []];
    catchUp();
    for (const { name, text } of talk?.talk ?? []) add(`${name} (watching)`, text);
  };
  const submit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return;
    input.value = "";
    const reply = await server.ask(`${table.game}: say ${text}`);
    if (reply.ok && !table.seat) add(`${me.name ?? "You"} (watching)`, text);
    if (reply.ok) return;
    input.value ||= text;
    toast(reply.message);
  };
  table.addEventListener("change", catchUp, { signal });
  table.addEventListener("enter", load, { signal });
  server.listen(
    (news) =>
      news.notice === "talk" &&
      news.game === table.game &&
      (!isPlayer() || table.position?.result) &&
      add(`${news.name} (watching)`, news.text),
    signal,
  );
  void load();
  return card(
    "Chat",
    lines,
    h("form", { class: "row", submit }, input, h("button", {}, "Send")),
    audience,
  );
}
