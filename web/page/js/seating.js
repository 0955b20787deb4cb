// Taking a seat: in a new game, or in one that we are invited to.

/** @import { App, Message, Person, Summary } from "./types.js" */
import { dialog, handleField } from "./dialog.js";
import { h } from "./dom.js";
import { gather } from "./paging.js";
import { handleOf, nameOf } from "./people.js";
import { complain, explain, isAboutName } from "./refusals.js";
import { termsFields } from "./terms.js";

const GONE = "That invitation is no longer open.";
const MOST_OFFERS_READ = 100;
/** One seat is taken at a time, so that two presses never open two games. */
let isSitting = false;

/**
 * @param {App} app
 * @param {Summary} game
 */
export const isOwnGame = ({ me, keys, agenda }, game) =>
  Boolean(keys.get(game.game) ?? agenda.find(game.game)) || me.hasAccountSeat(game);

/**
 * Goes to the game in which the command gets a seat. The result is null if another press came first.
 * @param {App} app
 * @param {string} command
 * @returns {Promise<Message | null>}
 */
async function sit({ server, keys, go }, command) {
  if (isSitting) return null;
  isSitting = true;
  const reply = await server.ask(command);
  isSitting = false;
  if (reply.ok && reply.key) keys.keep(reply.game, reply.key);
  if (reply.ok) go(`/games/${reply.game}`);
  return reply;
}

/**
 * @param {App} app
 * @param {string} command One that takes a seat.
 */
export async function sitAndGo(app, command) {
  const reply = await sit(app, command);
  if (reply && !reply.ok) complain(reply);
}

/**
 * Goes to our offer if we have made one already.
 * @param {App} app
 * @param {number} old
 */
export async function offerRematch(app, old) {
  const reply = await sit(app, `rematch ${old}`);
  if (!reply || reply.ok) return;
  if (reply.error !== "offer-open") return complain(reply);
  const own = await gather(app.server, "games mine waiting", "games", MOST_OFFERS_READ);
  const offer = own?.entries.find((game) => game.rematch_of === old);
  if (offer) app.go(`/games/${offer.game}`);
  else complain(reply);
}

/**
 * Whether only our key to the game before shows that this rematch is for us.
 * @param {App} app
 * @param {Summary} game
 */
export const isOursByKey = ({ keys, agenda }, { game, rematch_of }) =>
  Boolean(rematch_of && keys.get(rematch_of)) && !agenda.find(game);

/**
 * The server takes an answer to such a rematch once it has seen that key.
 * @param {App} app
 * @param {Summary} game
 */
function showKeyIfNeeded(app, game) {
  if (game.rematch_of && isOursByKey(app, game))
    void app.server.ask(app.keys.resumption(game.rematch_of));
}

/**
 * @param {App} app
 * @param {Summary} game
 * @param {string | null} invite
 */
export async function join(app, game, invite = null) {
  showKeyIfNeeded(app, game);
  // Unlike "rematch", "accept" opens no game if the offer has just ended.
  const verb = game.rematch_of ? "accept" : "join";
  const reply = await sit(app, `${verb} ${game.game}${invite ? ` invite ${invite}` : ""}`);
  if (!reply || reply.ok) return;
  complain(reply, {
    "game-over": GONE,
    "not-seated": GONE,
    "game-full": "Somebody else has taken that seat.",
  });
}

/**
 * @param {App} app
 * @param {Summary} game
 */
export async function decline(app, game) {
  showKeyIfNeeded(app, game);
  const reply = await app.server.ask(`decline ${game.game}`);
  if (!reply.ok) complain(reply, { "game-over": GONE, "no-offer": GONE, "not-seated": GONE });
}

/**
 * @param {App} app
 * @param {Person} [rival]
 */
export function askTerms(app, rival) {
  const terms = termsFields({ canRate: app.me.isAccount });
  const handle = handleField({ value: rival && handleOf(rival) });
  const submit = async () => {
    const nobody = `Nobody is called ${handle.value}.`;
    // These mean something else after "vs".
    if (/^(anyone|bot|guest)$/i.test(handle.value)) return nobody;
    const command = `new ${terms.game()} ${terms.side()} ${terms.stakes()} vs ${handle.value}`;
    const reply = await sit(app, command);
    if (!reply || reply.ok) return;
    // The server's sentence offers the nearest name.
    return isAboutName(reply) ? nobody : explain(reply, { "unknown-player": reply.message });
  };
  dialog(
    rival ? `Challenge ${nameOf(rival)}` : "Challenge a player",
    [!rival && h("label", {}, "Their name", handle), terms.element],
    { submits: { send: "Send the challenge" }, submit },
  );
}
