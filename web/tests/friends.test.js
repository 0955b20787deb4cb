// Links that give a seat, and slow games.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, Server, become, button, click, goHome, invite, see, square } from "./harness.js";

const timeout = 180_000;

test("only the link seats a friend, and another lets them back in", { timeout }, async (t) => {
  const server = await Server.start(t);
  const host = await server.visit("/");
  const path = async (scope) =>
    (await scope.getByLabel("Link to this game").inputValue()).replace(server.url, "");
  await invite(host);
  await host.reload();
  const stranger = await server.visit("/");
  await see(stranger, "Nobody is waiting");
  await stranger.goto(`${server.url}/games/1`);
  await see(stranger, "This game is private");

  await host.bringToFront();
  const friend = await server.visit(await path(host), PHONE);
  await button(friend, "Join this game").waitFor();
  assert.equal(friend.url(), `${server.url}/games/1`);
  await friend.reload();
  await click(friend, "Join this game");
  await host.bringToFront();
  await square(host, "f5, empty, playable").click();
  const friendsOtherTab = await friend.context().newPage();
  await friend.close();
  await host.bringToFront();

  await click(host, "Let them back in");
  const elsewhere = await server.visit(await path(host.getByRole("dialog")), PHONE);
  await square(elsewhere, "d6, empty, playable").click();
  await square(elsewhere, "d6, white").waitFor();

  const back = await server.visit("/games/1", { beside: friendsOtherTab });
  await see(back, "White is back, so the key that Black made for that seat no longer works.");
  await host.bringToFront();
  await click(host, "Close");
  await square(host, "c3, empty, playable").click();
  await back.bringToFront();
  await square(back, "d3, empty, playable").waitFor();
  await elsewhere.bringToFront();
  await elsewhere.reload();
  await see(elsewhere, "White to move");
  assert.equal(await button(elsewhere, "Resign").count(), 0);
});

test("a private game's chat stays with its players, in a rematch too", { timeout }, async (t) => {
  const server = await Server.start(t);
  const host = await server.visit("/", PHONE);
  await see(host, "Anyone can read this chat.");
  await become(host, "ann", "Go on as a guest");
  const friend = await server.client("name bob", await invite(host), "say The code is 4711");
  await see(host, "The code is 4711");
  await see(host, "Only the players and moderators can read what you write.");

  const stranger = await server.visit("/games/1");
  await see(stranger, "The players' chat is private. Anyone can read what you write");
  await see(stranger, "(private)");
  assert.doesNotMatch(await stranger.content(), /4711/);

  await friend.ok("resign");
  await host.bringToFront();
  await host.reload();
  await see(host, "The code is 4711");
  await friend.ok("rematch");
  await host.goto(`${server.url}/games/2`);
  await click(host, "Accept the rematch");
  await see(host, "Only the players and moderators can read what you write.");
});

test("a slow game waits on every page, across a restart", { timeout }, async (t) => {
  const server = await Server.start(t);
  const page = await server.visit("/", PHONE);
  await become(page, "ann");
  await page.getByLabel("Clock").selectOption("3 days a move");
  const join = await invite(page);
  await goHome(page);
  await server.client(join, "Q");
  await server.kill();
  await server.launch();
  await page.reload();
  await see(page, "It is your turn, and the clocks have not started.");
  await click(page, "Go to the game");
  await square(page, "f5, empty, playable").click();
  await see(page, "3d 0h");
});

test("the clocks wait for a host who has left, and may be cancelled", { timeout }, async (t) => {
  const server = await Server.start(t);
  const key = "hosthosthosthosthost";
  const open = `new othello vs anyone clock 5+0 key ${key}`;
  const host = await server.client(open, "Q", open, "Q");
  const friend = await server.visit("/games/1");
  await click(friend, "Join this game");
  await see(friend, "The clocks wait for");
  await friend.waitForTimeout(1200);
  assert.deepEqual(await friend.getByRole("timer").allInnerTexts(), ["5:00", "5:00"]);
  await host.ok(`resume 1 ${key}`);
  await see(friend, "came back, and the clocks started");
  await see(friend, "4:58");

  await friend.goto(`${server.url}/games/2`);
  await click(friend, "Join this game");
  await see(friend, "The clocks wait for");
  await click(friend, "Cancel the game");
  await see(friend, "The game was cancelled.");
});
