// Where a suite's time goes: Whytap runs it through a proxy that times each request to Appium.
import { serve } from "../../tests/e2e/support/http.js";
import { runWhytap } from "./contenders.js";

const BETWEEN = "In the agent: pictures, the journal, and waiting for a steady screen";

/** chromedriver holds a request until a page has loaded, and a new page has no reader yet. */
function kindOf({ path, body }, reply) {
  const isRead = body?.script?.includes("Symbol.for(arguments[0])");
  if (path.endsWith("/screenshot")) return "Screenshots";
  if (isRead && reply.value !== "") return "Reading the page";
  if (isRead || /\/(url|actions|sync)$/.test(path)) return "Actions, and the pages that they load";
  return "Starting, cleaning and ending the session";
}

export async function profile(scope, browser, app) {
  const kinds = {};
  const count = (kind, milliseconds) => {
    kinds[kind] ??= { count: 0, milliseconds: 0 };
    kinds[kind].count++;
    kinds[kind].milliseconds += milliseconds;
  };
  let answeredAt;
  const proxy = await serve(scope, async (request) => {
    const start = performance.now();
    count(BETWEEN, start - answeredAt);
    const reply = await fetch(browser.appium + request.path, {
      method: request.method,
      headers: { "content-type": "application/json" },
      body: request.raw || undefined,
    });
    const json = await reply.json();
    answeredAt = performance.now();
    count(kindOf(request, json), answeredAt - start);
    return { status: reply.status, json };
  });

  await app.reset();
  answeredAt = performance.now();
  await runWhytap({ flags: ["--appium", proxy, "--capabilities", browser.capabilities] }, app);
  const total = Object.values(kinds).reduce((sum, { milliseconds }) => sum + milliseconds, 0);
  return Object.entries(kinds).map(([kind, { count, milliseconds }]) => ({
    kind,
    count,
    "ms each": Math.round(milliseconds / count),
    "% of the time": Math.round((100 * milliseconds) / total),
  }));
}
