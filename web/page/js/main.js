// Connects, and shows the view that the address names.

/** @import { App, Page } from "./types.js" */
import { askWho, drawAccount } from "./account.js";
import { Agenda } from "./agenda.js";
import { analysis } from "./analysis.js";
import { clubName } from "./club.js";
import { Connection } from "./connection.js";
import { clearDialogProblems, closeDialogs } from "./dialog.js";
import { part, show } from "./dom.js";
import { lesson, puzzle } from "./exercise.js";
import { game } from "./game.js";
import { home } from "./home.js";
import { Identity } from "./identity.js";
import { Inbox } from "./inbox.js";
import { takeSecrets } from "./invitation.js";
import { Keys } from "./keys.js";
import { learn } from "./learn.js";
import { missing } from "./lists.js";
import { Mutes } from "./mutes.js";
import { openMenusOfNames } from "./name-menu.js";
import { notifyOfTurns } from "./notifications.js";
import { Outbox } from "./outbox.js";
import { countPressesOnce } from "./presses.js";
import { profile } from "./profile.js";
import { progress } from "./progress.js";
import { search } from "./search.js";
import { clearProblems } from "./toasts.js";
import { tournament } from "./tournament.js";
import { tournamentList } from "./tournaments.js";
import { waitingItems, whenWaitingChanges } from "./waiting-items.js";
import { waitingList } from "./waiting.js";

/** @type {[RegExp, (page: Page, name: string) => HTMLElement][]} */
const ROUTES = [
  [/^\/$/, home],
  [/^\/analysis$/, analysis],
  [/^\/learn$/, learn],
  [/^\/learn\/((?:othello|spot)\/\d{1,2})$/, lesson],
  [/^\/puzzles(?:\/(\d{1,15}|daily|mine|games))?$/, puzzle],
  [/^\/progress$/, progress],
  [/^\/search$/, search],
  [/^\/tournaments$/, tournamentList],
  [/^\/games\/([1-9]\d{0,14})$/, game],
  [/^\/tournaments\/(\d+)$/, tournament],
  [/^\/players\/([\w-]+)$/, profile],
];
/** @type {unknown[]} The views that need their room for a board. */
const BOARDS = [analysis, lesson, puzzle];
const TROUBLES = {
  "": null,
  slow: "Waiting for the server…",
  lost: "Reconnecting…",
  kicked: "A moderator has sent you away",
};

const server = new Connection();
const me = new Identity(server);
const keys = new Keys(me);
const mutes = new Mutes(server, me);
const agenda = new Agenda(server, me);
const outbox = new Outbox(server, me, keys);
const inbox = new Inbox(server, me, agenda, mutes);
/** @type {App} */
const app = { server, me, keys, mutes, agenda, outbox, inbox, go };
let leaving = new AbortController();
let subject = "";

function entitle(text = subject) {
  subject = text;
  const waiting = waitingItems(app).length;
  const title = subject ? `${subject} · ${clubName()}` : clubName();
  document.title = waiting > 0 ? `(${waiting}) ${title}` : title;
}

function render() {
  leaving.abort();
  leaving = new AbortController();
  closeDialogs();
  clearProblems();
  entitle("");
  const [pattern, view] = ROUTES.find(([route]) => route.test(location.pathname)) ?? [];
  const name = pattern?.exec(location.pathname)?.[1] ?? "";
  if (view === game) takeSecrets(keys, Number(name));
  const page = { ...app, entitle, signal: leaving.signal };
  // A game puts the list where it cannot move the board.
  part("view").replaceChildren(
    ...(view === game ? [] : [waitingList(page, BOARDS.includes(view) ? 1 : 4)]),
    view?.(page, name) ?? missing("There is no such page."),
  );
  drawAccount(app);
}

/** @param {string} path */
function go(path) {
  // A view that loads its parts later can then put the reader back where they were.
  history.replaceState({ ...history.state, scroll: scrollY }, "");
  if (path !== location.pathname + location.search) history.pushState(null, "", path);
  else history.replaceState(null, "");
  render();
  part("view").focus();
  scrollTo(0, 0);
}

countPressesOnce();
openMenusOfNames(app);
notifyOfTurns(app);
// Links keep the one connection, and with it the login and any seat that was just taken.
document.addEventListener("click", (event) => {
  const path =
    event.target instanceof Element &&
    event.target.closest("a:not([rel=external])")?.getAttribute("href");
  const isModified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!path || !path.startsWith("/") || isModified) return;
  event.preventDefault();
  go(path);
});
addEventListener("popstate", render);
addEventListener("loginneeded", () => askWho(app, "That needs an account."));
me.onChange(render);
whenWaitingChanges(app, () => entitle());

server.listen(({ local }) => {
  if (local) show(part("offline"), TROUBLES[server.trouble]);
  if (local !== "ready") return;
  clearProblems();
  clearDialogProblems();
});
server.open((ask) => me.introduce(ask));
render();
