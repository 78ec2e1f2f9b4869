// `host-agent mcp` on a scripted phone, with the official SDK's client.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { startCloud } from "./support/cloud.js";
import { connectMcp } from "./support/mcp.js";
import { finish, startModel, tap } from "./support/model.js";
import { refusal, startPhone } from "./support/phone.js";
import { assertExit, BIN, folder, hostAgent, launch, until } from "./support/programs.js";
import { knowSettings, startSettings } from "./support/settings.js";

test("its device tools are the planner's, and a call that is refused reaches no device", async (t) => {
  const [app, model] = await Promise.all([startSettings(t), startModel(t, () => finish())]);
  assertExit(await hostAgent(["run", "Look", ...app.flags, "--vision", "always"], model.env), 0);
  const { client, call } = await connectMcp(t, app.flags);
  const { tools } = await client.listTools();
  const { remember: _, ...planners } = model.requests[0].tools;
  for (const [name, schema] of Object.entries(planners)) {
    assert.deepEqual(tools.find((tool) => tool.name === name)?.inputSchema, schema, name);
  }
  assert.equal(app.phone.count(/POST \/session$/), 1);

  const refusals = [
    ["tap", tap(2).args, /read_screen first/],
    ["tap", { element: 2 }, /purpose.*expected_outcome/],
    ["tap_point", { ...tap(2).args, x: 0, y: 0 }, /screenshot/],
    ["run_goal", { goal: "Turn on dark mode" }, /API_KEY/],
    ["run_skill", { skill: "unknown" }, /skill/],
    ["task_history", { task_id: "unknown" }, /no task/],
  ];
  for (const [name, args, message] of refusals) {
    const { isError, text } = await call(name, args);
    assert.ok(isError && message.test(text), text);
  }
  await assert.rejects(call("explode", {}), /no such tool/);
  assert.deepEqual(app.taps, []);
});

test("each action is a decision, and a task that is left open is cancelled", async (t) => {
  const [app, cloud] = await Promise.all([startSettings(t), startCloud(t)]);
  const { client, call, perform } = await connectMcp(t, app.flags, cloud.hostEnv);
  const first = await call("read_screen", { screenshot: true });
  assert.equal(first.content[1].mimeType, "image/png");
  const second = await perform(tap(first.find("button", "Display")));
  const [, task_id] = /Task (\S+) has started/.exec(second.text);
  const missed = await call("tap", { ...tap(99).args, previous_outcome: "met" });
  assert.ok(missed.isError && missed.find("switch", "Rotate"), missed.text);

  const { steps } = (await call("task_history", { task_id })).structuredContent;
  assert.deepEqual(
    steps.map((step) => [step.source, step.arguments, step.purpose, step.outcome]),
    [
      ["client", { element: 3 }, "to tap", "met"],
      ["client", { element: 99 }, "to tap", "not_met"],
    ],
  );
  await client.close();
  const task = await cloud.reaches(task_id, "CANCELLED");
  assert.deepEqual([task.goal, task.stepCount], ["Steps by the MCP client tester", 2]);
  assert.equal(app.phone.count(/DELETE/), 1);
});

test("goals and skills run in the same session, tell their progress, and can be cancelled", async (t) => {
  const app = await startSettings(t);
  const model = await startModel(t, (view) =>
    view.goal === "Hang" ? new Promise(() => {}) : knowSettings(view),
  );
  const { client, call } = await connectMcp(t, app.flags, model.env);
  const told = [];
  const run = await call(
    "run_goal",
    { goal: "Turn on dark mode" },
    { onprogress: ({ progress }) => Number.isInteger(progress) && told.push(progress) },
  );
  assert.deepEqual([run.structuredContent.status, told.slice(0, 2)], ["succeeded", [1, 2]]);
  assert.deepEqual(run.find("switch", "Dark theme").state, ["checked"]);

  const [{ skill }] = (await call("find_skills", { goal: "dark" })).structuredContent.skills;
  assert.ok((await call("run_skill", { skill })).isError, "it starts on another page");
  app.reset();
  assert.equal((await call("run_skill", { skill })).structuredContent.model_calls, 0);
  assert.deepEqual(app.taps, ["Display", "Dark theme"]);

  const stop = new AbortController();
  const hanging = call("run_goal", { goal: "Hang" }, { signal: stop.signal });
  await until(() => model.requests.at(-1).goal === "Hang");
  await client.ping();
  stop.abort();
  await assert.rejects(hanging);
  assert.ok((await call("read_screen", {})).find("switch", "Rotate"));
  assert.equal(app.phone.count(/POST \/session$/), 1);
});

