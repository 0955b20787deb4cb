// The page of a lesson or a puzzle. The server says what to do, and checks each move.

/** @import { Exercise, Page } from "./types.js" */
import { Board } from "./board.js";
import { button, card, h, quiet, show } from "./dom.js";
import { copy } from "./invitation.js";
import { lessonPath } from "./learn.js";
import { missing } from "./lists.js";
import { sleep } from "./observable.js";
import { PAUSE_MS } from "./pace.js";
import { tally } from "./players.js";
import { complain, explain } from "./refusals.js";
import { rulesButton } from "./rules.js";
import { startWords } from "./scenes.js";
import { sitAndGo } from "./seating.js";
import { sound, soundToggle } from "./sound.js";
import { analysisPath } from "./values.js";
import { placeInWords, whyIllegal } from "./words.js";

/**
 * @param {Page} page
 * @param {string} which Such as "othello/3".
 */
export const lesson = (page, which) => exercise(page, `learn ${which.replace("/", " ")}`);

/**
 * @param {Page} page
 * @param {string} which Empty for the next.
 */
export const puzzle = (page, which) => exercise(page, `puzzle ${which}`);

/**
 * @param {Page} page
 * @param {string} command The one that opens it.
 */
function exercise(page, command) {
  const { server, signal } = page;
  const view = h("div", { class: "stack" }, quiet("Loading…"));
  /** @type {(() => Promise<unknown>) | undefined} */
  let reopen;
  server.whenReady(async () => {
    if (reopen) return reopen();
    const reply = await server.insist(command, signal);
    if (signal.aborted || reply.error === "offline") return;
    if (reply.ok) reopen = setStage(page, view, /** @type {Exercise} */ (reply));
    else view.replaceChildren(missing(explain(reply, { "unknown-game": null })));
  }, signal);
  signal.addEventListener("abort", () => void server.ask("analyse off"));
  return view;
}

/**
 * The button that leads on. The server names the command, and most have an address.
 * @param {Page} page
 * @param {Exercise} shown
 */
function nextButton(page, { next, solved }) {
  const [verb, first, second] = next.split(" ");
  const attributes = { class: solved && "primary" };
  if (verb === "new") return button("Play the bot", () => sitAndGo(page, next), attributes);
  const path =
    verb === "learn" ? `/learn/${first}/${second}` : `/puzzles${first ? `/${first}` : ""}`;
  const label = solved ? `Next ${verb === "learn" ? "lesson" : "puzzle"}` : "Skip";
  return button(label, () => page.go(path), attributes);
}

/**
 * Gives a way to set the exercise up again on a new connection.
 * @param {Page} page
 * @param {HTMLElement} view
 * @param {Exercise} first
 */
function setStage(page, view, first) {
  const { server, signal } = page;
  const { kind, puzzle: id, title, task, from, line: given } = first;
  const board = new Board(kind, first.size);
  const words = h("div", { role: "status" });
  const actions = h("div", { class: "row actions", tabindex: -1 });
  const call = h("div", { class: "call" }, words, actions);
  const standing = quiet("");
  let shown = first;
  let isBusy = false;
  /** @type {string[]} Our right moves so far. */
  let own = [];

  /** @param {string} [problem] */
  function draw(problem) {
    const { last, legal, move: advised, right, solved, remark, line } = shown;
    const isWrong = Boolean(problem) || right === false;
    board.draw(shown.board, { last, legal, advised });
    show(words, h("p", { class: isWrong && "problem" }, problem ?? remark ?? task));
    call.classList.toggle("over", solved);
    const hint = !solved && button("Hint", () => ask("hint"));
    const again = own.length > 0 && button("Again", () => ask("back", []));
    show(
      actions,
      ...(solved ? [nextButton(page, shown), again] : [hint, again, nextButton(page, shown)]),
    );
    const discs = `Black ${tally(shown.board, "B")}, White ${tally(shown.board, "W")}.`;
    const soFar = line.map(
      (move, index) => `${index + 1}. ${move.endsWith("+") ? "On" : "Off"}: ${placeInWords(move)}`,
    );
    show(standing, kind === "othello" ? discs : soFar.join("\n"));
    reminder.hidden = !problem && !remark;
  }
  /**
   * Sends a command, and shows the moves that it brings one by one.
   * @param {string} command
   * @param {string[]} ownThen Our moves after it, unless it is a wrong one.
   */
  async function ask(command, ownThen = own) {
    if (isBusy) return;
    isBusy = true;
    const reply = await server.ask(command);
    if (reply.ok) await playOut(/** @type {Exercise} */ (reply));
    isBusy = false;
    if (!reply.ok) return complain(reply);
    if (reply.right !== false) own = ownThen;
    shown = /** @type {Exercise} */ (reply);
    draw();
  }
  /** @param {Exercise} reply */
  async function playOut({ steps = [], right, solved }) {
    if (steps.length > 0) show(words, h("p", {}, task));
    for (const [index, { board: rows, last }] of steps.entries()) {
      if (signal.aborted) return;
      board.draw(rows, { last, mistaken: right ? undefined : last });
      const isLast = index === steps.length - 1;
      if (!right) sound("wrong");
      else sound(isLast && solved ? "win" : "move");
      if (!right || !isLast) await sleep(PAUSE_MS);
    }
  }
  board.onMove = (move) => ask(move, [...own, move]);
  board.onOther = (move, isTaken) => !isBusy && !shown.solved && draw(whyIllegal(move, isTaken));

  const path = id ? `/puzzles/${id}` : lessonPath(first);
  const analyse = async () => {
    // The server counts the puzzle as missed, since the values give its answer away.
    if (!shown.solved) await server.ask("analyse");
    const start = startWords({ ...first, mover: first.turn });
    page.go(analysisPath({ start, moves: shown.line, at: shown.line.length, main: given }));
  };
  const reminder = quiet(task);
  const link = (/** @type {string} */ href, /** @type {string} */ text) => h("a", { href }, text);
  const more = id
    ? [
        link("/puzzles/daily", "Puzzle of the day"),
        link("/puzzles/mine", "From my mistakes"),
        link("/puzzles/games", "From recent games"),
      ]
    : [link("/learn", "All lessons"), link("/puzzles", "Puzzles")];
  const tools = id
    ? [
        button("Analyse", analyse, { class: "minor" }),
        button("Copy link", () => copy(location.origin + path), { class: "minor" }),
      ]
    : [];
  if (location.pathname !== "/puzzles/daily") history.replaceState(null, "", path);
  page.entitle(title);
  view.className = "game exercise";
  view.replaceChildren(
    h("div", { class: "stage" }, h("h1", {}, title), h("div", { class: "holder" }, board.element)),
    h(
      "div",
      { class: "stack" },
      call,
      card(
        id ? "This puzzle" : "This lesson",
        reminder,
        standing,
        from &&
          link(
            `/games/${from.game}?move=${from.move - 1}`,
            `From move ${from.move} of game ${from.game}`,
          ),
        h("div", { class: "row" }, ...tools, rulesButton(page, kind), soundToggle()),
        h("div", { class: "row links" }, ...more, link("/progress", "Your progress")),
      ),
    ),
  );
  standing.classList.add("lines");
  draw();
  return async () => {
    let reply = await server.insist(id ? `puzzle ${id}` : `learn ${kind} ${first.lesson}`, signal);
    for (const move of own) if (reply.ok) reply = await server.insist(move, signal);
  };
}
