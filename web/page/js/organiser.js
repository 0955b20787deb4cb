// The dialogs in which a tournament is opened, and its results and players are ruled on.

/** @import { App, Message, Tournament } from "./types.js" */
import { dialog } from "./dialog.js";
import { h, quiet, select } from "./dom.js";
import { explain } from "./refusals.js";
import { termsFields } from "./terms.js";

/** @typedef {(verb: string, rest?: string) => Promise<Message>} Change */

/** @param {App} app */
export function askPlan({ server, go }) {
  const terms = termsFields({ canRate: true, hasSides: false });
  const format = select([
    ["swiss", "Swiss"],
    ["robin", "Round robin"],
  ]);
  const rounds = h("input", { type: "number", min: 1, max: 99, placeholder: "As needed" });
  const pause = h("input", { type: "number", min: 0, value: 20, required: true });
  format.addEventListener("change", () => (rounds.disabled = format.value !== "swiss"));
  terms.element.prepend(h("label", { class: "wide" }, "Format", format));
  terms.element.append(
    h("label", {}, "Rounds", rounds),
    h("label", {}, "Break, in seconds", pause),
  );
  const submit = async () => {
    const length = rounds.value && !rounds.disabled ? `rounds ${rounds.valueAsNumber}` : "";
    const reply = await server.ask(
      `tournament new ${format.value} ${terms.game()} ${terms.stakes()} break ${pause.valueAsNumber} ${length}`,
    );
    return reply.ok ? go(`/tournaments/${reply.tournament}`) : explain(reply);
  };
  dialog("New tournament", [terms.element], { submits: { open: "Open it" }, submit });
}

/** @param {Message} reply */
const problemOf = (reply) => (reply.ok ? undefined : explain(reply));

/**
 * @param {Tournament} tournament
 * @param {Change} change
 */
export function askResult({ pairings }, change) {
  const game = select([]);
  pairings.forEach(({ games }, round) => {
    for (const { game: number, players } of games.toReversed()) {
      const label = `Round ${round + 1}: ${Object.values(players).join(" vs ")}`;
      game.prepend(new Option(label, `${number}`));
    }
  });
  game.selectedIndex = 0;
  const score = h("input", { required: true, pattern: "\\d+-\\d+|draw", autocapitalize: "off" });
  dialog(
    "Set a result",
    [
      h("label", {}, "Pairing", game),
      h("label", {}, "Score", score),
      quiet("One of 1-0, 0-1, draw and 0-0, or discs such as 40-24. A game in play ends at once."),
    ],
    {
      submits: { set: "Set it" },
      submit: () => change("result", `${game.value} ${score.value}`).then(problemOf),
    },
  );
}

/**
 * @param {Tournament} tournament
 * @param {Change} change
 */
export function askRemoval({ standings }, change) {
  const name = select(standings.flatMap((row) => (row.left ? [] : [[row.name, row.name]])));
  dialog("Remove a player", [h("label", {}, "Player", name), quiet("They are not paired again.")], {
    submits: { remove: "Remove" },
    submit: () => change("remove", name.value).then(problemOf),
  });
}
