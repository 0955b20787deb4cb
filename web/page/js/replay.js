// Steps through a game, and keeps up with one that is still in play.

/** @import { Stage } from "./game.js" */
/** @import { Table } from "./table.js" */
/** @import { Step } from "./tree.js" */
/** @import { Page, Scene } from "./types.js" */
import { button, card, h, quiet, show } from "./dom.js";
import { explorer } from "./explorer.js";
import { graph } from "./graph.js";
import { live } from "./live.js";
import { coalesced } from "./observable.js";
import { playersLine, remark } from "./remarks.js";
import { repetition } from "./repetition.js";
import { reviewer } from "./review.js";
import { fetchScenes } from "./scenes.js";
import { tools } from "./study.js";
import { transport } from "./transport.js";
import { Tree } from "./tree.js";
import {
  count,
  happening,
  moveLimit,
  moveOrStart,
  rivalSeat,
  shortMove,
  verdict,
} from "./words.js";

/** Browsers limit how often the address may change. */
const LINK_DELAY_MS = 80;

/**
 * The step that the address names. If there is none it is the end, and a note says so.
 * @param {Tree} tree
 */
function linkedStep({ steps, standing }) {
  const query = new URLSearchParams(location.search);
  const move = query.get("move");
  const step = query.get("step");
  const named = move ? standing[Number(move)] : steps.find((it) => `${it.scene.step}` === step);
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
export function replay(page, { table, board, players, below, side, heading, switchTo }) {
  const { server, mutes, signal } = page;
  const status = h("div", { role: "status" });
  const chart = h("div");
  const omission = quiet("");
  const moves = h("div", { class: "moves", "data-repeats": true });
  /** @type {Scene[]} */
  let scenes = [];
  let tree = new Tree(scenes, 0);
  /** @type {Step | undefined} */
  let here;
  /** @type {Step[]} */
  let line = [];
  /** @type {Map<Step, HTMLElement>} */
  const entries = new Map();
  let isPlaying = false;
  let timer = 0;
  let linking = 0;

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
      shift: (by) => {
        if (by < 0 && explore?.back()) return;
        seek((here?.scene.moves ?? 0) + by);
      },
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
  const explore = isOthello ? explorer(page, table, { choose, showDetour }) : null;
  const repeat = repetition(page, table);
  const fromHere = tools(page, table);
  const review = reviewer(page, table, {
    seek: (moves) => choose(tree.standing[moves]),
    redraw: () => go(here, isPlaying),
  });

  /**
   * A position that the explorer has reached, and the game never did.
   * @param {string[]} rows
   * @param {string} turn
   * @param {string[]} detour
   */
  function showDetour(rows, turn, detour) {
    if (!here) return;
    clearTimeout(timer);
    isPlaying = false;
    controls.draw(here.scene.moves, line.length - 1, isPlaying);
    board.draw(rows, { last: detour.at(-1) });
    players.draw({ ...here.scene, board: rows, turn, clocks: undefined }, null);
    const from = moveOrStart(here.scene.moves);
    show(
      status,
      h("p", { class: "status" }, `Not in this game: ${detour.join(" ")}, after ${from}.`),
    );
    fromHere.follow(null);
    review.follow(null);
  }

  /**
   * @param {Step} step
   * @param {string} note
   */
  function draw(step, note) {
    const { scene } = step;
    const game = table.position ?? step.scene;
    const advised = review.follow(step.stands ? scene.moves : null);
    board.draw(scene.board, { last: scene.last, advised });
    players.draw({ ...scene, players: game.players, identities: game.identities }, null);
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
      h("div", { class: "chat" }, ...heard.map((line) => remark(page, line))),
    );
    repeat.hidden = !ending;
    controls.draw(scene.moves, line.length - 1, isPlaying);
    chart.replaceChildren(graph(line, scene.moves, seek));
    for (const [own, entry] of entries) entry.ariaCurrent = own === step ? "step" : null;
    moves.scrollTop = (entries.get(step)?.offsetTop ?? 0) - moves.clientHeight / 2;
    explore?.follow(step);
    fromHere.follow(scene);
  }

  /** @param {Step | undefined} step */
  function go(step, playsOn = false, note = "") {
    if (!step || signal.aborted) return;
    // Going back along a branch keeps to it, so that going forward again does too.
    if (!line.includes(step)) line = Tree.lineThrough(step);
    const next = line[step.scene.moves + 1];
    here = step;
    isPlaying = playsOn && Boolean(next);
    clearTimeout(timer);
    if (isPlaying && next)
      timer = window.setTimeout(() => go(next, true), next.pause / controls.speed());
    const query = step.stands ? `?move=${step.scene.moves}` : `?step=${step.scene.step}`;
    clearTimeout(linking);
    const link = () => {
      if (!signal.aborted) history.replaceState(null, "", query);
    };
    linking = window.setTimeout(link, LINK_DELAY_MS);
    draw(step, note);
  }

  const entry = (/** @type {Step} */ step) => {
    const element = h(
      "button",
      { type: "button", click: () => choose(step) },
      h("small", {}, step.scene.moves),
      " ",
      shortMove(step.scene.last),
    );
    entries.set(step, element);
    return element;
  };
  const load = coalesced(async () => {
    const found = await fetchScenes(page, table.game, scenes);
    if (!found) return;
    const wasAtEnd = here === tree.standing.at(-1);
    scenes = found.scenes;
    tree = new Tree(scenes, table.events.find((it) => it?.event === "started")?.at ?? 0);
    show(omission, found.hidesUndone && "This game is too long to show what was taken back.");
    entries.clear();
    const [start] = tree.steps;
    if (start) moves.replaceChildren(...Tree.list(start, entry));
    if (here) {
      const same = tree.steps.find(({ scene }) => scene.cause.seq === here?.scene.cause.seq);
      go(same && !wasAtEnd ? same : tree.standing.at(-1), isPlaying);
    } else {
      const { step, note } = linkedStep(tree);
      go(step, isPlaying, note);
    }
    if (scenes.some((scene) => scene.reviewed)) review.fetch();
  });

  let seen = table.position?.seq;
  const keepUp = () => {
    if (table.position?.seq === seen) return;
    seen = table.position?.seq;
    const isCalledBack = table.seat && (table.isOnMove || table.position?.offer);
    if (isCalledBack) switchTo(live);
    else void load();
  };
  table.onChange(keepUp, signal);
  mutes.onChange(() => go(here, isPlaying), signal);
  // The scenes that were read have the words of a line that a moderator has now hidden.
  server.listen(({ event, game }) => {
    if (event === "hidden" && game === table.game) scenes = [];
  }, signal);
  board.onMove = () => {};

  const isOver = table.position?.status === "finished" && !table.seat;
  const back = button("Back to the game", () => switchTo(live));
  below.append(...controls.elements);
  side.replaceChildren(
    h("section", { class: "card" }, heading, status, !isOver && h("div", { class: "row" }, back)),
    repeat,
    review.element,
    card(isOthello ? "Discs and moves" : "Spots and moves", chart, moves, omission),
    ...(explore ? [explore.element] : []),
    fromHere.element,
  );
  server.whenReady(load, signal);
}
