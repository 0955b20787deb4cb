// What waits for a player is state, which every page shows, after a reload too.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Server, become, button, card, click, goHome, invite, gone, see } from "./harness.js";

const timeout = 180_000;

test(
  "a challenge waits on every page until it is answered or cancelled",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const bob = await server.client("register bob open sesame", "new othello", "f5");
    const page = await server.visit("/");
    await become(page, "ann");
    await page.goto("about:blank");
    await bob.ok("new spot 4 vs ann clock 5+3");
    for (const path of ["/", "/players/bob", "/games/1", "/games/99", "/else"]) {
      await page.goto(server.url + path);
      await see(page, "bob challenges you: Spot 4×4 · 5+3.");
    }
    assert.match(await page.title(), /^\(1\) /);
    await bob.ok("2: resign");
    await gone(page, "challenges you");
    await bob.ok("new othello vs ann");
    await click(page, "Decline");
    await gone(page, "challenges you");
    assert.equal((await bob.ok("board 3")).result.declined, true);
  },
);

test("a guest with no name takes a rematch from the front page", { timeout }, async (t) => {
  const server = await Server.start(t);
  const rival = await server.client("new othello vs anyone");
  const link = await server.link();
  const page = await server.visit("/games/1", { link });
  await click(page, "Join this game");
  await see(page, "Black to move");
  await rival.ok("resign");
  await see(page, "You won");
  await goHome(page);
  await rival.ok("rematch 1");
  await see(page, "offers a rematch of game 1");
  await click(page, "Decline");
  await gone(page, "offers a rematch");

  await rival.ok("rematch 1");
  await page.reload();
  await button(page, "Accept").hover();
  const release = link.stall();
  await rival.ok("3: resign");
  await click(page, "Accept");
  release();
  await see(page, "That invitation is no longer open");
  assert.equal((await rival.ok("games")).games.length, 3);

  await rival.ok("rematch 1");
  await click(page, "Accept");
  await see(page, "Your move, Black");
  assert.equal(page.url(), `${link.url}/games/4`);
});

test("a friend's joining and a decline are told on the front page", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client("name bob");
  const page = await server.visit("/");
  await page.getByLabel("Clock").selectOption("15+10");
  const join = await invite(page);
  await see(page, "Waiting for an opponent");
  await goHome(page);
  await page.reload();
  await card(page, "Your games").waitFor();
  await bob.ok(join);
  await see(page, "bob has joined your game. It is your turn, and the clocks wait for you.");

  await click(page, "Challenge…");
  await page.getByLabel("Their name").fill("bob");
  await click(page, "Send the challenge");
  await see(page, "Waiting for bob");
  await see(page, "the clocks wait for you");
  await goHome(page);
  await bob.ok("decline 2");
  await see(page, "bob declined your challenge");
  await page.reload();
  await see(page, "bob declined your challenge");
  await click(page, "Dismiss");
  await gone(page, "declined");
});

test("a round that has begun comes before all else, and is marked", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client("register bob open sesame", "tournament new swiss othello");
  const page = await server.visit("/tournaments/1");
  await become(page, "ann");
  await click(page, "Enter");
  await button(page, "Leave").waitFor();
  for (const command of ["enter 1", "tournament start 1"]) await bob.ok(command);
  await see(page, "Round 1 has begun. You play bob.");
  for (const name of ["cat", "dan", "eve", "fay", "gus"])
    await server.client(`name ${name}`, "tell ann Hello", "new othello vs ann");
  await see(page, "7 more waiting");
  await page.reload();
  await see(page, "Round 1 has begun. You play bob.");
  await click(page, "7 more waiting");
  await see(page, "gus (guest): Hello");
  await page.getByRole("link", { name: "Your game" }).click();
  await page.getByRole("heading", { name: "Game 1" }).waitFor();
  await button(page, "Resign").waitFor();
});
