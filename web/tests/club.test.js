// Logins, challenges, messages and tournaments.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Server,
  become,
  button,
  card,
  chooseForLine,
  click,
  goHome,
  gone,
  see,
} from "./harness.js";

const timeout = 180_000;

test("logging out reaches every tab, and takes private messages away", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client("register bob open sesame");
  const first = await server.visit("/");
  await become(first, "ann");
  const second = await server.visit("/players/bob", { beside: first });
  await see(second, "A member since");
  await bob.ok("tell ann A secret");
  await see(second, "bob: A secret");
  await first.bringToFront();
  await see(first, "bob: A secret");
  await click(first, "Log out");
  for (const page of [first, second]) {
    await page.bringToFront();
    await button(page, "Log in").waitFor();
    await gone(page, "A secret");
    assert.ok(!(await page.evaluate(() => JSON.stringify(sessionStorage))).includes("secret"));
  }
  while ((await bob.ok("profile ann")).online) await second.waitForTimeout(50);
  await become(second, "ann", "Log in");
  await first.bringToFront();
  await button(first, "Log out").waitFor();

  await second.bringToFront();
  await click(second, "Mute bob");
  await button(second, "Unmute bob").waitFor();
  await first.bringToFront();
  await click(first, "Messages");
  await button(first, "Unmute bob").waitFor();
  await second.bringToFront();
  await click(second, "Log out");
  await see(second, "A member since");
  await second.reload();
  await button(second, "Mute bob").waitFor();
});

test("a challenge has a game, a clock, a side and stakes", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client("register bob open sesame");
  const page = await server.visit("/players/bob");
  await become(page, "ann");
  await click(page, "Challenge");
  await page.getByRole("combobox", { name: "Game" }).selectOption("Spot 11×11");
  await page.getByLabel("Clock").selectOption("Other");
  await page.getByLabel("Minutes each").press("Control+a");
  await page.keyboard.type("7");
  await page.getByLabel("Seconds a move").press("Control+a");
  await page.keyboard.type("1.5");
  await page.getByLabel("You move").selectOption("Second");
  await page.getByLabel("Rated").check();
  await click(page, "Send the challenge");
  const { size, clock, rated } = await bob.hear("challenge");
  assert.deepEqual([size, clock, rated], [11, { initial_ms: 420000, increment_ms: 1500 }, true]);
  assert.equal((await bob.ok("join 1")).seat, "player1");
  await bob.ok("1 1 +");
  await see(page, "1 of 22 moves made");
});

test(
  "a private message is answered, and a mute hides all and is undone",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const pest = await server.client("name pest", "new othello vs anyone");
    const page = await server.visit("/games/1");
    await become(page, "ann", "Go on as a guest");
    await click(page, "Join this game");
    await pest.hear("started");
    for (const command of ["say In the game", "tell ann In private", "new spot 3 vs ann"])
      await pest.ok(command);
    await click(page, "1 more waiting");
    await click(page, "Reply");
    await see(page.getByRole("dialog"), "In private");
    await page.getByLabel("Private message", { exact: true }).fill("Please stop");
    await page.keyboard.press("Enter");
    assert.equal((await pest.hear("told")).text, "Please stop");
    await click(page, "Close");

    await chooseForLine(page, "In the game", "Mute");
    for (const isReloaded of [false, true]) {
      if (isReloaded) await page.reload();
      await button(card(page, "Chat"), "Unmute pest").waitFor();
      await gone(page, "challenges you");
      await pest.ok("tell ann While muted");
      await pest.ok("1: say While muted");
      await pest.ok(isReloaded ? "1: withdraw" : "1: draw");
      await see(page, isReloaded ? "The offer is off" : "offers a draw");
      assert.doesNotMatch(
        await page.locator("main").innerText(),
        /In the game|challenges|While muted/,
      );
    }
    await click(page, "Messages");
    await click(page.getByRole("dialog"), "Unmute pest");
    await see(page.getByRole("dialog"), "In private");
    await click(page, "Close");
    await see(page, "In the game");
    await see(page, "pest challenges you");
  },
);

test(
  "a tournament is run from the page, with tie-breaks and rulings shown",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const page = await server.visit("/");
    await become(page, "ann");
    await click(page, "New tournament");
    await page.getByLabel("Rounds").fill("2");
    await page.getByLabel("Break").fill("600");
    await click(page, "Open it");
    await see(page, "organised by ann");
    const [bob] = await Promise.all(
      ["bob", "cat", "dan"].map((name) => server.client(`register ${name} open sesame`, "enter 1")),
    );
    await click(page, "Start");
    await click(page, "Set a result");
    await page.getByLabel("Score").fill("40-24");
    await click(page, "Set it");
    await see(card(page, "Round 1"), "Result set by the organiser");
    const { standings } = await bob.ok("standings 1");
    const rows = await page
      .locator("tbody tr")
      .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
    assert.deepEqual(
      rows,
      standings.map((row) =>
        [row.place, row.name, row.points, row.discs, row.buchholz].map(String),
      ),
    );
    await page.getByRole("columnheader", { name: "Buchholz" }).waitFor();
    await click(page, "Remove a player");
    await page.getByRole("combobox", { name: "Player" }).selectOption("dan");
    await click(page, "Remove");
    await see(page, "dan (left)");
    await click(page, "Cancel the tournament");
    await see(page, "Swiss · cancelled");
    await goHome(page);
    await see(page, "None has been held yet");
  },
);
