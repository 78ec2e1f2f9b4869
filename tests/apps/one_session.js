// Spares each run the start of a browser, which takes nearly half of its time. It stands between the
// agent and Appium, keeps one session, and gives each run a new tab with no cookies or stored data.
// Unlike a suite between its cases, it leaves the HTTP cache and the permissions.
import { openSession } from "../e2e/support/browser.js";
import { serve } from "../e2e/support/http.js";

async function empty(session) {
  const devtools = (cmd, params = {}) => session.post("/goog/cdp/execute", { cmd, params });
  const { targetInfos } = await devtools("Target.getTargets");
  const { handle } = await session.post("/window/new", { type: "tab" });
  await session.post("/window", { handle });
  for (const { targetId, type } of targetInfos) {
    if (type === "page") await devtools("Target.closeTarget", { targetId });
  }
  await devtools("Page.bringToFront");
  await devtools("Storage.clearDataForOrigin", { origin: "*", storageTypes: "all" });
}

/** Gives `browser` with the address of a server that hands out the same session again and again. */
export async function withOneSession(scope, browser) {
  let session;
  scope.after(() => session?.end());

  /** A browser with an open dialog cannot be emptied. */
  async function release() {
    try {
      await empty(session);
    } catch {
      await session.end();
      session = undefined;
    }
  }

  const appium = await serve(scope, async ({ method, path, raw }) => {
    if (path === "/session") {
      session ??= await openSession(browser);
      return { json: { value: { sessionId: session.id, capabilities: {} } } };
    }
    if (method === "DELETE") {
      await release();
      return { json: { value: null } };
    }
    const headers = { "content-type": "application/json" };
    const reply = await fetch(browser.appium + path, { method, headers, body: raw || undefined });
    return { status: reply.status, bytes: await reply.text() };
  });
  return {
    ...browser,
    appium,
    flags: ["--appium", appium, "--capabilities", browser.capabilities],
  };
}
