// Steps through a game. Every position comes from the server's own replay.

/** @import { Stage } from "./game.js" */
/** @import { Step } from "./tree.js" */
/** @import { Page, Scene } from "./types.js" */
import { remark } from "./chat.js";
import { button, card, h, quiet, select, show } from "./dom.js";
import { graph } from "./graph.js";
import { live } from "./live.js";
import { repetition } from "./repetition.js";
import { explorer, tools } from "./study.js";
import { Tree } from "./tree.js";
import { happening, verdict, who } from "./words.js";

/** A game with more moves and undos than this is shown without its undone lines. */
const MOST_STEPS = 1000;

/**
 * @param {Page} page
 * @param {number} game
 * @returns {Promise<Scene[]>} None if the connection was lost.
 */
async function fetchScenes({ server, signal }, game) {
  let first = await server.insist(`replay ${game} all`, signal);
  if (first.steps > MOST_STEPS) first = await server.insist(`replay ${game}`, signal);
  const rest = await Promise.all(
    [...Array(first.steps ?? 0).keys()].map((step) => server.insist(`goto ${step + 1}`, signal)),
  );
  return [first, ...rest].every((scene) => scene.ok)
    ? /** @type {Scene[]} */ ([first, ...rest])
    : [];
}

/**
 * The step that the address names, or else the end.
 * @param {Tree} tree
 */
function linkedStep({ steps, standing }) {
  const query = new URLSearchParams(location.search);
  const named = query.has("move")
    ? standing[Number(query.get("move"))]
    : steps.find((step) => `${step.scene.step}` === query.get("step"));
  return named ?? standing.at(-1);
}

/**
 * @param {Page} page
 * @param {Stage} stage
 */
