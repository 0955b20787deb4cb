// The browser's notification of our turn, for whoever has asked for one.

/** @import { AgendaItem, App } from "./types.js" */
import { toggle } from "./dom.js";
import { kept } from "./storage.js";
import { toast } from "./toasts.js";
import { playerName, rivalSeat } from "./words.js";

const isOn = () => Boolean(kept.get("isNotified")) && window.Notification?.permission === "granted";

async function flip() {
  if (isOn()) return kept.set("isNotified", false);
  const permission = await window.Notification?.requestPermission();
  kept.set("isNotified", permission === "granted");
  if (isOn())
    return toast("You will be notified of your turn while this tab is in the background.");
  const why = isSecureContext ? "This browser does not allow them here." : "They need HTTPS.";
  toast(`There are no notifications. ${why}`, { isProblem: true });
}

export const notificationToggle = () => toggle("Notify me", isOn, flip);

/**
 * @param {App} app
 * @param {AgendaItem} item
 */
function notify({ go }, { game, seat, summary }) {
  const body = `Game ${game}, against ${playerName(summary, rivalSeat(summary, seat))}`;
  try {
    // With one tag, several tabs give one notification.
    const notification = new Notification("Your move", { body, tag: `game ${game}` });
    notification.onclick = () => {
      focus();
      go(`/games/${game}`);
      notification.close();
    };
    return notification;
  } catch {
    // Chrome on Android allows them only to a service worker.
    return null;
  }
}

/** @param {App} app */
export function notifyOfTurns(app) {
  /** @type {Map<number, Notification | null>} The games in which we are known to be on move. */
  const known = new Map();
  app.agenda.onChange(() => {
    const moves = app.agenda.items.filter(({ kind }) => kind === "move");
    for (const [game, notification] of known) {
      if (moves.some((item) => item.game === game)) continue;
      notification?.close();
      known.delete(game);
    }
    for (const item of moves.filter(({ game }) => !known.has(game)))
      known.set(item.game, document.hidden && isOn() ? notify(app, item) : null);
  });
}
