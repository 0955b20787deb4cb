// The lobby's chat, moderators, and closing an account.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  Server,
  become,
  button,
  card,
  chooseForLine,
  click,
  gone,
  moderateLine,
  sayInLobby,
  see,
} from "./harness.js";

const timeout = 180_000;

test("a moderator hides a line, silences and kicks from the page", { timeout }, async (t) => {
  const server = await Server.start(t);
  await server.client("register ann open sesame");
  server.run(["account", "appoint", "ann"]);
  const pest = await server.visit("/");
  await become(pest, "pest", "Go on as a guest");
  await sayInLobby(pest, "<b>rude</b>");
  const ann = await server.visit("/", PHONE);
  await become(ann, "ann", "Log in");
  await see(ann, "<b>rude</b>");
  await chooseForLine(ann, "rude", "Hide the line");
  for (const page of [ann, pest]) {
    await page.bringToFront();
    await see(page, "hidden by a moderator");
    await gone(page, "rude");
  }
  assert.equal(await card(pest, "Lobby").getByRole("log").getByRole("button").count(), 0);
  await moderateLine(ann, "hidden by a moderator", "Silence for an hour");
  await sayInLobby(pest, "More");
  await see(card(pest, "Lobby"), "A moderator has silenced you");
  await moderateLine(ann, "hidden by a moderator", "Kick");
  await pest.bringToFront();
  await see(pest, "A moderator has sent you away");
});

test("an account is closed, after being told what the log keeps", { timeout }, async (t) => {
  const server = await Server.start(t);
  const page = await server.visit("/");
  await become(page, "ann");
  await page.goto(`${server.url}/players/ann`);
  await click(page, "Close my account");
  await see(page, "Your games stay");
  for (const password of ["not that one", "open sesame"]) {
    await page.getByLabel("Password").fill(password);
    await click(page, "End my account");
    await see(page, password === "open sesame" ? "· closed" : "The password is wrong");
  }
  await button(page, "Log in").waitFor();
});
