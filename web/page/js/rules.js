// How each game is played, as the server tells it.

/** @import { App, Rules } from "./types.js" */
import { picture } from "./board.js";
import { notice } from "./dialog.js";
import { button, h } from "./dom.js";
import { complain } from "./refusals.js";
import { gameTitle } from "./words.js";

/** @param {Rules} rules */
export function rulesText({ kind, rules: [first, ...rest], diagrams }) {
  const figures = diagrams.map(({ caption, board, legal, last }, index) =>
    h(
      "figure",
      {},
      picture(kind, board, `Diagram ${index + 1}`, { legal, last }),
      h("figcaption", { class: "quiet" }, caption),
    ),
  );
  const paragraph = (text = "") => h("p", {}, text);
  return [
    paragraph(first),
    h("div", { class: "diagrams" }, ...figures),
    ...rest.map((it) => paragraph(it)),
  ];
}

/**
 * @param {App} app
 * @param {string} kind
 */
export function rulesButton({ server }, kind) {
  const press = async () => {
    const reply = await server.ask(`rules ${kind}`);
    if (!reply.ok) return complain(reply);
    notice(gameTitle(kind), rulesText(/** @type {Rules} */ (reply)));
    // The dialog opens on its last element, which is its only button.
    document.querySelector("dialog")?.scrollTo(0, 0);
  };
  return button("Rules", press, { class: "minor" });
}
