// A suite's cases share a session only where the next one starts as clean as in a new session.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import test from "node:test";
import { startBrowser, watchBrowser } from "./support/browser.js";
import { assertExit, file, folder, hostAgent, ROOT } from "./support/programs.js";
import { startSettings } from "./support/settings.js";

const browser = await startBrowser(test);
const PAGE = readFileSync(join(ROOT, "tests/e2e/pages/leftovers.html"));
const OTHER_TAB = `<h1>Other tab</h1><script>
  const tabs = new BroadcastChannel("tabs");
  tabs.onmessage = () => tabs.postMessage("me");
</script>`;

/** Adds to `visits` what each load of the page finds in the browser. */
async function startSite(t, visits) {
  let isCached = true;
  const server = createServer(async (request, response) => {
    const send = (type, body, headers) =>
      response.writeHead(200, { "content-type": type, ...headers }).end(body);
    switch (request.url) {
      case "/found":
        visits.push({ ...(await json(request)), sentCookie: request.headers.cookie, isCached });
        isCached = true;
        return send("text/plain", "");
      case "/cached":
        isCached = false;
        return send("text/plain", "", { "cache-control": "max-age=3600" });
      case "/sign-in":
        return send("text/plain", "", { "set-cookie": "server=1; HttpOnly; Max-Age=3600" });
      case "/worker.js":
        return send("text/javascript", "");
      default:
        return send("text/html", request.url === "/other-tab" ? OTHER_TAB : PAGE);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

const ready = { check: { shows: "Ready", timeout: 60 } };
const store = [ready, { tap: "Store" }, { check: { shows: "Stored", timeout: 60 } }];

/** Gives how many sessions the suite started. */
async function runCases(t, cases, { flags = [], device = browser } = {}) {
  const watcher = await watchBrowser(t, device, {});
  const named = cases.map((each, index) => ({ name: `Case ${index + 1}`, ...each }));
  const suite = file("suite.yaml", JSON.stringify({ cases: named }));
  assertExit(await hostAgent(["suite", suite, ...watcher.flags, ...flags]), 0);
  const count = (wanted) => watcher.requests.filter(wanted).length;
  const started = count(({ path }) => path === "/session");
  assert.equal(
    count(({ method }) => method === "DELETE"),
    started,
  );
  return started;
}

test("a kept browser has no cookie, storage, cache, history or permission of any site", async (t) => {
  const visits = [];
  const [first, second] = [await startSite(t, visits), await startSite(t, visits)];
  const refuseLocation = { set_permission: { permission: "location", allow: false } };
  const sessions = await runCases(t, [
    { app: first, steps: [...store, refuseLocation, { open_url: second }, ...store] },
    { app: first, steps: [ready] },
    { app: second, steps: [ready] },
  ]);
  assert.equal(sessions, 1);
  const [inNewSession, inSameCase, ...inLaterCases] = visits;
  assert.notEqual(inNewSession.location, "denied");
  assert.match(inSameCase.sentCookie, /server=1/);
  assert.deepEqual(inLaterCases, [inNewSession, inNewSession]);
});

test("a case that leaves a tab, a dialog or HTTP credentials ends its session", async (t) => {
  const visits = [];
  const app = await startSite(t, visits);
  const withUser = `${app.replace("//", "//ana:pass@")}other-tab`;
  const sessions = await runCases(t, [
    { app, steps: [ready, { tap: "Open a tab" }, { check: { shows: "Other tab" } }] },
    { app, steps: [ready, { tap: "Open a dialog" }, { check: { shows: "Still open" } }] },
    { app, steps: [ready, { open_url: withUser }, { check: { shows: "Other tab" } }] },
    { app, steps: [ready] },
  ]);
  assert.equal(sessions, 4);
  assert.deepEqual(visits, Array(4).fill(visits[0]));
});

test("a profile that the user has named is never erased", async (t) => {
  const visits = [];
  const app = await startSite(t, visits);
  const wanted = structuredClone(browser.wanted);
  wanted["goog:chromeOptions"].args.push(`--user-data-dir=${folder()}`);
  const device = { ...browser, capabilities: file("own.json", JSON.stringify(wanted)) };
  const cases = [
    { app, steps: store },
    { app, steps: [ready] },
  ];
  assert.equal(await runCases(t, cases, { device }), 2);
  assert.equal(visits[1].databases, 1);
});

test("--keep-session never starts a browser for each case", async (t) => {
  const app = await startSite(t, []);
  const cases = Array(2).fill({ app, steps: [ready] });
  assert.equal(await runCases(t, cases, { flags: ["--keep-session", "never"] }), 2);
});

test("a phone's session is kept only on request, and its app is then restarted", async (t) => {
  const { phone, flags } = await startSettings(t);
  const cases = ["One", "Two"].map((name) => ({ name, steps: [{ check: { shows: "Display" } }] }));
  const suite = file("suite.yaml", JSON.stringify({ app: "test.settings", cases }));
  const run = async (...more) => {
    phone.requests.length = 0;
    assertExit(await hostAgent(["suite", suite, ...flags, ...more]), 0);
    const stops = phone.requests.filter(({ body }) => body?.script === "mobile: terminateApp");
    return {
      started: phone.count(/POST \/session$/),
      ended: phone.count(/DELETE/),
      stops: stops.length,
    };
  };
  assert.deepEqual(await run(), { started: 2, ended: 2, stops: 0 });
  assert.deepEqual(await run("--keep-session", "always"), { started: 1, ended: 1, stops: 1 });
});
