// A press counts once, means what it showed, and is never lost in silence.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Server, become, button, click, goHome, gone, invite, see, square } from "./harness.js";

const timeout = 180_000;
const movesOf = async (client, game) =>
  (await client.ok(`log ${game}`)).events.flatMap(({ move }) => move ?? []);

test("under lag, two presses of any kind open one game", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client("register bob open sesame", "new othello", "f5d6", "resign");
  const link = await server.link();
  const page = await server.visit("/", { link });
  const twice = async (name, game) => {
    await button(page, name).hover();
    const release = link.stall();
    await button(page, name).dblclick({ force: true });
    await page.keyboard.press("Enter");
    release();
    await page.getByRole("heading", { name: `Game ${game}` }).waitFor();
    assert.equal((await bob.ok("games")).games.length, game);
  };
  await see(page, "Nobody is waiting");
  await twice("Invite a friend", 2);
  await page.goto(`${link.url}/players/bob`);
  await click(page, "Challenge");
  await twice("Send the challenge", 3);
  await page.goto(`${link.url}/games/1?move=1`);
  await see(page, "Move 1:");
  await twice("Play on", 4);
});

test("a double click enters a tournament once, and plays one Spot move", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client("register bob open sesame", "tournament new robin othello");
  const page = await server.visit("/tournaments/1");
  await become(page, "ann");
  await button(page, "Enter").dblclick({ delay: 60 });
  await button(page, "Leave").waitFor();
  await goHome(page);
  await page.getByRole("combobox", { name: "Game" }).selectOption("Spot 7×7");
  assert.equal((await bob.ok("standings 1")).entrants, 1);

  await click(page, "Play the bot");
  await square(page, "row 1 column 2, empty, playable").dblclick();
  await see(page, "2 of 14 moves made");
  // On a quick link, the second click comes after the bot's reply.
  await square(page, "row 1 column 2").dispatchEvent("click", { detail: 2 });
  await page.getByLabel("Message", { exact: true }).fill("Done");
  await page.keyboard.press("Enter");
  await see(page, "Done");
  assert.equal((await movesOf(bob, 1)).length, 2);
});

test(
  "a double tap, a held key and a second square under lag count once",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const [client, link] = [await server.client(), await server.link()];
    const page = await server.visit("/", { link });
    await button(page, "Messages").evaluate((element) => {
      for (const type of ["pointerdown", "click", "pointerdown", "click"])
        element.dispatchEvent(
          new PointerEvent(type, { pointerType: "touch", detail: 1, bubbles: true }),
        );
    });
    assert.equal(await page.locator("dialog").count(), 1);
    await click(page, "Close");
    await page.getByRole("combobox", { name: "Game" }).selectOption("Spot 4×4");
    await click(page, "Play both sides");
    await square(page, "row 1 column 1, empty, playable").focus();
    link.lagMs = 150;
    await page.keyboard.down("Enter");
    await see(page, "1 of 8 moves made");
    await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    const release = link.stall();
    for (const column of [2, 3]) await square(page, `row 2 column ${column}`).click();
    release();
    await see(page, "put a spot on row 2, column 2");
    await click(page, "Resign");
    await see(page, "by resignation");
    assert.deepEqual(await movesOf(client, 1), ["1 1 +", "2 2 +"]);
  },
);

test("cancelling as the friend joins is no resignation", { timeout }, async (t) => {
  const server = await Server.start(t);
  const link = await server.link();
  const page = await server.visit("/", { link });
  const join = await invite(page);
  await button(page, "Cancel the game").waitFor();
  const release = link.stall();
  await click(page, "Cancel the game");
  const bob = await server.client("name bob", join);
  release();
  await see(page, "had just joined, so the game is on");
  assert.equal((await bob.ok("board 1")).status, "playing");
  await square(page, "f5, empty, playable").click();
  await gone(page, "had just joined");
});

test("leaving a round robin that has begun asks first", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client("register bob open sesame", "tournament new robin othello");
  const page = await server.visit("/tournaments/1");
  await become(page, "ann");
  await click(page, "Enter");
  await button(page, "Leave").waitFor();
  for (const command of ["enter 1", "tournament start 1"]) await bob.ok(command);
  await page.waitForURL("**/games/1");
  await page.goBack();
  page.agrees = false;
  await Promise.all([page.waitForEvent("dialog"), click(page, "Leave")]);
  assert.match(page.questions[0], /cannot enter it again/);
  assert.ok((await bob.ok("standings 1")).standings.every((row) => !row.left));
  page.agrees = true;
  await click(page, "Leave");
  await see(page, "(left)");
  assert.equal(await button(page, "Enter").count(), 0);
});

test("a move made while the server is down outlasts Draw and a reload", { timeout }, async (t) => {
  const server = await Server.start(t);
  await server.client("new othello vs anyone as white");
  const page = await server.visit("/games/1");
  await click(page, "Join this game");
  await square(page, "f5, empty, playable").waitFor();
  await server.kill();
  await square(page, "f5, empty, playable").click();
  await click(page, "Draw");
  await see(page, "Your move f5 and your offer of a draw will be sent when the server is back");
  await square(page, "f5, empty, being sent").waitFor();
  await page.goto("about:blank");
  await server.launch();
  await page.goto(`${server.url}/`);
  await see(page, "Your move f5 in game 1 is not sent yet");
  await button(page, "Go to the game").first().click();
  await see(page, "You offer a draw");
  assert.deepEqual(await movesOf(await server.client(), 1), ["f5"]);
});

test("a stalled link shows, and a move that came too late says so", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client("name bob", "new othello vs anyone as white");
  const link = await server.link();
  const page = await server.visit("/games/1", { link });
  await click(page, "Join this game");
  await square(page, "f5, empty, playable").waitFor();
  const release = link.stall();
  await square(page, "f5, empty, playable").click();
  await see(page, "Your move f5 is on its way");
  await see(page, "Waiting for the server");
  await goHome(page);
  await see(page, "Reconnecting");
  await bob.ok("resign");
  release();
  await see(page, "Your move f5 was not played. That game is over.");
  await gone(page, "Reconnecting");
});
