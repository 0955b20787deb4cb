// The real server, clients on plain TCP, and a browser: Chromium, or Firefox if FLIPLOG_TEST_BROWSER
// is "firefox". It is found on the PATH, or in CHROMIUM or FIREFOX.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

const target =
  process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));
const BINARY = process.env.FLIPLOG ?? join(target, "debug", "fliplog");
const downloadsPath = mkdtempSync(join(tmpdir(), "fliplog-"));
let browser;

const find = (...names) =>
  execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")])
    .toString()
    .trim();

export const isFirefox = process.env.FLIPLOG_TEST_BROWSER === "firefox";
export const PHONE = { viewport: { width: 375, height: 667 } };

before(async () => {
  // That channel drives an unpatched Firefox, over WebDriver BiDi. Playwright's version is pinned,
  // since from 1.65 on it sends a command that Firefox 153 lacks.
  browser = await (isFirefox
    ? firefox.launch({
        channel: "moz-firefox",
        downloadsPath,
        executablePath: process.env.FIREFOX ?? find("firefox-esr", "firefox"),
      })
    : chromium.launch({
        // The shell is the same engine with no window to draw, and takes much less time.
        executablePath: process.env.CHROMIUM ?? find("chromium-headless-shell", "chromium"),
        downloadsPath,
        args: ["--disable-gpu", "--disable-quic"],
      }));
});
after(async () => {
  await browser.close();
  rmSync(downloadsPath, { recursive: true, force: true });
});

/** Takes the text of the next file that is saved. Playwright is not told of it by Firefox. */
export async function downloaded() {
  for (;;) {
    const name = readdirSync(downloadsPath).find((it) => !/\.(part|crdownload)$/.test(it));
    const text = name && readFileSync(join(downloadsPath, name), "utf8");
    if (text) {
      rmSync(join(downloadsPath, name));
      return text;
    }
    await sleep(50, null, { ref: false });
  }
}

function lineReader(input) {
  const lines = on(
    createInterface({ input }).on("error", () => {}),
    "line",
    { close: ["close"] },
  );
  return async () => (await lines.next()).value?.[0];
}

/** A way to the server's HTTP port that can be made slow, or be stalled. */
class Link {
  lagMs = 0;
  sockets = [];
  #held = null;
  #losesReplies = false;

  static async open(server) {
    const link = new Link();
    const { sockets } = link;
    const relay = createServer((near) => {
      const far = connect(Number(new URL(server.url).port), "127.0.0.1");
      sockets.push(near, far);
      link.#pipe(near, far);
      link.#pipe(far, near, () => link.#losesReplies);
    });
    await once(relay.listen(0, "127.0.0.1"), "listening");
    server.test.after(() => {
      for (const socket of sockets) socket.destroy();
      relay.close();
    });
    link.url = `http://127.0.0.1:${relay.address().port}`;
    return link;
  }

  #pipe(from, to, isLost = () => false) {
    let passed = Promise.resolve();
    const pass = (act) => {
      const due = Promise.all([passed, this.#held, this.lagMs && sleep(this.lagMs)]);
      passed = due.then(act);
    };
    from.on("data", (data) => isLost() || pass(() => to.write(data)));
    from.on("close", () => pass(() => to.end())).on("error", () => {});
  }

  /** Nothing reaches the browser until `cut`. */
  loseReplies() {
    this.#losesReplies = true;
  }

  cut() {
    for (const socket of this.sockets.splice(0)) socket.destroy();
    this.#losesReplies = false;
  }

  /** Nothing passes until the function that it gives is called. */
  stall() {
    let release;
    this.#held = new Promise((resolve) => (release = resolve));
    return release;
  }
}

export class Server {
  #ports = ["127.0.0.1:0", "127.0.0.1:0"];
  #child;

