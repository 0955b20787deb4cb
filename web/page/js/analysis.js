// A board on which any move can be tried. Nothing is logged, and its address is its position.

/** @import { Variation } from "./variations.js" */
/** @import { Analysis, Message, Page, Values } from "./types.js" */
import { Board } from "./board.js";
import { button, card, h, quiet, show } from "./dom.js";
import { explorer } from "./explorer.js";
import { copy } from "./invitation.js";
import { MoveList } from "./move-list.js";
import { coalesced } from "./observable.js";
import { pasteCard, problemWith } from "./paste.js";
import { Players } from "./players.js";
import { reviewer } from "./review.js";
import { sitAndGo } from "./seating.js";
import { download, playOn } from "./study.js";
import { linker, transport } from "./transport.js";
import { Tree, movesTo } from "./tree.js";
import { analysisPath, analyst, legend, written } from "./values.js";
import { Variations } from "./variations.js";
import { seatTitle, shortMove, verdict } from "./words.js";

/** @param {Page} page */
export function analysis(page) {
  const { server, signal } = page;
  const query = new URLSearchParams(location.search);
  const view = h("div", { class: "stack" }, quiet("Loading…"));
  let isOpen = false;
  // The server reads the address's moves, and gives them back one by one. A link may have taken in the
  // end of its sentence.
  const read = (/** @type {string | null} */ moves) =>
    server.insist(
      `analyse ${query.get("start") ?? "othello"} ${moves?.replace(/[.,)]$/, "") ?? ""}`,
      signal,
    );
  const open = coalesced(async () => {
    if (isOpen) return;
    const main = query.has("main") ? await read(query.get("main")) : null;
    const own = await read(query.get("moves"));
    if (signal.aborted || own.error === "offline") return;
    if (!own.ok || !own.line) {
      const why = h("p", { class: "problem", role: "alert" }, problemWith(own));
      const again = own.error === "bad-argument" ? pasteCard(page) : button("Try again", open);
      return view.replaceChildren(h("h1", {}, "Analysis"), why, again);
    }
    isOpen = true;
    const tree = new Variations(main?.line ?? own.line);
    for (const moves of history.state?.lines ?? []) tree.add(moves);
    const at = Number(query.get("at") ?? own.line.length);
    const line = Tree.lineThrough(tree.add(own.line));
    const game = Number(query.get("game")) || undefined;
    const isReviewed = query.has("review");
    setStage(page, view, /** @type {Analysis} */ (own), { tree, line, at, game, isReviewed });
  });
  page.entitle("Analysis");
  server.whenReady(open, signal);
  signal.addEventListener("abort", () => isOpen || server.ask("analyse off"));
  return view;
}

/** @param {Analysis} position */
function withSeatsAsNames(position) {
  const seats = Object.keys(position.players);
  return { ...position, players: Object.fromEntries(seats.map((it) => [it, seatTitle(it)])) };
}

/**
 * Whether whoever made the last move is to move again.
 * @param {Analysis} position
 */
function followsPass({ kind, board, last, turn }) {
  if (kind !== "othello" || !last) return false;
  const disc = board[Number(last[1]) - 1]?.["abcdefgh".indexOf(last.charAt(0))];
  return disc === (turn === "black" ? "B" : "W");
}

/** @param {Analysis} position */
function caption(position) {
  const { moves, last, turn, result } = position;
  const before = last ? `After ${moves}. ${shortMove(last)}` : "The start";
  const now = result
    ? verdict(withSeatsAsNames(position), result)
    : `${followsPass(position) ? "The other side passes. " : ""}${seatTitle(turn ?? "")} to move.`;
  return `${before}. ${now}`;
}

/**
 * @param {Page} page
 * @param {HTMLElement} view
 * @param {Analysis} first
 * @param {{tree: Variations, line: Variation[], at: number, game?: number, isReviewed: boolean}} linked
 */
