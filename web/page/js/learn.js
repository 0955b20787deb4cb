// The page that lists the lessons of both games, beside their rules.

/** @import { Page, Progress, Rules } from "./types.js" */
import { card, h, show } from "./dom.js";
import { rulesText } from "./rules.js";
import { gameTitle } from "./words.js";

/** @param {{kind: string, lesson?: number}} lesson */
export const lessonPath = ({ kind, lesson }) => `/learn/${kind}/${lesson}`;

/**
 * Reads our progress on each connection. It gives a way to read it again.
 * @param {Page} page
 * @param {(progress: Progress) => unknown} take
 */
export function withProgress({ server, signal }, take) {
  const read = async () => {
    const reply = await server.insist("progress", signal);
    if (reply.ok && !signal.aborted) take(/** @type {Progress} */ (reply));
  };
  server.whenReady(read, signal);
  return read;
}

/** @param {Progress["lessons"]} lessons */
function lessonList(lessons) {
  const next = lessons.find(({ done }) => !done);
  const entry = (/** @type {Progress["lessons"][number]} */ it) =>
    h(
      "li",
      { class: it === next && "own" },
      h(
        "a",
        { href: lessonPath(it) },
        h("span", { class: "grow" }, `${it.lesson}. ${it.title}`),
        h("b", {}, it.done ? "Done" : it === next && "Start"),
      ),
    );
  return h("ul", { class: "entries" }, ...lessons.map(entry));
}

/** @param {Page} page */
export function learn(page) {
  const { server, signal } = page;
  page.entitle("Learn");
  const games = ["othello", "spot"].map((kind) => ({
    kind,
    list: h("div"),
    rules: h("div", { class: "stack" }),
  }));
  withProgress(page, ({ lessons }) => {
    for (const { kind, list } of games)
      show(list, lessonList(lessons.filter((it) => it.kind === kind)));
  });
  server.whenReady(async () => {
    for (const { kind, rules } of games) {
      const reply = await server.insist(`rules ${kind}`, signal);
      if (reply.ok) show(rules, ...rulesText(/** @type {Rules} */ (reply)));
    }
  }, signal);
  const sections = games.map(({ kind, list, rules }) =>
    h(
      "div",
      { class: "columns even" },
      card(`${gameTitle(kind)}: lessons`, list),
      card(`${gameTitle(kind)}: rules`, rules),
    ),
  );
  return h("div", { class: "stack" }, h("h1", {}, "Learn to play"), ...sections);
}