export function replay(page, { table, board, players, below, side, heading, switchTo }) {
  const [status, chart, moves] = [
    h("div", { role: "status" }),
    h("div"),
    h("div", { class: "moves" }),
  ];
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Move",
    input: () => jump(slider.valueAsNumber),
  });
  const speed = select(
    [
      ["1", "1×"],
      ["3", "3×"],
      ["10", "10×"],
      ["60", "60×"],
    ],
    { "aria-label": "Times the original pace", change: () => go(here, isPlaying) },
  );
  const play = button(
    "Play",
    () => go(isPlaying || here !== line.at(-1) ? here : line[0], !isPlaying),
    { class: "primary" },
  );
  const isOthello = table.position?.kind === "othello";
  const [explore, repeat] = [isOthello ? explorer(page) : null, repetition(page, table)];
  const fromHere = tools(page, table.game, table.position?.kind ?? "", () => here);
  /** @type {Step | undefined} */
  let here;
  /** @type {Step[]} */
  let line = [];
  /** @type {Map<Step, HTMLElement>} */
  const entries = new Map();
  let [isPlaying, timer, linking] = [false, 0, 0];

  const jump = (/** @type {number} */ index) =>
    go(line[Math.max(0, Math.min(line.length - 1, index))]);
  const shift = (/** @type {number} */ by) => jump((here?.scene.moves ?? 0) + by);

  /**
   * @param {Step | undefined} step
   * @param {boolean} playsOn
   */
  function go(step, playsOn = false) {
    if (!step || page.signal.aborted) return;
    // Going back along a branch keeps to it, so that going forward again does too.
    if (!line.includes(step)) line = Tree.lineThrough(step);
    const [{ scene }, next] = [step, line[step.scene.moves + 1]];
    [here, isPlaying] = [step, playsOn && Boolean(next)];
    clearTimeout(timer);
    if (isPlaying && next)
      timer = window.setTimeout(() => go(next, true), next.pause / Number(speed.value));
    // Browsers limit how often the address may change.
    clearTimeout(linking);
    linking = window.setTimeout(
      () =>
        page.signal.aborted ||
        history.replaceState(
          null,
          "",
          step.stands ? `?move=${scene.moves}` : `?step=${scene.step}`,
        ),
      80,
    );

    board.draw(scene.board, { last: scene.cause.move });
    players.draw(scene, null);
    const rival = Object.keys(scene.players).find((seat) => seat !== scene.cause.seat) ?? "";
    const isAfterPass = scene.moves > 1 && step.parent?.scene.cause.seat === scene.cause.seat;
    const pass = isAfterPass ? `${who(scene, rival)} had to pass. ` : "";
    const caption = scene.moves
      ? `Move ${scene.moves}${step.stands ? "" : ", taken back"}: ${pass}${happening(scene, scene.cause)}`
      : "The start.";
    const ending = step.stands && !Tree.next(step) && scene.result && verdict(scene, scene.result);
    show(
      status,
      ending && quiet(caption),
      h("p", { class: "status" }, ending || caption),
      h(
        "div",
        { class: "chat" },
        ...step.said.map((said) => remark(who(scene, said.seat), said.text)),
      ),
    );
    repeat.hidden = !ending;
    Object.assign(slider, {
      max: line.length - 1,
      value: scene.moves,
      ariaValueText: `Move ${scene.moves} of ${line.length - 1}`,
    });
    play.textContent = isPlaying ? "Pause" : "Play";
    chart.replaceChildren(graph(line, scene.moves, jump));
    entries.forEach((entry, own) => (entry.ariaCurrent = own === step ? "step" : null));
    moves.scrollTop = (entries.get(step)?.offsetTop ?? 0) - moves.clientHeight / 2;
    explore?.follow(step);
    fromHere.canPlayOn(
      Boolean(scene.turn) ||
        !["no-moves", "repeat", "move-limit"].includes(scene.result?.reason ?? "no-moves"),
    );
  }

  const load = async () => {
    const scenes = await fetchScenes(page, table.game);
    const tree = new Tree(
      scenes,
      table.events.find((event) => event?.event === "started")?.at ?? 0,
    );
    if (!tree.steps[0]) return;
    const entry = (/** @type {Step} */ step) => {
      const choose = () => go((line = Tree.lineThrough(step))[step.scene.moves]);
      const element = h(
        "button",
        { type: "button", click: choose },
        h("small", {}, step.scene.moves),
        " ",
        step.scene.cause.move?.replace(" ", ",").replace(" ", ""),
      );
      entries.set(step, element);
      return element;
    };
    entries.clear();
    moves.replaceChildren(...Tree.list(tree.steps[0], entry));
    go(linkedStep(tree));
  };

  /** @type {Record<string, () => unknown>} */
  const keys = {
    ArrowLeft: () => shift(-1),
    ArrowRight: () => shift(1),
    Home: () => jump(0),
    End: () => jump(Infinity),
    p: () => play.click(),
  };
  const press = (/** @type {KeyboardEvent} */ event) => {
    const isTyping =
      event.target instanceof Element && event.target.closest("input, select, dialog");
    if (isTyping || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]?.();
  };
  document.addEventListener("keydown", press, { signal: page.signal });
  board.onMove = () => {};
  const seen = table.position?.seq;
  const isCalledBack = () =>
    table.seat && table.position?.seq !== seen && (table.isOnMove || table.position?.offer);
  table.addEventListener("change", () => isCalledBack() && switchTo(live), { signal: page.signal });

  const stepper = (
    /** @type {string} */ sign,
    /** @type {string} */ label,
    /** @type {number} */ by,
  ) => button(sign, () => shift(by), { "aria-label": label, title: label });
  const transport = h(
    "div",
    { class: "transport" },
    stepper("«", "To the start", -Infinity),
    stepper("‹", "Back", -1),
    play,
    stepper("›", "Forward", 1),
    stepper("»", "To the end", Infinity),
    speed,
  );
  const isOver = table.position?.status === "finished" && !table.seat;
  const back =
    !isOver &&
    h(
      "div",
      { class: "row" },
      button("Back to the game", () => switchTo(live)),
    );
  below.append(transport, slider);
  side.replaceChildren(
    h("section", { class: "card" }, heading, status, back),
    repeat,
    card(isOthello ? "Discs and moves" : "Spots and moves", chart, moves),
    ...(explore ? [explore.element] : []),
    fromHere.element,
  );
  page.server.whenReady(load, page.signal);
}
