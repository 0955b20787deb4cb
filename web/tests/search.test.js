// Preparing for an opponent.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, Server, card, click, downloaded, isTooWide, see } from "./harness.js";

const timeout = 180_000;

test("a misspelt name leads to a player's openings and games", { timeout }, async (t) => {
  const server = await Server.start(t);
  const record = ([black, white, moves]) =>
    `[Event "Oslo Cup"]\n[Black "${black}"]\n[White "${white}"]\n[Result "40-24"]\n${moves}\n\n`;
  const games = [
    ["Müller Anna", "Brandt Olaf", "f5 d6 c3"],
    ["Brandt Olaf", "Müller Anna", "f5 f6 e6"],
    ["Brandt Eva", "Müller Anna", "f5 f6 e6 f4"],
    ["Müller Anna", "Brandt Eva", "f5 f4"],
  ];
  server.run(["import", "-"], games.map(record).join(""));
  const page = await server.visit("/", PHONE);
  await see(page, "No game has finished yet");
  await page.getByRole("link", { name: "Search" }).click();
  await page.getByLabel("Player").fill("brnadt");
  await click(page, "Search");
  await see(page, "4 games. Black won 4");
  await page.getByRole("link", { name: "Brandt Olaf", exact: true }).click();
  await see(page, "2 games.");
  await card(page, "After f5").getByRole("link", { name: "d6" }).click();
  await page.reload();
  await see(page, "1 game.");
  assert.ok(!(await isTooWide(page)));
  await click(page, "Download the games");
  assert.deepEqual((await downloaded()).match(/\[White .*/g), ['[White "Brandt Olaf"]']);
  await page.goBack();
  await see(page, "2 games.");
  await page.getByLabel("Since").fill("last year");
  await click(page, "Search");
  await see(page, "a date such as 1985");
});

test("a member's results are their own, and say what they count", { timeout }, async (t) => {
  const server = await Server.start(t);
  server.run(["import", "-"], '[Black "Dupont Marc"]\n[White "Brandt Olaf"]\nf5 f4\n\n');
  const [marc, bob] = [await server.client("register marc a long secret"), await server.client()];
  for (const [colour, black, white, reply] of [
    ["black", marc, bob, "d6"],
    ["white", bob, marc, "f6"],
  ]) {
    await bob.ok(`join ${(await marc.ok(`new othello vs anyone as ${colour}`)).game}`);
    await black.ok("f5");
    await white.ok(reply);
    await bob.ok("resign");
  }
  for (const command of ["new spot 3", "new othello vs bot 1", "resign"]) await marc.ok(command);

  const page = await server.visit("/players/marc", PHONE);
  await page.getByRole("link", { name: "Their results and openings" }).click();
  await see(page, "4 games.");
  const moves = async (name) => {
    const table = page.getByRole("region", { name });
    await table.waitFor();
    return table.getByRole("link").allTextContents();
  };
  assert.deepEqual(await moves("As White: their own moves"), ["f6"]);
  assert.deepEqual(await moves("As Black: their opponents' moves"), ["d6"]);
  assert.ok(!(await isTooWide(page)));
  await click(page, "Download the games");
  await see(page, "The file leaves out 1 Spot game");
  assert.equal((await downloaded()).match(/\[White /g).length, 3);

  await page.getByLabel("The bot's games").selectOption("Left out");
  await click(page, "Search");
  await see(page, "3 games.");
  await see(page, "Games against the bot are left out.");
  await page.getByRole("link", { name: "f6", exact: true }).click();
  await see(card(page, "After f5f6"), "As White: their opponents' moves");

  await page.getByLabel("Player").fill("");
  await click(page, "Search");
  await see(page, "Fill in Player too.");
  assert.equal(await page.getByRole("link", { name: /^Game \d/ }).count(), 0);
});

test("Explore chooses which games it counts", { timeout }, async (t) => {
  const server = await Server.start(t);
  server.run(["import", "-"], "f5d6\nf5f6\n");
  await server.client("new othello vs bot 1", "f5");
  const explore = card(await server.visit("/games/1?move=1"), "Explore");
  await see(explore, "This position is in 3 games");
  await explore.getByLabel("Counted").selectOption("All but the bot's games");
  await see(explore, "This position is in 2 games");
  await explore.getByLabel("Counted").selectOption("Only the bot's games");
  await see(explore, "This position is in 1 game,");
});
