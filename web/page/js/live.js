// A game as it is played or watched.

/** @import { Stage } from "./game.js" */
/** @import { Table } from "./table.js" */
/** @import { GameEvent, Page, Position } from "./types.js" */
import { chat } from "./chat.js";
import { nextRound } from "./countdown.js";
import { button, card, h, quiet, show } from "./dom.js";
import { ending } from "./ending.js";
import { measureButton } from "./moderation.js";
import { invitation, readmit, wayBack } from "./invitation.js";
import { liveMoves } from "./live-moves.js";
import { notificationToggle } from "./notifications.js";
import { subjectOf } from "./outbox.js";
import { complain } from "./refusals.js";
import { repetition } from "./repetition.js";
import { replay } from "./replay.js";
import { rulesButton } from "./rules.js";
import { sound, soundToggle } from "./sound.js";
import { kept } from "./storage.js";
import {
  happening,
  moveLimit,
  moveOrStart,
  placeInWords,
  rivalSeat,
  seatTitle,
  verdict,
  who,
  whyIllegal,
} from "./words.js";

/** @type {Record<string, string>} */
const FIRST_ADVICE = {
  othello: "Press a dot. Your disc flips each line of the other colour that it traps.",
  spot: "Press a cell to put a spot on, or to take one off. Never repeat a pattern.",
};

/**
 * @param {Page} page
 * @param {Stage} stage
 */
export function live(page, { table, board, players, below, side, heading, switchTo }) {
  const { server, signal } = page;
  const status = h("div", { role: "status" });
  const problem = h("p", { class: "problem", role: "alert" });
  const request = h("div", { class: "stack" });
  const offered = h("div", { class: "offer row answers" });
  const call = h("div", { class: "call", tabindex: -1 }, status, problem, offered, request);
  const notes = h("div", { class: "stack" });
  const actions = h("div", { class: "row actions answers" });
  /** @type {{move?: string, seq?: number}} */
  let advice = {};
  /** @type {{text: string, seq?: number}} What was wrong with a press, while the game is as it was. */
  let complaint = { text: "" };
  const hint = async () => {
    const reply = await server.ask(`${table.game}: hint`);
    if (!reply.ok) return complain(reply);
    advice = { move: reply.move, seq: reply.seq };
    if (!signal.aborted) draw();
  };
  const review = () => switchTo(replay, Boolean(table.position?.result));
  const draw = () => {
    const { position, legal, ahead, moveUnderWay: unsent } = table;
    if (!position) return;
    const advised = advice.seq === position.seq && !unsent ? advice.move : undefined;
    const refusal =
      table.problem || delay(page, table) || (complaint.seq === position.seq && complaint.text);
    board.draw(position.board, { last: position.last, legal, advised, unsent, ahead });
    players.draw(position, table.readAt);
    show(
      status,
      h(
        "p",
        { class: "status" },
        unsent ? `${subjectOf(unsent)} is on its way.` : standing(table, position),
      ),
      !refusal && quiet(aside(table, position, advised)),
    );
    show(problem, refusal);
    show(
      request,
      position.status === "waiting" && invitation(page, table, position),
      position.status === "waiting" &&
        !table.seat &&
        measureButton(page, "Cancel this game", `cancel game ${table.game}`),
      position.result && ending(page, table, position, review),
    );
    call.classList.toggle("over", Boolean(position.result));
    const rule = table.seat ? " Repeating a pattern loses, even if it is turned." : "";
    show(
      notes,
      moveLimit(position) && quiet(moveLimit(position) + rule),
      ...wayBack(table, position),
    );
    show(
      actions,
      ...choices(page, table, position, hint),
      position.moves > 0 && !position.result && button("Replay", review),
    );
    show(offered, ...offer(table, position));
  };
  /** @param {string} text */
  const refuse = (text) => {
    complaint = { text, seq: table.position?.seq };
    sound("wrong");
    draw();
  };
  const explainIllegal = board.onOther;
  signal.addEventListener("abort", () => (board.onOther = explainIllegal));
  board.onMove = (move) => table.act(move);
  board.onOther = (move, isTaken) => {
    const { position } = table;
    if (!table.seat || !position?.turn) return;
    if (table.isOnMove && !table.moveUnderWay) refuse(whyIllegal(move, isTaken));
    else if (position.solo || move === table.moveUnderWay) return;
    else table.chooseAhead(isTaken && position.kind === "othello" ? undefined : move);
  };
  const dropped = (/** @type {Event} */ event) => {
    const move = placeInWords(/** @type {CustomEvent} */ (event).detail);
    refuse(`Your move at ${move} cannot be played now, so it was not.`);
  };
  table.addEventListener("dropped", dropped, { signal });
  history.replaceState(null, "", location.pathname);
  table.onChange(draw, signal);
  // The agenda says whether a game that waits is waiting for us.
  page.agenda.onChange(draw, signal);
  announce(table, board.element, call, signal);
  const kind = table.position?.kind ?? "othello";
  const settings = h(
    "div",
    { class: "row" },
    rulesButton(page, kind),
    soundToggle(),
    notificationToggle(),
  );
  below.append(nextRound(page, table), call);
  side.replaceChildren(
    h("section", { class: "card" }, heading, actions, notes, settings),
    repetition(page, table),
    chat(page, table),
    card(
      "Moves",
      liveMoves(page, table, () => switchTo(replay)),
    ),
  );
  draw();
}

/**
 * Sounds each move. A result is stamped on the board and brought into sight as it comes.
 * @param {Table} table
 * @param {HTMLElement} board
 * @param {HTMLElement} call It says the result.
 * @param {AbortSignal} signal
 */