  /** `flags` is given the folder in which it may make files. */
  static async start(test, flags = () => []) {
    const server = new Server();
    server.test = test;
    server.home = mkdtempSync(join(tmpdir(), "fliplog-"));
    server.flags = flags(server.home);
    server.data = join(server.home, "data");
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
    const next = lineReader(socket);
    const news = [];
    const client = {
      async ask(line) {
        socket.write(`${line}\n`);
        for (;;) {
          const message = JSON.parse(await next());
          if ("ok" in message) return message;
          news.push(message);
        }
      },
      /** The test fails if the command is refused. */
      async ok(line) {
        const reply = await client.ask(line);
        assert.equal(reply.ok, true, `${line}: ${reply.message}`);
        return reply;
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

  link() {
    return Link.open(this);
  }

  /**
   * A tab in a browser of its own, or in that of the tab `beside`. The test fails if it throws,
   * breaks the policy, or asks elsewhere. It says yes to a question unless `page.agrees` is false.
   */
  async visit(path, { link: { url } = this, beside, ...options } = {}) {
    const context =
      beside?.context() ?? (await browser.newContext({ ignoreHTTPSErrors: true, ...options }));
    const page = await context.newPage();
    const faults = [];
    page.agrees = true;
    page.questions = [];
    page.on("pageerror", (error) => {
      // Firefox reports a server that is down in this way too.
      if (!/^Firefox can’t establish|^The connection to .* was interrupted/.test(error.message))
        faults.push(error.stack);
    });
    page.on("console", (line) => {
      if (/Content.Security|Trusted/i.test(line.text())) faults.push(line.text());
    });
    page.on("request", (request) => {
      if (!request.url().includes(url)) faults.push(request.url());
    });
    page.on("dialog", (dialog) => {
      if (dialog.type() === "confirm") page.questions.push(dialog.message());
      else faults.push(dialog.message());
      return page.agrees ? dialog.accept() : dialog.dismiss();
    });
    this.test.after(async () => {
      if (!beside) await context.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(url + path);
    return page;
  }
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const click = (page, name) => button(page, name).click();
export const see = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
export const gone = (page, text) =>
  page.getByText(text).filter({ visible: true }).first().waitFor({ state: "detached" });
export const card = (page, name) =>
  page.locator(".card", { has: page.getByRole("heading", { name, exact: true }) });
export const goHome = (page) => page.getByRole("link", { name: "fliplog" }).click();

/** Goes on from the dialog for logging in, with the name and the password that it holds. */
export async function register(page) {
  const password = await page.getByLabel("Password").inputValue();
  await click(page, "Register…");
  await page.getByLabel("The same again").fill(password);
  await page.keyboard.press("Enter");
}

/** `way` is the dialog's button. */
export async function become(page, name, way = "Register") {
  await click(page, "Log in");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill(name);
  await dialog.getByLabel("Password").fill("open sesame");
  await (way === "Register" ? register(page) : click(dialog, way));
  await page.locator("#account").getByText(name).waitFor();
}

export async function sayInLobby(page, text) {
  await page.bringToFront();
  await page.getByLabel("Message to the lobby").fill(text);
  await click(page, "Say");
}

/** `choice` is a button of the menu that opens from the name before this line of chat. */
export async function chooseForLine(page, text, choice) {
  await page.bringToFront();
  await page.getByRole("log").locator("p", { hasText: text }).getByRole("button").click();
  await click(page.getByRole("dialog").last(), choice);
}

export async function moderateLine(page, text, measure) {
  await chooseForLine(page, text, "Moderate");
  await page.getByLabel("Measure").selectOption(measure);
  await click(page, "Do it");
  await page.getByLabel("Measure").waitFor({ state: "detached" });
}

/** Whether all of it is on the screen, with nothing over its middle. */
/** Why the element cannot be seen whole, or null if it can. */
const whyOutOfSightNow = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    if (top < 0 || left < 0 || bottom > innerHeight + 1 || right > innerWidth + 1)
      return `spans ${left}, ${top} to ${right}, ${bottom} in ${innerWidth} by ${innerHeight}`;
    const over = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return element.contains(over) ? null : `is under ${over?.outerHTML.slice(0, 200)}`;
  });

/** The page may be about to take a new size, or to replace the element, so this looks again. */
async function whyOutOfSight(locator) {
  for (let looks = 1; ; looks += 1) {
    const why = await whyOutOfSightNow(locator);
    if (why === null || looks === 20) return why;
    await sleep(100);
  }
}

export const isInSight = async (locator) => (await whyOutOfSight(locator)) === null;

export async function assertInSight(...locators) {
  for (const locator of locators) {
    await locator.waitFor();
    // A button that has just appeared takes no press for a moment.
    await locator.evaluate((it) =>
      Promise.allSettled(it.getAnimations().map(({ finished }) => finished)),
    );
    const why = await whyOutOfSight(locator);
    assert.ok(why === null, `${locator} ${why}`);
  }
}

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

/** Opens a private game, and gives the command with which a friend joins it. */
export async function invite(page) {
  await click(page, "Invite a friend");
  return page.locator("code", { hasText: "invite" }).textContent();
}

export const isTooWide = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
