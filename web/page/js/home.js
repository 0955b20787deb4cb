// The front page.

/** @import { Message, Page, Position, Summary, Tournament } from "./types.js" */
import { picture } from "./board.js";
import { button, card, h, quiet, select, show, table } from "./dom.js";
import { gameList, playerLink, poll, sitAndGo, standingsTable, telnetLine } from "./lists.js";
import { matchup, progress } from "./words.js";

/** @param {Page} page */
function starter(page) {
  const game = select([
    ["othello", "Othello"],
    ["spot 3", "Spot 3×3"],
    ["spot 5", "Spot 5×5"],
    ["spot 8", "Spot 8×8"],
  ]);
  const clock = select([
    ["", "None"],
    ["clock 3+2", "3+2"],
    ["clock 5+3", "5+3"],
    ["clock 15+10", "15+10"],
  ]);
  const level = select([
    ["1", "1, easy"],
    ["2", "2"],
    ["3", "3"],
    ["4", "4"],
    ["5", "5, strong"],
  ]);
  level.value = "2";
  const rated = h("input", { type: "checkbox" });
  const start = (/** @type {string} */ verb, /** @type {string} */ rest) =>
    sitAndGo(page, `${verb} ${game.value} ${clock.value} ${rest}`);
  const stakes = () => (rated.checked ? "rated" : "");
  const ratedChoice = h("label", { class: "row", hidden: true }, rated, "Rated, against people");
  page.server.whenReady(() => (ratedChoice.hidden = !page.me.isAccount), page.signal);
  return card(
    "New game",
    h(
      "div",
      { class: "choices" },
      h("label", {}, "Game", game),
      h("label", {}, "Clock", clock),
      h("label", {}, "Bot level", level),
    ),
    ratedChoice,
    h(
      "div",
      { class: "row starts" },
      button("Play the bot", () => start("new", `vs bot ${level.value}`), { class: "primary" }),
      button("Invite a friend", () => start("new", `vs anyone ${stakes()}`)),
      button("Play anyone", () => start("play", stakes())),
    ),
  );
}

/** @param {Position[]} games */
function gallery(games) {
  const entry = (/** @type {Position} */ game) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: `/games/${game.game}` },
        picture(game.kind, game.board, `Game ${game.game}, after ${game.moves} moves`),
        h("bdi", {}, matchup(game)),
      ),
    );
  return games.length
    ? h("ul", { class: "gallery" }, ...games.map(entry))
    : quiet("No game is in play. Yours could be the first.");
}

/** @param {Message[]} players */
function ranking(players) {
  const row = (/** @type {Message} */ { name, rating, provisional, wins, draws, losses }) => [
    playerLink(name),
    wins + draws + losses,
    `${rating}${provisional ? "?" : ""}`,
  ];
  return players.length
    ? table(["Player", "Games", "Rating"], players.slice(0, 8).map(row), 0)
    : quiet("Log in and play a rated game to be here.");
}

/**
 * @param {Tournament | null} latest
 * @param {Tournament[]} all
 */
function tournaments(latest, all) {
  const title = (/** @type {Tournament} */ it) =>
    h(
      "p",
      {},
      h("a", { href: `/tournaments/${it.tournament}` }, `Tournament ${it.tournament}`),
      " ",
      h("span", { class: "quiet" }, progress(it)),
    );
  if (!latest) return [quiet("None has been held yet.")];
  return [
    title(latest),
    standingsTable(latest, 6),
    ...all
      .filter((it) => it.tournament !== latest.tournament)
      .slice(0, 3)
      .map(title),
  ];
}

/** @param {Page} page */
export function home(page) {
  const { server, me } = page;
  const [left, right] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  const slot = (/** @type {HTMLElement} */ column) =>
    column.appendChild(h("div", { class: "stack" }));
  const slots = {
    own: slot(left),
    live: slot(left),
    recent: slot(left),
    open: slot(right),
    top: slot(right),
    tournaments: slot(right),
  };
  poll(page, async () => {
    const commands = [
      "games waiting",
      "games playing played",
      "games finished",
      "top othello",
      "top spot",
      "standings",
      "tournaments",
    ];
    const [waiting, playing, finished, othello, spot, standings, all] = await Promise.all(
      commands.map((command) => server.ask(command)),
    );
    const own = me.isAccount ? await server.ask(`games playing played player ${me.name}`) : playing;
    if (!waiting?.ok || !playing?.ok || !finished?.ok || !own?.ok) return;
    /** @type {Summary[]} */
    const featured = playing.games
      .toSorted(
        (/** @type {Summary} */ one, /** @type {Summary} */ other) =>
          Number(one.solo) - Number(other.solo),
      )
      .slice(0, 4);
    const boards = /** @type {Position[]} */ (
      await Promise.all(featured.map(({ game }) => server.ask(`board ${game}`)))
    );
    const isOwn = (/** @type {Summary} */ game) =>
      Boolean(me.key(game.game)) ||
      (me.isAccount &&
        Object.keys(game.players).some(
          (seat) => game.identities[seat] === "account" && game.players[seat] === me.name,
        ));
    const mine = [...own.games, ...waiting.games].filter(isOwn).slice(0, 6);
    const open = waiting.games.filter(
      (/** @type {Summary} */ game) =>
        !isOwn(game) && (!game.opponent || game.opponent.toLowerCase() === me.name?.toLowerCase()),
    );
    const recent = finished.games.filter(
      (/** @type {Summary} */ game) => game.result?.reason !== "aborted",
    );
    show(slots.own, mine.length > 0 && card("Your games", gameList(mine, "")));
    show(slots.live, card("Live", gallery(boards.filter((board) => board.board))));
    show(slots.recent, card("Recent", gameList(recent.slice(0, 8), "No game has finished yet.")));
    show(
      slots.open,
      card(
        "Open",
        gameList(open.slice(0, 6), "Nobody is waiting just now.", () => "Join"),
      ),
    );
    show(
      slots.top,
      card("Top players", ranking(othello?.players ?? [])),
      spot?.players?.length > 0 && card("Top players in the Spot Game", ranking(spot?.players)),
    );
    show(
      slots.tournaments,
      card(
        "Tournaments",
        ...tournaments(
          standings?.ok ? /** @type {Tournament} */ (standings) : null,
          all?.tournaments ?? [],
        ),
      ),
    );
  });
  const welcome = h(
    "div",
    { class: "stack" },
    h("h1", {}, "Othello and the Spot Game, with every move kept."),
    h(
      "p",
      { class: "lead" },
      "Play here, with no account. Or meet the same players from a terminal:",
    ),
    h("code", { class: "terminal" }, telnetLine()),
  );
  return h(
    "div",
    {},
    h("div", { class: "hero" }, welcome, starter(page)),
    h("div", { class: "columns" }, left, right),
  );
}
