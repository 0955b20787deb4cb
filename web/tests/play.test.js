// Playing from a browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Server, click, goHome, invite, register, rowsOf, see, square } from "./harness.js";

const KEY = "whitewhitewhitewhite";
const timeout = 180_000;

test(
  "a browser plays a whole game against a TCP client, through a reload and a crash",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const page = await server.visit("/");
    await see(page, `telnet 127.0.0.1 ${server.port}`);
    await page.getByLabel("Clock").selectOption("15+10");
    let white = await server.client("name bob", `${await invite(page)} key ${KEY}`);
    const interruptions = new Map([
      [10, () => page.reload()],
      [
        30,
        async () => {
          await server.kill();
          await see(page, "Reconnecting");
          await server.launch();
          white = await server.client(`resume 1 ${KEY}`);
          await page.getByText("Reconnecting").waitFor({ state: "detached" });
        },
      ],
    ]);
    for (let now = await white.ok("board"); now.turn; now = await white.ok("board")) {
      await interruptions.get(now.moves)?.();
      const { legal } = await white.ok("L");
      if (now.turn === "white") {
        await white.ok(legal.at(-1));
        continue;
      }
      await square(page, `${legal[0]}, empty, playable`).waitFor();
      await page.waitForFunction(
        (discs) => document.querySelectorAll(".cell:is(.black, .white)").length === discs,
        now.moves + 4,
      );
      assert.deepEqual(await rowsOf(page), now.board);
      assert.equal(await square(page, "playable").count(), legal.length);
      await square(page, `${legal[0]}, empty, playable`).click();
      while ((await white.hear("moved")).seq <= now.seq);
    }
    const { result, board, moves } = await white.ok("board");
    assert.ok(result.reason === "no-moves" && moves > 30);
    await see(page, result.winner === "black" ? "You won" : "bob won");
    assert.deepEqual(await rowsOf(page), board);
    assert.match(await page.getByRole("timer").first().textContent(), /^\d+:\d\d$/);
    assert.equal(page.url(), `${server.url}/games/1`);

    await click(page, "Rematch");
    await white.hear("challenge");
    await white.ok("rematch 1");
    await see(page, "bob to move");
  },
);

test(
  "a move that is made while the server is down is sent when it is back",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const page = await server.visit("/");
    await click(page, "Play the bot");
    await square(page, "f5, empty, playable").waitFor();
    await server.kill();
    await square(page, "f5, empty, playable").click();
    await server.launch();
    await see(page, "The bot played");
    await click(page, "Hint");
    await see(page, "The bot suggests");
    await click(page, "Undo");
    await see(page, "went back to the start");
  },
);

test(
  "it is played by keyboard, with offers both ways and flips that are animated",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const black = await server.client("name ann", "new othello vs anyone");
    const page = await server.visit("/games/1");
    await page.getByRole("button", { name: "Join this game" }).press("Enter");
    await see(page, "ann to move");
    await page.evaluate(() =>
      addEventListener(
        "transitionrun",
        (event) => (window.turned ||= event.propertyName === "transform"),
      ),
    );
    await black.ok("f5");
    await see(page, "Your move, White");
    await page.waitForFunction(() => window.turned);
    await square(page, "d4").focus();
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    assert.equal((await black.hear("moved", "left")).move, "f5");
    assert.equal((await black.hear("moved")).move, "d6");

    await see(page, "ann to move");
    await click(page, "Undo");
    await black.hear("offered");
    await black.ok("accept");
    await see(page, "Your move, White");
    await square(page, "d4").press("n");
    await page.keyboard.press("Space");
    assert.equal((await black.hear("moved")).move, "f4");
    await black.ok("draw");
    await see(page, "ann offers a draw");
    await click(page, "Accept");
    await see(page, "A draw by agreement");
  },
);

test("over TLS, a login lasts through a reload and takes a challenge", { timeout }, async (t) => {
  const server = await Server.start(t, (home) => {
    const [certificate, key] = [`${home}/cert.pem`, `${home}/key.pem`];
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost".split(" ");
    execFileSync("openssl", [...request, "-out", certificate, "-keyout", key], { stdio: "ignore" });
    return ["--tls-cert", certificate, "--tls-key", key];
  });
  const bob = await server.client("register bob open sesame");
  const page = await server.visit("/");
  await see(page, "Nobody else is playing");
  await click(page, "Log in");
  await page.getByLabel("Name").fill("bob");
  await page.getByLabel("Password").fill("correct horse");
  await page.keyboard.press("Enter");
  await see(page, "The name or the password is wrong");
  await page.getByLabel("Name").fill("ann");
  await register(page);
  await see(page, "Log out");
  await page.reload();
  await see(page, "Log out");
  assert.ok(!(await page.evaluate(() => JSON.stringify(localStorage))).includes("horse"));

  await bob.ok("new spot 3 vs ann rated as player2");
  await click(page, "Accept");
  await see(page, "Your move");
  await page.reload();
  await square(page, "row 2 column 3, empty, playable").click();
  assert.equal((await bob.hear("moved")).move, "2 3 +");
  for (const command of ["1 1 +", "resign"]) await bob.ok(command);
  await see(page, "Your rating is now 1662");
});

test(
  "a game whose other player has gone can be claimed after a reload, and played again after a login",
  { timeout },
  async (t) => {
    const server = await Server.start(t, () => ["--abandon-after", "1"]);
    const page = await server.visit("/");
    const join = await invite(page);
    await see(page, "Waiting for an opponent");
    await goHome(page);
    const white = await server.client("name bob", join, "Q");
    await click(page, "Go to the game");
    await square(page, "f5, empty, playable").click();
    await see(page, "bob to move");
    await page.reload();
    await see(page, "not at the board");
    while ((await white.ok("board 1")).status === "playing") {
      await page
        .getByRole("button", { name: "Claim the win" })
        .click({ timeout: 1000 })
        .catch(() => {});
      await page.waitForTimeout(300);
    }
    await click(page, "Log in");
    await page.getByLabel("Name").fill("ann");
    await page.getByLabel("Password").fill("correct horse");
    await register(page);
    await see(page, "Log out");
    await click(page, "Rematch");
    await see(page, "Waiting for bob");
    await white.ok("rematch 1");
    await white.ok("f5");
    await see(page, "Your move, White");
  },
);
