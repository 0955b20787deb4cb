// A list that is cut short offers the rest.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Server, become, button, card, click, goHome, rowsOf, see } from "./harness.js";

const timeout = 180_000;
const repeat = (times, ...commands) => Array(times).fill(commands).flat();

test("your games are not lost behind newer ones, a guest's neither", { timeout }, async (t) => {
  const server = await Server.start(t);
  const page = await server.visit("/");
  const own = card(page, "Your games");
  await click(page, "Play the bot");
  await click(page, "Resign");
  await see(page, "by resignation");
  await goHome(page);
  await click(page, "Play the bot");
  await see(page, "Your move");
  await server.client(...repeat(25, "new othello"), ...repeat(25, "new othello", "resign"));
  await goHome(page);
  await own.getByRole("link", { name: /Game 1 .* You lost/ }).waitFor();
  await own.getByRole("link", { name: /Game 2 .* Your move/ }).waitFor();

  await server.client("register ann open sesame", ...repeat(30, "new othello vs bot"));
  await become(page, "ann", "Log in");
  await see(own, "Game 82");
  await click(page, "More of your games");
  await see(own, "Game 57");
  await click(page, "More of your games");
  await see(own, "Game 53");
  assert.equal(await own.getByRole("link").count(), 32);
  assert.equal(await button(page, "More of your games").count(), 0);

  await click(page, "More recent games");
  await see(card(page, "Recent"), "Game 1 ");
  await page.goto(`${server.url}/players/ann`);
  await click(page, "More games");
  await see(page, "Game 53");
});

test(
  "every player and tournament can be reached, but not cancelled ones",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const names = [..."abcdefghij"].map((letter) => `${letter}${letter}`);
    const players = await Promise.all(
      names.map((it) => server.client(`register ${it} open sesame`)),
    );
    for (let game = 1; game <= 5; game += 1) {
      await players[game - 1].ok("new othello vs anyone rated");
      await players[game + 4].ok(`join ${game}`);
      await players[game - 1].ok("f5");
      for (const command of ["d6", "resign"]) await players[game + 4].ok(command);
    }
    for (const command of repeat(8, "tournament new swiss othello")) await players[0].ok(command);
    for (const number of [7, 8]) await players[0].ok(`tournament cancel ${number}`);
    for (const player of players) await player.ok("enter 6");
    const page = await server.visit("/");
    await click(page, "More players");
    await card(page, "Top players").getByRole("row").nth(10).waitFor();
    await see(page, "All 10 players");
    await click(page, "More tournaments");
    await see(page, "Tournament 1");
    const titles = await card(page, "Tournaments")
      .getByRole("link", { name: "Tournament" })
      .allTextContents();
    assert.deepEqual(
      titles,
      [6, 5, 4, 3, 2, 1].map((number) => `Tournament ${number}`),
    );
  },
);

test(
  "Explore lists every move and game, and follows a move out of this one",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const client = await server.client("new othello", "f5f6e6f4");
    const { legal } = await client.ok("L");
    assert.ok(legal.length > 6);
    for (const move of legal)
      for (const command of ["new othello", `f5f6e6f4${move}`, "resign"]) await client.ok(command);
    const page = await server.visit("/games/2?move=4");
    const explore = card(page, "Explore");
    await see(explore, `This position is in ${legal.length + 1} games`);
    assert.equal(await explore.getByRole("row").count(), legal.length + 1);
    await click(explore, "More games");
    await see(explore, "Game 1 ");

    await click(explore, legal[0]);
    await see(page, `Move 5: Black played ${legal[0]}`);
    await click(page, "Back");
    await click(explore, legal[3]);
    await see(page, `After 5. ${legal[3]}`);
    assert.deepEqual(await rowsOf(page), (await client.ok("board 5")).board);
    await see(page, "From game 2");
    await explore.getByRole("link", { name: "Game 5" }).click();
    await see(page, `Move 5: Black played ${legal[3]}`);
  },
);
