// The analysis board.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  Server,
  become,
  button,
  card,
  click,
  isInSight,
  isTooWide,
  rowsOf,
  see,
  square,
} from "./harness.js";

const timeout = 120_000;
// An ending, since the engine of a test build is slow.
const ENDING = "-BBBBBW---BBBBW-WWBWBBWWWBWBWBWWWWBWBWBWWWWBWWBW--WWWB---WBBBBW- B";
const DESKTOP = { viewport: { width: 1280, height: 720 } };

/** Plays the first legal move to the end on the client's analysis board, and gives the moves. */
async function playBadly(client) {
  let position = await client.ok(`analyse ${ENDING}`);
  while (position.legal.length > 0) position = await client.ok(position.legal[0]);
  return position.line;
}

const valueOn = (page, move) => square(page, new RegExp(`^${move}`)).getAttribute("data-lead");

for (const [name, screen] of Object.entries({ "a phone": PHONE, "a desktop": DESKTOP })) {
  test(
    `on ${name}, a pasted game is reviewed and a variation is shared by its link`,
    { timeout },
    async (t) => {
      const server = await Server.start(t);
      const client = await server.client();
      const line = await playBadly(client);
      const { review, worst } = await client.ok("review");
      const { move, best, loss, lead } = review[worst - 1];

      const page = await server.visit("/analysis", screen);
      await page.getByLabel("A transcript").fill((await client.ok("export pgn")).text);
      await click(page, "Open");
      await see(page, `After ${line.length}. ${line.at(-1)}`);
      await click(page, "Find the mistakes");
      await see(page, `${move} cost ${loss} discs`);
      await see(page, `Best was ${best}.`);
      assert.match(await page.locator(".advised").getAttribute("aria-label"), new RegExp(best));
      await card(page, "Moves").locator(".blunder, .slip").getByText(move).waitFor();
      await page.evaluate(() => scrollTo(0, 0));
      const together = [page.getByRole("grid"), page.locator(".remarks"), button(page, "Back")];
      if (screen === DESKTOP) together.push(page.locator(".moves"), page.getByRole("img").first());
      for (const part of together) assert.ok(await isInSight(part), `${part}`);
      assert.ok(!(await isTooWide(page)));

      await see(page, "after each move, exact.");
      assert.match(await page.locator(".mistaken").getAttribute("aria-label"), new RegExp(move));
      assert.equal(Number((await valueOn(page, best)).replace("−", "-")), lead);
      await square(page, new RegExp(`^${best}`)).click();
      await page.getByRole("group", { name: "Variation" }).getByText(best).waitFor();
      await page.waitForURL(/main=/);

      const friend = await server.visit(page.url().slice(server.url.length), screen);
      await see(friend, `After ${worst}. ${best}`);
      const shared = [...line.slice(0, worst - 1), best].join("");
      assert.deepEqual(
        await rowsOf(friend),
        (await client.ok(`analyse ${ENDING} ${shared}`)).board,
      );
      await click(friend, "Back to the main line");
      await click(friend, "Forward");
      await see(friend, `After ${worst}. ${move}`);
      await click(friend, `Show ${best}`);
      await friend.locator(".advised").waitFor();
      assert.deepEqual((await client.ok("games")).games, []);
    },
  );
}

test("a move in a replay opens the board, and Back returns to it", { timeout }, async (t) => {
  const server = await Server.start(t);
  const player = await server.client("new othello", "f5d6c3", "resign");
  const page = await server.visit("/games/1?move=1");
  await see(page, "Move 1:");
  await square(page, /^f6/).click();
  await see(page, "Opening: Diagonal");
  await see(page, "lead in discs after each move");
  assert.match(await valueOn(page, "e6"), /^[+−]\d+$/);
  await page.goBack();
  await see(page, "Move 1:");
  assert.equal((await player.ok("games")).games.length, 1);

  await page.goForward();
  await see(page, "Opening: Diagonal");
  await page.getByLabel("Opponent").selectOption("Nobody");
  await click(page, "Play on");
  await page.waitForURL("**/games/2");
  assert.equal((await player.ok("export 2 transcript")).text, "f5f6\n");
});

test("a wrong paste or link says why, and Spot marks its repeats", { timeout }, async (t) => {
  const server = await Server.start(t);
  const page = await server.visit("/analysis?moves=f5f5");
  await see(page, "Move 2, f5, is illegal");
  await page.getByLabel("A transcript").fill("f5 d6 a1");
  await click(page, "Open");
  await see(page, /move 3.*a1/i);
  await page.getByLabel("A transcript").fill("spot 3 1 1 + 1 3 +");
  await click(page, "Open");
  await see(page, /\d moves would repeat a pattern/);
});

test("variations outlast a reload, and a rated game stops the board", { timeout }, async (t) => {
  const server = await Server.start(t);
  const page = await server.visit("/analysis?moves=f5d6.");
  for (const move of ["c3", "c4", "c5"]) {
    await see(page, "After 2. d6");
    await square(page, new RegExp(`^${move}`)).click();
    await see(page, `After 3. ${move}`);
    await page.keyboard.press("ArrowLeft");
  }
  await page.waitForURL(/moves=f5d6c5&at=2/);
  await page.reload();
  await button(page, "3 c4").waitFor();

  await become(page, "ann");
  await see(page, "After 2. d6");
  await server.client("register bob open sesame", "new othello vs anyone rated");
  const ann = await server.client("login ann open sesame", "join 1");
  await click(page, "Forward");
  await see(page, "Finish your rated game 1 first");
  await page.waitForURL(/at=2/);
  await page.reload();
  await see(page, "Finish your rated game 1 first");
  await ann.ok("resign");
  await click(page, "Try again");
  await see(page, "After 2. d6");
});
