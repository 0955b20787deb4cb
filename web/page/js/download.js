// Saves games as a file.

/** @import { Page } from "./types.js" */
import { button, h } from "./dom.js";
import { complain } from "./refusals.js";
import { toast } from "./toasts.js";
import { count } from "./words.js";

const MOST_PAGES = 250;

/**
 * @param {string} name Without its extension.
 * @param {string} format As `export` names it.
 * @param {string} text
 */
export function saveRecords(name, format, text) {
  const extension = ["transcript", "uva"].includes(format) ? "txt" : format;
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  h("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * A button that saves all the games that a filter keeps.
 * @param {Page} page
 * @param {string} name
 * @param {string} filter
 */
export function exportButton({ server, signal }, name, filter) {
  return button("Download the games", async () => {
    let text = "";
    let leftOut = 0;
    for (let page = 1; ; page += 1) {
      if (page > MOST_PAGES)
        return toast("Those are over 5,000 games. Narrow the search.", { isProblem: true });
      const reply = await server.insist(`export pgn ${filter} ${page}`, signal);
      if (!reply.ok) return complain(reply);
      if (signal.aborted) return;
      text += reply.text;
      leftOut += reply.left_out.length;
      if (!reply.more) break;
    }
    if (!text) return toast("None of them is a game of Othello.", { isProblem: true });
    saveRecords(name, "pgn", text);
    if (leftOut > 0) {
      const missing = `The file leaves out ${count(leftOut, "Spot game")}`;
      toast(`${missing}, since PGN holds only Othello.`, { isProblem: true });
    }
  });
}
