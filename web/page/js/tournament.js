// The page of a tournament.

/** @import { Change } from "./organiser.js" */
/** @import { Page, Pairing, Tournament } from "./types.js" */
import { countdown, goToBoardWhenPaired } from "./countdown.js";
import { button, card, h, quiet, show } from "./dom.js";
import { exportButton } from "./download.js";
import { missing, standingsTable } from "./lists.js";
import { Lobby } from "./lobby.js";
import { measureButton } from "./moderation.js";
import { askAnnouncement, askEdit, askInvitation, askRemoval, askResult } from "./organiser.js";
import { keepFresh } from "./paging.js";
import { memberButton } from "./people.js";
import { complain } from "./refusals.js";
import { discsOf, moment, pointsOf, progress, titleOf } from "./words.js";

const REST_MS = 1000;

/**
 * @param {Pairing} pairing
 * @param {string | null} own
 * @param {string} unsettled What stands for no result.
 */
function board({ game, players, points, discs, corrected, goes_on }, own, unsettled) {
  const names = Object.values(players);
  const isOwn = names.includes(own ?? "");
  const notes = [
    isOwn && "Your game",
    discsOf(discs),
    corrected && "Result set by the organiser",
  ].filter(Boolean);
  return h(
    "li",
    { class: isOwn && "own" },
    h(
      "a",
      { href: `/games/${game}` },
      h(
        "span",
        { class: "grow" },
        names.join(" vs "),
        notes.length > 0 && h("span", { class: "quiet" }, notes.join(" · ")),
      ),
      h("b", {}, pointsOf(points) || (goes_on ? "In play" : unsettled)),
    ),
  );
}

/**
 * @param {Tournament} found
 * @param {string | null} own
 */
function rounds({ pairings, status, kind }, own) {
  const worth = kind === "othello" ? "a win, with 32 discs" : "a win";
  const unsettled = status === "cancelled" ? "Cancelled" : "In play";
  const cards = pairings.map(({ games, byes }, index) =>
    card(
      `Round ${index + 1}`,
      h("ul", { class: "entries" }, ...games.map((game) => board(game, own, unsettled))),
      byes.length > 0 && quiet(`Bye: ${byes.join(", ")}. It counts as ${worth}.`),
    ),
  );
  return cards.reverse();
}

/**
 * @param {Change} change
 * @param {string} verb
 */
async function order(change, verb, rest = "") {
  const reply = await change(verb, rest);
  if (!reply.ok) complain(reply);
}

/**
 * @param {Tournament} found
 * @param {string | null} own
 */
const isEntered = ({ standings }, own) => standings.some((row) => row.name === own && !row.left);

/**
 * @param {() => Tournament} latest
 * @param {string | null} own
 * @param {Change} change
 */
function playerActions(latest, own, change) {
  const { status, format, invited } = latest();
  const isIn = isEntered(latest(), own);
  const isInvited = invited?.includes(own ?? "");
  const canEnter = status === "open" || isInvited || (status === "playing" && format === "swiss");
  const leave = async () => {
    // It may have started since it was last read.
    if (latest().status === "open") await change("");
    const way = format === "swiss" ? "You can enter again." : "You cannot enter it again.";
    if (latest().status === "open" || confirm(`Leave this tournament, which has begun? ${way}`))
      await order(change, "leave");
  };
  return [
    isIn && (status === "open" || status === "playing") && button("Leave", leave),
    !isIn && canEnter && button("Enter", () => order(change, "enter"), { class: "primary" }),
    isInvited && button("Decline", () => order(change, "leave")),
  ];
}

/**
 * The buttons that start and hold rounds.
 * @param {Tournament} found
 * @param {Change} change
 */
function paceActions({ status, pairings, held, round, rounds, starts }, change) {
  const start = (/** @type {string} */ label, rest = "") =>
    button(label, () => order(change, "start", rest), { class: "primary" });
  const isLast = round === rounds;
  const isRoundOver = pairings.at(-1)?.games.every((game) => game.points);
  const actions = [];
  const startNow = () => {
    const question =
      starts && starts > Date.now() && `It is set for ${moment(starts)}. Start it now?`;
    if (!question || confirm(question)) return order(change, "start");
  };
  if (status === "open") actions.push(button("Start", startNow, { class: "primary" }));
  if (status === "playing" && !isLast && (held || isRoundOver))
    actions.push(start(`Start round ${round + 1}`, `round ${round + 1}`));
  if (isLast && held) actions.push(start("Finish"));
  const goesOnByItself = status === "playing" || (status === "open" && starts !== undefined);
  if (goesOnByItself && !held) {
    const label = isLast ? "Hold the finish" : "Hold the next round";
    actions.push(button(label, () => order(change, "hold")));
  }
  return actions;
}

/**
 * @param {() => Tournament} latest
 * @param {Change} change
 */