test("a session that Appium has ended is replaced at the next call", async (t) => {
  const app = await startSettings(t);
  const { call } = await connectMcp(t, app.flags);
  const { intercept } = app.phone;
  for (const [name, args] of [
    ["read_screen", {}],
    ["tap", tap(2).args],
  ]) {
    await call("read_screen", {});
    app.phone.intercept = ({ path }) => {
      if (!path.endsWith("/session")) return refusal(404, "invalid session id");
      app.phone.intercept = intercept;
    };
    assert.match((await call(name, args)).text, /ended the session/);
    assert.ok((await call("read_screen", {})).find("button", "Display"));
  }
  assert.equal(app.phone.count(/POST \/session$/), 3);
});

test("numbers from a screen that the client was not shown are never used", async (t) => {
  const app = await startSettings(t);
  const { call } = await connectMcp(t, app.flags);
  const network = (await call("read_screen", {})).find("button", "Network");
  app.page = "Display";
  assert.match((await call("start_task", { goal: "Type {{secret:PIN}}" })).text, /secret PIN/);
  assert.match((await call("tap", tap(network).args)).text, /read_screen first/);
  assert.deepEqual(app.taps, []);
});

test("a screen outside --allow is neither shown nor touched", async (t) => {
  const app = await startSettings(t);
  const { call } = await connectMcp(t, [...app.flags, "--allow", "test.other"]);
  const { text, content } = await call("read_screen", { screenshot: true });
  assert.deepEqual([/Display/.test(text), content.length], [false, 1]);
  assert.ok((await call("tap", tap(2).args)).isError);
  assert.deepEqual(app.taps, []);
});

test("a client is told of progress while a session takes long to start", async (t) => {
  const told = [];
  const intercept = async ({ path }) => {
    if (path === "/session") await until(() => told.length > 0, "a notification");
  };
  const phone = await startPhone(t, { intercept });
  const { call } = await connectMcp(t, phone.flags);
  const screen = await call("read_screen", {}, { onprogress: (each) => told.push(each.progress) });
  assert.ok(screen.find("button", "More") && told[0] > 0 && told[0] < 1);
});

test("a client of the revision that has no handshake is served", async (t) => {
  const phone = await startPhone(t);
  const request = (method, params, version = "2026-07-28") => {
    const _meta = { "io.modelcontextprotocol/protocolVersion": version };
    return JSON.stringify({ jsonrpc: "2.0", id: method, method, params: { ...params, _meta } });
  };
  const input = [
    request("server/discover"),
    request("tools/list"),
    request("tools/call", { name: "read_screen" }),
    request("tools/list", {}, "2099-01-01"),
  ].join("\n");
  const options = { env: { HOME: folder() }, input };
  const { stdout } = assertExit(
    await launch(join(BIN, "host-agent"), ["mcp", ...phone.flags], options).ended,
    0,
  );
  const [found, listed, called, refused] = stdout.trim().split("\n").map(JSON.parse);
  assert.ok(found.result.supportedVersions.includes("2026-07-28"));
  for (const { result } of [found, listed, called]) assert.equal(result.resultType, "complete");
  assert.deepEqual([listed.result.ttlMs, listed.result.cacheScope], [0, "private"]);
  assert.match(called.result.content[0].text, /button "More"/);
  assert.deepEqual(
    [refused.error.code, refused.error.data],
    [-32022, { supported: found.result.supportedVersions, requested: "2099-01-01" }],
  );
});

test("a bad line is answered, and never ends the session", async () => {
  const lines = [
    "{",
    "[]",
    "x".repeat(5 << 20),
    '{"method": "notifications/new"}',
    "",
    '{"id": 1, "method": "resources/list"}',
    '{"id": "2", "method": "initialize", "params": {"protocolVersion": "1999"}}',
  ];
  const env = { HOME: folder() };
  const { stdout } = assertExit(
    await launch(join(BIN, "host-agent"), ["mcp"], { env, input: lines.join("\r\n") }).ended,
    0,
  );
  assert.deepEqual(
    stdout
      .trim()
      .split("\n")
      .map(JSON.parse)
      .map(({ id, error, result }) => [id, error?.code ?? result.protocolVersion]),
    [
      [null, -32700],
      [null, -32600],
      [null, -32700],
      [1, -32601],
      ["2", "2025-11-25"],
    ],
  );
});
