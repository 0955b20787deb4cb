// What the address bar says is on the screen.

/** @param {number | undefined} game */
export const isOnScreen = (game) => location.pathname === `/games/${game}`;