function organiserActions(latest, change) {
  const { status, standings, organiser, pairings, invited, rated } = latest();
  const isUnfinished = status === "open" || status === "playing";
  const hasPlayers = standings.some((row) => !row.left) || invited;
  const cancel = async () => {
    let question = "Cancel this tournament, and end its games? That cannot be undone.";
    if (rated && latest().status === "playing" && isEntered(latest(), organiser))
      question += " A rated game of your own goes on.";
    if (confirm(question)) await order(change, "cancel");
  };
  return [
    ...paceActions(latest(), change),
    isUnfinished && button("Invite a player", () => askInvitation(change)),
    isUnfinished && button("Edit", () => askEdit(latest(), change)),
    button("Announce", () => askAnnouncement(change)),
    pairings.length > 0 && button("Set a result", () => askResult(latest(), change)),
    isUnfinished && hasPlayers && button("Remove a player", () => askRemoval(latest(), change)),
    isUnfinished && button("Cancel the tournament", cancel),
  ];
}

/**
 * @param {Page} page
 * @param {Tournament} found
 */
const moderatorActions = (page, { tournament, status }) => [
  measureButton(page, "Hide its name and announcements", `hide tournament ${tournament}`),
  (status === "open" || status === "playing") &&
    measureButton(page, "Cancel the tournament", `cancel tournament ${tournament}`),
];

/**
 * The organiser is sent all the invitations, and anybody else only their own.
 * @param {Tournament} found
 * @param {string | null} own
 */
function invitations({ invited, organiser }, own) {
  if (!invited) return false;
  const others = `Invited, and yet to enter: ${invited.join(", ")}`;
  return h("p", {}, organiser === own ? others : `${organiser} invites you to play.`);
}

/** @param {Tournament} found */
function tieBreaks({ kind, ties }) {
  if (ties === "brightwell")
    return "Ties are broken by the Brightwell quotient (BQ), and then by discs.";
  const first = kind === "othello" ? "discs, and then by " : "";
  return `Ties are broken by ${first}Buchholz, the sum of the opponents' points.`;
}

/** @param {Tournament} found */
function announcementCard({ announcements }) {
  const line = (/** @type {{at: number, text: string}} */ { at, text }) =>
    h(
      "p",
      { class: "announcement" },
      h("bdi", {}, text),
      " ",
      h("span", { class: "quiet" }, moment(at)),
    );
  return announcements && card("Announcements", ...announcements.toReversed().map(line));
}

/**
 * @param {Page} page
 * @param {Tournament} found
 */
function records(page, { tournament, kind, pairings }) {
  const link = (/** @type {string} */ text, /** @type {string} */ file) =>
    h("a", { href: `/tournaments/${tournament}/${file}`, rel: "external" }, text);
  const games =
    kind === "othello" &&
    exportButton(page, `tournament-${tournament}`, `tournament ${tournament}`);
  return (
    pairings.length > 0 &&
    h(
      "div",
      { class: "row" },
      link("Crosstable", "crosstable"),
      link("CSV", "crosstable.csv"),
      games,
    )
  );
}

/**
 * @param {Page} page
 * @param {string} number
 */
export function tournament(page, number) {
  const { server, me } = page;
  const view = h("div", { class: "stack" });
  const top = h("div");
  const timer = countdown(page.signal);
  const buttons = h("div", { class: "row answers", tabindex: -1 });
  const columns = h("div", { class: "columns" });
  /** @type {Tournament} */
  let found;
  const draw = () => {
    page.entitle(titleOf(found));
    if (!top.isConnected) view.replaceChildren(top, timer.element, buttons, columns);
    timer.follow(found);
    show(
      top,
      h("h1", {}, h("bdi", {}, titleOf(found))),
      h(
        "p",
        { class: "quiet" },
        `${progress(found)} · organised by `,
        memberButton(found.organiser),
      ),
      invitations(found, me.account),
    );
    const actions = playerActions(() => found, me.account, change);
    if (found.organiser === me.account) actions.push(...organiserActions(() => found, change));
    else actions.push(...moderatorActions(page, found));
    show(buttons, ...actions);
    show(
      columns,
      card(
        "Standings",
        standingsTable(found, me.account),
        found.standings.length > 1 && quiet(tieBreaks(found)),
        records(page, found),
      ),
      h("div", { class: "stack" }, announcementCard(found), ...rounds(found, me.account)),
    );
  };
  /** @type {Change} With no verb it only reads. */
  const change = async (verb, rest = "") => {
    const reply = await server.ask(
      verb ? `tournament ${verb} ${number} ${rest}` : `standings ${number}`,
    );
    if (!reply.ok) return reply;
    found = /** @type {Tournament} */ (reply);
    draw();
    return reply;
  };
  page.entitle(`Tournament ${number}`);
  // The lobby's lists change when somebody enters, when a round begins, and when a game ends.
  const refresh = keepFresh(
    page,
    new Lobby(server, page.signal),
    async () => {
      const { error } = await change("");
      if (error === "unknown-tournament" || error === "bad-argument")
        show(view, missing("There is no such tournament."));
    },
    REST_MS,
  );
  server.listen((news) => {
    if (news.notice && news.tournament === Number(number)) void refresh();
  }, page.signal);
  goToBoardWhenPaired(page);
  return view;
}
