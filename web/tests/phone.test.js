// A small screen, upright and on its side.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  Server,
  assertInSight,
  button,
  card,
  click,
  gone,
  isInSight,
  see,
  square,
} from "./harness.js";

const timeout = 180_000;
const LANDSCAPE = { width: 667, height: 375 };

test("an offer never covers the chat, and new chat is seen", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client("name bob", "new othello vs anyone clock 15+10");
  const page = await server.visit("/games/1", PHONE);
  await click(page, "Join this game");
  await see(page, "bob to move");
  await bob.ok("draw");
  await assertInSight(button(page, "Accept"));
  await bob.ok("say Shall we?");
  await button(page, "bob: Shall we?").waitFor();
  assert.ok(await isInSight(button(page, "bob: Shall we?")));
  assert.ok(await isInSight(page.getByRole("grid")));
  await click(page, "bob: Shall we?");
  await gone(page, "bob: Shall we?");
  const field = page.getByLabel("Message", { exact: true });
  await field.evaluate((element) => element.scrollIntoView({ block: "end" }));
  assert.ok(await isInSight(field));
});

test("no label is cut, and the board fits a phone on its side", { timeout }, async (t) => {
  const server = await Server.start(t);
  const page = await server.visit("/", PHONE);
  await page.getByLabel("Clock").selectOption("15+10");
  await click(page, "Play the bot");
  await see(page, "Bot, level 2");
  for (const viewport of [PHONE.viewport, LANDSCAPE]) {
    await page.setViewportSize(viewport);
    const cut = await page
      .locator(".name, button, #account *")
      .evaluateAll((all) =>
        all.filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.textContent),
      );
    assert.deepEqual(cut, []);
    await assertInSight(
      page.getByRole("grid"),
      page.getByRole("timer").last(),
      page.getByText("Your move, Black"),
    );
  }
});

test("the board stays in sight while a replay's moves are picked", { timeout }, async (t) => {
  const server = await Server.start(t);
  await server.client("new othello", "f5d6c3d3c4f4f6f3e6e7", "resign");
  const page = await server.visit("/games/1", PHONE);
  for (const [viewport, move] of [
    [PHONE.viewport, "3 c3"],
    [LANDSCAPE, "5 c4"],
  ]) {
    await page.setViewportSize(viewport);
    await click(page, move);
    await see(page, `Move ${move[0]}:`);
    assert.ok(await isInSight(page.getByRole("grid")));
    await card(page, "From here").scrollIntoViewIfNeeded();
    assert.ok(await isInSight(page.getByRole("grid")));
  }
});

test("the largest Spot board keeps its numbers, and can be seen whole", { timeout }, async (t) => {
  const server = await Server.start(t);
  const page = await server.visit("/", PHONE);
  await page.getByRole("combobox", { name: "Game" }).selectOption("Spot 50×50");
  await click(page, "Play both sides");
  await see(page, "0 of 100 moves made");
  const cell = (row, column) => page.locator(`[aria-label^="row ${row} column ${column},"]`);
  await click(page, "Show the whole board");
  await page.evaluate(() => scrollTo(0, 0));
  assert.ok((await isInSight(cell(1, 1))) && (await isInSight(cell(50, 50))));
  await cell(41, 33).click();
  await button(page, "Show the whole board").waitFor();
  await see(page, "0 of 100 moves made");
  for (const part of [
    cell(41, 33),
    page.locator(".ranks span").nth(40),
    page.locator(".files span").nth(32),
  ])
    assert.ok(await isInSight(part), `${part}`);
  await cell(41, 34).click();
  await see(page, "put a spot on row 41, column 34");
  await square(page, "row 41 column 34, spotted, last move").waitFor();
});
