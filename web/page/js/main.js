// Connects, and shows the view that the address names.

/** @import { Page } from "./types.js" */
import { drawAccount } from "./account.js";
import { missing, player, tournament } from "./club.js";
import { Connection } from "./connection.js";
import { part, show } from "./dom.js";
import { game } from "./game.js";
import { home } from "./home.js";
import { Identity } from "./identity.js";
import { announce } from "./notices.js";

/** @type {[RegExp, (page: Page, name: string) => HTMLElement][]} */
const ROUTES = [
  [/^\/$/, home],
  [/^\/games\/(\d{1,15})$/, game],
  [/^\/tournaments\/(\d+)$/, tournament],
  [/^\/players\/([\w-]+)$/, player],
];

const server = new Connection();
const me = new Identity(server);
let leaving = new AbortController();

function render() {
  leaving.abort();
  leaving = new AbortController();
  document.title = "fliplog";
  const [pattern, view] = ROUTES.find(([route]) => route.test(location.pathname)) ?? [];
  const name = pattern?.exec(location.pathname)?.[1] ?? "";
  part("view").replaceChildren(
    view?.({ server, me, go, signal: leaving.signal }, name) ?? missing("There is no such page."),
  );
  drawAccount(me, render);
}

/** @param {string} path */
function go(path) {
  history.pushState(null, "", path);
  render();
  part("view").focus();
  scrollTo(0, 0);
}

// Links keep the one connection, and with it the login and any seat that was just taken.
document.addEventListener("click", (event) => {
  const path = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  if (
    !path ||
    !path.startsWith("/") ||
    event.ctrlKey ||
    event.metaKey ||
    event.shiftKey ||
    event.altKey
  )
    return;
  event.preventDefault();
  go(path);
});
addEventListener("popstate", render);

server.listen((news) => {
  if (news.local) show(part("offline"), news.local === "lost" && "Reconnecting…");
  if (news.notice === "name-taken") me.forget();
  if (news.local === "ready" || news.notice === "name-taken") drawAccount(me, render);
  announce({ server, me, go }, news);
});
server.open(() => me.introduce());
render();
