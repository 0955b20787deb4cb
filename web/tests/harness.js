// The real server, clients on plain TCP, and the Chromium that is on the PATH or in CHROMIUM.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const target =
  process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));
const BINARY = process.env.FLIPLOG ?? join(target, "debug", "fliplog");
let browser;

before(async () => {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});
after(() => browser.close());

function lineReader(input) {
  const lines = on(
    createInterface({ input }).on("error", () => {}),
    "line",
    { close: ["close"] },
  );
  return async () => (await lines.next()).value?.[0];
}

export class Server {
  #ports = ["127.0.0.1:0", "127.0.0.1:0"];
  #child;

  /** `flags` is given the folder in which it may make files. */
  static async start(test, flags = () => []) {
    const server = Object.assign(new Server(), {
      test,
      home: mkdtempSync(join(tmpdir(), "fliplog-")),
    });
    [server.flags, server.data] = [flags(server.home), join(server.home, "data")];
    test.after(async () => {
      await server.kill();
      rmSync(server.home, { recursive: true });
    });
    await server.launch();
    return server;
  }

  /** After the first time, on the same ports. */
  async launch() {
    const flags = [
      "--listen",
      this.#ports[0],
      "--http",
      this.#ports[1],
      "--data",
      this.data,
      ...this.flags,
    ];
    this.#child = spawn(BINARY, ["serve", ...flags], { stdio: ["ignore", "pipe", "ignore"] });
    const next = lineReader(this.#child.stdout);
    this.#ports = [await next(), await next()].map((line) => line.split(" on ")[1]);
    this.url = `${this.flags.includes("--tls-cert") ? "https" : "http"}://${this.#ports[1]}`;
    this.port = Number(this.#ports[0].split(":")[1]);
  }

  async kill() {
    if (this.#child.kill("SIGKILL")) await once(this.#child, "exit");
  }

  run(command, input) {
    return execFileSync(BINARY, [...command, "--data", this.data], { input }).toString();
  }

  /** A client in `style json`, which first sends these commands. */
  async client(...commands) {
    const socket = connect(this.port, "127.0.0.1").on("error", () => {});
    const [next, news] = [lineReader(socket), []];
    const client = {
      async ok(line) {
        socket.write(`${line}\n`);
        for (;;) {
          const message = JSON.parse(await next());
          if (!("ok" in message)) news.push(message);
          else return assert.equal(message.ok, true, `${line}: ${message.message}`) ?? message;
        }
      },
      /** Takes the first event or notice of one of these names. */
      async hear(...names) {
        for (;;) {
          const message = news.shift() ?? JSON.parse(await next());
          if (names.includes(message.event ?? message.notice)) return message;
        }
      },
    };
    await next();
    for (const command of ["style json", ...commands]) await client.ok(command);
    return client;
  }

  /** A tab in a browser of its own. The test fails if it throws, breaks the policy, or asks elsewhere. */
  async visit(path, options = {}) {
    const context = await browser.newContext({ ignoreHTTPSErrors: true, ...options });
    const [page, faults] = [await context.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on(
      "console",
      (line) => /Content.Security|Trusted/i.test(line.text()) && faults.push(line.text()),
    );
    page.on(
      "request",
      (request) => request.url().startsWith(this.url) || faults.push(request.url()),
    );
    page.on("dialog", (dialog) =>
      dialog.type() === "confirm" ? dialog.accept() : faults.push(dialog.message()),
    );
    this.test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(this.url + path);
    return page;
  }
}

export const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const see = (page, text) => page.getByText(text).first().waitFor();
export const square = (page, label) => page.getByRole("gridcell", { name: label });

/** The board as a screen reader is told it, in the protocol's own marks. */
export async function rowsOf(page) {
  const labels = await page
    .getByRole("gridcell")
    .evaluateAll((cells) => cells.map((cell) => cell.ariaLabel));
  const marks = labels.map(
    (label) => ({ black: "B", white: "W", spotted: "*" })[label.split(", ")[1]] ?? "-",
  );
  return marks.join("").match(new RegExp(`.{${Math.sqrt(marks.length)}}`, "g"));
}
