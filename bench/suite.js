// A suite with no model, beside the same tests in Playwright and in a bare Appium script. Each round
// runs every contender once, and all must leave the application in the same state.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dealTables } from "../tests/apps/deal.js";
import { JOBS } from "../tests/apps/jobs.js";
import { startBrowser } from "../tests/e2e/support/browser.js";
import { serve } from "../tests/e2e/support/http.js";
import { withScope } from "../tests/e2e/support/scope.js";
import { spread } from "./lib/figures.js";
import { djangoCases, orderCases } from "./suite/cases.js";
import { runBareScript, runPlaywright, runWhytap } from "./suite/contenders.js";

const ROUNDS = Number(process.env.WHYTAP_BENCH_ROUNDS ?? 3);

const CONTENDERS = {
  Playwright: runPlaywright,
  "A bare Appium script": runBareScript,
  Whytap: runWhytap,
  "Whytap, --screenshots off": (...run) => runWhytap(...run, ["--screenshots", "off"]),
  "Whytap, --keep-session never": (...run) => runWhytap(...run, ["--keep-session", "never"]),
};

async function startOrderPage(scope) {
  const html = readFileSync(new URL("suite/order.html", import.meta.url));
  const orders = [];
  const url = await serve(scope, ({ path, body }) => {
    if (path === "/orders") orders.push(body);
    return { type: "text/html", bytes: path === "/" ? html : "" };
  });
  return { url, cases: orderCases, reset: () => orders.splice(0), state: () => [...orders] };
}

async function startDjango(scope) {
  const job = JOBS.find(({ id }) => id === "django/sign-in");
  const url = await job.app.start(scope);
  const body = JSON.stringify({ tables: dealTables(job, {}, 0), signedIn: false });
  return {
    url,
    cases: djangoCases,
    reset: () => fetch(`${url}/test-bed/reset`, { method: "POST", body }),
    async state() {
      const { tables } = await (await fetch(`${url}/test-bed/state`)).json();
      return JSON.stringify([tables.customers, tables.products, tables.invoices], (key, value) =>
        key === "id" ? undefined : value,
      );
    },
  };
}

async function measure(browser, app) {
  const rounds = [];
  let firstState;
  for (let number = 0; number < ROUNDS; number++) {
    const round = {};
    const entries = Object.entries(CONTENDERS);
    for (const [name, run] of number % 2 ? entries.reverse() : entries) {
      await app.reset();
      const start = performance.now();
      await run(browser, app.url, app.cases);
      round[name] = (performance.now() - start) / 1000;
      firstState ??= await app.state();
      assert.deepEqual(await app.state(), firstState, name);
    }
    rounds.push(round);
  }
  const figures = (name) => ({
    Seconds: spread(rounds.map((round) => round[name])),
    "Times Playwright": spread(rounds.map((round) => round[name] / round.Playwright)),
    "Times the script": spread(rounds.map((round) => round[name] / round["A bare Appium script"])),
  });
  console.table(Object.fromEntries(Object.keys(CONTENDERS).map((name) => [name, figures(name)])));
}

await withScope(async (scope) => {
  const browser = await startBrowser(scope);
  console.log("A small page");
  await measure(browser, await startOrderPage(scope));
  console.log("Django's admin");
  await measure(browser, await startDjango(scope));
});
