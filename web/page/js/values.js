// The server's analysis board, which is put at one position after another, and the values that it sends.

/** @import { Analysis, Message, Page, Values } from "./types.js" */
import { coalesced } from "./observable.js";
import { count, seatTitle } from "./words.js";

/**
 * Moves as a command or an address holds them.
 * @param {string[]} moves
 */
export const written = (moves) => moves.join(moves[0]?.includes(" ") ? " " : "");

/**
 * The address of the analysis board at one point of a line.
 * @param {object} place
 * @param {string} place.start
 * @param {string[]} place.moves
 * @param {number} [place.at]
 * @param {string[]} [place.main] The line that this one is a variation of.
 * @param {number} [place.game] Where the main line comes from.
 * @param {boolean} [place.isReviewed]
 */
export function analysisPath({ start, moves, at = moves.length, main = moves, game, isReviewed }) {
  const fields = {
    start: start === "othello" ? "" : start,
    moves: written(moves),
    at: at === moves.length ? "" : `${at}`,
    main: written(main) === written(moves) ? "" : written(main),
    game: game ? `${game}` : "",
    review: isReviewed ? "yes" : "",
  };
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
  return query.size > 0 ? `/analysis?${query}` : "/analysis";
}

/** @param {number} lead */
export const signed = (lead) => `${lead < 0 ? "−" : "+"}${Math.abs(lead)}`;

/**
 * What the numbers or marks on the board mean.
 * @param {Values} values
 */
export function legend({ turn, depth, exact, final, moves }) {
  if (!turn) return "The game ends here.";
  if (turn.startsWith("player")) {
    const repeats = moves.filter((it) => it.repeats).length;
    const marked = `${count(repeats, "move")} would repeat a pattern, and lose.`;
    return repeats ? `${marked} Each has a red frame.` : "No move would repeat a pattern.";
  }
  const sureness = exact ? "exact" : `${count(depth, "move")} deep${final ? "" : " so far"}`;
  return `${seatTitle(turn)}’s lead in discs after each move, ${sureness}.`;
}

/**
 * @param {Page} page
 * @param {object} view It hears only of the position that was last asked for.
 * @param {(position: Analysis) => unknown} view.arrive
 * @param {(values: Values) => unknown} view.deepen
 * @param {(refusal: Message) => unknown} view.refuse
 */
export function analyst({ server, signal }, { arrive, deepen, refuse }) {
  /** @type {string | null} The words after "analyse". */
  let wanted = null;
  /** @type {string | null} */
  let shown = null;
  const send = coalesced(async () => {
    const asked = wanted;
    if (asked === null || signal.aborted) return;
    const reply = await server.insist(`analyse ${asked}`, signal);
    if (asked !== wanted || signal.aborted) return;
    shown = reply.ok ? asked : null;
    if (reply.ok) arrive(/** @type {Analysis} */ (reply));
    else if (reply.error !== "offline") refuse(reply);
  });
  const close = () => {
    if (wanted !== null) void server.ask("analyse off");
    wanted = null;
    shown = null;
  };
  server.listen((message) => {
    if (message.local === "ready") void send();
    if (message.notice === "values" && shown !== null) deepen(/** @type {Values} */ (message));
  }, signal);
  signal.addEventListener("abort", close);
  return {
    /** @type {(start: string, moves: string[]) => void} */
    look(start, moves) {
      wanted = `${start} ${written(moves)}`;
      shown = null;
      void send();
    },
    close,
  };
}
