// The page of our own progress.

/** @import { Page, Progress } from "./types.js" */
import { askToRegister } from "./account.js";
import { careerParts } from "./career.js";
import { button, card, h, quiet, show } from "./dom.js";
import { lessonPath, withProgress } from "./learn.js";
import { complain } from "./refusals.js";
import { sitAndGo } from "./seating.js";
import { count, gameTitle } from "./words.js";

/**
 * @param {Page} page
 * @param {Progress} progress
 * @param {"othello" | "spot"} kind
 */
function gameCard(page, { careers }, kind) {
  const career = careers[kind];
  if (!career) return null;
  const command = `new ${kind === "spot" ? "spot 5" : kind} vs bot ${career.next_level}`;
  const label = `Try level ${career.next_level}${kind === "spot" ? " at Spot" : ""}`;
  return card(
    gameTitle(kind),
    ...careerParts(career),
    button(label, () => sitAndGo(page, command), { class: "more" }),
  );
}

/** @param {Progress} progress */
function lessonCard({ lessons }) {
  const next = lessons.find(({ done }) => !done);
  return card(
    "Lessons",
    h("p", {}, `${lessons.filter(({ done }) => done).length} of ${lessons.length} done.`),
    h(
      "div",
      { class: "row links" },
      next && h("a", { href: lessonPath(next) }, `Next: ${next.title}`),
      h("a", { href: "/learn" }, "All lessons"),
    ),
  );
}

/** @param {Progress} progress */
const puzzleCard = ({ puzzles: { solved, missed, level, daily_tried } }) =>
  card(
    "Puzzles",
    h(
      "p",
      {},
      `${solved} solved at the first try, and ${missed} missed. You are at level ${level} of 10.`,
    ),
    h(
      "div",
      { class: "row links" },
      h("a", { href: "/puzzles" }, "Next puzzle"),
      !daily_tried && h("a", { href: "/puzzles/daily" }, "Puzzle of the day"),
      h("a", { href: "/puzzles/mine" }, "From my mistakes"),
    ),
  );

/** @param {NonNullable<Progress["discs_lost"]>} lost */
function lossBars({ games, opening, middle, end }) {
  const most = Math.max(1, opening, middle, end);
  const bar = (/** @type {[string, number]} */ [phase, discs]) => [
    h("span", {}, phase),
    h("progress", { value: discs, max: most, "aria-hidden": "true" }),
    h("b", {}, discs.toFixed(1)),
  ];
  const bars = Object.entries({ Opening: opening, Middle: middle, End: end }).flatMap(bar);
  return [
    h("div", { class: "bars" }, ...bars),
    quiet(`The mean of ${count(games, "reviewed game")} of Othello. Each part is 20 moves.`),
  ];
}

/**
 * @param {Page} page
 * @param {Progress} progress
 * @param {() => Promise<unknown>} refresh
 */
function lossCard({ server, signal }, { discs_lost, unreviewed }, refresh) {
  const reviewAll = async () => {
    for (const game of unreviewed) {
      const reply = signal.aborted ? null : await server.ask(`review ${game}`);
      if (reply && !reply.ok) complain(reply);
      if (!reply?.ok) break;
    }
    await refresh();
  };
  return card(
    "Discs that you lose in a game",
    ...(discs_lost
      ? lossBars(discs_lost)
      : [quiet("This shows once a game of Othello is reviewed.")]),
    unreviewed.length > 0 &&
      button(`Review ${count(unreviewed.length, "game")}`, reviewAll, { class: "more" }),
  );
}

/** @param {Page} page */
export function progress(page) {
  const { me } = page;
  page.entitle("Your progress");
  const cards = h("div", { class: "columns even", tabindex: -1 });
  const refresh = withProgress(page, (found) =>
    show(
      cards,
      h(
        "div",
        { class: "stack" },
        gameCard(page, found, "othello"),
        lossCard(page, found, refresh),
        gameCard(page, found, "spot"),
      ),
      h("div", { class: "stack" }, lessonCard(found), puzzleCard(found)),
    ),
  );
  const keep = h(
    "div",
    { class: "row" },
    quiet("As a guest, only this browser leads back to it."),
    button("Register to keep it", () => askToRegister(page, me.name ?? ""), { class: "minor" }),
  );
  return h("div", { class: "stack" }, h("h1", {}, "Your progress"), !me.isAccount && keep, cards);
}
