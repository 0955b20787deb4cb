// The page speaks its own words, and only while they are true.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Server, become, click, gone, register, see, square } from "./harness.js";

const timeout = 180_000;

async function hasNoCommands(page) {
  assert.doesNotMatch(await page.locator("body").innerText(), /\b[Tt]ype\b|command|token|PASSWORD/);
}

test(
  "what needs an account asks for one, and a refusal goes as one types",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const bob = await server.client("register bob open sesame", "tournament new swiss othello");
    await bob.ok("new othello vs anyone rated");
    const page = await server.visit("/tournaments/1");
    await click(page, "Enter");
    const dialog = page.getByRole("dialog");
    await see(dialog, "That needs an account");
    for (const [name, password, way, sentence] of [
      ["black", "", "Go on as a guest", "Nobody can be called black."],
      ["bob", "", "Go on as a guest", "That name is taken. If it is yours, log in."],
      ["bob", "guess", "Log in", "The name or the password is wrong."],
      ["bob", "", "Log in", "An account needs a password."],
      ["ann", "short", "Register", "A password has 8 to 200 characters."],
    ]) {
      await dialog.getByLabel("Name").fill(name);
      await dialog.getByLabel("Password").fill(password);
      assert.equal(await dialog.locator(".problem").textContent(), "");
      await (way === "Register" ? register(page) : click(dialog, way));
      await see(dialog, sentence);
      await hasNoCommands(page);
    }
    await page.goto(`${server.url}/games/1`);
    await see(page, "A rated game needs an account");
    await hasNoCommands(page);
    await become(page, "ann");
    await click(page, "Join this game");
    await bob.hear("started");
  },
);

test("a refusal in a game is plain, and goes when the game moves on", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bob = await server.client(
    "name bob",
    "new othello vs anyone as white key bobbobbobbobbobbob",
  );
  const page = await server.visit("/games/1");
  await click(page, "Join this game");
  await square(page, "f5, empty, playable").click();
  await see(page, "bob to move");
  await page
    .getByRole("group", { name: "White" })
    .getByText(/^1 disc$/)
    .waitFor();
  await bob.ok("draw");
  await see(page, "offers a draw");
  await click(page, "Undo");
  await see(page, "An offer is open already");
  await hasNoCommands(page);
  await bob.ok("withdraw");
  await gone(page, "An offer is open already");

  await bob.ok("Q");
  await click(page, "Claim the win");
  await see(page, "to come back");
  await bob.ok("resume 1 bobbobbobbobbobbob");
  await gone(page, "to come back");
});
