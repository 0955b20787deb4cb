// The server's review of a game: the lead, what each move cost and why, and a second try.

/** @import { Judgement, Message, Page, Review } from "./types.js" */
import { button, card, h, quiet, show } from "./dom.js";
import { leadGraph } from "./graph.js";
import { complain } from "./refusals.js";
import { count, seatTitle, shortMove } from "./words.js";

/** @param {Judgement} judgement */
const hasBetter = ({ move, best, given }) => move !== best && !given;

/** @param {Judgement} judgement */
function verdict({ move, best, loss, exact, turning_point, given, grade, reason }) {
  const played = shortMove(move);
  const better = shortMove(best);
  if (given) return `${played} was given, and is nobody’s move.`;
  if (move === best) return loss === undefined ? "" : `${played} was best.`;
  if (loss === undefined) return `${played} was a mistake. Better was ${better}.`;
  const cost = `${played} cost ${exact ? "" : "about "}${count(loss, "disc")}`;
  const turned = turning_point ? ", and turned the game" : "";
  const told = [grade && `A ${grade}.`, `${cost}${turned}.`, reason, `Best was ${better}.`];
  return told.filter(Boolean).join(" ");
}

/**
 * Black's lead at the start, and after each move.
 * @param {Judgement[]} judgements
 */
function leads(judgements) {
  const forBlack = (/** @type {Judgement} */ it, /** @type {number} */ lost) =>
    ((it.lead ?? 0) - lost) * (it.seat === "black" ? 1 : -1);
  const all = judgements.map((it) => forBlack(it, 0));
  const last = judgements.at(-1);
  // The review does not say what a given move did to the lead, unless another move follows it.
  if (last && !last.given) all.push(forBlack(last, last.loss ?? 0));
  return all;
}

/**
 * What is reviewed, and the view that shows it.
 * @typedef {object} Subject
 * @property {number} game It is 0 for one that is not logged.
 * @property {() => string} words Those after "review".
 * @property {() => string[]} moves None while it cannot be reviewed.
 * @property {string | null} seat The reader's.
 * @property {number} botLevel The opponent in a second try.
 * @property {(seat: string, mistake: number) => unknown} tryAgain
 * @property {(moves: number) => unknown} seek
 * @property {() => unknown} whenMade
 * @property {() => boolean} hasLookedAbout If so, a review that was not asked for moves nothing.
 */

/**
 * @param {Subject} subject
 * @param {Review} review
 * @param {string} seat
 * @param {(mistake: number) => unknown} teach
 */
function side({ seat: own, botLevel, tryAgain }, { review, sides }, seat, teach) {
  const { loss, mistake = null } = sides[seat] ?? {};
  const graded = (/** @type {string} */ grade) =>
    count(review.filter((it) => it.seat === seat && it.grade === grade).length, grade);
  const lost = loss === undefined ? "made" : `gave up ${count(loss, "disc")}, with`;
  const whose = seat === own ? "My" : `${seatTitle(seat)}’s`;
  return h(
    "div",
    { class: "side" },
    h("p", {}, `${seatTitle(seat)} ${lost} ${graded("slip")} and ${graded("blunder")}.`),
    mistake !== null &&
      h(
        "div",
        { class: "row" },
        button(`${whose} worst move`, () => teach(mistake), { class: "minor" }),
        button(
          `Try move ${mistake} again, against bot ${botLevel}`,
          () => tryAgain(seat, mistake),
          { class: "minor" },
        ),
      ),
  );
}

/**
 * @param {Page} page
 * @param {Subject} subject
 */
