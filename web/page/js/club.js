// How the club presents itself.

/** @import { Page } from "./types.js" */
import { card, h } from "./dom.js";

/** @param {string} name Of a `meta` element that the server has filled in. */
export const setting = (name) =>
  document.querySelector(`meta[name=${name}]`)?.getAttribute("content") ?? "";

export const clubName = () => setting("application-name");

export const takesRegistrations = () => setting("registration") !== "closed";

/**
 * The club's notice. It takes no room if there is none.
 * @param {Page} page
 */
export function clubNotice({ server, signal }) {
  const text = h("p", { class: "motd", dir: "auto" });
  const element = card(clubName(), text);
  element.hidden = true;
  server.whenReady(async () => {
    const { motd } = await server.ask("motd");
    if (!motd) return;
    text.textContent = motd.join("\n");
    element.hidden = motd.length === 0;
  }, signal);
  return element;
}