function setStage(page, view, first, { tree, line, at, game, isReviewed }) {
  const { server, signal } = page;
  const { start, kind, size } = first;
  const board = new Board(kind, size);
  const players = new Players({ seat: null }, signal);
  const status = h("div", { role: "status" });
  const key = quiet("");
  const link = linker(signal);
  let here = tree.root;
  /** @type {Analysis | null} Null while the server has yet to give the position of `here`. */
  let position = null;
  /** @type {[Variation, Analysis] | null} What the board shows. */
  let drawn = null;

  const mainMoves = () => movesTo(Tree.lineThrough(tree.root).at(-1));
  const path = () => {
    const moves = movesTo(line.at(-1));
    const source = { main: mainMoves(), game, isReviewed };
    return analysisPath({ start, moves, at: movesTo(here).length, ...source });
  };
  /** @param {Variation} variation */
  function point(variation) {
    // Going back along a branch keeps to it, so that going forward again does too.
    if (!line.includes(variation)) line = Tree.lineThrough(variation);
    here = variation;
    controls.draw(line.indexOf(here), line.length - 1, false);
    moves.point(here);
    link(path(), { lines: tree.lines() });
  }
  /** @param {Variation | undefined} variation */
  function go(variation) {
    if (!variation) return;
    point(variation);
    position = null;
    engine.look(start, movesTo(here));
  }
  /** @param {Variation | undefined} variation Its own line is then followed. */
  function choose(variation) {
    line = [];
    go(variation);
  }
  /** @param {string} move */
  function play(move) {
    if (!position) return;
    const next = tree.add([...movesTo(here), move]);
    listMoves();
    go(next);
  }
  const listMoves = () => moves.fill(tree.root, review.gradeOf);

  /** @param {Values} [values] */
  function drawBoard(values) {
    if (!position) return;
    const { last, legal } = position;
    board.draw(position.board, { last, legal, values, ...review.marks() });
    show(key, values && legend(values));
    explore?.setValues(values);
  }
  /** @param {Analysis} reached */
  function arrive(reached) {
    position = reached;
    drawn = [here, reached];
    const { opening_name, turn, moves: number } = reached;
    players.draw(withSeatsAsNames(reached), null);
    show(
      status,
      h("p", { class: "status" }, caption(reached)),
      opening_name && quiet(`Opening: ${opening_name}`),
    );
    toMain.hidden = line.every((it) => it.stands);
    toPaste.hidden = tree.root.children.length > 0;
    review.follow(here.stands ? number : null);
    fromHere.enable(turn);
    const tried = here.children.map((child) => child.move);
    explore?.follow({
      board: reached.board,
      turn,
      moves: number,
      tried,
      isUsual: start === "othello",
    });
    drawBoard();
  }
  /** @param {Message} refusal */
  function refuse(refusal) {
    if (drawn) {
      point(drawn[0]);
      arrive(drawn[1]);
    }
    show(status, h("p", { class: "problem" }, problemWith(refusal)));
  }

  const engine = analyst(page, { arrive, deepen: drawBoard, refuse });
  /** @type {MoveList<Variation>} */
  const moves = new MoveList("Variation", (/** @type {Variation} */ it) => choose(it));
  const seek = (/** @type {number} */ index) =>
    go(line[Math.max(0, Math.min(line.length - 1, index))]);
  const controls = transport(
    { seek, shift: (by) => seek(line.indexOf(here) + by), toEdge: (index) => go(line.at(index)) },
    signal,
  );
  const lastShared = () => line.slice(0, line.indexOf(here) + 1).findLast((it) => it.stands);
  const toMain = button("Back to the main line", () => choose(lastShared()), { hidden: true });
  const explore = kind === "othello" ? explorer(page, play) : null;
  /** @type {(moves: string[], command: string) => Promise<Message>} It is for the board at that line. */
  const askAt = async (moves, command) => {
    engine.close();
    void server.ask(`analyse ${start} ${written(moves)}`);
    const reply = await server.ask(command);
    go(here);
    return reply;
  };
  /** @type {(moves: string[], seating: string) => Promise<unknown>} */
  const fork = async (moves, seating) => {
    engine.close();
    const opened = await server.ask(`analyse ${start} ${written(moves)}`);
    if (opened.ok) await sitAndGo(page, `fork ${seating}`);
    if (!signal.aborted) go(here);
  };
  const review = reviewer(page, {
    game: 0,
    words: () => `${start} ${written(mainMoves())}`,
    moves: mainMoves,
    seat: null,
    botLevel: 5,
    tryAgain: (seat, mistake) => fork(mainMoves().slice(0, mistake - 1), `vs bot 5 as ${seat}`),
    seek: (number) => choose(Tree.lineThrough(tree.root)[number]),
    whenMade: () => {
      isReviewed = true;
      listMoves();
      go(here);
    },
    hasLookedAbout: () => true,
  });
  const fromHere = playOn((seating) => fork(movesTo(here), seating));
  const save = (/** @type {string} */ format) => askAt(movesTo(line.at(-1)), `export ${format}`);
  board.onMove = play;

  const source = game && h("a", { href: `/games/${game}` }, `From game ${game}`);
  const heading = h(
    "div",
    { class: "heading" },
    h("h1", {}, "Analysis"),
    h("p", { class: "quiet" }, source || "Nothing here is logged"),
  );
  const paste = pasteCard(page);
  const toPaste = button("Paste a game…", () => paste.querySelector("textarea")?.focus());
  const dock = h("div", { class: "dock" }, review.remarks, toPaste, controls.buttons);
  view.className = "game";
  view.replaceChildren(
    h(
      "div",
      { class: "stage" },
      players.element,
      h("div", { class: "holder" }, board.element),
      h("div", { class: "stack" }, dock, controls.slider),
      board.zoom,
    ),
    h(
      "div",
      { class: "study" },
      h(
        "div",
        { class: "stack" },
        h("section", { class: "card" }, heading, status, key),
        card("Moves", review.controls, review.chart, moves.element, toMain),
        review.element,
        paste,
      ),
      h(
        "div",
        { class: "stack" },
        explore?.element,
        card(
          "From here",
          fromHere.choices,
          fromHere.start,
          download("fliplog-analysis", kind, save),
          button("Copy a link to this position", () => copy(location.origin + path())),
        ),
      ),
    ),
  );
  listMoves();
  go(line[at] ?? line.at(-1));
  if (isReviewed) review.fetch();
}