export function reviewer({ server, signal }, subject) {
  const chart = h("div");
  const remarks = h("div", { role: "status", class: "remarks" });
  const sides = h("div");
  const progress = h("progress", { "aria-label": "Reviewing", hidden: true });
  /** @type {Review | null} */
  let made = null;
  /** @type {"" | "pressed" | "fetched"} Why it is waited for, if it is. */
  let awaited = "";
  /** @type {number | null} How many moves are on the board, if that is on the line that was reviewed. */
  let shown = null;
  /** @type {number | null} The mistake that is explained, on the board as it was before that move. */
  let taught = null;

  /** @param {number} mistake */
  const teach = (mistake) => {
    taught = mistake;
    subject.seek(mistake - 1);
  };

  /** @param {typeof awaited} why */
  const wait = (why) => {
    awaited = why;
    progress.hidden = !why;
    progress.removeAttribute("value");
    start.disabled = Boolean(why);
    drawRemarks();
  };
  /** @param {typeof awaited} why */
  const ask = async (why) => {
    wait(why);
    const reply = await server.ask(`review ${subject.words()} later`);
    if (reply.ok || reply.error === "offline" || signal.aborted) return;
    wait("");
    if (why === "pressed") complain(reply);
  };
  /** The subject may have gone on since, or be another that has the same number. */
  const isOfSubject = (/** @type {Review} */ { review }) => {
    const moves = subject.moves();
    return review.every(({ move }, index) => move === moves[index]);
  };
  /** @param {Review} review */
  const take = (review) => {
    const wasAskedFor = awaited === "pressed";
    made = review;
    wait("");
    const seats = Object.keys(review.sides);
    if (seats.at(-1) === subject.seat) seats.reverse();
    sides.replaceChildren(...seats.map((it) => side(subject, review, it, teach)));
    const opensOnWorst = wasAskedFor || !subject.hasLookedAbout();
    subject.whenMade();
    if (review.worst !== null && opensOnWorst) teach(review.worst);
  };
  /** @param {Message} message */
  const hear = (message) => {
    const { notice, local, game } = message;
    if (local === "ready") void ask(awaited);
    if (notice === "stopped") wait("");
    if (notice === "reviewing" && game === subject.game) {
      progress.max = message.moves;
      progress.value = message.done;
    }
    const review = /** @type {Review} */ (message);
    if (notice === "reviewed" && game === subject.game && isOfSubject(review)) take(review);
  };
  server.listen((message) => awaited && hear(message), signal);
  const start = button("Find the mistakes", () => void ask("pressed"));
  const element = card("Review", sides);

  const lesson = () => (taught === null ? undefined : made?.review[taught - 1]);
  function drawRemarks() {
    const mistake = lesson();
    const number = shown ?? 0;
    const last = made?.review[number - 1];
    const offer = (/** @type {Judgement} */ { best }) =>
      button(`Show ${shortMove(best)}`, () => teach(number), { class: "minor" });
    if (awaited) show(remarks, quiet("Looking for the mistakes…"));
    else if (mistake) show(remarks, h("p", {}, `Move ${taught}: ${verdict(mistake)}`));
    else show(remarks, last && h("p", {}, `${verdict(last)} `, hasBetter(last) && offer(last)));
    remarks.hidden = !made && !awaited;
  }
  /** @param {number | null} moves Null for a position that is not on the line that was reviewed. */
  const follow = (moves) => {
    if (made && !isOfSubject(made)) made = null;
    const judgements = made?.review ?? [];
    start.hidden = subject.moves().length <= judgements.length;
    element.hidden = !made;
    // A step back over a mistake is taken to see what was better.
    if (moves !== null && shown === moves + 1 && judgements[moves]?.grade) taught = shown;
    if (moves === null || taught !== moves + 1) taught = null;
    shown = moves;
    const turns = judgements.flatMap((it, index) => (it.turning_point ? [index + 1] : []));
    const hasGraph = judgements[0]?.lead !== undefined;
    chart.replaceChildren(
      ...(hasGraph ? [leadGraph(leads(judgements), turns, moves, subject.seek)] : []),
    );
    drawRemarks();
  };
  follow(null);
  return {
    element,
    controls: h("div", { class: "stack" }, start, progress),
    chart,
    remarks,
    follow,
    isMade: () => Boolean(made),
    gradeOf: (/** @type {number} */ number) => made?.review[number - 1]?.grade,
    /** The two moves that the remarks compare, for the board to mark. */
    marks: () => ({ advised: lesson()?.best, mistaken: lesson()?.move }),
    /** Asks for it on the reader's behalf. */
    fetch() {
      if (!made && !awaited) void ask("fetched");
    },
  };
}
