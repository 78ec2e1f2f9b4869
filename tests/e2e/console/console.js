// The real cloud-console, and Chromium to look at it with.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { assertExit, awaitOutput, start } from "../support/programs.js";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 375, height: 740 };

class Console {
  address = "127.0.0.1:0";

  constructor(cloud, flags, env) {
    Object.assign(this, { cloud, flags, env });
  }

  /** Serves again at the same address, if it has served before. */
  async start() {
    const flags = ["--listen", this.address, "--cloud", this.cloud.address, ...this.flags];
    this.running = start("cloud-console", flags, this.env);
    const announcement = /listening on (\S+); open (\S+)\n/;
    [, this.address, this.url] = await awaitOutput(this.running, "stderr", announcement);
  }

  async stop() {
    if (this.running.child.kill()) assertExit(await this.running.ended, 0);
  }
}

export async function startConsole(scope, cloud, { flags = [], env } = {}) {
  const site = new Console(cloud, flags, env);
  await site.start();
  scope.after(() => site.stop());
  return site;
}

export async function startChromium(scope) {
  const onPath = () =>
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({
    executablePath: process.env.WHYTAP_CHROMIUM ?? onPath(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  scope.after(() => browser.close());
  return browser;
}

/**
 * A tab of a browser that has no cookies. The scope fails if the page throws, breaks its own
 * policy, opens an alert, or asks for anything that is not the Console's.
 */
export async function newTab(scope, browser, site, options) {
  const context = await browser.newContext({
    baseURL: site.url,
    viewport: DESKTOP,
    reducedMotion: "reduce",
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on(
    "dialog",
    (dialog) => faults.push(`an alert: ${dialog.message()}`) && dialog.dismiss(),
  );
  context.on(
    "console",
    (line) => /Security Policy|Trusted/.test(line.text()) && faults.push(line.text()),
  );
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== site.url) faults.push(request.url());
  });
  scope.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context.newPage();
}

export async function signIn(page, token) {
  await page.locator("input[type=password]").fill(token);
  await page.keyboard.press("Enter");
}

/** Opens `path` signed out, and signs in there as the holder of a token. */
export async function visit(scope, browser, site, path, { as = "reader", ...options } = {}) {
  const page = await newTab(scope, browser, site, options);
  await page.goto(path);
  await signIn(page, site.cloud.tokens[as]);
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  return page;
}

/** Waits until the text shows. */
export const shows = (within, text) =>
  within.getByText(text).filter({ visible: true }).first().waitFor();

/** Waits until there are exactly this many, and gives them. */
export async function counts(locator, count) {
  if (count > 0) await locator.nth(count - 1).waitFor({ state: "attached" });
  await locator.nth(count).waitFor({ state: "detached" });
  return locator.all();
}

export const press = (within, name) =>
  within.getByRole("button", { name, exact: true }).first().click();

/** Waits until the element's whole text is `expected`, or matches it. */
export async function reads(locator, expected) {
  const fits = (text) => (typeof expected === "string" ? text === expected : expected.test(text));
  const limit = Date.now() + 60_000;
  for (;;) {
    const text = (await locator.innerText()).trim();
    if (fits(text)) return;
    assert.ok(Date.now() < limit, `expected ${expected}, but it reads: ${text}`);
    await sleep(25);
  }
}

/** The next call of `method` reaches the service, but its reply does not reach the page. */
export const loseReply = (page, method) =>
  page.route(`**/${method}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });
