// Draws a board of either game. It marks the moves that it is given, and knows no rules.

/** @import { Values } from "./types.js" */
import { button, h } from "./dom.js";
import { toast } from "./toasts.js";
import { signed } from "./values.js";
import { whyIllegal } from "./words.js";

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

/** @param {number} column */
const letterOf = (column) => String.fromCharCode(97 + column);

/**
 * The letters or numbers along one side.
 * @param {"files" | "ranks"} side
 * @param {number} size
 * @param {boolean} isLettered
 */
function edge(side, size, isLettered) {
  const marks = Array.from({ length: size }, (_, index) =>
    h("span", {}, isLettered ? letterOf(index) : index + 1),
  );
  return h("div", { class: side, "aria-hidden": "true" }, ...marks);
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
 * @param {{legal?: string[], last?: string | null}} marks
 */
export function picture(kind, rows, label, { legal = [], last } = {}) {
  const cell = (/** @type {number} */ row, /** @type {number} */ column) => {
    const isHere = (/** @type {string} */ move) => `${placeOf(move)}` === `${[row, column]}`;
    const piece = PIECES[rows[row]?.[column] ?? ""];
    const classes = ["cell", piece, legal.some(isHere) && "legal", last && isHere(last) && "last"];
    return h(
      "div",
      { class: classes.filter(Boolean).join(" ") },
      piece && h("div", { class: "piece" }),
    );
  };
  const board = grid(kind, rows.length, cell, false);
  board.classList.add("small");
  board.role = "img";
  board.ariaLabel = label;
  return board;
}

export class Board {
  /** @type {(move: string) => unknown} */
  onMove = () => {};
  /** @type {(move: string, isTaken: boolean) => unknown} For a press on a cell that has no legal move. */
  onOther = (move, isTaken) => {
    if (this.#moves.size > 0) toast(whyIllegal(move, isTaken), { isProblem: true });
  };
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
      const element = h(
        "div",
        { class: "cell", role: "gridcell", tabindex: isCentre ? 0 : -1, ...listeners },
        h("div", { class: "piece" }),
      );
      this.#cells[index] = element;
      return element;
    };
    const board = grid(kind, size, cell, "row");
    board.role = "grid";
    board.ariaLabel = "Board. Move about with the arrow keys, and play with Enter.";
    const frame = h(
      "div",
      { class: "frame" },
      edge("files", size, kind === "othello"),
      edge("ranks", size, false),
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

  /**
   * @param {number} row
   * @param {number} column
   */
  #placeName(row, column) {
    if (this.#kind === "othello") return `${letterOf(column)}${row + 1}`;
    return `row ${row + 1} column ${column + 1}`;
  }

  /** @param {number} index */
  #focus(index) {
    for (const [place, cell] of this.#cells.entries()) cell.tabIndex = place === index ? 0 : -1;
    this.#cells[index]?.focus();
  }

  /** @param {number} index */
  #choose(index) {
    const move = this.#moves.get(index);
    if (move) return this.onMove(move);
    const [row, column] = [Math.floor(index / this.#size), index % this.#size];
    const isTaken = this.#rows[row]?.[column] !== "-";
    const spotMove = `${row + 1} ${column + 1} ${isTaken ? "-" : "+"}`;
    this.onOther(this.#kind === "othello" ? this.#placeName(row, column) : spotMove, isTaken);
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
    if (arrow) this.#focus(within(row + arrow[0]) * this.#size + within(column + arrow[1]));
    else if (event.key === "Enter" || event.key === " ") this.#choose(here);
    else if (event.key === "n")
      this.#focus(legal.find((index) => index > here) ?? legal[0] ?? here);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * @param {string[]} rows
   * @param {{last?: string, legal?: string[], advised?: string, mistaken?: string, unsent?: string, ahead?: string, values?: Values}} marks
   */
  draw(rows, { last, legal = [], advised, mistaken, unsent, ahead, values }) {
    this.#moves = new Map(legal.map((move) => [this.#indexOf(move), move]));
    const valued = new Map(values?.moves.map((value) => [this.#indexOf(value.move), value]));
    const advisedIndex = advised && this.#indexOf(advised);
    const mistakenIndex = mistaken && this.#indexOf(mistaken);
    const unsentIndex = unsent && this.#indexOf(unsent);
    const aheadIndex = ahead && this.#indexOf(ahead);
    const [lastRow, lastColumn] = last ? placeOf(last) : [-1, -1];
    for (const [index, cell] of this.#cells.entries()) {
      const row = Math.floor(index / this.#size);
      const column = index % this.#size;
      const piece = PIECES[rows[row]?.[column] ?? ""];
      const before = PIECES[this.#rows[row]?.[column] ?? ""];
      const isLast = row === lastRow && column === lastColumn;
      const isLegal = this.#moves.has(index);
      const isAdvised = index === advisedIndex;
      const isMistaken = index === mistakenIndex;
      const isUnsent = index === unsentIndex;
      const value = valued.get(index);
      const lead = value && this.#kind === "othello" ? signed(value.lead) : "";
      const isBest = Boolean(lead) && value?.lead === values?.moves[0]?.lead;
      const label = [
        this.#placeName(row, column),
        piece ?? "empty",
        isLast && "last move",
        isLegal && "playable",
        lead,
        isBest && "best",
        value?.repeats && `repeats move ${value.repeats}`,
        isAdvised && "recommended",
        isMistaken && "the mistake",
        isUnsent && "being sent",
        index === aheadIndex && "your next move",
      ]
        .filter(Boolean)
        .join(", ");
      if (label === cell.ariaLabel) continue;
      cell.ariaLabel = label;
      cell.className = piece ? `cell ${piece}` : "cell";
      cell.classList.toggle("flipped", Boolean(piece && before));
      cell.classList.toggle("last", isLast);
      cell.classList.toggle("legal", isLegal);
      cell.classList.toggle("advised", isAdvised);
      cell.classList.toggle("mistaken", isMistaken);
      cell.classList.toggle("unsent", isUnsent);
      cell.classList.toggle("ahead", index === aheadIndex);
      cell.classList.toggle("best", isBest);
      cell.classList.toggle("repeats", Boolean(value?.repeats));
      if (lead) cell.dataset.lead = lead;
      else delete cell.dataset.lead;
      // A disc that was there turns over, the later the further it is from the move.
      const distance = Math.max(Math.abs(row - lastRow), Math.abs(column - lastColumn));
      cell.style.setProperty("--distance", `${last ? distance : 0}`);
    }
    this.#rows = rows;
    // A large board follows the latest move.
    if (last && last !== this.#last) this.#centre(this.#indexOf(last));
    this.#last = last;
  }
}
