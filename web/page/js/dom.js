// Builds elements. Text is only ever added as text nodes, so nothing that a user wrote can be markup.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes A function listens for the event of that name.
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== null && value !== undefined)
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return children
    .filter((child) => child !== false && child !== null && child !== undefined && child !== "")
    .map((child) => (child instanceof Node ? child : `${child}`));
}

/**
 * Replaces an element's children, unless they would look the same. That keeps the keyboard's focus
 * and a screen reader's place, so listeners must not depend on anything that is not shown.
 * @param {Element} element
 * @param {...Child} children
 */
export function show(element, ...children) {
  const next = h("div", {}, ...children);
  const isSame = (/** @type {Node} */ node, /** @type {number} */ index) =>
    node.isEqualNode(element.childNodes[index] ?? null);
  if (next.childNodes.length === element.childNodes.length && [...next.childNodes].every(isSame))
    return;
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...next.childNodes);
  if (!focused) return;
  const controls = [...element.querySelectorAll("a, button")].filter(
    (it) => it instanceof HTMLElement,
  );
  const fallback = /** @type {HTMLElement | null} */ (element.closest("[tabindex]"));
  // Any other control could be pressed unawares by the next Enter.
  const successor = controls.find((it) => it.textContent === focused.textContent) ?? fallback;
  successor?.focus({ preventScroll: true });
}

/** @type {Set<string>} By label and not by element, since a button may be drawn anew meanwhile. */
const busy = new Set();

/**
 * @param {string} label
 * @param {boolean} isBusy
 */
function setBusy(label, isBusy) {
  if (isBusy) busy.add(label);
  else busy.delete(label);
  for (const it of document.querySelectorAll("button[type=button]"))
    if (it.textContent === label) it.ariaDisabled = isBusy ? "true" : null;
}

/**
 * If `press` gives a promise, the button takes no other press until that is settled.
 * @param {string} label
 * @param {() => unknown} press
 * @param {Attributes} attributes
 */
export function button(label, press, attributes = {}) {
  const click = () => {
    if (busy.has(label)) return;
    const work = press();
    if (!(work instanceof Promise)) return;
    setBusy(label, true);
    return work.finally(() => setBusy(label, false));
  };
  const state = { "aria-disabled": busy.has(label) && "true" };
  return h("button", { type: "button", click, ...state, ...attributes }, label);
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function card(title, ...children) {
  return h("section", { class: "card" }, h("h2", {}, title), ...children);
}

/** @param {string} text */
export function quiet(text) {
  return h("p", { class: "quiet" }, text);
}

/**
 * @param {[string, string][]} options Each a value and its label.
 * @param {Attributes} attributes
 */
export function select(options, attributes = {}) {
  return h("select", attributes, ...options.map(([value, label]) => h("option", { value }, label)));
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @param {number} textColumn
 */
export function table(headings, rows, textColumn) {
  const line = (/** @type {"th" | "td"} */ tag, /** @type {Child[]} */ cells) =>
    h(
      "tr",
      {},
      ...cells.map((cell, column) => h(tag, { class: column <= textColumn && "text" }, cell)),
    );
  return h(
    "table",
    {},
    h("thead", {}, line("th", headings)),
    h("tbody", {}, ...rows.map((row) => line("td", row))),
  );
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A button that is on or off.
 * @param {string} label
 * @param {() => boolean} isOn
 * @param {() => unknown} flip
 */
export function toggle(label, isOn, flip) {
  const press = async () => {
    await flip();
    element.ariaPressed = `${isOn()}`;
  };
  /** @type {HTMLElement} */
  const element = button(label, press, { class: "minor", "aria-pressed": `${isOn()}` });
  return element;
}
