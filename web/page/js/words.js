// Games and results in words.

/** @import { GameEvent, Pairing, Position, Result, Summary, Terms, Tournament } from "./types.js" */

/** @type {Record<string, string>} */
const SEATS = { black: "Black", white: "White", player1: "Player 1", player2: "Player 2" };

/** @param {string} kind */
export const gameTitle = (kind) => (kind === "spot" ? "The Spot Game" : "Othello");

/** @param {string} seat */
export const seatTitle = (seat) => SEATS[seat] ?? seat;

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} moves */
export const moveOrStart = (moves) => (moves ? `move ${moves}` : "the start");

/**
 * A move with no blanks in it.
 * @param {string} move
 */
export const shortMove = (move = "") => move.replace(" ", ",").replace(" ", "");

/**
 * @param {Summary} game
 * @param {string} seat
 */
export const rivalSeat = (game, seat) => Object.keys(game.players).find((it) => it !== seat) ?? "";

/**
 * @param {Summary} game
 * @param {string} seat
 */
export function playerName(game, seat) {
  const name = game.players[seat];
  return game.identities[seat] === "bot"
    ? `Bot, level ${game.bot}`
    : (name ?? game.opponent ?? "Open seat");
}

/**
 * @param {Summary} game
 * @param {string} seat
 */
export function who(game, seat) {
  if (game.solo || (game.players[seat] ?? "guest") === "guest") return seatTitle(seat);
  return game.identities[seat] === "bot" ? "The bot" : playerName(game, seat);
}

/** @param {Summary} game */
export function matchup(game) {
  const names = Object.keys(game.players)
    .filter((seat) => game.players[seat])
    .map((seat) => playerName(game, seat));
  return game.solo ? `${names[0]}, solo` : names.join(" vs ");
}

