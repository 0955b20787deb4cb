// Looking back at games.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Server, click, rowsOf, see } from "./harness.js";

const timeout = 120_000;

test(
  "a replay is stepped by buttons, keys and the slider, and shows what was undone",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const player = await server.client("new othello", "f5d6c3d3", "undo to 2", "c5f4e3", "resign");
    const page = await server.visit("/games/1?move=2");
    const isAfter = async (moves) => {
      await see(page, moves ? `Move ${moves}:` : "The start.");
      assert.deepEqual(await rowsOf(page), (await player.ok(`board 1 ${moves}`)).board);
    };
    await isAfter(2);
    await see(page, "This position is in 1 game");
    await click(page, "Forward");
    await isAfter(3);
    await page.keyboard.press("ArrowLeft");
    await isAfter(2);
    await page.getByRole("slider").fill("4");
    await isAfter(4);
    await page.getByRole("img", { name: "Discs by move. Now Black 3, White 5." }).waitFor();
    await click(page, "To the start");
    await isAfter(0);
    await click(page, "Play");
    await see(page, "won by resignation");

    await page
      .getByRole("group", { name: "Taken back" })
      .getByRole("button", { name: "d3" })
      .click();
    await page.waitForURL("**/games/1?step=4");
    await page.reload();
    await see(page, "Move 4, taken back");
    const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Download")]);
    assert.equal(
      readFileSync(await download.path(), "utf8"),
      server.run(["export", "1", "--format", "pgn"]),
    );
    await page.getByLabel("Opponent").selectOption("both sides");
    await click(page, "Play on");
    await page.waitForURL("**/games/2");
    assert.equal((await player.ok("export 2 transcript")).text, "f5d6c3d3\n");
  },
);

test("a Spot loss shows the earlier pattern turning onto the last", { timeout }, async (t) => {
  const server = await Server.start(t);
  await server.client("new spot 3", "1 1 + 1 3 + 1 1 -");
  const page = await server.visit("/games/1");
  await see(page, "Move 1, turned 90° clockwise");
  await page.evaluate(() =>
    Promise.all(document.getAnimations().map((animation) => animation.finished)),
  );
  const spotWithin = async (name) => {
    const board = page.getByRole("img", { name });
    const [outer, spot] = [
      await board.boundingBox(),
      await board.locator(".spotted").boundingBox(),
    ];
    return [spot.x - outer.x, spot.y - outer.y].map((offset) =>
      Math.round((3 * offset) / outer.width),
    );
  };
  assert.deepEqual(
    [await spotWithin("after move 1"), await spotWithin("The last pattern")],
    [
      [2, 0],
      [2, 0],
    ],
  );
});

test(
  "an imported name and a chat line that are HTML are shown as plain text",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const [name, line] = [
      "<img src=x onerror=alert(1)>",
      "<script>alert(2)</script><b>bold</b> &amp;",
    ];
    server.run(
      ["import", "-"],
      `[Black "${name}"]\n[White "<i>w</i>"]\n[Result "1-0"]\n\n1. f5 d6\n`,
    );
    const page = await server.visit("/");
    const hasNoMarkup = async () =>
      assert.equal(await page.locator("main :is(img, script, i), .chat bdi *").count(), 0);
    await see(page, `${name} vs <i>w</i>`);
    await hasNoMarkup();
    await page.getByText(name).click();
    await see(page, `${name} won.`);
    await hasNoMarkup();

    const black = await server.client("new othello vs anyone");
    await page.goto(`${server.url}/games/2`);
    await click(page, "Join this game");
    await black.hear("started");
    await black.ok(`say ${line}`);
    await see(page, line);
    await page.getByLabel("Message").fill(`${line} @1`);
    await page.keyboard.press("Enter");
    await black.hear("said");
    assert.equal((await black.hear("said")).text, `${line} @1`);
    await hasNoMarkup();
  },
);
