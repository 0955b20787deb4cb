// Every view on a phone and a desktop, light and dark. SCREENSHOTS names a folder for pictures of them.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { Server, become, button, click, isFirefox, isTooWide, see } from "./harness.js";

const SCREENS = [
  ["desktop", { width: 1120, height: 745 }, "light"],
  ["phone", { width: 375, height: 553 }, "dark"],
  ["landscape", { width: 553, height: 375 }, "light"],
];

/** Plays on by a fixed choice among the legal moves. */
async function play(clients, game, moves) {
  for (let count = 0; count < moves; count += 1) {
    const { turn } = await clients[0].ok(`board ${game}`);
    if (!turn) return;
    const client = clients[turn === "black" ? 0 : 1];
    const { legal } = await client.ok(`${game}: L`);
    await client.ok(`${game}: ${legal[(count * 7 + game) % legal.length]}`);
  }
}

async function fill(server) {
  const [ann, bob, cat] = await Promise.all(
    ["ann", "bob", "cat"].map((name) => server.client(`register ${name} open sesame`)),
  );
  await ann.ok("new othello vs bob clock 5+3 rated");
  await bob.ok("join 1");
  await play([ann, bob], 1, 12);
  await ann.ok("undo to 9");
  await bob.ok("accept");
  await play([ann, bob], 1, 99);
  await ann.ok("tournament new swiss othello clock 15+10");
  for (const client of [ann, bob, cat]) await client.ok("enter 1");
  await ann.ok("tournament start 1");
  for (const client of [ann, bob]) await client.ok("resume 2");
  await play([ann, bob], 2, 33);
  await server.client("name dan", "new spot 4", "1 1 + 1 2 + 1 4 + 2 4 + 1 1 - 1 2 -");
  await cat.ok("play othello clock 15+10");
  await bob.ok("play spot 5");
  await server.client("new spot 20", "3 4 + 20 11 + 14 9 + 5 15 +");
  return cat;
}

test("no view overflows or breaks a rule of accessibility", { timeout: 600_000 }, async (t) => {
  const server = await Server.start(t);
  const cat = await fill(server);
  const page = await server.visit("/games/4");
  await click(page, "Join this game");
  await cat.hear("started");
  await cat.ok("4: say Good luck!");
  for (const [own, reply] of [
    ["f5", "d6"],
    ["c3", "d3"],
    ["c4", "f4"],
    ["f6", "f3"],
    ["e6", "e7"],
    ["d7"],
  ]) {
    await cat.ok(`4: ${own}`);
    if (reply) await page.getByRole("gridcell", { name: `${reply}, empty, playable` }).click();
    while (reply && (await cat.hear("moved")).move !== reply);
  }
  await cat.ok("4: draw");
  const dialogs = {
    rules: "Rules",
    menu: "cat",
    login: "Log in",
    messages: "Messages",
    challenge: "Challenge…",
  };
  const views = [
    ["home", "/", "Top players"],
    ["live", "/games/4", "offers a draw"],
    ["open", "/games/5", "Join this game"],
    ["replay", "/games/1?move=30", "This position is in"],
    ["analysis", "/analysis?moves=f5f6e6&main=f5d6c3", "lead in discs"],
    ["repeat", "/games/3", "which lost"],
    ["tournament", "/tournaments/1", "Round 1"],
    ["player", "/players/ann", "Latest games"],
    ["missing", "/games/99", "no such game"],
    ["large", "/games/6", "4 of 40"],
    ["learn", "/learn", "The same, turned"],
    ["lesson", "/learn/othello/6", "A player with few moves"],
    ["spot-lesson", "/learn/spot/2", "You lose if"],
    ["puzzle", "/puzzles/450", "just one move wins"],
    ["progress", "/progress", "0 of 11 done"],
    ["search", "/search?player=ann", "Game 1"],
    ["tournaments", "/tournaments", "round 1 of"],
    ["crosstable", "/tournaments/1/crosstable", "Back to the tournament"],
    ["rules", "/games/4", "offers a draw"],
    ["menu", "/games/4", "offers a draw"],
    ["login", "/", "Top players"],
    ["organiser", "/tournaments/1", "more waiting"],
    ["messages", "/", "Top players"],
    ["challenge", "/", "Top players"],
  ];
  for (const [name, path, text] of views) {
    await page.goto(server.url + path);
    if (name === "organiser") {
      await become(page, "ann", "Log in");
      for (const line of ["tell ann Are you there?", "tell ann Hello?"]) await cat.ok(line);
      for (const size of [3, 4, 5, 6]) await cat.ok(`new spot ${size} vs ann`);
    }
    await see(page, text);
    if (dialogs[name]) {
      await button(page, dialogs[name]).first().click();
      await page.getByRole("dialog").waitFor();
    }
    await page.evaluate(axe.source);
    for (const [size, viewport, colorScheme] of SCREENS) {
      const label = `${name}-${size}`;
      await page.setViewportSize(viewport);
      // Firefox cannot be told what to prefer.
      if (!isFirefox) await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      if (process.env.SCREENSHOTS)
        await page.screenshot({
          path: `${process.env.SCREENSHOTS}/${label}.png`,
          fullPage: size !== "landscape" && name !== "live" && !dialogs[name],
        });
      const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${label}: ${id}: ${nodes[0].html}`),
        [],
      );
      assert.equal(await isTooWide(page), false, label);
    }
  }
});
