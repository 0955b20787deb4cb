// A newcomer on an empty server, and what makes a game pleasant.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Server,
  assertInSight,
  become,
  button,
  card,
  click,
  goHome,
  gone,
  invite,
  isFirefox,
  isTooWide,
  see,
  square,
} from "./harness.js";

const timeout = 300_000;
const UPRIGHT = { width: 375, height: 553 };
const SIDEWAYS = { width: 553, height: 375 };

const link = (page, name) => page.getByRole("link", { name, exact: true });
const playable = (page) => square(page, /playable/).first();

/** Presses it, and fails if that would have needed a scroll. */
async function pressInSight(locator) {
  await assertInSight(locator);
  await locator.click();
}

for (const [name, viewport] of Object.entries({ upright: UPRIGHT, sideways: SIDEWAYS })) {
  test(
    `a lesson, a game, its review and a puzzle need no scroll, ${name}`,
    { timeout },
    async (t) => {
      const server = await Server.start(t);
      const page = await server.visit("/", { viewport });
      await assertInSight(
        button(page, "Play now"),
        page.getByRole("img", { name: /at its start/ }),
      );
      await pressInSight(link(page, "Learn to play"));
      await pressInSight(page.getByRole("link", { name: "1. A first flip" }));
      await assertInSight(
        page.getByRole("grid"),
        page.getByRole("status").getByText("You are Black."),
      );
      await square(page, "a1, empty").click();
      await assertInSight(page.getByText("a1 would flip nothing"));
      await playable(page).click();
      await pressInSight(button(page, "Next lesson"));
      await square(page, "b3, empty, playable").click();
      await assertInSight(page.getByText("Another move flips 3"));

      await goHome(page);
      await link(page, "Next lesson").waitFor();
      await pressInSight(button(page, "Play now"));
      await assertInSight(
        page.getByRole("grid"),
        page.getByText("Press a dot."),
        page.getByText("Bot, level 1"),
      );
      for (const number of [2, 4]) {
        await playable(page).click();
        await card(page, "Moves")
          .getByRole("button", { name: new RegExp(`^${number} `) })
          .waitFor();
      }
      await click(page, "Resign");
      await see(page, "won by resignation");
      await assertInSight(page.getByText("won by resignation"), button(page, "Rematch"));
      await pressInSight(button(page, "Review"));
      await card(page, "Review").waitFor();

      await goHome(page);
      await see(page, "You lost");
      await pressInSight(link(page, "Puzzle of the day"));
      await assertInSight(
        page.getByRole("grid"),
        page.getByRole("status").getByText("just one move wins"),
      );
      while (!(await button(page, "Next puzzle").isVisible())) {
        await pressInSight(button(page, "Hint"));
        await square(page, /recommended/).click();
        await page
          .getByRole("status")
          .getByText(/^(Right|Solved)\./)
          .waitFor();
      }
      await assertInSight(page.getByText(/You win by/), button(page, "Next puzzle"));
      await link(page, "Your progress").click();
      for (const text of ["1 of 11 done", "1 missed", "1 game: won 0", "mean of 1 reviewed game"])
        await see(page, text);
      assert.equal(await isTooWide(page), false);
    },
  );

  test(`an invitation, its answer and the clocks are in sight, ${name}`, { timeout }, async (t) => {
    const server = await Server.start(t);
    const host = await server.visit("/", { viewport });
    await host.getByLabel("Clock").selectOption("15+10");
    await invite(host);
    await assertInSight(button(host, "Copy link"));
    const path = (await host.getByLabel("Link to this game").inputValue()).replace(server.url, "");
    const guest = await server.visit(path, { viewport });
    await pressInSight(button(guest, "Join this game"));
    await see(guest, "Black to move");
    await card(guest, "Moves").scrollIntoViewIfNeeded();
    if (viewport === SIDEWAYS)
      await assertInSight(guest.getByRole("timer").first(), guest.getByRole("grid"));
    const late = await server.visit(path, { viewport });
    await see(late, "This invitation has been used");
    await see(late, "Let them back in");
  });
}

