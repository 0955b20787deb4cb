// The pages of a tournament and of a player.

/** @import { Message, Page, Pairing, Tournament } from "./types.js" */
import { button, card, h, quiet, show } from "./dom.js";
import { gameList, poll, sitAndGo, standingsTable } from "./lists.js";
import { toast } from "./toasts.js";
import { progress } from "./words.js";

/** @param {string} text */
export const missing = (text) =>
  h("div", { class: "card" }, h("h1", {}, text), h("a", { href: "/" }, "To the front page"));

/** @param {Pairing} pairing */
function board({ game, players, points }) {
  const result = points
    ? Object.values(points)
        .map((point) => (point === 0.5 ? "½" : point))
        .join("–")
    : "In play";
  return h(
    "li",
    {},
    h(
      "a",
      { href: `/games/${game}` },
      h("span", { class: "grow" }, Object.values(players).join(" vs ")),
      h("b", {}, result),
    ),
  );
}

/**
 * @param {Page} page
 * @param {string} number
 */
export function tournament(page, number) {
  const [{ server, me }, view] = [page, h("div", { class: "stack" })];
  const act = (/** @type {string} */ label, /** @type {string} */ verb) =>
    button(
      label,
      async () => {
        const reply = await server.ask(`tournament ${verb} ${number}`);
        if (reply.ok) draw(/** @type {Tournament} */ (reply));
        else
          toast(
            reply.error === "not-logged-in"
              ? "A tournament is for accounts. Log in first."
              : reply.message,
          );
      },
      { class: verb !== "leave" && "primary" },
    );
  const draw = (/** @type {Tournament} */ found) => {
    const name = me.isAccount && me.name;
    const [isIn, isOn] = [
      found.standings.some((row) => row.name === name && !row.left),
      ["open", "playing"].includes(found.status),
    ];
    const rounds = found.pairings.map(({ games, byes }, index) =>
      card(
        `Round ${index + 1}`,
        h("ul", { class: "entries" }, ...games.map(board)),
        byes.length > 0 && quiet(`Bye: ${byes.join(", ")}`),
      ),
    );
    show(
      view,
      h(
        "div",
        {},
        h("h1", {}, `Tournament ${number}`),
        quiet(`${progress(found)} · organised by ${found.organiser}`),
      ),
      h(
        "div",
        { class: "row" },
        isOn && (isIn ? act("Leave", "leave") : act("Enter", "enter")),
        found.status === "open" && found.organiser === name && act("Start", "start"),
      ),
      h(
        "div",
        { class: "columns" },
        card("Standings", standingsTable(found)),
        h("div", { class: "stack" }, ...rounds.reverse()),
      ),
    );
  };
  document.title = `Tournament ${number} · fliplog`;
  poll(page, async () => {
    const reply = await server.ask(`standings ${number}`);
    if (reply.ok) draw(/** @type {Tournament} */ (reply));
    else if (["unknown-tournament", "bad-argument"].includes(reply.error))
      show(view, missing("There is no such tournament."));
  });
  return view;
}

/**
 * @param {string} title
 * @param {Message} record
 */
function rating(title, { rating: value, provisional, wins, draws, losses }) {
  if (wins + draws + losses === 0) return card(title, quiet("No rated games."));
  return card(
    title,
    h("p", { class: "figure" }, value),
    quiet(`${provisional ? "Provisional. " : ""}Won ${wins}, drawn ${draws}, lost ${losses}.`),
  );
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function player(page, name) {
  const view = h("div", { class: "stack" });
  document.title = `${name} · fliplog`;
  poll(page, async () => {
    const found = await page.server.ask(`profile ${name}`);
    if (["unknown-player", "bad-argument"].includes(found.error))
      show(view, missing("There is no such player."));
    if (!found.ok) return;
    const since = new Date(found.since).toLocaleDateString(undefined, { dateStyle: "long" });
    const challenge =
      found.name !== page.me.name &&
      !found.banned &&
      button("Challenge", () => sitAndGo(page, `new othello vs ${name}`), { class: "primary" });
    show(
      view,
      h(
        "div",
        { class: "row" },
        h(
          "div",
          { class: "grow" },
          h("h1", {}, found.name),
          quiet(
            `A member since ${since}${found.banned ? " · banned" : found.online ? " · here now" : ""}`,
          ),
        ),
        challenge,
      ),
      h(
        "div",
        { class: "columns" },
        card("Latest games", gameList(found.games, "None yet.")),
        h(
          "div",
          { class: "stack" },
          rating("Othello", found.ratings.othello),
          rating("The Spot Game", found.ratings.spot),
        ),
      ),
    );
  });
  return view;
}
