// A browser against the full screen, in a real telnet on a pseudo-terminal.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import xterm from "@xterm/headless";
import { Server, click, rowsOf, see, square } from "./harness.js";

const [BLACK, WHITE] = [16, 231];

function telnet(t, server) {
  const terminal = new xterm.Terminal({ cols: 80, rows: 24, allowProposedApi: true });
  const command = `stty cols 80 rows 24; exec telnet 127.0.0.1 ${server.port}`;
  const env = { ...process.env, TERM: "xterm-256color" };
  const client = spawn("script", ["-qfc", command, "/dev/null"], { env });
  t.after(() => client.kill());
  client.stdout.on("data", (bytes) => terminal.write(bytes));
  client.stdin.on("error", () => {});
  terminal.onData((answer) => client.stdin.write(answer));

  const line = (row) => terminal.buffer.active.getLine(row);
  const text = () =>
    Array.from({ length: 24 }, (_, row) => line(row).translateToString()).join("\n");
  const mark = (row, column) => {
    const cell = line(3 + 2 * row).getCell(5 + 4 * column);
    return cell.getChars() === "●" ? { [BLACK]: "B", [WHITE]: "W" }[cell.getFgColor()] : "-";
  };
  const eight = (make) => Array.from({ length: 8 }, (_, index) => make(index));
  return {
    press: (keys) => client.stdin.write(keys),
    rows: () => eight((row) => eight((column) => mark(row, column)).join("")),
    async see(wanted) {
      for (let tries = 0; !text().includes(wanted); tries++) {
        assert.ok(tries < 6_000, `never saw ${wanted} in\n${text()}`);
        await sleep(10);
      }
    },
  };
}

test("a browser plays a whole game against a screen", { timeout: 180_000 }, async (t) => {
  const server = await Server.start(t);
  const [page, screen, referee] = [
    await server.visit("/"),
    telnet(t, server),
    await server.client(),
  ];
  await page.getByLabel("Clock").selectOption("15+10");
  await click(page, "Play anyone");
  await screen.see("fliplog 1 ");
  screen.press("screen\r");
  await screen.see("1 Othello, 15+10");
  screen.press("\t\r");
  await screen.see("Waiting for Black");
  screen.press("say hello from a terminal\r");
  await see(page, "hello from a terminal");

  for (let now = await referee.ok("board 1"); now.turn; now = await referee.ok("board 1")) {
    // Tab goes to the first legal move, if the cursor is hidden.
    const [played] = (await referee.ok("1: L")).legal;
    if (now.turn === "white") screen.press("ping\r\t\r");
    else await square(page, `${played}, empty, playable`).click();
    await screen.see(`${String(now.moves + 1).padStart(2)}. ${played}`);
    await page.waitForFunction(
      (discs) => document.querySelectorAll(".cell:is(.black, .white)").length === discs,
      now.moves + 5,
    );
    const { board } = await referee.ok("board 1");
    assert.deepEqual([screen.rows(), await rowsOf(page)], [board, board]);
  }
  await screen.see("Game over");
  await see(page, /won|draw/i);
});