test("my move is shown before the bot's, and my pass is said", { timeout }, async (t) => {
  const server = await Server.start(t);
  const ann = await server.client();
  // After Black's c1, White must take c8, and Black then has no move.
  const rows = ["BW------", "-".repeat(40), "-------W", "WB-----B"];
  const { key } = await ann.ok(`new othello vs bot 1 from ${rows.join("")} B`);
  const page = await server.visit(`/games/1#key=${key}`);
  await square(page, "c1, empty, playable").waitFor();
  await page.evaluate(() => {
    window.seen = [];
    const note = () =>
      window.seen.push(document.querySelector(".cell.last")?.ariaLabel.slice(0, 2));
    new MutationObserver(note).observe(document.querySelector(".board"), {
      subtree: true,
      attributes: true,
    });
  });
  await square(page, "c1, empty, playable").click();
  await square(page, "c8, white, last move").waitFor();
  assert.deepEqual([...new Set(await page.evaluate(() => window.seen))].filter(Boolean), [
    "c1",
    "c8",
  ]);
});

test("a move made ahead is played in its turn, or else dropped", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client("name bob", "new othello vs anyone clock 15+10");
  const page = await server.visit("/games/1");
  await click(page, "Join this game");
  await see(page, "bob to move");
  await square(page, "d6, empty").click();
  await see(page, "Then you play d6");
  await bob.ok("f5");
  await square(page, "d6, white, last move").waitFor();
  await square(page, "a1, empty").click();
  await bob.ok("c3");
  await see(page, "Your move at a1 cannot be played now");

  // The clock runs on in the replay, and while the server cannot be reached.
  const clock = page.getByRole("group", { name: "White" }).getByRole("timer");
  const ticks = async () => {
    const before = await clock.textContent();
    await clock.filter({ hasNotText: before }).waitFor();
  };
  await click(page, "1 f5");
  await see(page, "Move 1:");
  await ticks();
  await click(page, "Back to the game");
  await server.kill();
  await see(page, "Reconnecting");
  await ticks();
});

test(
  "sound can be turned off, and a turn is notified if asked",
  { timeout, skip: isFirefox },
  async (t) => {
    const server = await Server.start(t);
    const bob = await server.client("name bob", "new othello vs anyone");
    const page = await server.visit("/games/1");
    await page.evaluate(() => {
      window.heard = { tones: 0, notifications: [] };
      window.OscillatorNode.prototype.start = () => (window.heard.tones += 1);
      window.OscillatorNode.prototype.stop = () => {};
      window.Notification = class {
        static permission = "granted";
        static requestPermission = async () => "granted";
        constructor(title, { body }) {
          window.heard.notifications.push(`${title}: ${body}`);
        }
        close() {}
      };
    });
    await click(page, "Join this game");
    await see(page, "bob to move");
    await click(page, "Notify me");
    await see(page, "You will be notified");
    await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
    await bob.ok("f5");
    await page.waitForFunction(
      () => window.heard.notifications.length > 0 && window.heard.tones > 0,
    );
    await see(page, "bob played f5");
    await click(page, "Sound");
    const before = await page.evaluate(() => window.heard);
    await square(page, "d6, empty, playable").click();
    await see(page, "bob to move");
    assert.deepEqual(await page.evaluate(() => window.heard), {
      ...before,
      notifications: ["Your move: Game 1, against bob"],
    });
  },
);

