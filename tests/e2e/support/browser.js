// The real Appium server with Chromium and TodoMVC, as scripts/demo-device starts them.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { serve } from "./http.js";
import { assertExit, folder, hostAgent, launch, ROOT, until } from "./programs.js";

/** Gives `{appium, app, phone_app, capabilities, flags, log}`; `flags` point host-agent at the device. */
export async function startBrowser(scope) {
  const dir = folder();
  const running = launch(join(ROOT, "scripts/demo-device"), [dir]);
  scope.after(() => running.child.kill() && running.ended);
  const ready = join(dir, "device.json");
  await until(() => {
    assert.ok(!running.over, running.stderr);
    return existsSync(ready);
  }, "the demo device");
  const device = JSON.parse(readFileSync(ready, "utf8"));
  return {
    ...device,
    wanted: JSON.parse(readFileSync(device.capabilities, "utf8")),
    flags: ["--appium", device.appium, "--capabilities", device.capabilities],
    log: () => readFileSync(join(dir, "appium.log"), "utf8"),
  };
}

/**
 * Stands between the agent and Appium, so that a test can see the page for itself. The script
 * `afterOpening` runs once --app has loaded, and `atEnd` just before the session ends; the latter's
 * value becomes `found`. `before(request)` may give a script to run before that request.
 */
export async function watchBrowser(scope, browser, { afterOpening, before, atEnd }) {
  const forward = async (method, path, body, headers) => {
    const reply = await fetch(browser.appium + path, {
      method,
      headers: { ...headers, "content-type": "application/json" },
      body: body ? JSON.stringify(body) : undefined,
    });
    return { status: reply.status, json: await reply.json() };
  };
  const execute = async (session, script) =>
    (await forward("POST", `${session}/execute/sync`, { script, args: [] })).json.value;

  const watcher = { requests: [] };
  const url = await serve(scope, async ({ method, path, body, headers }) => {
    const session = /^\/session\/[^/]+/.exec(path)?.[0];
    const { "x-appium-is-sensitive": sensitive } = headers;
    watcher.requests.push({ method, path, body });
    if (method === "DELETE" && atEnd) watcher.found = await execute(session, atEnd);
    const script = before?.({ method, path, body });
    if (script) await execute(session, script);
    const reply = await forward(
      method,
      path,
      body,
      sensitive && { "x-appium-is-sensitive": sensitive },
    );
    if (path.endsWith("/url") && afterOpening) await execute(session, afterOpening);
    return reply;
  });
  watcher.flags = ["--appium", url, "--capabilities", browser.capabilities];
  return watcher;
}

/** A session with no agent. Gives `id`, `post(path, body)`, which gives the reply's value, and `end()`. */
export async function openSession(browser) {
  const send = async (method, path, body) => {
    const headers = { "content-type": "application/json" };
    const reply = await fetch(browser.appium + path, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    const { value } = await reply.json();
    assert.ok(reply.ok, `${path}: ${value?.message}`);
    return value;
  };
  const { sessionId } = await send("POST", "/session", {
    capabilities: { alwaysMatch: browser.wanted },
  });
  return {
    id: sessionId,
    get: (path) => send("GET", `/session/${sessionId}${path}`),
    post: (path, body) => send("POST", `/session/${sessionId}${path}`, body),
    end: () => send("DELETE", `/session/${sessionId}`),
  };
}

/** The script with which host-agent reads a page. */
export async function readerScript(scope, browser) {
  const watcher = await watchBrowser(scope, browser, {});
  assertExit(await hostAgent(["screen", ...watcher.flags, "--app", browser.app]), 0);
  return watcher.requests.find(({ body }) => body?.script?.includes("readPage")).body.script;
}
