// Every move that was ever made in a game, as a tree whose branches are the lines that were undone.

/** @import { GameEvent, Scene } from "./types.js" */

/**
 * What any tree of moves has at each position. The moves that stand are its main line.
 * @template Self
 * @typedef {{move: string, parent: Self | null, children: Self[], stands: boolean}} Node
 */

/**
 * @typedef {object} Step
 * @property {Scene} scene
 * @property {string} move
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
      const step = {
        scene,
        move: scene.last ?? "",
        parent,
        children: [],
        stands: false,
        pause,
        said,
      };
      parent?.children.push(step);
      this.steps.push(step);
      this.standing.push(step);
    }
    for (const step of this.standing) step.stands = true;
  }

  /**
   * @template {Node<N>} N
   * @param {N} node
   */
  static next(node) {
    return node.stands ? node.children.find((child) => child.stands) : node.children.at(-1);
  }

  /**
   * From the start to the end of the line that `node` is on.
   * @template {Node<N>} N
   * @param {N} node
   */
  static lineThrough(node) {
    const line = [node];
    for (let before = node.parent; before; before = before.parent) line.unshift(before);
    for (let after = Tree.next(node); after; after = Tree.next(after)) line.push(after);
    return line;
  }
}

/**
 * @template {Node<N>} N
 * @param {N | null | undefined} node
 * @returns {string[]}
 */
export const movesTo = (node) => (node?.parent ? [...movesTo(node.parent), node.move] : []);
