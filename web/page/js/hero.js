// The top of the front page: a board, one press to play, and the ways to learn.

/** @import { Page } from "./types.js" */
import { picture } from "./board.js";
import { clubNotice } from "./club.js";
import { button, h, quiet, show } from "./dom.js";
import { lessonPath, withProgress } from "./learn.js";
import { sshLine, telnetLine } from "./lists.js";
import { sitAndGo } from "./seating.js";

const EMPTY = "--------";
const START = [EMPTY, EMPTY, EMPTY, "---WB---", "---BW---", EMPTY, EMPTY, EMPTY];

/** @param {Page} page */
export function hero(page) {
  let level = 1;
  const play = () => sitAndGo(page, `new othello vs bot ${level}`);
  const board = picture("othello", START, "Othello, at its start", {
    legal: ["d3", "c4", "f5", "e6"],
  });
  board.addEventListener("click", play);
  const terms = quiet("Othello against the bot. You need no account.");
  const lesson = h("a", { href: "/learn" }, "Learn to play");
  withProgress(page, ({ careers, lessons }) => {
    level = careers.othello?.next_level ?? 1;
    show(
      terms,
      `Othello against the bot, at level ${level}.${page.me.isAccount ? "" : " You need no account."}`,
    );
    const next = lessons.find(({ done }) => !done);
    if (!next || next === lessons[0]) return;
    lesson.href = lessonPath(next);
    show(lesson, "Next lesson");
  });
  const terminals = [sshLine(), telnetLine()].filter(Boolean);
  return h(
    "div",
    { class: "hero" },
    board,
    h("div", { class: "stack play" }, button("Play now", play, { class: "primary" }), terms),
    h(
      "div",
      { class: "row links" },
      lesson,
      h("a", { href: "/puzzles/daily" }, "Puzzle of the day"),
      h("a", { href: "/progress" }, "Your progress"),
    ),
    clubNotice(page),
    h("h1", {}, "Othello and the Spot Game, with every move kept."),
    terminals.length > 0 &&
      h(
        "div",
        { class: "row terminals" },
        quiet("The same players, from a terminal:"),
        ...terminals.map((line) => h("code", { class: "terminal" }, line)),
      ),
  );
}
