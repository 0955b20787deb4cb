// What waits for us, in words and with its answers: the agenda, unsent commands, and the inbox.

/** @import { Letter, Note } from "./inbox.js" */
/** @import { AgendaItem, App, Summary } from "./types.js" */
import { askWho } from "./account.js";
import { isOnScreen } from "./address.js";
import { button } from "./dom.js";
import { openMessages } from "./messages.js";
import { subjectOf } from "./outbox.js";
import { handleOf, markedName } from "./people.js";
import { decline, join } from "./seating.js";
import { moment, playerName, rivalSeat, termsOf, verdict } from "./words.js";

/**
 * @typedef {object} Item
 * @property {string} text
 * @property {(HTMLElement | false)[]} answers
 * @property {number} [game]
 * @property {boolean} [isUrgent] Its game may be lost within minutes.
 */

/**
 * @param {string} label
 * @param {() => unknown} press
 */
const mainButton = (label, press) => button(label, press, { class: "primary" });

/**
 * @param {App} app
 * @param {number} game
 */
const visitButton = ({ go }, game) => mainButton("Go to the game", () => go(`/games/${game}`));

/** @param {Summary} game */
const hasQuickClock = ({ clock, days }) => Boolean(clock) && !days;

/**
 * Nobody waits in a game against the bot, unless it has a clock.
 * @param {Summary} game
 */
const isPressing = ({ bot, clock, days }) => !bot || Boolean(clock || days);

/** @param {AgendaItem} item */
function turnSentence({ deadline, summary }) {
  if (deadline && summary.days) return `It is your turn, until ${moment(deadline)}.`;
  if (deadline) return "It is your turn, and your clock is running.";
  if (summary.clock) return "It is your turn, and the clocks have not started.";
  return "It is your turn.";
}

/**
 * One item for a game in play, which may have both a move and an offer on the agenda.
 * @param {App} app
 * @param {AgendaItem} item The first of them.
 * @returns {Item}
 */
function playItem(app, item) {
  const { game, kind, seat, summary } = item;
  const rival = playerName(summary, rivalSeat(summary, seat));
  const isOffered = app.agenda.items.some((it) => it.game === game && it.kind === "offer");
  const sentences = [
    summary.tournament
      ? `Round ${summary.round} has begun. You play ${rival}.`
      : `Game ${game}, against ${rival}.`,
  ];
  if (isOffered) sentences.push("An offer waits for your answer.");
  if (kind === "move") sentences.push(turnSentence(item));
  const isUrgent = kind === "move" && hasQuickClock(summary);
  return { text: sentences.join(" "), game, isUrgent, answers: [visitButton(app, game)] };
}

/**
 * They keep the agenda's order, but go on from the game that is on screen. So "Go to the game" leads
 * through all of them, even if we move in none.
 * @param {App} app
 */
function playItems(app) {
  const { agenda } = app;
  const items = agenda.items
    .filter(({ kind, summary }) => (kind === "move" || kind === "offer") && isPressing(summary))
    .filter((item) => item === agenda.find(item.game))
    .map((item) => playItem(app, item));
  const next = items.findIndex(({ game }) => isOnScreen(game)) + 1;
  return [...items.slice(next), ...items.slice(0, next)];
}

/**
 * @param {App} app
 * @param {AgendaItem} item
 * @returns {Item}
 */
function challengeItem(app, { game, seat, tag, summary }) {
  const name = playerName(summary, rivalSeat(summary, seat));
  const host = { name, tag };
  const answers = [
    mainButton("Accept", () => join(app, summary)),
    button("Decline", () => decline(app, summary)),
  ];
  if (summary.rematch_of) {
    const rival = name === "guest" ? "Your opponent" : name;
    return { text: `${rival} offers a rematch of game ${summary.rematch_of}.`, game, answers };
  }
  if (handleOf(host) !== "guest") answers.push(app.mutes.toggle(host));
  return { text: `${name} challenges you: ${termsOf(summary)}.`, game, answers };
}

