// What can be done from one position of a replay: explore it, play on from it, link to it, save the game.

/** @import { Step } from "./tree.js" */
/** @import { Message, Page } from "./types.js" */
import { button, card, h, quiet, select, show, table } from "./dom.js";
import { sitAndGo } from "./lists.js";
import { copy } from "./live.js";
import { toast } from "./toasts.js";
import { count, seatTitle } from "./words.js";

/** Stepping quickly asks only about the position at which it stops. */
const SETTLE_MS = 150;

/** @param {Message} tally */
function share(tally) {
  const bar = (/** @type {string} */ name, /** @type {number} */ wins) => {
    const part = h("span", { class: name });
    part.style.width = `${(100 * wins) / Math.max(1, tally.wins.black + tally.wins.white + tally.draws)}%`;
    return part;
  };
  const label = `Black won ${tally.wins.black}, White ${tally.wins.white}, and ${tally.draws} drawn`;
  return h(
    "div",
    { class: "share", role: "img", "aria-label": label, title: label },
    bar("first", tally.wins.black),
    bar("second", tally.wins.white),
  );
}

/** @param {Page} page */
export function explorer({ server, signal }) {
  const findings = h("div", { class: "stack" });
  let [timer, latest] = [0, /** @type {Step | null} */ (null)];
  const ask = async (/** @type {Step} */ step) => {
    if (signal.aborted) return;
    const [, found] = await Promise.all([
      server.ask(`goto ${step.scene.step}`),
      server.ask("explore"),
    ]);
    if (step !== latest) return;
    if (!found.ok) return show(findings, quiet(found.message));
    const rows = found.next
      .slice(0, 6)
      .map((/** @type {Message} */ next) => [
        next.move,
        next.count,
        share(next),
        next.score === null ? "–" : `${Math.round(next.score)}%`,
      ]);
    show(
      findings,
      quiet(`This position is in ${count(found.count, "game")}.`),
      rows.length > 0 &&
        table(["Move", "Games", "Results", `${seatTitle(found.turn)}'s score`], rows, 0),
    );
  };
  const follow = (/** @type {Step} */ step) => {
    clearTimeout(timer);
    [timer, latest] = [window.setTimeout(() => ask(step), SETTLE_MS), step];
  };
  return { element: card("Explore", findings), follow };
}

/**
 * @param {Page} page
 * @param {number} game
 * @param {string} kind
 * @param {() => Step | undefined} current
 */
export function tools(page, game, kind, current) {
  const rival = select(
    [
      ["vs bot", "against the bot"],
      ["vs anyone", "against a friend"],
      ["", "both sides"],
    ],
    { class: "grow", "aria-label": "Opponent" },
  );
  const fork = () => {
    const scene = current()?.scene;
    void page.server.ask(`goto ${scene?.step}`);
    return sitAndGo(
      page,
      `fork ${rival.value}${rival.value && scene?.turn ? ` as ${scene.turn}` : ""}`,
    );
  };
  /** @type {[string, string][]} */
  const formats = [
    ["pgn", "PGN"],
    ["ggf", "GGF"],
    ["transcript", "Transcript"],
    ["jsonl", "JSON lines"],
    ["uva", "UVa"],
  ];
  const format = select(formats.slice(kind === "spot" ? 3 : 0), {
    class: "grow",
    "aria-label": "Format",
  });
  const download = async () => {
    const reply = await page.server.ask(`export ${game} ${format.value}`);
    if (!reply.ok) return toast(reply.message);
    const href = URL.createObjectURL(new Blob([reply.text], { type: "text/plain" }));
    const extension = ["transcript", "uva"].includes(format.value) ? "txt" : format.value;
    h("a", { href, download: `fliplog-${game}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };
  const playOn = button("Play on", fork);
  const element = card(
    "From here",
    h("div", { class: "row" }, playOn, rival),
    h("div", { class: "row" }, button("Download", download), format),
    button("Copy a link to this move", () => copy(location.href)),
  );
  return { element, canPlayOn: (/** @type {boolean} */ can) => void (playOn.disabled = !can) };
}
