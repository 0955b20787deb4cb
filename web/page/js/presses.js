// Makes a double click, a double tap and a held key count once, whatever has come to lie under them.

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 30;
const CONTROLS = "a, button, [role=gridcell]";

/**
 * Controls within an element that has `data-repeats` are meant to be pressed in quick succession.
 * @param {EventTarget | null} target
 */
const countsOnce = (target) =>
  target instanceof Element && target.closest(CONTROLS) && !target.closest("[data-repeats]");

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function countPressesOnce() {
  let isTouch = false;
  let last = { timeStamp: -Infinity, clientX: 0, clientY: 0 };
  addEventListener(
    "pointerdown",
    (event) => {
      isTouch = event.pointerType === "touch";
    },
    true,
  );
  const click = (/** @type {MouseEvent} */ event) => {
    // Not every phone counts its taps.
    const isSecondTap =
      isTouch &&
      event.detail > 0 &&
      event.timeStamp - last.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_TAP_PIXELS;
    last = event;
    if ((event.detail > 1 || isSecondTap) && countsOnce(event.target)) swallow(event);
  };
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    const isPress = event.key === "Enter" || event.key === " ";
    const isInDialog = event.target instanceof Element && event.target.closest("dialog");
    if (!event.repeat || !isPress) return;
    if (countsOnce(event.target) || (isInDialog && event.key === "Enter")) swallow(event);
  };
  addEventListener("click", click, true);
  addEventListener("keydown", keydown, true);
}
