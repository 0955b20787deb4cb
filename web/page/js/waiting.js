// What waits for us, on every page, the most pressing first.

/** @import { Followed } from "./agenda.js" */
/** @import { App, Page, Position } from "./types.js" */
import { button, h, show } from "./dom.js";
import { openMessages, sender } from "./messages.js";
import { subjectOf } from "./outbox.js";
import { decline, join } from "./seating.js";
import { clockFace, playerName, rivalSeat, termsOf, verdict } from "./words.js";

/** @typedef {{text: string, game?: number, answers: (HTMLElement | false)[]}} Item */

/**
 * @param {string} label
 * @param {() => unknown} press
 */
const main = (label, press) => button(label, press, { class: "primary" });

/** @param {Position} position */
const urgency = ({ clock, days }) => (days ? 1 : clock ? 2 : 0);

/**
 * @param {Position} position
 * @param {string} seat
 */
function haste({ clocks, days, awaited }, seat) {
  if (!clocks) return "";
  if (awaited) return awaited === seat ? ", and the clocks wait for you" : "";
  return days ? `, with ${clockFace(clocks[seat] ?? 0)} left` : ", and your clock is running";
}

/**
 * Empty if nothing in it waits for us.
 * @param {Followed & {position: Position}} followed
 */
function newsOf({ game, seat, isStartSeen, dismissedAt = 0, position }) {
  const { result, turn, offer, moves } = position;
  const rival = playerName(position, rivalSeat(position, seat));
  if (position.status === "waiting" || position.seq <= dismissedAt) return "";
  if (result?.declined)
    return `${rival} declined your ${position.rematch_of ? "rematch" : "challenge"}.`;
  if (result) return `Game ${game}: ${verdict(position, result, seat)}`;
  const isOffered = offer && offer.seat !== seat;
  if (isStartSeen && turn !== seat && !isOffered) return "";
  const opening = position.tournament
    ? `Round ${position.round} has begun. You play ${rival}.`
    : isStartSeen || moves > 1
      ? `Game ${game}, against ${rival}.`
      : `${rival} has joined your game.`;
  return [
    opening,
    isOffered && `You are offered ${offer.offer === "draw" ? "a draw" : "an undo"}.`,
    turn === seat && `It is your turn${haste(position, seat)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {App} app
 * @returns {Item[]}
 */
function unsentItems({ outbox, go }) {
  const visit = (/** @type {number} */ game) => main("Go to the game", () => go(`/games/${game}`));
  return [
    ...outbox.unsent.map(({ game, command }) => ({
      text: `${subjectOf(command)} in game ${game} is not sent yet.`,
      game,
      answers: [visit(game)],
    })),
    ...[...outbox.refused].map(([game, { text }]) => ({
      text: `Game ${game}: ${text}`,
      game,
      answers: [visit(game), button("Dismiss", () => outbox.dismiss(game))],
    })),
  ];
}

/**
 * @param {App} app
 * @param {string} status
 * @returns {Item[]}
 */
function gameItems({ agenda, go }, status) {
  return agenda.own
    .filter(({ position }) => position.status === status)
    .sort((one, other) => urgency(other.position) - urgency(one.position))
    .map((followed) => {
      const { game, position } = followed;
      const dismiss = () => {
        const seq = agenda.own.find((it) => it.game === game)?.position.seq ?? 0;
        if (position.result) agenda.drop(game);
        else agenda.follow(game, { dismissedAt: seq });
      };
      const isRunning = position.clock && !position.result;
      const answers = [
        position.result?.reason !== "aborted" && main("Go to the game", () => go(`/games/${game}`)),
        !isRunning && button("Dismiss", dismiss),
      ];
      return { text: newsOf(followed), game, answers };
    })
    .filter(({ text }) => text);
}

/**
 * @param {App} app
 * @returns {Item[]}
 */
function invitationItems(app) {
  return app.agenda.invitations.flatMap((game) => {
    const host = Object.values(game.players).find(Boolean) ?? "";
    if (app.mutes.has(host)) return [];
    const text = game.rematch_of
      ? `${host === "guest" ? "Your opponent" : host} offers a rematch of game ${game.rematch_of}.`
      : `${host} challenges you: ${termsOf(game)}.`;
    const answers = [
      main("Accept", () => join(app, game)),
      button("Decline", () => decline(app, game)),
      !game.rematch_of && app.mutes.toggle(host),
    ];
    return [{ text, game: game.game, answers }];
  });
}

/**
 * @param {App} app
 * @returns {Item[]}
 */
function inboxItems(app) {
  const { inbox, mutes, go } = app;
  const unread = inbox.letters.filter(({ name, isUnread }) => isUnread && !mutes.has(name));
  const letters = [...new Map(unread.map((letter) => [letter.name, letter]))].map(
    ([name, last]) => {
      const earlier = unread.filter((letter) => letter.name === name).length - 1;
      return {
        text: `${sender(last)}: ${last.text}${earlier ? ` (and ${earlier} before)` : ""}`,
        answers: [
          name === "guest"
            ? main("Read", () => openMessages(app))
            : main("Reply", () => openMessages(app, name)),
          button("Dismiss", () => inbox.markRead(name)),
          mutes.toggle(name),
        ],
      };
    },
  );
  const notes = inbox.notes.map(({ text, path = "" }) => {
    const visit = () => {
      inbox.dismiss(text);
      go(path);
    };
    return {
      text,
      answers: [
        path !== "" && main("Standings", visit),
        button("Dismiss", () => inbox.dismiss(text)),
      ],
    };
  });
  return [...letters, ...notes];
}

/**
 * All but what the page of a game shows by itself.
 * @param {App} app
 */
export function waitingItems(app) {
  return [
    ...unsentItems(app),
    ...gameItems(app, "playing"),
    ...invitationItems(app),
    ...gameItems(app, "finished"),
    ...inboxItems(app),
  ].filter(({ game }) => location.pathname !== `/games/${game}`);
}

/**
 * @param {App} app
 * @param {() => unknown} react
 * @param {AbortSignal} [signal]
 */
export function whenWaitingChanges({ agenda, inbox, mutes, outbox }, react, signal) {
  for (const source of [agenda, inbox, mutes, outbox]) source.onChange(react, signal);
}

/**
 * @param {Page} page
 * @param {number} first How many it shows until it is asked for all.
 */
export function waitingList(page, first) {
  const [list, rest] = [h("ul", { "aria-live": "polite" }), h("div", { class: "row" })];
  const element = h("section", { class: "waiting", "aria-label": "Waiting for you" }, list, rest);
  let most = first;
  const entry = (/** @type {Item} */ { text, game, answers }) =>
    h(
      "li",
      { "data-game": game },
      h("p", {}, text),
      h("div", { class: "row answers" }, ...answers),
    );
  const showAll = () => {
    most = Infinity;
    draw();
  };
  const draw = () => {
    const items = waitingItems(page);
    show(list, ...items.slice(0, most).map(entry));
    const left = items.length - most;
    show(rest, left > 0 && button(`${left} more waiting`, showAll, { class: "minor" }));
    element.hidden = items.length === 0;
  };
  whenWaitingChanges(page, draw, page.signal);
  draw();
  return element;
}
