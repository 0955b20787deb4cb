// Looking back at games.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, Server, button, click, downloaded, gone, rowsOf, see } from "./harness.js";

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
    await click(page, "Download");
    assert.equal(await downloaded(), server.run(["export", "1", "--format", "pgn"]));
    await page.getByLabel("Opponent").selectOption("Nobody");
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
    const page = await server.visit("/search");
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
    await page.getByLabel("Message", { exact: true }).fill(`${line} @1`);
    await page.keyboard.press("Enter");
    await black.hear("said");
    assert.equal((await black.hear("said")).text, `${line} @1`);
    await hasNoMarkup();
  },
);

test("Explore keeps up while a replay plays", { timeout }, async (t) => {
  const server = await Server.start(t);
  const client = await server.client("new othello");
  for (let move = 0; move < 40; move += 1) {
    const { legal } = await client.ok("L");
    await client.ok(legal[(move * 7) % legal.length]);
  }
  server.run(["import", "-"], (await client.ok("export transcript")).text);
  const page = await server.visit("/games/2?move=0");
  await see(page, "This position is in 2 games.");
  await page.getByLabel("Times the original pace").selectOption("10×");
  await page.evaluate(() => {
    const note = () => window.told.add(document.querySelector(".findings p").textContent);
    window.told = new Set();
    new MutationObserver(note).observe(document.querySelector(".findings"), { childList: true });
  });
  await click(page, "Play");
  await see(page, /in 2 games, after move (3[0-9]|40)\./);
  assert.ok((await page.evaluate(() => window.told.size)) > 2);
});

test(
  "a fork names its parent, and not its own players, for what it copied",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const client = await server.client("new othello", "f5d6c3", "resign");
    const page = await server.visit("/games/1");
    await see(page, "won by resignation");
    await page.getByLabel("Bot level").selectOption("4");
    await click(page, "Play on");
    await see(page, "Your move, White");
    assert.equal((await client.ok("board 2")).bot, 4);
    await click(page, "Replay");
    await see(page, "Move 3: Black played c3 in game 1.");
    await page.getByRole("link", { name: "From game 1, move 3" }).click();
    await page.getByLabel("Opponent").selectOption("A friend");
    await click(page, "Play on");
    await see(page, "Waiting for an opponent");
    await see(page, "Black played c3 in game 1.");
  },
);

test("a replay's ends are the game's, and it follows a game in play", { timeout }, async (t) => {
  const server = await Server.start(t);
  const player = await server.client("new othello", "f5d6c3d3", "undo to 2", "c5");
  const page = await server.visit("/games/1?move=999");
  await see(page, "a move that this game does not have. It has 3 moves");
  for (const steps of [["To the start", "To the end"], ["To the end"]]) {
    await click(page, "4 d3");
    await see(page, "Move 4, taken back");
    for (const step of steps) await click(page, step);
    await see(page, "Move 3: Black played c5");
  }
  await gone(page, "does not have");
  await player.ok("f4");
  await see(page, "Move 4: White played f4");
  await click(page, "1 f5");
  await player.ok("e3");
  await button(page, "5 e3").waitFor();
  await see(page, "Move 1: Black played f5");
  await click(page, "Hint");
  await see(page, "White does best with");
});

test(
  "a review shows on a phone, outlasts a reload, and gives a second try",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const board = "-BBBBBW---BBBBW-WWBWBBWWWBWBWBWWWWBWBWBWWWWBWWBW--WWWB---WBBBBW-";
    const player = await server.client(`new othello from ${board} B`);
    while ((await player.ok("board")).turn) {
      const [move] = (await player.ok("L")).legal;
      await player.ok(move ?? (await player.ok("hint")).move);
    }
    const page = await server.visit("/games/1", PHONE);
    await button(page, "Find the mistakes").dblclick();
    const { review, sides } = await player.ok("review");
    await see(page, `Black gave up ${sides.black.loss} discs, with`);
    const { move, best, loss } = review[sides.black.mistake - 1];
    await page.goto(`${server.url}/games/1?move=${sides.black.mistake}`);
    await see(page, `${move} cost ${loss} discs`);
    await page.getByRole("img", { name: "Black’s lead by move" }).waitFor();
    await page.keyboard.press("ArrowLeft");
    await see(page, `Move ${sides.black.mistake}: A`);
    assert.match(await page.locator(".advised").getAttribute("aria-label"), new RegExp(`^${best}`));
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

    await button(page, `Try move ${sides.black.mistake} again, against bot 5`).dblclick();
    await page.waitForURL("**/games/2");
    await see(page, "Your move");
    assert.equal((await player.ok("board 2")).moves, sides.black.mistake - 1);
    assert.equal((await player.ok("games")).games.length, 2);
  },
);
