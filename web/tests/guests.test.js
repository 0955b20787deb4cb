// A guest is one person, in every tab, and is told from their namesakes by a tag.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  Server,
  become,
  button,
  card,
  chooseForLine,
  click,
  goHome,
  gone,
  moderateLine,
  register,
  sayInLobby,
  see,
  square,
} from "./harness.js";

const timeout = 180_000;
/** Measures hold for an address only if it is not trusted, as loopback is by default. */
const trustNobody = () => ["--trust", "none"];

async function appointModerator(server) {
  const client = await server.client("register mod open sesame");
  server.run(["account", "appoint", "mod"]);
  while (!(await client.ask("moderate")).ok) await sleep(200);
  return client;
}

test("two tabs that ask for anyone are not paired with each other", { timeout }, async (t) => {
  const server = await Server.start(t);
  const first = await server.visit("/");
  await click(first, "Play anyone");
  await see(first, "Waiting for an opponent");
  const second = await server.visit("/", { beside: first });
  await click(second, "Play anyone");
  await second.getByRole("heading", { name: /^Game \d/ }).waitFor();
  await see(second, "Waiting for an opponent");
  const bob = await server.client("name bob");
  assert.deepEqual((await bob.ok("games playing")).games, []);
  await bob.ok("play othello");
  await first.bringToFront();
  await see(first, "Your move, Black");
});

test("a guest who registers and logs out leaves no seat behind", { timeout }, async (t) => {
  const server = await Server.start(t);
  await server.client("name bob", "new othello vs anyone as white");
  const page = await server.visit("/games/1");
  await click(page, "Join this game");
  await see(page, "Your move, Black");
  await become(page, "ann");
  await click(page, "Log out");
  await button(page, "Log in").waitFor();
  await page.reload();
  await see(page, "Black to move");
  assert.equal(await button(page, "Resign").count(), 0);
});

test("a guest's token alone brings back their seat and their mutes", { timeout }, async (t) => {
  const server = await Server.start(t);
  const pest = await server.client("name pest", "new othello vs anyone as white", "chat Boo");
  const page = await server.visit("/");
  await chooseForLine(page, "Boo", "Mute");
  await gone(page, "Boo");
  await card(page, "Open").getByRole("link").click();
  await click(page, "Join this game");
  await see(page, "Your move, Black");
  await page.evaluate(() => localStorage.removeItem("keys"));
  await page.reload();
  await square(page, "f5, empty, playable").click();
  assert.equal((await pest.hear("moved")).move, "f5");
  await click(page, "Messages");
  await button(page, "Unmute pest").waitFor();
});

test("the keys and mutes that an earlier page stored go on working", { timeout }, async (t) => {
  const server = await Server.start(t);
  const key = "storedstoredstored";
  await server.client(`new othello vs anyone key ${key}`, "Q");
  const bob = await server.client("name bob", "join 1");
  await server.client("name pest", "chat Boo");
  const page = await server.visit("/search");
  await see(page, "Game 1");
  await page.evaluate((key) => {
    localStorage.clear();
    localStorage.setItem("keys", JSON.stringify([[1, key, null]]));
    localStorage.setItem("muted", JSON.stringify({ owner: null, names: ["pest"] }));
  }, key);
  await page.goto(`${server.url}/`);
  await see(page, "Nobody has spoken yet");
  await card(page, "Your games").getByRole("link", { name: "Game 1" }).click();
  await square(page, "f5, empty, playable").click();
  await bob.hear("moved");
  await bob.ok("resign");
  await bob.ok("rematch");
  await page.goto(`${server.url}/games/2`);
  await click(page, "Accept the rematch");
  await see(page, "bob to move");
});

test("a pest with no name is muted, silenced and banned by their line", { timeout }, async (t) => {
  const server = await Server.start(t);
  await appointModerator(server);
  await server.client("new othello vs bot");
  const pest = await server.client("watch 1", "say Rude");
  const other = await server.client("watch 1", "say Kind");
  const watcher = await server.visit("/games/1");
  await chooseForLine(watcher, "Rude", "Mute");
  await gone(watcher, "Rude");
  await pest.ok("say Ruder");
  await other.ok("say Kinder");
  await see(watcher, "Kinder");
  assert.doesNotMatch(await card(watcher, "Chat").innerText(), /Rude/);

  const moderator = await server.visit("/games/1");
  await become(moderator, "mod", "Log in");
  await moderateLine(moderator, "Ruder", "Silence for an hour");
  assert.match((await pest.ask("say Rudest")).message, /silenced/);
  await other.ok("say Still here");
  await moderateLine(moderator, "Ruder", "Ban");
  assert.equal((await pest.hear("kicked")).banned, true);
});

