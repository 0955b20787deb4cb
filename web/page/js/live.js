// A game as it is played or watched.

/** @import { Stage } from "./game.js" */
/** @import { Table } from "./table.js" */
/** @import { Page, Position } from "./types.js" */
import { chat } from "./chat.js";
import { button, h, quiet, show } from "./dom.js";
import { invitation, readmit } from "./invitation.js";
import { subjectOf } from "./outbox.js";
import { complain } from "./refusals.js";
import { repetition } from "./repetition.js";
import { replay } from "./replay.js";
import { offerRematch } from "./seating.js";
import { happening, moveLimit, moveOrStart, rivalSeat, seatTitle, verdict, who } from "./words.js";

/**
 * @param {Page} page
 * @param {Stage} stage
 */
export function live(page, { table, board, players, side, heading, switchTo }) {
  const { server, signal } = page;
  const status = h("div", { role: "status" });
  const problem = h("p", { class: "problem", role: "alert" });
  const request = h("div", { class: "stack" });
  const actions = h("div", { class: "row actions answers" });
  const offered = h("div", { class: "offer row answers" });
  /** @type {{move?: string, seq?: number}} */
  let advice = {};
  const hint = async () => {
    const reply = await server.ask(`${table.game}: hint`);
    if (!reply.ok) return complain(reply);
    advice = { move: reply.move, seq: reply.seq };
    if (!signal.aborted) draw();
  };
  const draw = () => {
    const { position, legal, moveUnderWay: unsent } = table;
    if (!position) return;
    const advised = advice.seq === position.seq && !unsent ? advice.move : undefined;
    board.draw(position.board, { last: position.last, legal, advised, unsent });
    if (server.trouble === "lost") players.stopClocks();
    else players.draw(position, table.readAt);
    const rule = table.seat ? " Repeating a pattern loses, even if it is turned." : "";
    show(
      status,
      quiet(advised ? `The bot suggests ${advised}.` : latest(table, position)),
      h(
        "p",
        { class: "status" },
        unsent ? `${subjectOf(unsent)} is on its way.` : standing(table, position),
      ),
      moveLimit(position) && quiet(moveLimit(position) + rule),
    );
    show(problem, table.problem || delay(page, table) || null);
    show(request, position.status === "waiting" && invitation(page, table, position));
    show(
      actions,
      ...choices(page, table, position, hint),
      position.moves > 0 && button("Review", () => switchTo(replay, Boolean(position.result))),
    );
    show(offered, ...offer(table, position));
  };
  board.onMove = (move) => table.act(move);
  history.replaceState(null, "", location.pathname);
  table.onChange(draw, signal);
  // The agenda says whether a game that waits is waiting for us.
  page.agenda.onChange(draw, signal);
  side.replaceChildren(
    h("section", { class: "card" }, heading, status, problem, request, actions, offered),
    repetition(page, table),
    chat(page, table),
  );
  if (table.position) players.draw(table.position, table.readAt);
  draw();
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
 * @param {Table} table
 * @param {Position} position
 */
function latest(table, position) {
  const told = table.events.slice(0, position.seq).filter((event) => happening(position, event));
  return told
    .slice(told.at(-1)?.event === "passed" ? -2 : -1)
    .map((event) => happening(position, event, table.sourceOf(event)))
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
  return table.isOpponentAway ? `${mover} Your opponent is not connected.` : mover;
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
  if (position.result) {
    const wasPlayed = position.result.reason !== "aborted" && !position.tournament;
    const again = button("Rematch", () => offerRematch(page, table.game), { class: "primary" });
    return [position.solo ? order(table, "Undo") : wasPlayed && again];
  }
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
