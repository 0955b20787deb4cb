// Steps through a game, and keeps up with one that is still in play.

/** @import { Stage } from "./game.js" */
/** @import { Table } from "./table.js" */
/** @import { Step } from "./tree.js" */
/** @import { Page, Scene, Values } from "./types.js" */
import { chat } from "./chat.js";
import { button, card, h, quiet, show } from "./dom.js";
import { explorer } from "./explorer.js";
import { graph } from "./graph.js";
import { hinter } from "./hint.js";
import { copy } from "./invitation.js";
import { live } from "./live.js";
import { MoveList } from "./move-list.js";
import { coalesced } from "./observable.js";
import { playersLine, remark } from "./remarks.js";
import { repetition } from "./repetition.js";
import { reviewer } from "./review.js";
import { fetchScenes, legalMoves, startWords } from "./scenes.js";
import { sitAndGo } from "./seating.js";
import { download, playOn } from "./study.js";
import { linker, transport } from "./transport.js";
import { Tree, movesTo } from "./tree.js";
import { analysisPath, analyst, legend, written } from "./values.js";
import { count, happening, moveLimit, rivalSeat, verdict } from "./words.js";

/** @param {Step} step */
const queryOf = ({ stands, scene }) => (stands ? `?move=${scene.moves}` : `?step=${scene.step}`);

/** @param {Step} step */
const hasChat = ({ said }) => said.length > 0;

/**
 * The step that the address names. If there is none it is the end, and a note says so.
 * @param {Tree} tree
 */
function linkedStep({ steps, standing }) {
  const query = new URLSearchParams(location.search);
  const move = query.get("move");
  const step = query.get("step");
  const line = query.get("line");
  const named =
    steps.findLast((it) => written(movesTo(it)) === line) ??
    (move ? standing[Number(move)] : steps.find((it) => `${it.scene.step}` === step));
  const note = `The link names a move that this game does not have. It has ${count(standing.length - 1, "move")}, and this is the last.`;
  return { step: named ?? standing.at(-1), note: !named && (move || step) ? note : "" };
}

/**
 * @param {Table} table
 * @param {Step} step
 */
function caption(table, { scene, parent, stands }) {
  const { cause } = scene;
  if (cause.event !== "moved") return "The start.";
  const game = table.position ?? scene;
  const source = table.sourceOf(cause);
  const told = [happening(game, cause, source)];
  const before = parent?.scene.cause;
  if (before?.event === "moved" && before.seat === cause.seat) {
    const seat = rivalSeat(game, cause.seat);
    told.unshift(happening(game, { ...cause, event: "passed", seat }, source));
  }
  return `Move ${scene.moves}${stands ? "" : ", taken back"}: ${told.join(" ")}`;
}

/**
 * @param {Page} page
 * @param {Stage} stage
 */
