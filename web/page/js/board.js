// Draws a board of either game. It marks the moves that it is given, and knows no rules.

import { button, h } from "./dom.js";

/** @type {Record<string, string>} */
const PIECES = { B: "black", W: "white", "*": "spotted" };
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** A larger board is either scrolled or seen whole, with cells too small to pick. */
const LARGEST_FITTED = 16;

/**
 * The row and the column, from 0, of a move such as f5 or 2 3 +.
 * @param {string} move
 * @returns {[number, number]}
 */
function placeOf(move) {
  const [row, column] = move.split(" ").map(Number);
  return row && column ? [row - 1, column - 1] : [Number(move[1]) - 1, move.charCodeAt(0) - 97];
}

/**
 * @param {string} kind
 * @param {number} size
 * @param {(row: number, column: number) => HTMLElement} cell
 * @param {string | false} rowRole
 */
function grid(kind, size, cell, rowRole) {
  const all = [...Array(size).keys()];
  const ranks = all.map((row) =>
    h("div", { class: "rank", role: rowRole }, ...all.map((column) => cell(row, column))),
  );
  const board = h(
    "div",
    { class: `board ${kind}${size > LARGEST_FITTED ? " large" : ""}` },
    ...ranks,
  );
  board.style.setProperty("--size", `${size}`);
  return board;
}

/**
 * A board that is only looked at.
 * @param {string} kind
 * @param {string[]} rows
 * @param {string} label
 */
export function picture(kind, rows, label) {
  const cell = (/** @type {number} */ row, /** @type {number} */ column) => {
    const piece = PIECES[rows[row]?.[column] ?? ""];
    return h("div", { class: `cell ${piece ?? ""}` }, piece && h("div", { class: "piece" }));
  };
  const board = grid(kind, rows.length, cell, false);
  board.classList.add("small");
  Object.assign(board, { role: "img", ariaLabel: label });
  return board;
}

export class Board {
  /** @type {(move: string) => unknown} */
  onMove = () => {};
  /** @type {HTMLElement[]} */
  #cells = [];
  /** @type {Map<number, string>} */
  #moves = new Map();
  /** @type {string[]} */
  #rows = [];
  /** @type {string | undefined} */
  #last;
  #kind = "";
  #size = 0;
  #isWhole = false;

