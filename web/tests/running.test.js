// What a club's operator and moderators set, and what a member sees of it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  PHONE,
  Server,
  assertInSight,
  become,
  button,
  card,
  chooseForLine,
  click,
  gone,
  isTooWide,
  moderateLine,
  see,
} from "./harness.js";

const timeout = 180_000;
const NAME = "The <b>Wednesday</b> Othello & Spot Club";

/** @param {Server} server */
async function moderatorsPage(server, path) {
  await server.client("register mod open sesame");
  server.run(["account", "appoint", "mod"]);
  const page = await server.visit(path);
  await become(page, "mod", "Log in");
  return page;
}

test("a club's name and notice fit a phone, and are only text", { timeout }, async (t) => {
  const server = await Server.start(t, (home) => {
    writeFileSync(join(home, "motd"), `Fridays <i>at eight</i>\n${"long".repeat(60)}`);
    return ["--name", NAME, "--motd", join(home, "motd"), "--registration", "closed"];
  });
  const page = await server.visit("/", PHONE);
  await card(page, NAME).getByText("Fridays <i>at eight</i>").waitFor();
  assert.equal(await page.title(), NAME);
  assert.equal(await isTooWide(page), false);
  await assertInSight(button(page, "Log in"), button(page, "Play now"));
  for (const [path, width, height] of [
    ["/analysis", 667, 375],
    ["/", 1200, 700],
  ]) {
    const wider = await server.visit(path, { viewport: { width, height } });
    await assertInSight(
      button(wider, "Log in"),
      path === "/" ? card(wider, NAME) : wider.getByRole("grid"),
    );
  }
  await page.bringToFront();
  server.run(["announce", "Back in five"]);
  await see(page, "The operator announces: Back in five");
  await click(page, "Log in");
  await click(page, "Register…");
  await see(page, "operator makes the accounts");
});

test(
  "a member stays logged in under a new name, and can erase the account",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const page = await server.visit("/", PHONE);
    await become(page, "ann");
    await server.client("login ann open sesame", "chat Call 555-0100");
    server.run(["account", "rename", "ann", "anna"]);
    await see(page, "Your account is now called anna");
    await page.reload();
    await server.client("login anna open sesame", "new othello", "say Ring 555-0101", "f5");
    const [lobby, game] = [await server.visit("/"), await server.visit("/games/1")];
    await see(lobby, "555-0100");
    await see(game, "555-0101");
    await page.bringToFront();
    await page.locator("#account").getByText("anna").click();
    await click(page, "Close my account");
    await page.getByLabel("Erase my name").check();
    await page.getByLabel("Password").fill("open sesame");
    await click(page, "End my account");
    await see(page, "Your account is erased");
    for (const reader of [page, lobby, game]) {
      await reader.bringToFront();
      await see(reader, "(erased)");
      await gone(reader, /555-01|anna\b(?!\.)/);
    }
  },
);

test("a moderator hides all that a pest wrote, and announces", { timeout }, async (t) => {
  const server = await Server.start(t);
  const page = await moderatorsPage(server, "/");
  const reader = await server.visit("/");
  await server.client("register pest open sesame", "chat Rude one", "chat Rude two");
  await see(reader, "Rude two");
  await moderateLine(page, "Rude one", "Ban, and hide all that they wrote, for good");
  await gone(reader, "Rude two");
  await click(page, "Announce to all");
  await page.getByLabel("To everybody who is connected").fill("Calm again");
  await page.keyboard.press("Enter");
  await see(reader, "mod announces: Calm again");
});

test(
  "a moderator reaches a finished game's chat, an open game and a tournament",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    const pest = await server.client("register pest open sesame", "new othello", "f5", "resign");
    await server.client("name heckler", "watch 1", "say Rude talk");
    await pest.ok("new othello vs anyone");
    await pest.ok("tournament new swiss othello name Rude cup");
    const page = await moderatorsPage(server, "/games/1");
    await chooseForLine(page, "Rude talk", "Hide the line");
    await see(page, "(hidden by a moderator)");
    await page.goto(`${server.url}/games/2`);
    await click(page, "Cancel this game");
    await pest.hear("finished");
    await page.goto(`${server.url}/tournaments/1`);
    await click(page, "Hide its name and announcements");
    await page.getByRole("heading", { name: "Tournament 1" }).waitFor();
    await click(page, "Cancel the tournament");
    await pest.hear("tournament-over");
  },
);

test("an organiser edits a tournament, and invites several", { timeout }, async (t) => {
  const server = await Server.start(t);
  const page = await server.visit("/");
  await become(page, "ann");
  await server.client("login ann open sesame", "tournament new swiss othello name Cpu");
  for (const name of ["bob", "cat"]) await server.client(`register ${name} open sesame`);
  await page.goto(`${server.url}/tournaments/1`);
  await click(page, "Edit");
  await page.getByRole("dialog").getByLabel("Name").fill("Cup");
  await click(page, "Save");
  await page.getByRole("heading", { name: "Cup" }).waitFor();
  await click(page, "Invite a player");
  await page.getByLabel("Their account").fill("bob, cat");
  await click(page, "Invite");
  await see(page, "yet to enter: bob, cat");
});
