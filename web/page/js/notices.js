// What the club tells this browser, whichever page it is on.

/** @import { Message, Page, Terms } from "./types.js" */
import { sitAndGo } from "./lists.js";
import { toast } from "./toasts.js";
import { termsOf } from "./words.js";

/**
 * @param {Omit<Page, "signal">} page
 * @param {Message} news
 */
export function announce(page, news) {
  const { server, go } = page;
  const later = () => {};
  if (news.event === "started" && page.me.waitingAt.delete(news.game)) {
    toast(
      `${news.name} has joined your game.`,
      { "Go to the game": () => go(`/games/${news.game}`) },
      news.game,
    );
  }
  switch (news.notice) {
    case "challenge":
      return toast(
        news.rematch_of
          ? `${news.name} offers a rematch.`
          : `${news.name} challenges you: ${termsOf(/** @type {Terms} */ (news))}.`,
        {
          Accept: () =>
            sitAndGo(page, news.rematch_of ? `rematch ${news.rematch_of}` : `join ${news.game}`),
          Decline: () => server.ask(`decline ${news.game}`),
        },
        news.game,
      );
    case "paired":
      if (!news.game) return toast(`Round ${news.round}: you have a bye.`);
      return toast(
        `Round ${news.round} has begun. You play ${news.opponent}.`,
        {
          "Go to the game": () => go(`/games/${news.game}`),
          Later: later,
        },
        news.game,
      );
    case "tournament-over":
      return toast(
        `Tournament ${news.tournament} ${news.cancelled ? "was cancelled" : "is over"}.`,
        { Standings: () => go(`/tournaments/${news.tournament}`), Close: later },
      );
    case "told":
      return toast(`${news.name}${news.identity === "guest" ? " (guest)" : ""}: ${news.text}`, {
        Close: later,
        Mute: () => server.ask(`mute ${news.name}`),
      });
    case "rated":
      return toast(
        `Your rating is now ${news.rating} (${news.change < 0 ? "−" : "+"}${Math.abs(news.change)}).`,
      );
    case "name-taken":
      return toast(`Somebody has registered the name ${news.name}.`);
    case "logged-out":
      return toast(
        news.banned ? "Your account is banned." : "Your password has changed. Log in again.",
      );
    default:
  }
}
