// Every move that was ever made in a game, as a tree whose branches are the lines that were undone.

/** @import { GameEvent, Scene } from "./types.js" */
import { h } from "./dom.js";

/**
 * @typedef {object} Step
 * @property {Scene} scene
 * @property {Step | null} parent
 * @property {Step[]} children From the oldest.
 * @property {boolean} stands
 * @property {number} pause The milliseconds that its move took.
 * @property {Extract<GameEvent, {event: "said"}>[]} said
 */

export class Tree {
  /** @type {Step[]} */
  steps = [];
  /** @type {Step[]} */
  standing = [];

  /**
   * @param {Scene[]} scenes Each move and undo, as it happened.
   * @param {number} startedAt
   */
  constructor(scenes, startedAt) {
    const isTimed = scenes[0]?.cause.at !== scenes.at(-1)?.cause.at;
    for (const [index, scene] of scenes.entries()) {
      const { cause } = scene;
      const said = (scene.said ?? []).filter((it) => it.event === "said");
      if (cause.event === "undone") {
        this.standing.length = cause.to + 1;
        this.standing.at(-1)?.said.push(...said);
        continue;
      }
      const parent = this.standing.at(-1) ?? null;
      const since = Math.max(startedAt, scenes[index - 1]?.cause.at ?? 0);
      const spent = cause.event === "moved" ? cause.spent_ms : undefined;
      const pause = spent ?? (isTimed ? Math.max(0, cause.at - since) : 1000);
      /** @type {Step} */
      const step = { scene, parent, children: [], stands: false, pause, said };
      parent?.children.push(step);
      this.steps.push(step);
      this.standing.push(step);
    }
    for (const step of this.standing) step.stands = true;
  }

  /** @param {Step} step */
  static next(step) {
    return step.stands ? step.children.find((child) => child.stands) : step.children.at(-1);
  }

  /**
   * From the start to the end of the line that `step` is on.
   * @param {Step} step
   */
  static lineThrough(step) {
    const line = [step];
    for (let before = step.parent; before; before = before.parent) line.unshift(before);
    for (let after = Tree.next(step); after; after = Tree.next(after)) line.push(after);
    return line;
  }

  /**
   * Lists the moves after `from`, with each line that was undone set in beside what replaced it.
   * @param {Step} from
   * @param {(step: Step) => HTMLElement} entry
   * @returns {HTMLElement[]}
   */
  static list(from, entry) {
    const next = Tree.next(from);
    const branch = (/** @type {Step} */ first) =>
      h(
        "div",
        { class: "branch", role: "group", "aria-label": "Taken back" },
        entry(first),
        ...Tree.list(first, entry),
      );
    const branches = from.children.filter((child) => child !== next).map(branch);
    return next ? [...branches, entry(next), ...Tree.list(next, entry)] : branches;
  }
}