/**
 * @param {App} app
 * @param {AgendaItem} item
 * @returns {Item}
 */
function resultItem(app, { game, seat, summary }) {
  const { result, opponent, rematch_of } = summary;
  const dismiss = button("Dismiss", () => app.agenda.dismissResult(game));
  if (result?.declined) {
    const text = `${opponent} declined your ${rematch_of ? "rematch" : "challenge"}.`;
    return { text, game, answers: [dismiss] };
  }
  const text = `Game ${game}: ${result ? verdict(summary, result, seat) : "It is over."}`;
  return { text, game, answers: [result?.reason !== "aborted" && visitButton(app, game), dismiss] };
}

/**
 * @param {App} app
 * @returns {Item[]}
 */
function outboxItems(app) {
  const { outbox } = app;
  const unsent = outbox.unsent.map(({ game, command }) => ({
    text: `${subjectOf(command)} in game ${game} is not sent yet.`,
    game,
    answers: [visitButton(app, game)],
  }));
  const refused = [...outbox.refused].map(([game, { text }]) => ({
    text: `Game ${game}: ${text}`,
    game,
    answers: [visitButton(app, game), button("Dismiss", () => outbox.dismiss(game))],
  }));
  return [...unsent, ...refused];
}

/**
 * One item for each sender, with their latest message.
 * @param {App} app
 * @returns {Item[]}
 */
function letterItems(app) {
  const { inbox, mutes } = app;
  const unread = inbox.letters.filter((letter) => letter.isUnread);
  const latest = new Map(unread.map((letter) => [handleOf(letter), letter]));
  return [...latest].map(([handle, last]) => {
    const isTheirs = (/** @type {Letter} */ letter) => handleOf(letter) === handle;
    const earlier = unread.filter(isTheirs).length - 1;
    return {
      text: `${markedName(last)}: ${last.text}${earlier ? ` (and ${earlier} before)` : ""}`,
      answers: [
        mainButton("Reply", () => openMessages(app, last)),
        button("Dismiss", () => inbox.markRead(isTheirs)),
        mutes.toggle(last),
      ],
    };
  });
}

/**
 * @param {App} app
 * @param {Note} note
 * @returns {Item}
 */
function noteItem(app, { text, path, game }) {
  const dismiss = () => app.inbox.dismiss((note) => note.text === text);
  const answers = [button("Dismiss", dismiss)];
  if (game) answers.unshift(visitButton(app, game));
  if (path) {
    const visit = () => {
      dismiss();
      app.go(path);
    };
    answers.unshift(mainButton("Standings", visit));
  }
  return { text, game, isUrgent: Boolean(game), answers };
}

/**
 * @param {App} app
 * @returns {Item}
 */
const shutOutItem = (app) => ({
  text: "A moderator has banned a guest at your address for now. Members can log in.",
  answers: [mainButton("Log in as a member", () => askWho(app))],
});

/**
 * All but what the page of a game shows by itself, the most pressing first.
 * @param {App} app
 */
export function waitingItems(app) {
  const { agenda, inbox } = app;
  const ofKind = (/** @type {AgendaItem["kind"]} */ kind) =>
    agenda.items.filter((item) => item.kind === kind);
  const items = [
    ...(agenda.isShutOut ? [shutOutItem(app)] : []),
    ...outboxItems(app),
    ...playItems(app),
    ...ofKind("challenge").map((item) => challengeItem(app, item)),
    ...ofKind("result").map((item) => resultItem(app, item)),
    ...letterItems(app),
    ...inbox.notes.map((note) => noteItem(app, note)),
  ].filter(({ game }) => !isOnScreen(game));
  return [...items.filter((item) => item.isUrgent), ...items.filter((item) => !item.isUrgent)];
}

/**
 * @param {App} app
 * @param {() => unknown} react
 * @param {AbortSignal} [signal]
 */
export function whenWaitingChanges({ agenda, inbox, mutes, outbox }, react, signal) {
  for (const source of [agenda, inbox, mutes, outbox]) source.onChange(react, signal);
}
