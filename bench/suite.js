// A suite with no model, beside the same tests in Playwright and in a bare Appium script. Each round
// runs every contender once, and all must leave the application in the same state.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { dealTables } from "../tests/apps/deal.js";
import { JOBS } from "../tests/apps/jobs.js";
import { suitePathOf } from "../tests/apps/suite_case.js";
import { control } from "../tests/apps/trial.js";
import { startBrowser } from "../tests/e2e/support/browser.js";
import { serve } from "../tests/e2e/support/http.js";
import { folder } from "../tests/e2e/support/programs.js";
import { withScope } from "../tests/e2e/support/scope.js";
import { spread } from "./lib/figures.js";
import { djangoCases, orderCases } from "./suite/cases.js";
import { runBareScript, runPlaywright, runWhytap, writeSuite } from "./suite/contenders.js";
import { profile } from "./suite/profile.js";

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
  return {
    url,
    cases: orderCases,
    suite: writeSuite(orderCases),
    reset: () => orders.splice(0),
    state: () => [...orders],
  };
}

/** Each case must start from the same records, so the site restores them at each sign-in. */
async function startDjango(scope) {
  const job = JOBS.find(({ id }) => id === "django/sign-in");
  const url = await job.app.start(scope);
  const copy = folder();
  cpSync(dirname(suitePathOf(job)), copy, { recursive: true });
  const start = { tables: dealTables(job, {}, 0), signedIn: false, againAtSignIn: true };
  return {
    url,
    cases: djangoCases,
    suite: suitePathOf(job, copy),
    reset: () => control(url, "reset", start),
    async state() {
      const { atSignIns, tables } = await control(url, "state");
      assert.equal(atSignIns.length, djangoCases.length);
      return [...atSignIns, tables].map((each) =>
        ["customers", "products", "invoices", "refunds"].map((name) => each[name]),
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
      await run(browser, app);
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
  const apps = { "A small page": startOrderPage, "The test bed's Django suite": startDjango };
  for (const [name, start] of Object.entries(apps)) {
    const app = await start(scope);
    console.log(name);
    await measure(browser, app);
    console.table(await profile(scope, browser, app));
  }
});