test(
  "the front page keeps the terms, shows slow games, and has the ssh line",
  { timeout },
  async (t) => {
    const server = await Server.start(t, () => ["--ssh", "127.0.0.1:0"]);
    const bob = await server.client("register bob open sesame");
    const page = await server.visit("/");
    await see(page, /ssh -p \d+ 127\.0\.0\.1/);
    await page.getByLabel("Clock").selectOption("3 days a move");
    await page.getByLabel("You move").selectOption("Second");
    await card(page, "Here now").getByRole("button", { name: "bob", exact: true }).click();
    for (const choice of ["Profile", "Write", "Mute"])
      await button(page.getByRole("dialog"), choice).waitFor();
    await click(page, "Challenge");
    assert.equal(await page.getByRole("dialog").getByLabel("Clock").inputValue(), "days 3");
    await click(page, "Close");
    await click(page, "Play anyone");
    await see(page, "Waiting for an opponent");
    assert.equal((await bob.ok("join 1")).seat, "black");
    await bob.ok("f5");
    await goHome(page);
    await card(page, "Your games").getByRole("img", { name: "Game 1, after 1 move" }).waitFor();
    await see(page, "Your move, 2d 23h left");
  },
);

test("a password is typed twice, and can be changed", { timeout }, async (t) => {
  const server = await Server.start(t);
  const page = await server.visit("/");
  await become(page, "ann");
  await page.reload();
  await page.locator("#account").getByText("ann").click();
  await click(page, "Change my password");
  const fill = async (current, wanted, again) => {
    await page.getByLabel("Current password").fill(current);
    await page.getByLabel("New password").fill(wanted);
    await page.getByLabel("The same again").fill(again);
    await page.keyboard.press("Enter");
  };
  await fill("open sesame", "a new secret", "a new sceret");
  await see(page, "The two passwords differ");
  await fill("not that one", "a new secret", "a new secret");
  await see(page, "The current password is wrong");
  await fill("open sesame", "a new secret", "a new secret");
  await see(page, "Your password is changed");
  await page.reload();
  await button(page, "Change my password").waitFor();
  await server.client("login ann a new secret");
});

test(
  "a tournament counts down, asks before an early start, and leads to my board",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const page = await server.visit("/");
    await become(page, "ann");
    const [ann, bob] = [
      await server.client("login ann open sesame"),
      await server.client("register bob open sesame"),
    ];
    await ann.ok("tournament new swiss othello rounds 2 break 600 in 10080");
    for (const client of [ann, bob, await server.client("register cat open sesame")])
      await client.ok("enter 1");
    await page.goto(`${server.url}/tournaments/1`);
    await see(page, /Round 1 starts in (6d 23h|7d 0h)/);
    await click(page, "Start");
    await page.waitForURL("**/games/1");
    assert.match(page.questions[0], /^It is set for .* Start it now\?$/);
    await ann.ok("tournament result 1 1 1/2-1/2");
    await see(page, /Round 2 starts in (9:\d\d|10:00)/);
    await click(page.locator(".call"), "Standings");
    await see(page, "It counts as a win, with 32 discs");
    await click(page, "Set a result");
    assert.match(await page.getByLabel("Pairing").textContent(), /½–½, 32–32 in discs/);
    await click(page, "Close");
    await page.setViewportSize(UPRIGHT);
    await link(page, "Crosstable").click();
    await assertInSight(
      page.getByRole("columnheader", { name: "Points" }),
      link(page, "Back to the tournament"),
    );
    await see(page, "bye+32");
  },
);

test(
  "a line whose reply was lost is not put back, and no focus falls on Undo",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const bob = await server.client("name bob", "new othello vs anyone");
    const way = await server.link();
    const page = await server.visit("/games/1", { link: way });
    await click(page, "Join this game");
    await see(page, "bob to move");
    await button(page, "Draw").focus();
    await page.keyboard.press("Enter");
    await bob.hear("offered");
    await bob.ok("decline");
    await see(page, "bob declined");
    assert.equal(await page.evaluate(() => document.activeElement.textContent), "Draw");

    const field = page.getByLabel("Message", { exact: true });
    way.loseReplies();
    await field.fill("Good luck");
    await click(page, "Send");
    await bob.hear("said");
    way.cut();
    await page.getByRole("log", { name: "Chat" }).getByText("Good luck").waitFor();
    await gone(page, "cannot be reached");
    assert.equal(await field.inputValue(), "");
  },
);
