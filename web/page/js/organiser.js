// The dialogs in which a tournament is opened, and then run.

/** @import { App, Message, Tournament } from "./types.js" */
import { dialog } from "./dialog.js";
import { h, quiet, select } from "./dom.js";
import { explain } from "./refusals.js";
import { termsFields } from "./terms.js";
import { discsOf, pointsOf } from "./words.js";

/** @typedef {(verb: string, rest?: string) => Promise<Message>} Change */

/**
 * A straight quote at the start would begin a quoted name.
 * @param {string} name
 */
const nameWords = (name) => `name ${name.trim().replace(/^"/, "“")}`;

/** @param {App} app */
export function askPlan({ server, go }) {
  const terms = termsFields({ canRate: true, hasSides: false });
  const format = select([
    ["swiss", "Swiss"],
    ["robin", "Round robin"],
  ]);
  const rounds = h("input", { type: "number", min: 1, max: 99, placeholder: "As needed" });
  const pause = h("input", { type: "number", min: 0, value: 20, required: true });
  format.addEventListener("change", () => {
    rounds.disabled = format.value !== "swiss";
  });
  const name = h("input", { maxlength: 60 });
  const start = h("input", { type: "datetime-local" });
  const ties = select([
    ["discs", "Discs, then Buchholz"],
    ["brightwell", "Brightwell quotient"],
  ]);
  terms.element.addEventListener("change", () => {
    ties.disabled = !terms.isOthello();
  });
  const wide = { class: "wide" };
  terms.element.prepend(h("label", wide, "Name", name), h("label", wide, "Format", format));
  terms.element.append(
    h("label", {}, "Rounds", rounds),
    h("label", {}, "Break, in seconds", pause),
    h("label", wide, "Ties", ties),
    h("label", wide, "Starts by itself at, if you like", start),
  );
  const submit = async () => {
    const words = [format.value, terms.game(), terms.stakes(), `break ${pause.valueAsNumber}`];
    if (rounds.value && !rounds.disabled) words.push(`rounds ${rounds.valueAsNumber}`);
    if (!ties.disabled) words.push(`ties ${ties.value}`);
    if (start.value) words.push(`at ${new Date(start.value).toISOString()}`);
    if (name.value.trim()) words.push(nameWords(name.value));
    const reply = await server.ask(`tournament new ${words.join(" ")}`);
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
export function askEdit({ status, name: title }, change) {
  const name = h("input", { maxlength: 60, value: title ?? "" });
  const pause = h("input", { type: "number", min: 0, placeholder: "As it is" });
  const start = h("input", { type: "datetime-local" });
  const submit = async () => {
    const words = [];
    if (pause.value) words.push(`break ${pause.valueAsNumber}`);
    if (start.value) words.push(`at ${new Date(start.value).toISOString()}`);
    if (name.value.trim()) words.push(nameWords(name.value));
    return words.length > 0 ? problemOf(await change("edit", words.join(" "))) : undefined;
  };
  const fields = [
    h("label", {}, "Name", name),
    h("label", {}, "Break, in seconds", pause),
    status === "open" && h("label", {}, "A new time to start", start),
  ];
  dialog("Edit the tournament", fields, { submits: { save: "Save" }, submit });
}

/**
 * @param {Tournament} tournament
 * @param {Change} change
 */
export function askResult({ pairings }, change) {
  const game = select([]);
  for (const [round, { games }] of pairings.entries()) {
    for (const { game: number, players, points, discs } of games.toReversed()) {
      const result = [pointsOf(points) || "in play", discsOf(discs)].filter(Boolean).join(", ");
      const label = `Round ${round + 1}: ${Object.values(players).join(" vs ")} (${result})`;
      game.prepend(new Option(label, `${number}`));
    }
  }
  game.selectedIndex = 0;
  const score = h("input", { required: true, autocapitalize: "off" });
  dialog(
    "Set a result",
    [
      h("label", {}, "Pairing", game),
      h("label", {}, "Score", score),
      quiet(
        "One of 1-0, 0-1, 1/2-1/2 and 0-0, or discs such as 40-24. A game in play ends at once.",
      ),
    ],
    {
      submits: { set: "Set it" },
      submit: () =>
        change("result", `${game.value} ${score.value.replaceAll(" ", "").replace("–", "-")}`).then(
          problemOf,
        ),
    },
  );
}

/**
 * @param {Tournament} tournament
 * @param {Change} change
 */
export function askRemoval({ standings, invited = [] }, change) {
  const names = [...standings.filter((row) => !row.left).map((row) => row.name), ...invited];
  const name = select(names.map((name) => [name, name]));
  dialog("Remove a player", [h("label", {}, "Player", name), quiet("They are not paired again.")], {
    submits: { remove: "Remove" },
    submit: () => change("remove", name.value).then(problemOf),
  });
}

/** @param {Change} change */
export function askInvitation(change) {
  const name = h("input", { required: true, autocomplete: "off", autocapitalize: "off" });
  const note = quiet("For several, put blanks between the names. They are in once they enter.");
  const fields = [h("label", {}, "Their account", name), note];
  dialog("Invite a player", fields, {
    submits: { add: "Invite" },
    submit: () => change("add", name.value.replaceAll(",", " ")).then(problemOf),
  });
}

/** @param {Change} change */
export function askAnnouncement(change) {
  const text = h("input", { required: true, maxlength: 500, autocomplete: "off" });
  dialog("Announce", [h("label", {}, "To all the players", text)], {
    submits: { send: "Send" },
    submit: () => change("announce", text.value).then(problemOf),
  });
}
