// What waits for a player is state, which every page shows, after a reload too.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  Server,
  become,
  button,
  card,
  click,
  goHome,
  gone,
  invite,
  isInSight,
  sayInLobby,
  see,
  square,
} from "./harness.js";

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
  await gone(page, "offers a rematch");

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
  await see(page, "Game 1, against bob. It is your turn, and the clocks have not started.");

  await click(page, "Challenge…");
  await page.getByLabel("Their name").fill("bob");
  await click(page, "Send the challenge");
  await see(page, "Waiting for bob");
  await see(page, "the clocks have not started");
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
  await page.waitForURL("**/games/1");
  await page.goBack();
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

const waitingList = (page) => page.getByRole("region", { name: "Waiting for you" });

test("slow games come in the order of their flags, and each in turn", { timeout }, async (t) => {
  const server = await Server.start(t);
  const ann = await server.client("register ann open sesame");
  const bob = await server.client("register bob open sesame");
  for (const days of [7, 3, 14, 1, 0.01, 2]) {
    const { game } = await ann.ok(`new othello vs bob days ${days}`);
    await bob.ok(`join ${game}`);
  }
  const byFlag = [5, 4, 6, 2, 1, 3];
  const page = await server.visit("/");
  await become(page, "ann", "Log in");
  await click(page, "2 more waiting");
  const entries = await waitingList(page).getByRole("listitem").allInnerTexts();
  assert.deepEqual(
    entries.map((text) => Number(/^Game (\d+)/.exec(text)[1])),
    byFlag,
  );

  assert.match(entries[0], /against bob\. It is your turn, until /);

  for (const game of [...byFlag, byFlag[0]]) {
    await button(page, "Go to the game").first().click();
    await page.getByRole("heading", { name: `Game ${game}` }).waitFor();
  }
  await square(page, "f5, empty, playable").click();
  await see(page, "bob to move");
  await goHome(page);
  await see(page, "1 more waiting");
  assert.match(await waitingList(page).getByRole("listitem").first().innerText(), /^Game 4,/);
});

for (const [device, options] of [
  ["a desk", { viewport: { width: 1120, height: 530 } }],
  ["a phone", PHONE],
]) {
  test(
    `a round that starts is seen from the lobby's chat, at ${device}`,
    { timeout },
    async (t) => {
      const server = await Server.start(t);
      const bob = await server.client(
        "register bob open sesame",
        "tournament new swiss othello clock 5+0",
        "enter 1",
      );
      await server.client("register ann open sesame", "enter 1");
      const page = await server.visit("/", options);
      await become(page, "ann", "Log in");
      await sayInLobby(page, "When do we start?");
      await see(page, "When do we start?");
      await card(page, "Lobby").evaluate((element) => element.scrollIntoView({ block: "center" }));
      await bob.ok("tournament start 1");
      const reminder = page.getByRole("button", { name: "Round 1 has begun. You play bob." });
      await reminder.waitFor();
      assert.ok(await isInSight(reminder));
      assert.ok(await isInSight(page.getByLabel("Message to the lobby")));
      await reminder.click();
      await button(page, "Resign").waitFor();
      await gone(page, "Round 1 has begun");
    },
  );
}

test(
  "a player who misses a round is not told that the organiser did it",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const bob = await server.client(
      "register bob open sesame",
      "tournament new swiss othello clock 0.1+0 rounds 2 break 0",
      "enter 1",
    );
    await server.client("register ann open sesame", "enter 1");
    const page = await server.visit("/");
    await become(page, "ann", "Log in");
    await bob.ok("tournament start 1");
    await bob.hear("paired");
    if ((await bob.ok("resume 1")).seat === "black") await bob.ok("f5");
    await see(page, "Game 1: bob won");
    await see(page, "You will not be paired again in tournament 1.");
    assert.doesNotMatch(await waitingList(page).innerText(), /organiser|has begun/);
  },
);

test("a second device tells of a missed result, and of nothing stale", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client("register bob open sesame", "new othello vs anyone days 3");
  const ann = await server.client("register ann open sesame", "join 1", "Q");
  await bob.ok("new othello vs anyone days 3");
  await ann.ok("join 2");
  await ann.ok("Q");
  await bob.ok("1: resign");

  const devices = [await server.visit("/"), await server.visit("/", PHONE)];
  for (const page of devices) {
    await page.bringToFront();
    await become(page, "ann", "Log in");
    await see(card(page, "Your games"), "Game 2");
    await page.reload();
    await see(card(page, "Your games"), "Game 1");
    const entries = await waitingList(page).locator("li p").allInnerTexts();
    assert.deepEqual(entries, ["Game 1: You won by resignation."]);
  }
  await click(devices[1], "Go to the game");
  await devices[0].bringToFront();
  await gone(devices[0], "You won by resignation");
});

test("a guest who waits for anyone on the front page is told the end", { timeout }, async (t) => {
  const server = await Server.start(t);
  const page = await server.visit("/");
  await click(page, "Play anyone");
  await see(page, "Waiting for an opponent");
  await goHome(page);
  await see(card(page, "Your games"), "Game 1");
  const bob = await server.client("name bob", "play othello");
  await see(page, "Game 1, against bob. It is your turn.");
  await bob.hear("left");
  await bob.ok("resign");
  await see(page, "Game 1: You won by resignation.");
  await see(card(page, "Your games"), "You won");
  await page.reload();
  await see(card(page, "Your games"), "You won");
  await click(page, "Dismiss");
  await gone(page, "You won by resignation");
});

test("an idle front page sends only keep-alives, and still follows", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client("register bob open sesame", "new othello vs anyone");
  await server.client("name cat", "join 1");
  await bob.ok("tournament new swiss othello");
  const page = await server.visit("/");
  await click(page, "Play the bot");
  await see(page, "Your move");
  await goHome(page);
  await page.getByRole("img", { name: "Game 1, after 0 moves" }).waitFor();
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    window.sent = [];
    WebSocket.prototype.send = function (line) {
      window.sent.push(line);
      send.call(this, line);
    };
  });
  // The page pings only after a silence, so a page that polled would never do so thrice in a row.
  await page.waitForFunction(() => window.sent.slice(-3).join() === "ping,ping,ping", null, {
    polling: 500,
    timeout: 120_000,
  });

  await bob.ok("1: f5");
  await page.getByRole("img", { name: "Game 1, after 1 move" }).waitFor();
  await server.client("name dan", "new spot 3 vs anyone");
  await see(card(page, "Open"), "Spot 3×3");
  await see(card(page, "Here now"), "dan (guest)");
  await bob.ok("1: resign");
  await see(card(page, "Recent"), "bob vs cat");
  await see(page, "Nobody else is playing");
});
