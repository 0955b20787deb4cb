// Finds games, adds them up, and shows what was played in them.

/** @import { Message, Page } from "./types.js" */
import { card, h, quiet, select, show, table } from "./dom.js";
import { exportButton } from "./download.js";
import { gameList } from "./lists.js";
import { moreButton } from "./paging.js";
import { explain } from "./refusals.js";
import { count, seatTitle } from "./words.js";

/**
 * A field with choices is a menu, and any other takes text.
 * @typedef {{name: string, label: string, example?: string, choices?: [string, string][]}} Field
 */

/** @type {Field[]} */
const FIELDS = [
  { name: "player", label: "Player", example: "A name, or part of one" },
  {
    name: "exact",
    label: "Match",
    choices: [
      ["", "Any similar name"],
      ["yes", "That whole name"],
    ],
  },
  {
    name: "as",
    label: "Colour",
    choices: [
      ["", "Either"],
      ["black", "Black"],
      ["white", "White"],
    ],
  },
  { name: "vs", label: "Against", example: "Another name" },
  { name: "event", label: "Event", example: "World Championship" },
  { name: "opening", label: "Opening", example: "f5d6c3" },
  { name: "since", label: "Since", example: "1985" },
  { name: "until", label: "Until", example: "2026-12-25" },
  {
    name: "source",
    label: "From",
    choices: [
      ["", "Anywhere"],
      ["played", "This server"],
      ["imported", "The archive"],
    ],
  },
  {
    name: "bot",
    label: "The bot's games",
    choices: [
      ["", "Included"],
      ["nobots", "Left out"],
      ["bots", "Only those"],
    ],
  },
  { name: "tournament", label: "Tournament number", example: "3" },
];

/**
 * A field's text, without the marks that mean something in a command.
 * @param {URLSearchParams} query
 * @param {string} name
 */
const valueOf = (query, name) => (query.get(name) ?? "").replace(/["@]/g, "").trim();

/**
 * In the protocol's words, but for the opening.
 * @param {URLSearchParams} query
 */
function filterOf(query) {
  const value = (/** @type {string} */ name) => valueOf(query, name);
  const word = (/** @type {string} */ name) =>
    value(name) && `${name} ${value(name).replace(/\s/g, "")}`;
  // Commas keep the words together, whatever they are. Quotes would rule out a similar spelling.
  const player = value("exact")
    ? `named "${value("player")}"`
    : `player ${value("player").replace(/\s+/g, ",")}`;
  return [
    value("player") && player,
    word("as"),
    value("vs") && `vs "${value("vs")}"`,
    value("event") && `event "${value("event")}"`,
    ...["since", "until", "tournament"].map(word),
    ["played", "imported"].find((source) => source === value("source")),
    ["bots", "nobots"].find((choice) => choice === value("bot")),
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
  const field = (/** @type {Field} */ { name, label, example, choices }) => {
    const control = choices
      ? select(choices, { name })
      : h("input", { name, placeholder: example, autocomplete: "off", autocapitalize: "off" });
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
  const pathTo = (/** @type {Message} */ { name, identity }) =>
    pathWith(query, {
      player: identity === "account" ? `${name}*` : name,
      exact: "yes",
      source: identity === "imported" ? "imported" : "played",
    });
  const row = (/** @type {Message} */ it) => [
    h("a", { href: pathTo(it) }, h("bdi", {}, it.name)),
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
 * What was played next in some games, and whose moves those are.
 * @param {Message} found
 * @param {URLSearchParams} query
 * @param {string} opening
 * @param {string} colour The player's in those games, or "" if the search names no player.
 */
function movesTable({ next, turn }, query, opening, colour) {
  const row = (/** @type {Message} */ { move, count: games, score }) => [
    h("a", { href: pathWith(query, { opening: opening + move, as: colour }) }, move),
    games,
    score === null ? "–" : `${Math.round(score)}%`,
  ];
  const whose = colour === turn ? "own" : "opponents'";
  const title = colour
    ? `As ${seatTitle(colour)}: their ${whose} moves`
    : `${seatTitle(turn)}'s moves`;
  return h(
    "section",
    { class: "stack", "aria-label": title },
    h("h3", {}, title),
    next.length > 0
      ? table(["Move", "Games", `${seatTitle(turn)}'s score`], next.map(row), 0)
      : quiet("No game goes on from here."),
  );
}

/** @param {URLSearchParams} query */
function countedGames(query) {
  const mayHaveBot = ["event", "tournament"].every((name) => !valueOf(query, name));
  if (query.get("bot") === "bots") return "Only games against the bot are counted.";
  if (query.get("bot") === "nobots") return "Games against the bot are left out.";
  if (query.get("source") === "imported") return "Only games from the archive are counted.";
  return mayHaveBot
    ? "All games of this search are counted, and so are any against the bot."
    : "All games of this search are counted.";
}

/**
 * A player who may have either colour gets a table for each, with their own moves first.
 * @param {Message} found
 * @param {URLSearchParams} query
 * @param {string} opening
 */
function nextMoves(found, query, opening) {
  const colours = found.turn === "black" ? ["black", "white"] : ["white", "black"];
  const tables = found.by_colour
    ? colours
        .filter((colour) => found.by_colour[colour].count > 0)
        .map((colour) => movesTable(found.by_colour[colour], query, opening, colour))
    : [movesTable(found, query, opening, valueOf(query, "as"))];
  return card(
    `After ${opening}`,
    quiet(countedGames(query)),
    ...tables,
    opening.length > 2 &&
      h("a", { href: pathWith(query, { opening: opening.slice(0, -2) }) }, "One move back"),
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
  const { server, signal } = page;
  const query = new URLSearchParams(location.search);
  const totals = h("div");
  const moves = h("div");
  const results = h("div");
  const opening = (query.get("opening") ?? "").replace(/[^a-z0-9]/gi, "").toLowerCase();
  const filter = `${filterOf(query)} ${opening && `opening ${opening}`}`;
  const isSearch = ["player", "event", "tournament", "opening"].some((name) =>
    valueOf(query, name),
  );
  const refuse = (/** @type {string} */ why) =>
    show(totals, h("p", { class: "problem", role: "alert" }, why));
  /** @type {{pages?: number, scroll?: number} | null} How the reader left it, if they have come back. */
  let left = history.state;
  const load = async () => {
    if (!valueOf(query, "player") && (valueOf(query, "vs") || valueOf(query, "as")))
      return refuse("Colour and Against are about one player's games. Fill in Player too.");
    const first = await server.insist(`games ${filter} ${isSearch ? "totals" : ""}`, signal);
    if (!first.ok) return refuse(problemOf(first));
    if (first.totals?.count > 0) show(totals, card("Totals", ...totalsOf(first.totals, query)));
    const games = [...first.games];
    let last = first;
    const more = async () => {
      const reply = await server.insist(`games ${filter} ${last.page + 1}`, signal);
      if (!reply.ok) return;
      games.push(...reply.games);
      last = reply;
      if (!signal.aborted) history.replaceState({ ...history.state, pages: last.page }, "");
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
    for (let page = 1; page < (left?.pages ?? 1) && last.more && !signal.aborted; page += 1)
      await more();
    if (isSearch && games.length > 0) await explore();
    if (left?.scroll && !signal.aborted) scrollTo(0, left.scroll);
    left = null;
  };
  const explore = async () => {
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