export function replay(
  page,
  { table, board, players, below, side, heading, switchTo, wantsReview },
) {
  const { server, mutes, signal } = page;
  const status = h("div", { role: "status" });
  const chart = h("div");
  const omission = quiet("");
  const key = quiet("");
  /** @type {Scene[]} */
  let scenes = [];
  let tree = new Tree(scenes, 0);
  /** @type {Step | undefined} */
  let here;
  /** @type {Step[]} */
  let line = [];
  let isPlaying = false;
  let timer = 0;
  let hasStepped = /[?&](move|step)=/.test(location.search);
  const link = linker(signal);

  const seek = (/** @type {number} */ index) =>
    go(line[Math.max(0, Math.min(line.length - 1, index))]);
  /** @type {(step: Step | undefined, playsOn?: boolean) => void} Its own line is then followed. */
  const choose = (step, playsOn) => {
    line = [];
    go(step, playsOn);
  };
  const controls = transport(
    {
      seek,
      shift: (by) => seek((here?.scene.moves ?? 0) + by),
      toEdge: (index) => choose(tree.standing.at(index)),
      playOrPause: () => {
        if (here === line.at(-1)) choose(tree.standing[0], true);
        else go(here, !isPlaying);
      },
      retime: () => go(here, isPlaying),
    },
    signal,
  );
  const isOthello = table.position?.kind === "othello";
  const explore = isOthello ? explorer(page, tryMove) : null;
  const repeat = repetition(page, table);
  /** @type {MoveList<Step>} */
  const moves = new MoveList("Taken back", (/** @type {Step} */ step) => choose(step));
  const start = () => startWords(scenes[0]);
  const standingMoves = () => movesTo(tree.standing.at(-1));
  const listMoves = () => tree.steps[0] && moves.fill(tree.steps[0], review.gradeOf);
  const engine = analyst(page, { arrive: () => {}, deepen: drawBoard, refuse: () => {} });
  /** Puts the server's own replay at the step that is shown, for a command that is about that. */
  const aim = () => {
    engine.close();
    void server.ask(`goto ${here?.scene.step}`);
  };
  const fromHere = playOn((seating) => {
    aim();
    return sitAndGo(page, `fork ${seating}`);
  });
  const hint = hinter(() => {
    aim();
    return server.ask("hint");
  });
  const review = reviewer(page, {
    game: table.game,
    words: () => `${table.game}`,
    moves: () => (table.position?.result ? standingMoves() : []),
    seat: table.seat,
    botLevel: table.position?.bot ?? 5,
    tryAgain: (seat) => sitAndGo(page, `fork ${table.game} mistake as ${seat}`),
    seek: (number) => choose(tree.standing[number]),
    whenMade: () => {
      listMoves();
      go(here, isPlaying);
    },
    hasLookedAbout: () => hasStepped,
  });

  /** @param {string[]} further The moves to make there. With none, the line that is shown goes on. */
  function analyse(...further) {
    const path = movesTo(here);
    const ownLine = further.length > 0 ? [...path, ...further] : movesTo(line.at(-1));
    const at = path.length + further.length;
    // Back then returns to this very move.
    history.replaceState(null, "", here && queryOf(here));
    const source = { main: standingMoves(), game: table.game, isReviewed: review.isMade() };
    page.go(analysisPath({ start: start(), moves: ownLine, at, ...source }));
  }

  /** @param {string} move One that the game did not have opens the analysis board. */
  function tryMove(move) {
    const known = here?.children.findLast((child) => child.move === move);
    if (known) choose(known);
    else analyse(move);
  }

  /** @param {Values} [values] */
  function drawBoard(values) {
    if (!here) return;
    const { scene } = here;
    const marks = { last: scene.last, legal: legalMoves(scene), values, ...review.marks() };
    board.draw(scene.board, marks);
    show(key, values?.turn && legend(values));
    explore?.setValues(values);
  }

  /** The clocks of a game in play are its own, and go on running. */
  function drawPlayers() {
    const game = table.position;
    if (!here || !game) return;
    const { players: names, identities, tags } = game;
    if (game.clocks && game.turn) players.draw({ ...game, board: here.scene.board }, table.readAt);
    else players.draw({ ...here.scene, players: names, identities, tags }, null);
  }

  /**
   * @param {Step} step
   * @param {string} note
   */
  function draw(step, note) {
    const { scene } = step;
    const game = table.position ?? step.scene;
    review.follow(step.stands ? scene.moves : null);
    const tried = step.children.map((child) => child.move);
    explore?.follow({ ...scene, turn: scene.mover, tried, isUsual: start() === "othello" });
    drawBoard();
    // Values would give the game away to whoever has not asked for its mistakes.
    if (review.isMade()) engine.look(start(), movesTo(step));
    drawPlayers();
    const ending = step === tree.standing.at(-1) && game.result && verdict(game, game.result);
    const heard = step.said
      .map((said) => playersLine(page, game, table.seat, said))
      .filter((line) => line.isOwn || !mutes.has(line.person));
    show(
      status,
      note && h("p", { class: "problem" }, note),
      ending && quiet(caption(table, step)),
      h("p", { class: "status" }, ending || caption(table, step)),
      moveLimit(scene) && quiet(moveLimit(scene)),
      h("div", { class: "chat" }, ...heard.map(remark)),
    );
    repeat.hidden = !ending;
    controls.draw(scene.moves, line.length - 1, isPlaying);
    const hasLeads = review.isMade() && isOthello;
    chart.replaceChildren(...(hasLeads ? [] : [graph(line, scene.moves, seek)]));
    moves.point(step);
    fromHere.enable(scene.mover);
    hint.follow(Boolean(scene.mover), Boolean(game.result || game.solo || game.bot));
  }

  /** @param {Step | undefined} step */
  function go(step, playsOn = false, note = "") {
    if (!step || signal.aborted) return;
    // Going back along a branch keeps to it, so that going forward again does too.
    if (!line.includes(step)) line = Tree.lineThrough(step);
    const next = line[step.scene.moves + 1];
    hasStepped ||= Boolean(here) && step !== tree.standing.at(-1);
    here = step;
    isPlaying = playsOn && Boolean(next);
    clearTimeout(timer);
    if (isPlaying && next)
      timer = window.setTimeout(() => go(next, true), next.pause / controls.speed());
    link(queryOf(step));
    draw(step, note);
  }

  const load = coalesced(async () => {
    const found = await fetchScenes(page, table.game, scenes);
    if (!found) return;
    const wasAtEnd = here === tree.standing.at(-1);
    scenes = found.scenes;
    tree = new Tree(scenes, table.events.find((it) => it?.event === "started")?.at ?? 0);
    show(omission, found.hidesUndone && "This game is too long to show what was taken back.");
    listMoves();
    if (here) {
      const same = tree.steps.find(({ scene }) => scene.cause.seq === here?.scene.cause.seq);
      go(same && !wasAtEnd ? same : tree.standing.at(-1), isPlaying);
    } else {
      const { step, note } = linkedStep(tree);
      go(step, isPlaying, note);
    }
    if (wantsReview || scenes.some((scene) => scene.reviewed)) review.fetch();
  });

  let seen = table.position?.seq;
  const keepUp = () => {
    drawPlayers();
    if (table.position?.seq === seen) return;
    seen = table.position?.seq;
    const isCalledBack = table.seat && (table.isOnMove || table.position?.offer);
    if (isCalledBack) switchTo(live);
    else void load();
  };
  table.onChange(keepUp, signal);
  mutes.onChange(() => go(here, isPlaying), signal);
  // The scenes that were read have the words of a line that a moderator has now hidden.
  server.listen(({ event, notice, game }) => {
    if (event === "hidden" && game === table.game) scenes = [];
    if ((notice === "words-hidden" || notice === "revised") && tree.steps.some(hasChat)) {
      scenes = [];
      void load();
    }
  }, signal);
  board.onMove = tryMove;

  const isOver = table.position?.status === "finished" && !table.seat;
  const back = button("Back to the game", () => switchTo(live));
  const save = (/** @type {string} */ format) => server.ask(`export ${table.game} ${format}`);
  below.append(h("div", { class: "dock" }, review.remarks, controls.buttons), controls.slider);
  const first = h(
    "div",
    { class: "stack" },
    h(
      "section",
      { class: "card" },
      heading,
      status,
      key,
      !isOver && h("div", { class: "row" }, back),
    ),
    repeat,
    card("Moves", review.controls, review.chart, chart, moves.element, omission),
    review.element,
    // A replay shows only the lines of one step, and none of the watchers'.
    isOver && page.me.isModerator && chat(page, table),
  );
  const tools = card(
    "From here",
    button("Analyse", () => analyse()),
    fromHere.choices,
    h("div", { class: "row" }, fromHere.start, hint.start),
    hint.advice,
    download(`fliplog-${table.game}`, table.position?.kind ?? "", save),
    button("Copy a link to this move", () => copy(location.href)),
  );
  side.replaceChildren(
    h("div", { class: "study" }, first, h("div", { class: "stack" }, explore?.element, tools)),
  );
  server.whenReady(load, signal);
}
