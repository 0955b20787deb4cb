// The buttons, slider and keys that move through a replay or an analysis.

import { button, h, select } from "./dom.js";

/** Browsers limit how often the address may change. */
const LINK_DELAY_MS = 80;

/**
 * Gives a way to keep the address at the position that is shown.
 * @param {AbortSignal} signal
 */
export function linker(signal) {
  let timer = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));
  /** @type {(path: string, state?: object) => void} */
  return (path, state) => {
    clearTimeout(timer);
    timer = window.setTimeout(() => history.replaceState(state, "", path), LINK_DELAY_MS);
  };
}

/**
 * @param {object} actions
 * @param {(by: number) => unknown} actions.shift Along the line that is shown.
 * @param {(moves: number) => unknown} actions.seek The same, to a move.
 * @param {(index: 0 | -1) => unknown} actions.toEdge To the start or the end.
 * @param {() => unknown} [actions.playOrPause] Without it, nothing plays by itself.
 * @param {() => unknown} [actions.retime]
 * @param {AbortSignal} signal
 */
export function transport({ shift, seek, toEdge, playOrPause, retime }, signal) {
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Move",
    input: () => seek(slider.valueAsNumber),
  });
  const speed = select(
    ["1", "3", "10", "60"].map((times) => [times, `${times}×`]),
    { "aria-label": "Times the original pace", change: retime },
  );
  const play = playOrPause && button("Play", playOrPause, { class: "primary" });
  const steps = [
    { sign: "«", label: "To the start", key: "Home", press: () => toEdge(0) },
    { sign: "‹", label: "Back", key: "ArrowLeft", press: () => shift(-1) },
    { sign: "›", label: "Forward", key: "ArrowRight", press: () => shift(1) },
    { sign: "»", label: "To the end", key: "End", press: () => toEdge(-1) },
  ];
  const buttons = steps.map(({ sign, label, press }) =>
    button(sign, press, { "aria-label": label, title: label, "data-repeats": true }),
  );
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    const isTyping =
      event.target instanceof Element && event.target.closest("input, select, textarea, dialog");
    const press =
      event.key === "p" ? playOrPause : steps.find(({ key }) => key === event.key)?.press;
    if (isTyping || event.altKey || event.ctrlKey || event.metaKey || !press) return;
    event.preventDefault();
    press();
  };
  // A square that has the focus keeps the arrows for itself, which only the keyboard's users want.
  const click = (/** @type {MouseEvent} */ { detail, target }) => {
    if (detail > 0 && target instanceof HTMLElement && target.role === "gridcell") target.blur();
  };
  document.addEventListener("keydown", keydown, { signal });
  document.addEventListener("click", click, { signal });
  return {
    buttons: h(
      "div",
      { class: "transport" },
      ...buttons.slice(0, 2),
      play,
      ...buttons.slice(2),
      play && speed,
    ),
    slider,
    speed: () => Number(speed.value),
    /** @type {(moves: number, most: number, isPlaying: boolean) => void} */
    draw(moves, most, isPlaying) {
      slider.max = `${most}`;
      slider.value = `${moves}`;
      slider.ariaValueText = `Move ${moves} of ${most}`;
      if (play) play.textContent = isPlaying ? "Pause" : "Play";
    },
  };
}
