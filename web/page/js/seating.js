// Taking a seat: in a new game, or in one that we are invited to.

/** @import { App, Message, Summary } from "./types.js" */
import { dialog, nameField } from "./dialog.js";
import { h } from "./dom.js";
import { complain, explain, isAboutName } from "./refusals.js";
import { termsFields } from "./terms.js";

const GONE = "That invitation is no longer open.";
/** One seat is taken at a time, so that two presses never open two games. */
let isSitting = false;

/**
 * Goes to the game in which `take` gets a seat. The result is null if another press came first.
 * @param {App} app
 * @param {() => Promise<Message>} take
 */
async function sit({ agenda, go }, take) {
  if (isSitting) return null;
  isSitting = true;
  const reply = await take().finally(() => {
    isSitting = false;
  });
  if (reply.ok && reply.seat) agenda.follow(reply.game, { seat: reply.seat });
  if (reply.ok) go(`/games/${reply.game}`);
  return reply;
}

/**
 * @param {App} app
 * @param {string} command One that takes a seat.
 */
export async function sitAndGo(app, command) {
  const reply = await sit(app, () => app.me.sit(command));
  if (reply && !reply.ok) complain(reply);
}

/**
 * @param {App} app
 * @param {number} old
 */
export async function offerRematch(app, old) {
  const own = app.agenda.own.find(
    ({ position }) => position.rematch_of === old && !position.result,
  );
  if (own) app.go(`/games/${own.game}`);
  else await sitAndGo(app, `rematch ${old}`);
}

/**
 * Whether only our seat in the game before shows that this rematch is for us.
 * @param {App} app
 * @param {Summary} game
 */
export const isOursBySeat = ({ me }, { rematch_of, opponent, private_chat }) =>
  Boolean(rematch_of && me.key(rematch_of)) &&
  (private_chat || opponent === "guest" || !me.isCalled(opponent));

/**
 * @param {App} app
 * @param {Summary} offer
 * @returns {Promise<Message>}
 */
async function takeRematch({ server, me }, { game, rematch_of: old = 0 }) {
  void server.ask(me.resumption(old));
  // Unlike "rematch", this opens no game if the offer has just ended.
  const reply = await server.ask(`accept ${game}`);
  if (reply.ok) me.keep(reply.game, reply.key);
  return reply;
}

/**
 * @param {App} app
 * @param {Summary} game
 * @param {string | null} invite
 */
export async function join(app, game, invite = null) {
  const command = `join ${game.game}${invite ? ` invite ${invite}` : ""}`;
  const reply = await sit(app, () =>
    isOursBySeat(app, game) ? takeRematch(app, game) : app.me.sit(command, game.game),
  );
  if (!reply || reply.ok) return;
  complain(reply, {
    "game-over": GONE,
    "not-seated": GONE,
    "game-full": "Somebody else has taken that seat.",
  });
  await app.agenda.reload();
}

/**
 * @param {App} app
 * @param {Summary} game
 */
export async function decline(app, game) {
  const { server, me, agenda } = app;
  if (isOursBySeat(app, game)) await server.ask(me.resumption(game.rematch_of ?? 0));
  const reply = await server.ask(`decline ${game.game}`);
  if (!reply.ok) complain(reply, { "game-over": GONE, "no-offer": GONE, "not-seated": GONE });
  await agenda.reload();
}

/**
 * @param {App} app
 * @param {string} [rival]
 */
export function askTerms(app, rival) {
  const terms = termsFields({ canRate: app.me.isAccount });
  const name = nameField({ value: rival });
  const submit = async () => {
    if (app.me.isCalled(name.value)) return "That is you.";
    // These mean something else after "vs".
    if (/^(anyone|bot|guest)$/i.test(name.value)) return `Nobody is called ${name.value}.`;
    const command = `new ${terms.game()} ${terms.side()} ${terms.stakes()} vs ${name.value}`;
    const reply = await sit(app, () => app.me.sit(command));
    if (!reply || reply.ok) return;
    return isAboutName(reply) ? `Nobody is called ${name.value}.` : explain(reply);
  };
  dialog(
    rival ? `Challenge ${rival}` : "Challenge a player",
    [!rival && h("label", {}, "Their name", name), terms.element],
    { submits: { send: "Send the challenge" }, submit },
  );
}
