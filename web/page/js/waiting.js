// The list of what waits for us, which every page has.

/** @import { Page } from "./types.js" */
/** @import { Item } from "./waiting-items.js" */
import { button, h, show } from "./dom.js";
import { waitingItems, whenWaitingChanges } from "./waiting-items.js";

/** An entry of which less than this is on the screen counts as out of sight. */
const SHARE_IN_SIGHT = 0.9;

/** @param {Item} item */
const entry = ({ text, game, answers }) =>
  h("li", { "data-game": game }, h("p", {}, text), h("div", { class: "row answers" }, ...answers));

/**
 * Repeats an urgent item at the top of the screen, while its entry is scrolled out of sight.
 * @param {Page} page
 */
function alarm({ go, signal }) {
  const element = h("div", { class: "preview alarm row" });
  /** @type {Item | undefined} */
  let urgent;
  let hiddenText = "";
  const hide = () => {
    hiddenText = urgent?.text ?? "";
    show(element);
  };
  /** @type {IntersectionObserverCallback} */
  const draw = (sightings) => {
    const isInSight = (sightings.at(-1)?.intersectionRatio ?? 1) >= SHARE_IN_SIGHT;
    if (!urgent || isInSight || urgent.text === hiddenText) return show(element);
    const { text, game } = urgent;
    show(
      element,
      button(text, () => go(`/games/${game}`), { class: "grow", "data-game": game }),
      button("×", hide, { "aria-label": "Hide this reminder" }),
    );
  };
  const observer = new IntersectionObserver(draw, { threshold: SHARE_IN_SIGHT });
  signal.addEventListener("abort", () => observer.disconnect());
  /** @type {(item: Item | undefined, itsEntry: Element | null) => void} */
  const follow = (item, itsEntry) => {
    observer.disconnect();
    urgent = item?.isUrgent ? item : undefined;
    if (urgent && itsEntry) return observer.observe(itsEntry);
    hiddenText = "";
    show(element);
  };
  return { element, follow };
}

/**
 * @param {Page} page
 * @param {number} first How many it shows until it is asked for all.
 */
export function waitingList(page, first) {
  const list = h("ul", { "aria-live": "polite" });
  const rest = h("div", { class: "row" });
  const reminder = alarm(page);
  const element = h(
    "section",
    { class: "waiting", "aria-label": "Waiting for you" },
    list,
    rest,
    reminder.element,
  );
  let most = first;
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
    reminder.follow(items[0], list.firstElementChild);
  };
  whenWaitingChanges(page, draw, page.signal);
  draw();
  return element;
}
