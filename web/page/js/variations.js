// The lines that have been tried on the analysis board, as a tree.

/**
 * @typedef {object} Variation
 * @property {string} move The one that leads here. The start has none.
 * @property {Variation | null} parent
 * @property {Variation[]} children From the oldest.
 * @property {boolean} stands It is on the main line.
 */

export class Variations {
  /** @type {Variation} */
  root = { move: "", parent: null, children: [], stands: true };

  /** @param {string[]} main */
  constructor(main) {
    this.add(main);
  }

  /**
   * Gives the end of that line. One that goes on from the end of the main line becomes a part of it.
   * @param {string[]} moves
   */
  add(moves) {
    let here = this.root;
    for (const move of moves) {
      let next = here.children.find((child) => child.move === move);
      if (!next) {
        const stands = here.stands && here.children.length === 0;
        next = { move, parent: here, children: [], stands };
        here.children.push(next);
      }
      here = next;
    }
    return here;
  }

  /**
   * The moves to each end of the tree, from which `add` makes it again.
   * @returns {string[][]}
   */
  lines(from = this.root) {
    return from.children.flatMap((child) => {
      const rests = child.children.length > 0 ? this.lines(child) : [[]];
      return rests.map((rest) => [child.move, ...rest]);
    });
  }
}
