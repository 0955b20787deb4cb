// The moves of a tree as buttons, with each branch set in beside the line that it leaves.

/** @import { Node } from "./tree.js" */
import { h } from "./dom.js";
import { Tree, movesTo } from "./tree.js";
import { shortMove } from "./words.js";

/** @type {Record<string, string>} */
const MARKS = { slip: "?", blunder: "??" };

/** @template {Node<N>} N */
export class MoveList {
  element = h("div", { class: "moves", "data-repeats": true });
  /** @type {Map<N, HTMLElement>} */
  #entries = new Map();
  #branchLabel;
  #choose;

  /**
   * @param {string} branchLabel
   * @param {(node: N) => unknown} choose
   */
  constructor(branchLabel, choose) {
    this.#branchLabel = branchLabel;
    this.#choose = choose;
  }

  /**
   * @param {N} root
   * @param {(number: number) => string | undefined} gradeOf That of a move of the main line.
   */
  fill(root, gradeOf) {
    const entry = (/** @type {N} */ node) => {
      const number = movesTo(node).length;
      const grade = node.stands ? gradeOf(number) : undefined;
      const element = h(
        "button",
        { type: "button", class: grade, title: grade, click: () => this.#choose(node) },
        h("small", {}, number),
        " ",
        shortMove(node.move),
        grade && MARKS[grade],
      );
      this.#entries.set(node, element);
      return element;
    };
    /** @type {(from: N) => HTMLElement[]} */
    const after = (from) => {
      const next = Tree.next(from);
      const attributes = { class: "branch", role: "group", "aria-label": this.#branchLabel };
      const branches = from.children
        .filter((child) => child !== next)
        .map((first) => h("div", attributes, entry(first), ...after(first)));
      return next ? [...branches, entry(next), ...after(next)] : branches;
    };
    this.#entries.clear();
    this.element.replaceChildren(...after(root));
  }

  /** @param {N} node */
  point(node) {
    for (const [own, entry] of this.#entries) entry.ariaCurrent = own === node ? "step" : null;
    const { element } = this;
    element.scrollTop = (this.#entries.get(node)?.offsetTop ?? 0) - element.clientHeight / 2;
  }
}
