// What the players say, and for a watcher what the other watchers do.

/** @import { Line } from "./remarks.js" */
/** @import { Table } from "./table.js" */
/** @import { Message, Page, Position } from "./types.js" */
import { button, card, h, quiet, show } from "./dom.js";
import { handleOf, nameOf } from "./people.js";
import { playersLine, remark } from "./remarks.js";
import { chatLog, sayForm } from "./say.js";

/** The server gives no more of the watchers' earlier lines than this. */
const MOST_TALK = 50;

/**
 * Shows the latest line at the top of the screen while the chat is out of sight.
 * @param {HTMLElement} lines
 * @param {AbortSignal} signal
 */
function preview(lines, signal) {
  const element = h("div", { class: "preview row" });
  const isInSight = () => {
    const { top, bottom } = lines.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  };
  const clear = () => show(element);
  const clearIfInSight = () => {
    if (isInSight()) clear();
  };
  addEventListener("scroll", clearIfInSight, { signal, passive: true });
  const read = () => {
    lines.scrollIntoView({ block: "center" });
    clear();
  };
  const tell = (/** @type {Line} */ { speaker, text }) => {
    if (isInSight()) return;
    show(
      element,
      button(`${speaker}: ${text}`, read, { class: "grow" }),
      button("×", clear, { "aria-label": "Hide this line" }),
    );
  };
  return { element, tell, clear };
}

/**
 * Who can read what is typed into a game's chat. Without a seat, that is the watchers' talk.
 * @param {Position} position
 * @param {boolean} isSeated
 */
function whoReads({ private_chat, status }, isSeated) {
  if (isSeated)
    return private_chat
      ? "Only the players and moderators can read what you write."
      : "Anyone can read this chat.";
  const own =
    status === "finished"
      ? "Anyone can read what you write."
      : "Anyone can read what you write, but the players only after the game.";
  return private_chat ? `The players' chat is private. ${own}` : own;
}

/**
 * @param {Page} page
 * @param {Table} table
 */
export function chat(page, table) {
  const { server, me, mutes, signal } = page;
  const lines = chatLog("Chat");
  const { form, problem, noteOwn } = sayForm(page, { label: "Message", action: "Send", send });
  const unmuteButtons = h("div", { class: "row" });
  const audience = quiet("");
  const latest = preview(lines, signal);
  /** @type {Line[]} */
  let all = [];
  let readUpTo = 0;
  let isCutShort = false;

  const isHeard = (/** @type {Line} */ line) => line.isOwn || !mutes.has(line.person);
  const drawUnmuteButtons = () => {
    const unheard = all.filter((line) => !isHeard(line));
    const people = new Map(unheard.map(({ person }) => [handleOf(person), person]));
    show(unmuteButtons, ...[...people.values()].map((person) => mutes.toggle(person)));
  };
  const drawAll = () => {
    lines.replaceChildren(...all.filter(isHeard).map((line) => remark(line)));
    if (isCutShort)
      lines.prepend(quiet(`Of the watchers' talk, only the last ${MOST_TALK} lines.`));
    lines.scrollTop = lines.scrollHeight;
    latest.clear();
    noteOwn(all.findLast((line) => line.isOwn));
    drawUnmuteButtons();
  };
  const add = (/** @type {Line} */ line) => {
    all.push(line);
    if (!isHeard(line)) return drawUnmuteButtons();
    lines.append(remark(line));
    lines.scrollTop = lines.scrollHeight;
    if (line.isOwn) noteOwn(line);
    else latest.tell(line);
  };
  /** @type {(talk: Message) => Line} */
  const watchersLine = ({ name, identity, tag, text, line }) => {
    const person = { name, identity, tag };
    const speaker = `${nameOf(person)} (watching)`;
    return { person, speaker, text, isOwn: me.is(person), place: `talk ${table.game} ${line}` };
  };
  const isPlayer = () => Boolean(table.seat) || table.isReplaced;
  /** @returns {Line[]} */
  const readSaid = () => {
    const { position, events } = table;
    if (!position) return [];
    const said = events.slice(readUpTo, position.seq).filter((it) => it.event === "said");
    readUpTo = position.seq;
    show(audience, whoReads(position, Boolean(table.seat)));
    return said.map((event) => playersLine(page, position, table.seat, event));
  };
  const load = async () => {
    const { talk = [] } = isPlayer() ? {} : await server.ask(`talk ${table.game}`);
    readUpTo = 0;
    isCutShort = talk.length >= MOST_TALK;
    all = [...readSaid(), ...talk.map(watchersLine)];
    drawAll();
  };
  /** @param {string} text */
  async function send(text) {
    const reply = await server.ask(`${table.game}: say ${text}`);
    // A watcher is not sent their own line.
    if (reply.ok && !table.seat)
      add({ ...watchersLine({ name: me.name ?? "You", text }), isOwn: true });
    return reply;
  }
  const hear = (/** @type {Message} */ news) => {
    const mayRead = !isPlayer() || table.position?.result;
    if (news.notice === "revised" && !isPlayer()) void load();
    if (news.notice === "hidden" && news.game === table.game) void load();
    if (news.notice === "talk" && news.game === table.game && mayRead) add(watchersLine(news));
  };
  table.onChange(() => {
    for (const line of readSaid()) add(line);
  }, signal);
  table.addEventListener("enter", load, { signal });
  mutes.onChange(drawAll, signal);
  server.listen(hear, signal);
  all = readSaid();
  void load();
  return card("Chat", lines, form, problem, audience, unmuteButtons, latest.element);
}
