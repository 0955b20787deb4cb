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
