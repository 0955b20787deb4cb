// A whole tournament, run and played with no typed command.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  Server,
  become,
  button,
  card,
  click,
  downloaded,
  isFirefox,
  isTooWide,
  see,
  square,
} from "./harness.js";

const timeout = 300_000;
const NAME = '=Winter <b>"Open"</b>';

async function fill(page, opener, fields, submit) {
  await page.bringToFront();
  await click(page, opener);
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) {
    const choice = dialog.getByRole("combobox", { name: label });
    if (await choice.count()) await choice.selectOption(value);
    else await dialog.getByLabel(label).first().fill(value);
  }
  await click(dialog, submit);
  await dialog.waitFor({ state: "detached" });
}

for (const [device, options] of [
  ["a desk", {}],
  ["a phone", PHONE],
]) {
  test(`a late entry, a no-show and a correction, at ${device}`, { timeout }, async (t) => {
    const server = await Server.start(t);
    const arrive = async (name) => {
      const page = await server.visit("/", options);
      await become(page, name);
      await page.getByRole("navigation").getByRole("link", { name: "Tournaments" }).click();
      return page;
    };
    const enter = async (name) => {
      const page = await arrive(name);
      await page.getByRole("link", { name: NAME }).click();
      await click(page, "Enter");
      await button(page, "Leave").waitFor();
      return page;
    };
    const pairing = (page, round, name) => card(page, `Round ${round}`).getByRole("link", { name });
    /** Black moves, and White moves and then resigns. */
    const play = async (round, black, white) => {
      for (const [page, move] of [
        [black, "f5"],
        [white, "d6"],
      ]) {
        await page.bringToFront();
        await page.goto(`${server.url}/tournaments/1`);
        await pairing(page, round, "Your game").click();
        await square(page, `${move}, empty, playable`).click();
        await square(page, `${move}, empty`).waitFor({ state: "detached" });
      }
      await click(white, "Resign");
      await see(white, "by resignation");
    };
    const sidesOf = async (round, name) =>
      (await pairing(ann, round, name).innerText()).match(/(\w+) vs (\w+)/).slice(1);

    const ann = await arrive("ann");
    await fill(
      ann,
      "New tournament",
      { Name: NAME, Rounds: "2", Break: "0", Ties: "brightwell" },
      "Open it",
    );
    const pages = { bob: await enter("bob"), cat: await enter("cat") };
    for (const name of ["dan", "eve"]) {
      pages[name] = await arrive(name);
      await fill(ann, "Invite a player", { "Their account": name }, "Invite");
      await see(ann, `Invited, and yet to enter: ${name}`);
      await pages[name].bringToFront();
      await see(pages[name], "ann invites you to tournament 1");
      await pages[name].goto(`${server.url}/tournaments/1`);
      await see(pages[name], "ann invites you to play");
      await click(pages[name], "Enter");
      await see(pages[name], "Leave");
      await ann.bringToFront();
    }
    await click(ann, "Start");
    await click(ann, "Hold the next round");
    await fill(ann, "Announce", { "To all the players": "Tea after this round" }, "Send");
    await pages.bob.bringToFront();
    await see(pages.bob, "ann announces: Tea after this round");

    // The opponent of eve wins by her absence, and the other game is entered the wrong way round.
    const [black, white] = await sidesOf(1, "eve");
    const rival = black === "eve" ? white : black;
    const others = await sidesOf(
      1,
      ["bob", "cat", "dan"].find((name) => name !== rival),
    );
    await pages.eve.close();
    await play(1, pages[others[0]], pages[others[1]]);
    const rule = async (names, Score) => {
      const path = await pairing(ann, 1, names.join(" vs ")).getAttribute("href");
      await fill(ann, "Set a result", { Pairing: path.split("/").at(-1), Score }, "Set it");
    };
    await rule([black, white], black === "eve" ? "0-1" : "1-0");
    pages.fay = await enter("fay");
    await ann.bringToFront();
    await click(ann, "Start round 2");
    await see(ann, "eve (left)");
    await rule(others, "30-34");

    const second = await sidesOf(2, "fay");
    await play(2, pages[second[0]], pages[second[1]]);
    const rest = await sidesOf(
      2,
      ["bob", "cat", "dan"].find((name) => !second.includes(name)),
    );
    await play(2, pages[rest[0]], pages[rest[1]]);
    await ann.bringToFront();
    await see(ann, "Swiss · finished");
    assert.ok(!(await isTooWide(ann)));

    await click(ann, "Download the games");
    const records = await downloaded();
    assert.deepEqual(
      records.match(/\[Round "\d"\]/g).map((it) => it.at(-3)),
      [..."1122"],
    );
    assert.ok(records.includes(`[Event "${NAME.replaceAll('"', '\\"')}"]`));
    // Playwright waits for ever for a Firefox that follows a link to a file.
    if (!isFirefox) {
      await ann.getByRole("link", { name: "CSV" }).click();
      assert.match(await downloaded(), /^"'=Winter <b>""Open""<\/b>",1,1,/m);
    }
    await ann.getByRole("link", { name: "Crosstable" }).click();
    await ann.getByRole("heading", { name: NAME }).waitFor();
    const row = (name) => ann.getByRole("row", { name }).innerText();
    assert.match(await row(others[1]), /\dw\+34\*/);
    assert.match(await row("eve"), /eve \(left\)\s+0\s+\d+\s+0\s+\d[bw]-0\*\s+\./);
    assert.match(await row("fay"), /fay[\s\d.]+\.\s+\d[bw][+-]/);
    assert.equal(await ann.locator("script").count(), 0);
    assert.ok(!(await isTooWide(ann)));
    assert.match(records, /\{The organiser corrected the result\..*\}\n30-34/);
    await ann.getByRole("link", { name: /w\+34\*/ }).click();
    await see(ann, `${others[1]} won, 34–30. The organiser corrected the result.`);
  });
}
