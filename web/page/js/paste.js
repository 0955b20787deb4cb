// Takes a pasted transcript, record or position to the analysis board.

/** @import { Message, Page } from "./types.js" */
import { card, h, show } from "./dom.js";
import { explain } from "./refusals.js";
import { analysisPath } from "./values.js";

/**
 * Why a game cannot be analysed, without the advice on what to type.
 * @param {Message} refusal
 */
export const problemWith = (refusal) =>
  explain(refusal, {
    "bad-argument": refusal.message?.replace(/ Type: .*/, ""),
    "line-too-long": "That is too long. Paste one game, without its comments.",
  });

/** @param {Page} page */
export function pasteCard({ server, signal, go }) {
  const problem = h("p", { class: "problem", role: "alert" });
  const field = h("textarea", {
    rows: 3,
    placeholder: "f5d6c3d3c4",
    autocapitalize: "off",
    spellcheck: "false",
    required: true,
  });
  const submit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const reply = await server.ask(`analyse ${field.value.replace(/\s+/g, " ")}`);
    if (signal.aborted) return;
    if (reply.line) go(analysisPath({ start: reply.start, moves: reply.line }));
    else show(problem, problemWith(reply));
  };
  return card(
    "Paste a game",
    h(
      "form",
      { class: "stack", submit },
      h("label", {}, "A transcript, a record in PGN or GGF, or a position", field),
      h("button", {}, "Open"),
    ),
    problem,
  );
}