function announce(table, board, call, signal) {
  let before = table.position;
  table.onChange(() => {
    const { position: now, seat } = table;
    if (now?.result && !before?.result) {
      const { winner } = now.result;
      sound(winner === seat ? "win" : "end");
      if (!document.activeElement?.matches("input")) call.scrollIntoView({ block: "nearest" });
      if (seat && now.moves > 0) kept.set("hasPlayed", true);
      if (winner && seat && !now.solo)
        board.dataset.stamp = winner === seat ? "You won" : "You lost";
    } else if (now?.moves !== before?.moves) sound("move");
    else if (now?.status !== before?.status) sound("start");
    before = now;
  }, signal);
  signal.addEventListener("abort", () => delete board.dataset.stamp);
}

/**
 * @param {Page} page
 * @param {Table} table
 */
function delay({ server }, { unsent }) {
  if (!server.trouble || unsent.length === 0) return "";
  const subjects = unsent.map(subjectOf).join(" and ").replaceAll(" Your", " your");
  return `${subjects} will be sent when the server is back.`;
}

/**
 * The line under the standing.
 * @param {Table} table
 * @param {Position} position
 * @param {string | undefined} advised
 */
function aside(table, position, advised) {
  if (advised) return `The bot suggests ${placeInWords(advised)}.`;
  if (table.ahead)
    return `Then you play ${placeInWords(table.ahead)}. Press it again to take that back.`;
  const isFirstMove = table.isOnMove && position.moves < 2 && !kept.get("hasPlayed");
  const told = latest(table, position);
  return isFirstMove ? `${told} ${FIRST_ADVICE[position.kind]}` : told;
}

/**
 * What has just happened. A pass is told with the moves before and after it.
 * @param {Table} table
 * @param {Position} position
 */
function latest(table, position) {
  const told = table.events.slice(0, position.seq).filter((event) => happening(position, event));
  const hasPass = told.slice(-2).some(({ event }) => event === "passed");
  const inWords = (/** @type {GameEvent} */ event) =>
    event.event === "passed" && event.seat === table.seat
      ? "You had no move, and passed."
      : happening(position, event, table.sourceOf(event));
  return told
    .slice(hasPass ? -2 : -1)
    .map(inWords)
    .join(" ");
}

/**
 * @param {Position} position
 * @param {string} awaited
 * @param {string | null} ownSeat
 */
const wait = (position, awaited, ownSeat) =>
  awaited === ownSeat
    ? " The clocks start when both of you are here."
    : ` The clocks wait for ${who(position, awaited)} to come back.`;

/**
 * @param {Table} table
 * @param {Position} position
 */
function standing(table, position) {
  const { result, turn, opponent } = position;
  if (result) return verdict(position, result, table.seat);
  if (!turn) return `Waiting for ${opponent && opponent !== "guest" ? opponent : "an opponent"}.`;
  if (table.isOnMove && table.isBlocked)
    return `${seatTitle(turn)} has no move. Play for the other side.`;
  const mover =
    table.seat === turn ? `Your move, ${seatTitle(turn)}.` : `${who(position, turn)} to move.`;
  if (position.awaited) return mover + wait(position, position.awaited, table.seat);
  return table.isOpponentAway ? `${mover} Your opponent is not at the board.` : mover;
}

/**
 * It does nothing while its command is on its way.
 * @param {Table} table
 * @param {string} label
 * @param {{command?: string, question?: string, isMain?: boolean}} options
 */
function order(table, label, { command = label.toLowerCase(), question, isMain } = {}) {
  // An undo would not know whether to take back a move that is still on its way.
  const isHeld =
    table.unsent.includes(command) || (command === "undo" && Boolean(table.moveUnderWay));
  const press = () => {
    if (isHeld || (question && !confirm(question))) return;
    table.act(command);
  };
  return button(label, press, { class: isMain && "primary", "aria-disabled": isHeld && "true" });
}

/**
 * @param {Table} table
 * @param {Position} position
 */
function offer(table, position) {
  if (!position.offer) return [];
  const { seat, to } = position.offer;
  const terms = to === undefined ? "a draw" : `an undo, back to ${moveOrStart(to)}`;
  const say = (/** @type {string} */ text) => h("p", { class: "grow", role: "alert" }, text);
  if (seat === table.seat) return [say(`You offer ${terms}.`), order(table, "Withdraw")];
  const answers = [order(table, "Accept", { isMain: true }), order(table, "Decline")];
  return [
    say(`${who(position, seat)} offers ${terms}.`),
    table.seat && h("div", { class: "row" }, ...answers),
  ];
}

/**
 * @param {Page} page
 * @param {Table} table
 * @param {Position} position
 * @param {() => unknown} hint
 */
function choices(page, table, position, hint) {
  const takeBack = () => {
    table.isReplaced = false;
    return table.enter();
  };
  if (table.isReplaced)
    return [quiet("Your seat is open somewhere else."), button("Play here", takeBack)];
  if (!table.seat) return [];
  if (position.status === "waiting")
    return [order(table, "Cancel the game", { command: "cancel" })];
  if (position.result) return [position.solo && order(table, "Undo")];
  const isFriendly = position.solo || Boolean(position.bot);
  const isGuest =
    position.identities[rivalSeat(position, table.seat)] === "guest" && !position.solo;
  const letIn = button("Let them back in", () => readmit(page, table.game));
  const isByName = Boolean(position.private || position.opponent);
  if (position.awaited)
    return [order(table, "Cancel the game", { command: "cancel" }), isGuest && isByName && letIn];
  return [
    order(table, "Undo"),
    isFriendly ? button("Hint", hint) : order(table, "Draw"),
    order(table, "Resign", { question: "Resign this game?" }),
    table.isOpponentAway && !table.isOnMove && order(table, "Claim the win", { command: "claim" }),
    isGuest && (table.isOpponentAway || Boolean(position.days && isByName)) && letIn,
  ];
}