test(
  "a pest who has left is muted and banned, and a namesake is spared",
  { timeout },
  async (t) => {
    const server = await Server.start(t);
    await appointModerator(server);
    const pest = await server.client("name bob", "chat Rude");
    const { token } = await pest.ok("token");
    await pest.ok("quit");
    const namesake = await server.visit("/");
    await become(namesake, "bob", "Go on as a guest");
    await sayInLobby(namesake, "Kind");
    await see(namesake, "Kind");
    await chooseForLine(namesake, "Rude", "Mute");
    await gone(namesake, "Rude");
    await see(namesake, "Kind");

    const moderator = await server.visit("/");
    await become(moderator, "mod", "Log in");
    await moderateLine(moderator, "Rude", "Ban");
    const returned = await server.client(`relogin guest ${token}`);
    assert.equal((await returned.ask("who")).error, "banned");
    await sayInLobby(namesake, "Still here");
    await see(namesake, "Still here");
  },
);

test("messages and challenges reach the listed guest, not a namesake", { timeout }, async (t) => {
  const server = await Server.start(t);
  const bobs = [await server.client("name bob"), await server.client("name bob")];
  const { people } = await bobs[0].ok("who");
  await bobs[1].ok("chat Hello");
  const { tag } = (await bobs[0].ok("chat")).chat[0];
  const page = await server.visit("/");
  // The name alone would mean the one who spoke last.
  const silent = people.findIndex((person) => person.tag !== tag);
  const row = card(page, "Here now").getByRole("listitem").nth(silent);
  await row.getByRole("button", { name: /^bob#/ }).click();
  await click(page, "Write");
  await page.getByLabel("Private message", { exact: true }).fill("For you");
  await click(page, "Send");
  const told = await bobs[0].hear("told");
  await bobs[0].ok(`tell guest#${told.tag} Thanks`);
  await see(page.getByRole("dialog"), "Thanks");
  await click(page, "Close");
  await click(row, "Play bob");
  await click(page, "Send the challenge");
  await bobs[0].hear("challenge");
  assert.deepEqual((await bobs[1].ok("agenda")).agenda, []);

  await goHome(page);
  await click(page, "Challenge…");
  await page.getByLabel("Their name").fill("bobb");
  await click(page, "Send the challenge");
  await see(page, "Nobody is called bobb. Did you mean bob");
});

test("a banned account's browser cannot speak as a guest, or register", { timeout }, async (t) => {
  const server = await Server.start(t, trustNobody);
  const moderator = await appointModerator(server);
  const page = await server.visit("/");
  await become(page, "troll");
  await moderator.ok("moderate ban troll");
  await see(page, "Your account is banned.");
  await become(page, "troll2", "Go on as a guest");
  await sayInLobby(page, "I am back");
  await see(card(page, "Lobby"), "A moderator has silenced you");

  await page.reload();
  await click(page, "Log in");
  await page.getByLabel("Name").fill("troll3");
  await page.getByLabel("Password").fill("open sesame");
  await register(page);
  await see(page.getByRole("dialog"), "A moderator has silenced you");
  assert.deepEqual((await moderator.ok("chat")).chat, []);
});

test("a member logs in at an address where a guest is banned", { timeout }, async (t) => {
  const server = await Server.start(t, trustNobody);
  const moderator = await appointModerator(server);
  await server.client("name pest");
  await moderator.ok("moderate ban pest");
  const page = await server.visit("/");
  await see(page, "A moderator has banned a guest at your address");
  await become(page, "mod", "Log in");
  await gone(page, "banned a guest");
  await page.reload();
  await sayInLobby(page, "Good evening");
  await see(card(page, "Lobby").getByRole("log"), "Good evening");
});
