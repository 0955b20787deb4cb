// A game as it is played or watched.

/** @import { Stage } from "./game.js" */
/** @import { Table } from "./table.js" */
/** @import { Page, Position } from "./types.js" */
import { chat } from "./chat.js";
import { button, h, quiet, show } from "./dom.js";
import { sitAndGo, telnetLine } from "./lists.js";
import { repetition } from "./repetition.js";
import { replay } from "./replay.js";
import { toast } from "./toasts.js";
import { happening, seatTitle, verdict, who } from "./words.js";

/**
 * @param {Page} page
 * @param {Stage} stage
 */
export function live(page, { table, board, players, side, heading, switchTo }) {
  const [status, problem] = [
    h("div", { role: "status" }),
    h("p", { class: "problem", role: "alert" }),
  ];
  const [request, actions] = [h("div", { class: "stack" }), h("div", { class: "row actions" })];
  /** @type {{move?: string, seq?: number}} */
  let advice = {};
  const hint = async () => {
    advice = await page.server.ask(`${table.game}: hint`);
    draw();
  };
  const draw = () => {
    const { position } = table;
    if (!position) return;
    const advised = advice.seq === position.seq ? advice.move : undefined;
    board.draw(position.board, { last: table.lastMove, legal: table.legal, advised });
    players.draw(position, table.readAt);
    show(
      status,
      quiet(advised ? `The bot suggests ${advised}.` : latest(table, position)),
      h("p", { class: "status" }, standing(table, position)),
      position.kind === "spot" &&
        table.isOnMove &&
        quiet("Put a spot on or take one off. Repeating a pattern loses, even if it is turned."),
    );
    show(problem, table.problem);
    show(
      request,
      position.status === "waiting" ? invitation(page, table, position) : offer(table, position),
    );
    show(
      actions,
      ...choices(page, table, position, hint),
      position.moves > 0 && button("Review", () => switchTo(replay)),
    );
  };
  board.onMove = (move) => table.act(move);
  history.replaceState(null, "", location.pathname);
  table.addEventListener("change", draw, { signal: page.signal });
  page.server.listen((news) => news.local === "lost" && players.stopClocks(), page.signal);
  side.replaceChildren(
    h("section", { class: "card" }, heading, status, problem, request, actions),
    repetition(page, table),
    chat(page, table),
  );
  draw();
}

/**
 * @param {Table} table
 * @param {Position} position
 */
function latest({ events }, position) {
  const told = events.slice(0, position.seq).filter((event) => happening(position, event));
  return told
    .slice(told.at(-1)?.event === "passed" ? -2 : -1)
    .map((event) => happening(position, event))
    .join(" ");
}

/**
 * @param {Table} table
 * @param {Position} position
 */
function standing(table, position) {
  if (position.result) return verdict(position, position.result, table.seat);
  if (!position.turn) return `Waiting for ${position.opponent ?? "an opponent"}.`;
  if (table.isOnMove && table.isBlocked)
    return `${seatTitle(position.turn)} has no move. Play for the other side.`;
  const away = table.isOpponentAway ? " Your opponent is not connected." : "";
  return `${table.seat === position.turn ? `Your move, ${seatTitle(position.turn)}.` : `${who(position, position.turn)} to move.`}${away}`;
}

/**
 * @param {Page} page
 * @param {Table} table
 * @param {Position} position
 */
function invitation(page, table, position) {
  if (table.isReplaced) return null;
  const accept = async () => {
    // The seat in the game before is what shows who the rival is.
    await page.server.ask(`resume ${position.rematch_of} ${page.me.key(position.rematch_of ?? 0)}`);
    await sitAndGo(page, `rematch ${position.rematch_of}`);
  };
  if (position.rematch_of)
    return !table.seat && page.me.key(position.rematch_of)
      ? button("Accept the rematch", accept, { class: "primary" })
      : null;
  const join = async () => {
    const reply = await page.me.sit(`join ${table.game}`, table.game);
    if (reply.ok) await table.enter();
    else toast(reply.message);
  };
  if (!table.seat) return button("Join this game", join, { class: "primary" });
  const link = h("input", {
    class: "grow",
    readonly: true,
    "aria-label": "Link to this game",
    value: location.origin + location.pathname,
  });
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "row" },
      link,
      button("Copy link", () => copy(link.value), { class: "primary" }),
    ),
    h(
      "p",
      { class: "quiet" },
      position.opponent
        ? "They can open it, or run "
        : "Anyone who is looking for such a game can join. A friend can open the link, or run ",
      h("code", {}, telnetLine()),
      " and type ",
      h("code", {}, `join ${table.game}`),
      ".",
    ),
  );
}

/** @param {string} link */
export async function copy(link) {
  try {
    await navigator.clipboard.writeText(link);
    toast("The link is copied.");
  } catch {
    // Browsers keep the clipboard from pages that are not served over TLS.
    toast(`Copy this link: ${link}`);
  }
}

/**
 * @param {Table} table
 * @param {Position} position
 */
function offer(table, position) {
  if (!position.offer) return null;
  const { seat, to } = position.offer;
  const terms = to === undefined ? "a draw" : `an undo, back to ${to ? `move ${to}` : "the start"}`;
  const act = (/** @type {string} */ label, kind = "") =>
    button(label, () => table.act(label.toLowerCase()), { class: kind });
  const answers =
    seat === table.seat
      ? [act("Withdraw")]
      : table.seat
        ? [act("Accept", "primary"), act("Decline")]
        : [];
  const sentence =
    seat === table.seat ? `You offer ${terms}.` : `${who(position, seat)} offers ${terms}.`;
  return h(
    "div",
    { class: "offer row" },
    h("p", { class: "grow", role: "alert" }, sentence),
    ...answers,
  );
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
  if (position.status === "waiting") return [button("Cancel the game", () => table.act("resign"))];
  const undo = button("Undo", () => table.act("undo"));
  if (position.result) {
    const wasPlayed = position.result.reason !== "aborted" && !position.tournament;
    return [
      position.solo
        ? undo
        : wasPlayed &&
          button("Rematch", () => sitAndGo(page, `rematch ${table.game}`), { class: "primary" }),
    ];
  }
  const isFriendly = position.solo || Boolean(position.bot);
  return [
    undo,
    isFriendly ? button("Hint", hint) : button("Draw", () => table.act("draw")),
    button("Resign", () => confirm("Resign this game?") && table.act("resign")),
    table.isOpponentAway && !table.isOnMove && button("Claim the win", () => table.act("claim")),
  ];
}