/** @param {Terms} terms */
export function termsOf({ kind, size, clock, days, rated, opening }) {
  const time = days
    ? `${count(Number(days.toPrecision(3)), "day")} a move`
    : clock && `${Number((clock.initial_ms / 60000).toFixed(2))}+${clock.increment_ms / 1000}`;
  return [
    kind === "spot" ? `Spot ${size}×${size}` : "Othello",
    time,
    rated && "rated",
    opening && "random opening",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Result} result */
export function shortResult({ winner, reason, score, double_forfeit }) {
  let outcome = winner ? `${seatTitle(winner)} won` : "Draw";
  if (double_forfeit) outcome = "Both lost";
  if (reason === "corrected")
    return `${score ? `${score.black}–${score.white}` : outcome}, corrected`;
  if (reason === "aborted") return "Cancelled";
  if (reason === "unfinished") return "No result";
  if (score && ["no-moves", "recorded"].includes(reason)) return `${score.black}–${score.white}`;
  return outcome;
}

/**
 * How a game was won, drawn or lost by both, as the end of a sentence.
 * @param {Result} result
 * @returns {string}
 */
function manner({ reason, discs, score, repeats }) {
  const margin = Object.values((reason === "corrected" ? score : discs) ?? {})
    .sort((one, other) => other - one)
    .join("–");
  switch (reason) {
    case "no-moves":
      return `, ${margin}`;
    case "repeat":
      return `: the last move repeated the pattern of move ${repeats}`;
    case "move-limit":
      return ", with no pattern repeated";
    case "resigned":
      return " by resignation";
    case "agreed":
      return " by agreement";
    case "time":
      return " on time";
    case "abandoned":
      return ": the game was abandoned";
    case "ruled":
      return " by the organiser's ruling";
    case "corrected":
      return `${margin && `, ${margin}`}. The organiser corrected the result`;
    case "aborted":
    case "recorded":
    case "unfinished":
      return "";
  }
}

/**
 * @param {Summary} game
 * @param {Result} result
 * @param {string | null} own The reader's seat.
 */
export function verdict(game, result, own = null) {
  const { winner, reason, declined, double_forfeit } = result;
  if (reason === "aborted")
    return declined ? "The challenge was declined." : "The game was cancelled.";
  if (reason === "unfinished") return "The record stops here, with no result.";
  if (double_forfeit) return `Both lost${manner(result)}.`;
  if (!winner) return `A draw${manner(result)}.`;
  return `${winner === own ? "You" : who(game, winner)} won${manner(result)}.`;
}

/**
 * A square, or a cell of the Spot Game.
 * @param {string} move
 */
export function placeInWords(move) {
  const [row, column] = move.split(" ");
  return column ? `row ${row}, column ${column}` : move;
}

/** @param {string} move */
function deed(move) {
  if (move.endsWith("+")) return `put a spot on ${placeInWords(move)}`;
  return move.endsWith("-") ? `took the spot off ${placeInWords(move)}` : `played ${move}`;
}

/**
 * Why a square of Othello is not among the legal ones.
 * @param {string} square
 * @param {boolean} isTaken
 */
export const whyIllegal = (square, isTaken) =>
  isTaken
    ? `${square} is taken. Choose a square with a dot.`
    : `${square} would flip nothing. A disc must trap a line of the other colour against one of yours.`;

/**
 * A result for one of its players, in a list.
 * @param {Result} result
 * @param {string} seat
 */
export function ownResult(result, seat) {
  const { winner, score, reason } = result;
  if (!winner) return shortResult(result);
  const discs = Object.values(score ?? {}).sort((one, other) => other - one);
  const margin =
    reason === "no-moves" ? ` ${(winner === seat ? discs : discs.reverse()).join("–")}` : "";
  return `You ${winner === seat ? "won" : "lost"}${margin}`;
}

/**
 * Empty for an event that the game's standing says enough about. The switch has no default, so that
 * the type check fails for an event that it leaves out.
 * @param {Summary} game
 * @param {GameEvent} event
 * @param {number} [parent] The game that it was copied from, where others made it.
 * @returns {string}
 */
export function happening(game, event, parent) {
  const actor = (/** @type {string} */ seat) => (parent ? seatTitle(seat) : who(game, seat));
  switch (event.event) {
    case "started":
      return game.tournament ? "" : `${who(game, event.seat)} joined.`;
    case "moved":
      return `${actor(event.seat)} ${deed(event.move)}${parent ? ` in game ${parent}` : ""}.`;
    case "arrived":
      return `${who(game, event.seat)} came back, and the clocks started.`;
    case "passed":
      return `${actor(event.seat)} had to pass.`;
    case "declined":
      return `${who(game, event.seat)} declined.`;
    case "withdrawn":
      return "The offer is off.";
    case "undone":
      return `The game went back to ${moveOrStart(event.to)}.`;
    case "readmitted":
      return `${who(game, event.seat)} made a new key for the other seat.`;
    case "reclaimed": {
      const maker = seatTitle(rivalSeat(game, event.seat));
      return `${who(game, event.seat)} is back, so the key that ${maker} made for that seat no longer works.`;
    }
    case "outage":
      return "The server was down. No clock is charged for it.";
    case "created":
    case "awaited":
    case "offered":
    case "finished":
    case "corrected":
    case "said":
    case "hidden":
    case "set-back":
    case "retracted":
      return "";
  }
}

/**
 * How far a Spot game is from its draw.
 * @param {Position} position
 */
export const moveLimit = ({ moves, moves_left }) =>
  moves_left ? `${moves} of ${moves + moves_left} moves made. After the last it is a draw.` : "";

/** Below this, a clock shows tenths of a second and is marked. */
export const LOW_TIME_MS = 20000;

/** @param {number} millis */
export function clockFace(millis) {
  const hours = Math.floor(millis / 3600000);
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  if (hours >= 2) return `${hours}h ${Math.floor(millis / 60000) % 60}m`;
  const minutes = Math.floor(millis / 60000);
  const seconds = `${Math.floor(millis / 1000) % 60}`.padStart(2, "0");
  if (millis >= LOW_TIME_MS) return `${minutes}:${seconds}`;
  return `${minutes}:${seconds}.${Math.floor(millis / 100) % 10}`;
}

/** @param {Tournament} tournament */
export function progress({ status, format, round, rounds, entrants, starts, held, ...terms }) {
  const start = starts && !held ? `, starting ${moment(starts)}` : "";
  /** @type {Record<string, string>} */
  const stages = {
    open: `open, with ${count(entrants, "player")}${start}`,
    playing: `round ${round} of ${rounds}`,
  };
  const facts = [
    termsOf(terms),
    format === "swiss" ? "Swiss" : "round robin",
    stages[status] ?? status,
  ];
  if (held) facts.push("the next round is held");
  return facts.join(" · ");
}

/** @param {Tournament} tournament */
export const titleOf = ({ name, tournament }) => name ?? `Tournament ${tournament}`;

/** @param {number} at */
export const moment = (at) =>
  new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Pairing["points"]} points Empty while there are none. */
export const pointsOf = (points) =>
  Object.values(points ?? {})
    .map((point) => (point === 0.5 ? "½" : point))
    .join("–");

/** @param {Pairing["discs"]} discs Empty unless the game is Othello, and has a result. */
export const discsOf = (discs) =>
  discs?.black === undefined ? "" : `${discs.black}–${discs.white} in discs`;
