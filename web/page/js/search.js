// Finds games, adds them up, and shows what was played in them.

/** @import { Message, Page } from "./types.js" */
import { card, h, quiet, select, show, table } from "./dom.js";
import { exportButton } from "./download.js";
import { gameList } from "./lists.js";
import { moreButton } from "./paging.js";
import { explain } from "./refusals.js";
import { count, seatTitle } from "./words.js";

/** @type {[string, string, [string, string][] | string][]} Each with its choices, or an example. */
const FIELDS = [
  ["player", "Player", "A name, or part of one"],
  [
    "as",
    "Colour",
    [
      ["", "Either"],
      ["black", "Black"],
      ["white", "White"],
    ],
  ],
  ["vs", "Against", "Another name"],
  ["event", "Event", "World Championship"],
  ["opening", "Opening", "f5d6c3"],
  ["since", "Since", "1985"],
  ["until", "Until", "2026-12-25"],
  [
    "source",
    "From",
    [
      ["", "Anywhere"],
      ["played", "This server"],
      ["imported", "The archive"],
    ],
  ],
  ["tournament", "Tournament number", "3"],
];

/**
 * In the protocol's words, but for the opening.
 * @param {URLSearchParams} query
 */
function filterOf(query) {
  const value = (/** @type {string} */ name) => (query.get(name) ?? "").replace(/["@]/g, "").trim();
  const word = (/** @type {string} */ name) =>
    value(name) && `${name} ${value(name).replace(/\s/g, "")}`;
  // Commas keep the words together, whatever they are. Quotes would rule out a similar spelling.
  const player = query.has("exact") ? `"${value("player")}"` : value("player").replace(/\s+/g, ",");
  return [
    value("player") && `player ${player} ${word("as")}`,
    value("player") && value("vs") && `vs "${value("vs")}"`,
    value("event") && `event "${value("event")}"`,
    ...["since", "until", "tournament"].map(word),
    ["played", "imported"].find((source) => source === value("source")),
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {URLSearchParams} query
 * @param {Record<string, string>} changes
 */
function pathWith(query, changes) {
  const all = Object.entries({ ...Object.fromEntries(query), ...changes });
  return `/search?${new URLSearchParams(all.filter(([, value]) => value))}`;
}

/**
 * @param {Page} page
 * @param {URLSearchParams} query
 */
function form({ go }, query) {
  const field = (/** @type {(typeof FIELDS)[0]} */ [name, label, kind]) => {
    const control =
      typeof kind === "string"
        ? h("input", { name, placeholder: kind, autocomplete: "off", autocapitalize: "off" })
        : select(kind, { name });
    control.value = query.get(name) ?? "";
    return h("label", {}, label, control);
  };
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const values = [...new FormData(element)].map(([name, value]) => [name, `${value}`]);
    go(pathWith(new URLSearchParams(), Object.fromEntries(values)));
  };
  /** @type {HTMLFormElement} */
  const element = h(
    "form",
    { class: "card", role: "search", submit },
    h("div", { class: "choices" }, ...FIELDS.map(field)),
    h("button", { class: "primary" }, "Search"),
  );
  return element;
}

/**
 * @param {Message} totals
 * @param {URLSearchParams} query
 */
function totalsOf({ count: games, wins, draws, players }, query) {
  const row = (/** @type {Message} */ it) => [
    h("a", { href: pathWith(query, { player: it.name, exact: "yes" }) }, h("bdi", {}, it.name)),
    it.count,
    it.wins,
    it.draws,
    it.losses,
  ];
  return [
    h(
      "p",
      { role: "status" },
      `${count(games, "game")}. Black won ${wins.black}, White ${wins.white}, and ${draws} drawn.`,
    ),
    players.length > 0 && table(["Player", "Games", "Won", "Drawn", "Lost"], players.map(row), 0),
  ];
}

/**
 * @param {Message} found
 * @param {URLSearchParams} query
 * @param {string} opening
 */
function nextMoves({ next, turn }, query, opening) {
  const link = (/** @type {string} */ text, /** @type {string} */ moves) =>
    h("a", { href: pathWith(query, { opening: moves }) }, text);
  const row = (/** @type {Message} */ { move, count: games, score }) => [
    link(move, opening + move),
    games,
    score === null ? "–" : `${Math.round(score)}%`,
  ];
  return card(
    `After ${opening}`,
    next.length > 0
      ? table(["Move", "Games", `${seatTitle(turn)}'s score`], next.map(row), 0)
      : quiet("No game goes on from here."),
    opening.length > 2 && link("One move back", opening.slice(0, -2)),
  );
}

/**
 * A malformed field is named by the first sentence, less the word that it quotes.
 * @param {Message} refusal
 */
const problemOf = (refusal) =>
  explain(refusal, { "bad-argument": refusal.message?.replace(/(, not "|\. ).*/, ".") });

/** @param {Page} page */
export function search(page) {
  const [{ server, signal }, query] = [page, new URLSearchParams(location.search)];
  const [totals, moves, results] = [h("div"), h("div"), h("div")];
  const opening = (query.get("opening") ?? "").replace(/[^a-z0-9]/gi, "").toLowerCase();
  const filter = `${filterOf(query)} ${opening && `opening ${opening}`}`;
  const isSearch = ["player", "event", "tournament", "opening"].some((name) => query.get(name));
  const load = async () => {
    const first = await server.insist(`games ${filter} ${isSearch ? "totals" : ""}`, signal);
    if (!first.ok)
      return show(totals, h("p", { class: "problem", role: "alert" }, problemOf(first)));
    if (first.totals?.count > 0) show(totals, card("Totals", ...totalsOf(first.totals, query)));
    let [games, last] = [first.games, first];
    const more = async () => {
      const reply = await server.insist(`games ${filter} ${last.page + 1}`, signal);
      if (reply.ok) [games, last] = [[...games, ...reply.games], reply];
      draw();
    };
    const draw = () =>
      show(
        results,
        card(
          "Games",
          games.length > 0
            ? gameList(games, { query: opening && `?move=${opening.length / 2}` })
            : quiet("No game matches."),
          h(
            "div",
            { class: "row" },
            last.more && moreButton("games", more),
            games.length > 0 && isSearch && exportButton(page, "fliplog-games", filter),
          ),
        ),
      );
    draw();
    if (!isSearch || games.length === 0) return;
    // The four first moves are one, turned and mirrored.
    const found = await server.insist(`explore ${opening || "f5"} ${filterOf(query)}`, signal);
    if (found.ok && found.count > 0) show(moves, nextMoves(found, query, opening || "f5"));
  };
  page.entitle("Search");
  server.whenReady(load, signal);
  return h(
    "div",
    { class: "stack" },
    h("h1", {}, "Search"),
    form(page, query),
    h("div", { class: "columns" }, h("div", { class: "stack" }, totals, moves), results),
  );
}