  /**
   * @param {string} kind
   * @param {number} size
   */
  constructor(kind, size) {
    this.#kind = kind;
    this.#size = size;
    const cell = (/** @type {number} */ row, /** @type {number} */ column) => {
      const index = row * size + column;
      const listeners = {
        click: () => (this.#isWhole ? this.#zoomTo(index) : this.#choose(index)),
        keydown: (/** @type {KeyboardEvent} */ event) => this.#press(event, row, column),
      };
      const isCentre = row === column && row === Math.floor((size - 1) / 2);
      return (this.#cells[index] = h(
        "div",
        { class: "cell", role: "gridcell", tabindex: isCentre ? 0 : -1, ...listeners },
        h("div", { class: "piece" }),
      ));
    };
    const board = Object.assign(grid(kind, size, cell, "row"), {
      role: "grid",
      ariaLabel: "Board. Move about with the arrow keys, and play with Enter.",
    });
    const edge = (/** @type {string} */ name, /** @type {boolean} */ isLettered) => {
      const mark = (/** @type {number} */ index) =>
        isLettered ? String.fromCharCode(97 + index) : index + 1;
      return h(
        "div",
        { class: name, "aria-hidden": "true" },
        ...[...Array(size).keys()].map((index) => h("span", {}, mark(index))),
      );
    };
    const frame = h(
      "div",
      { class: "frame" },
      edge("files", kind === "othello"),
      edge("ranks", false),
      board,
    );
    frame.style.setProperty("--size", `${size}`);
    const isLarge = size > LARGEST_FITTED;
    this.element = h("div", { class: isLarge && "pan" }, frame);
    /** It switches a large board between its two views. */
    this.zoom = button("", () => this.showWhole(!this.#isWhole), { hidden: !isLarge });
    this.showWhole(false);
  }

  /** @param {boolean} isWhole */
  showWhole(isWhole) {
    this.#isWhole = isWhole && this.#size > LARGEST_FITTED;
    this.element.classList.toggle("whole", this.#isWhole);
    this.zoom.textContent = this.#isWhole ? "Zoom in" : "Show the whole board";
    if (this.#last) this.#centre(this.#indexOf(this.#last));
  }

  /** @param {number} index */
  #zoomTo(index) {
    this.showWhole(false);
    this.#centre(index);
  }

  /** @param {number} index */
  #centre(index) {
    const pan = this.element;
    const cell = this.#cells[index];
    if (cell)
      pan.scrollTo(cell.offsetLeft - pan.clientWidth / 2, cell.offsetTop - pan.clientHeight / 2);
  }

  /** @param {string} move */
  #indexOf(move) {
    const [row, column] = placeOf(move);
    return row * this.#size + column;
  }

  /** @param {number} index */
  #focus(index) {
    for (const [place, cell] of this.#cells.entries()) cell.tabIndex = place === index ? 0 : -1;
    this.#cells[index]?.focus();
  }

  /** @param {number} index */
  #choose(index) {
    const move = this.#moves.get(index);
    if (move) this.onMove(move);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} row
   * @param {number} column
   */
  #press(event, row, column) {
    const arrow = ARROWS[event.key];
    const here = row * this.#size + column;
    const within = (/** @type {number} */ place) => Math.max(0, Math.min(this.#size - 1, place));
    const legal = [...this.#moves.keys()];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    else if (arrow) this.#focus(within(row + arrow[0]) * this.#size + within(column + arrow[1]));
    else if (event.key === "Enter" || event.key === " ") this.#choose(here);
    else if (event.key === "n")
      this.#focus(legal.find((index) => index > here) ?? legal[0] ?? here);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * @param {string[]} rows
   * @param {{last?: string, legal?: string[], advised?: string, unsent?: string}} marks
   */
  draw(rows, { last, legal = [], advised, unsent }) {
    const unsentIndex = unsent && this.#indexOf(unsent);
    this.#moves = new Map(legal.map((move) => [this.#indexOf(move), move]));
    const [lastRow, lastColumn] = last ? placeOf(last) : [-1, -1];
    for (const [index, cell] of this.#cells.entries()) {
      const row = Math.floor(index / this.#size);
      const column = index % this.#size;
      const piece = PIECES[rows[row]?.[column] ?? ""];
      const before = PIECES[this.#rows[row]?.[column] ?? ""];
      const isLast = row === lastRow && column === lastColumn;
      const isLegal = this.#moves.has(index);
      const isUnchanged =
        cell.ariaLabel &&
        piece === before &&
        !isLast &&
        !advised &&
        index !== unsentIndex &&
        !cell.matches(".last, .advised, .unsent") &&
        isLegal === cell.matches(".legal");
      if (isUnchanged) continue;
      // A disc that was there turns over, the later the further it is from the move.
      cell.style.setProperty(
        "--distance",
        `${last ? Math.max(Math.abs(row - lastRow), Math.abs(column - lastColumn)) : 0}`,
      );
      const isAdvised = advised && index === this.#indexOf(advised);
      cell.className = [
        "cell",
        piece,
        piece && before && "flipped",
        isLast && "last",
        isLegal && "legal",
        isAdvised && "advised",
        index === unsentIndex && "unsent",
      ]
        .filter(Boolean)
        .join(" ");
      const place =
        this.#kind === "othello"
          ? `${String.fromCharCode(97 + column)}${row + 1}`
          : `row ${row + 1} column ${column + 1}`;
      cell.ariaLabel = [
        place,
        piece ?? "empty",
        isLast && "last move",
        isLegal && "playable",
        index === unsentIndex && "being sent",
      ]
        .filter(Boolean)
        .join(", ");
    }
    this.#rows = rows;
    // A large board follows the latest move.
    if (last && last !== this.#last) this.#centre(this.#indexOf(last));
    this.#last = last;
  }
}
