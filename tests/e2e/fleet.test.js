// `host-agent serve` and the queue.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { startBrowser } from "./support/browser.js";
import { startCampaign } from "./support/campaign.js";
import { psql, sqliteDatabase, startCloud, startPostgres } from "./support/cloud.js";
import { startBalancer, startHost } from "./support/fleet.js";
import { serve } from "./support/http.js";
import { finish, inTurn, startModel, tap, type } from "./support/model.js";
import { refusal, startPhone } from "./support/phone.js";
import {
  assertExit,
  awaitOutput,
  cloudService,
  file,
  hostAgent,
  launch,
  start,
  until,
} from "./support/programs.js";

const newPostgres = await startPostgres(test);
const oneTap = ({ history }) => (history.length > 0 ? finish() : tap(2));

/** A reply that the test gives when it chooses: `asked` tells that the model is waiting. */
function held(reply) {
  const hold = () => {
    hold.asked = true;
    return new Promise((resolve) => {
      hold.release = () => resolve(reply);
    });
  };
  return hold;
}

async function setUp(t, { script = oneTap, database, env, phone: overrides } = {}) {
  const [phone, model] = await Promise.all([startPhone(t, overrides), startModel(t, script)]);
  const cloud = await startCloud(t, { database, env: { ...model.env, ...env } });
  const submit = (task_id, more) => cloud.order("SubmitTask", { task_id, goal: "Go", ...more });
  const devices = async () => (await cloud.read("ListHosts", {})).hosts?.[0].devices ?? [];
  return { phone, model, cloud, submit, devices };
}

function watch(cloud, task_id) {
  const header = ["-H", `authorization: Bearer ${cloud.tokens.reader}`];
  const call = [
    "-d",
    JSON.stringify({ task_id }),
    cloud.address,
    "whytap.v1.TaskService/WatchTask",
  ];
  return launch("grpcurl", ["-plaintext", ...header, ...call], { input: "" });
}

/** What a watcher was sent, each as "task STATUS" or "kind step". */
const news = ({ stdout }) =>
  JSON.parse(`[${stdout.replaceAll("}\n{", "},{")}]`).map((event) => {
    const [[kind, record]] = Object.entries(event);
    return `${kind} ${record.stepIndex ?? record.status.replace("TASK_STATUS_", "")}`;
  });

test("a task from grpcurl runs on real Appium, is followed live, and stops when cancelled", async (t) => {
  const browser = await startBrowser(t);
  const second = held(type(2, "never typed"));
  const script = inTurn((view) => type(view.find("field"), "Buy milk", { submit: true }), second);
  const { cloud, submit, model } = await setUp(t, { script, database: await newPostgres() });
  await submit("t", { app: browser.app, platform: "PLATFORM_WEB" });
  const watcher = watch(await cloud.replicate(t), "t");
  await awaitOutput(watcher, "stdout", /QUEUED/);

  startHost(t, browser.flags, cloud.hostEnv);
  await awaitOutput(watcher, "stdout", /stepResult/);
  await until(() => second.asked);
  assert.match(model.requests[1].screen, /checkbox "Buy milk"/);
  await cloud.order("CancelTask", { task_id: "t" });

  const steps = ["decision 1", "stepResult 1", "stepVerdict 1"];
  assert.deepEqual(news(assertExit(await watcher.ended, 0)), [
    "task QUEUED",
    "task RUNNING",
    ...steps,
    "task CANCELLED",
  ]);
  assert.deepEqual(news(await watch(cloud, "t").ended), [
    "task CANCELLED",
    ...steps,
    "task CANCELLED",
  ]);

  await submit("file", { app: "file:///nowhere" });
  assert.match((await cloud.reaches("file", "ERROR")).summary, /must start with http/);
});

for (const [engine, newDatabase] of Object.entries({
  SQLite: sqliteDatabase,
  PostgreSQL: newPostgres,
})) {
  test(`${engine}: tasks go only to devices that suit them`, async (t) => {
    const { cloud, phone, submit, devices } = await setUp(t, { database: await newDatabase() });
    const tablet = await startPhone(t);
    const rack = [
      { name: "phone", appium: phone.url },
      {
        name: "tablet",
        appium: tablet.url,
        labels: ["big"],
        capabilities: { platformName: "Android" },
      },
    ];
    const flags = [
      "--devices",
      file("rack.json", JSON.stringify({ devices: rack })),
      "--capabilities",
      phone.capabilities,
    ];
    startHost(t, flags, cloud.hostEnv);
    await submit("ios", { platform: "PLATFORM_IOS" });
    for (const id of ["a", "b", "c"]) await submit(id, { goal: `Go ${id}`, labels: ["big"] });
    const task = await cloud.reaches("c", "SUCCEEDED");

    assert.deepEqual(
      [task.host, task.device, task.stepCount, task.usage.inputTokens],
      ["host", "tablet", 2, 200],
    );
    assert.deepEqual([phone.taps.length, tablet.taps.length], [0, 3]);
    const waiting = await cloud.reaches("ios", "QUEUED");
    assert.equal(waiting.waitingReason, "no device has the platform ios");
    const [host] = (await cloud.read("ListHosts", {})).hosts;
    assert.deepEqual([host.name, host.transport, host.online], ["host", "TRANSPORT_CLOUD", true]);
    await until(async () => (await devices()).every((device) => device.healthy && !device.taskId));
    assert.deepEqual((await devices())[1], {
      name: "tablet",
      platform: "PLATFORM_ANDROID",
      labels: ["big"],
      healthy: true,
      appliesOptions: true,
    });
  });

  test(`${engine}: a watcher gets records that arrive out of order, each once`, async (t) => {
    const cloud = await startCloud(t, { database: await newDatabase() });
    const decision = (step_index) => ({ decision: { task_id: "t", step_index, tool_name: "tap" } });
    await cloud.report(decision(3));
    const watcher = watch(cloud, "t");
    await awaitOutput(watcher, "stdout", /decision/);
    await cloud.report([
      decision(1),
      decision(3),
      decision(4),
      { task_finished: { task_id: "t", status: 4 } },
    ]);
    assert.deepEqual(news(await watcher.ended), [
      "task RUNNING",
      "decision 3",
      "decision 1",
      "decision 4",
      "task FAILED",
    ]);
  });
}

test("an unhealthy device takes no task until it is well, and a claim on it goes back", async (t) => {
  let fault = refusal(500, "unknown error", "the cable is out");
  const { cloud, phone, submit, devices } = await setUp(t, {
    env: { WHYTAP_LEASE_SECONDS: "3" },
    phone: { intercept: () => fault },
  });
  startHost(t, phone.flags, cloud.hostEnv);
  await submit("first");
  await until(async () => (await devices())[0]?.problem?.includes("the cable is out"));
  await cloud.reaches("first", "QUEUED");
  fault = undefined;
  await cloud.reaches("first", "SUCCEEDED");

  fault = { drop: true };
  await submit("second");
  await until(async () => !(await devices())[0].healthy);
  fault = undefined;
  await cloud.reaches("second", "SUCCEEDED");
  assert.equal(phone.taps.length, 2);
});

test("a device whose tasks end in a fault rests, and says why", async (t) => {
  const { cloud, phone, submit, devices } = await setUp(t);
  startHost(t, phone.flags, { ...cloud.hostEnv, AI_PLANNER_MODEL: "forbidden" });
  await submit("first");
  await cloud.reaches("first", "ERROR");
  await until(async () => (await devices())[0].problem?.includes("AI_PLANNER_MODEL"));
});

test("a wrong model key costs one task, and the rest wait until the model answers", async (t) => {
  const [phone, model] = await Promise.all([startPhone(t), startModel(t, oneTap)]);
  let [isKeyWrong, refusals] = [true, 0];
  const gateway = await serve(t, async ({ body }) => {
    if (isKeyWrong) {
      refusals++;
      return { status: 401, json: { error: { message: "Incorrect API key" } } };
    }
    const request = { method: "POST", body: JSON.stringify(body) };
    const reply = await fetch(`${model.env.OPENAI_BASE_URL}/chat/completions`, request);
    return { json: await reply.json() };
  });
  const cloud = await startCloud(t, { env: { ...model.env, OPENAI_BASE_URL: `${gateway}/v1` } });
  for (const task_id of ["a", "b", "c"])
    await cloud.order("SubmitTask", { task_id, goal: `Go ${task_id}` });
  startHost(t, phone.flags, cloud.hostEnv);
  await cloud.reaches("a", "ERROR");
  await until(() => refusals >= 4);
  assert.match((await cloud.reaches("b", "QUEUED")).waitingReason, /unhealthy/);
  assert.match((await cloud.read("ListHosts", {})).hosts[0].devices[0].problem, /OPENAI_API_KEY/);

  isKeyWrong = false;
  for (const task_id of ["b", "c"]) await cloud.reaches(task_id, "SUCCEEDED");
});

test("a task is not lost while its last records wait for the database", async (t) => {
  const database = await newPostgres();
  const env = { WHYTAP_LEASE_SECONDS: "3" };
  const { cloud, phone, submit } = await setUp(t, { database, env });
  const other = (step_index) =>
    cloud.report({ decision: { task_id: "other", step_index, tool_name: "tap" } });
  await other(1);
  const unlocked = psql(database, "SELECT 1 FROM task FOR UPDATE; SELECT pg_sleep(6)");
  await until(
    async () =>
      (await psql(
        database,
        "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'",
      )) === "1",
  );
  const stalled = other(2);
  await submit("t");
  startHost(t, phone.flags, cloud.hostEnv);
  await Promise.all([unlocked, stalled]);
  await cloud.reaches("t", "SUCCEEDED");
  assert.doesNotMatch(cloud.running.stderr, /is lost/);
});

test("a host takes up a rotated token from its file, in the middle of a task", async (t) => {
  const step = held(tap(2));
  const { cloud, phone, submit } = await setUp(t, {
    script: (view) => (step.asked ? oneTap(view) : step()),
  });
  const tokenFile = file("token", cloud.tokens.host);
  startHost(t, phone.flags, { WHYTAP_CLOUD: cloud.address, WHYTAP_TOKEN_FILE: tokenFile });
  await submit("t");
  await until(() => step.asked);

  const rotate = ["token", "rotate", "host", "--overlap-seconds", "5"];
  writeFileSync(tokenFile, assertExit(await cloudService(rotate, cloud.env), 0).stdout);
  assert.equal((await cloud.reaches("t", "SUCCEEDED")).host, "host");
  const old = await cloud.attempt("TaskService/ListTasks", {}, "host");
  assert.equal(old.status, "Unauthenticated");
  assert.deepEqual(phone.taps, ["More"]);
});

test("SIGTERM finishes the current step, reports, and takes no other task", async (t) => {
  const step = held(tap(2));
  const { cloud, phone, submit } = await setUp(t, { script: inTurn(step) });
  const host = startHost(t, phone.flags, cloud.hostEnv);
  await submit("first");
  await submit("second");
  await until(() => step.asked);
  const stopped = host.stop();
  await awaitOutput(host, "stderr", /stopping/);
  step.release();
  await stopped;

  const { task } = await cloud.read("GetTask", { task_id: "first" });
  assert.deepEqual(
    [task.status, task.stepCount, phone.taps],
    ["TASK_STATUS_CANCELLED", 1, ["More"]],
  );
  await cloud.reaches("second", "QUEUED");
});

for (const [seconds, status] of [
  ["600", "SUCCEEDED"],
  ["1", "CANCELLED"],
]) {
  test(`with --drain-seconds ${seconds}, a task that SIGTERM finds running is ${status}`, async (t) => {
    const step = held(tap(2));
    const { cloud, phone, submit } = await setUp(t, { script: inTurn(step, finish()) });
    const host = startHost(t, [...phone.flags, "--drain-seconds", seconds], cloud.hostEnv);
    await submit("first");
    await submit("second");
    await until(() => step.asked);
    const stopped = host.stop();
    await awaitOutput(host, "stderr", seconds === "1" ? /finished its step/ : /seconds to finish/);
    step.release();
    await stopped;
    assert.equal(
      (await cloud.read("GetTask", { task_id: "first" })).task.status,
      `TASK_STATUS_${status}`,
    );
    await cloud.reaches("second", "QUEUED");
  });
}

test("a host that is cut off stops acting, its task is lost, and its late finish replaces that", async (t) => {
  const step = held(tap(2));
  const { cloud, phone, model, submit } = await setUp(t, {
    script: inTurn(step, finish()),
    env: { WHYTAP_LEASE_SECONDS: "3" },
  });
  const link = await startBalancer(t, [cloud]);
  const env = {
    ...cloud.hostEnv,
    ...model.env,
    WHYTAP_CLOUD: link.address,
    AI_PLANNER_TRANSPORT: "direct",
  };
  const host = startHost(t, [...phone.flags, "--report-decisions"], env);
  await submit("t");
  await until(() => step.asked);
  link.isCut = true;
  await cloud.reaches("t", "LOST");
  step.release();
  await awaitOutput(host, "stderr", /could not renew its lease/);

  link.mend();
  assert.match((await cloud.reaches("t", "ERROR")).summary, /lease/);
  await submit("next");
  await cloud.reaches("next", "SUCCEEDED");
  assert.deepEqual(phone.taps, []);
});

test("a task outlives many leases while it is renewed, and stops when it is deleted", async (t) => {
  const step = held(tap(2));
  const { cloud, phone, submit } = await setUp(t, {
    script: inTurn(step),
    env: { WHYTAP_LEASE_SECONDS: "3", WHYTAP_METRICS: "127.0.0.1:0" },
  });
  const host = startHost(t, phone.flags, cloud.hostEnv);
  await submit("t");
  const [url] = /http:\S+\/metrics/.exec(cloud.running.stderr);
  await until(async () =>
    /method="RenewLease",code="0"\} 1[0-9]/.test(await (await fetch(url)).text()),
  );
  await cloud.reaches("t", "RUNNING");
  await cloud.order("DeleteTask", { task_id: "t" });
  await awaitOutput(host, "stderr", /task t: error/);
  assert.deepEqual(phone.taps, []);
});

test("a task of `run` can be cancelled, and is lost after a long silence", async (t) => {
  const env = { WHYTAP_SILENCE_SECONDS: "3", WHYTAP_LEASE_SECONDS: "3" };
  const { cloud, phone } = await setUp(t, { script: () => new Promise(() => {}), env });
  const begin = async (id) => {
    const running = start(
      "host-agent",
      ["run", "Go", "--task-id", id, ...phone.flags],
      cloud.hostEnv,
    );
    await cloud.reaches(id, "RUNNING");
    return running;
  };
  const [alive, killed] = [await begin("alive"), await begin("killed")];
  killed.child.kill("SIGKILL");
  await cloud.reaches("killed", "LOST");
  await cloud.order("CancelTask", { task_id: "alive" });
  assertExit(await alive.ended, 130, /an operator cancelled it/);
  await cloud.reaches("alive", "CANCELLED");
});

test("a task of `run` records its app, platform and device, and no key from a URL", async (t) => {
  const { cloud, phone } = await setUp(t, { script: () => finish() });
  const capabilities = file("pixel.json", '{"platformName": "Android", "udid": "pixel-7"}');
  for (const [task_id, app, recorded] of [
    ["app", "com.example", "com.example"],
    ["link", "https://ada:secret@example.test/cart?key=secret", "https://example.test/cart"],
  ]) {
    const flags = ["--appium", phone.url, "--capabilities", capabilities, "--app", app];
    await hostAgent(["run", "Go", "--no-skills", "--task-id", task_id, ...flags], cloud.hostEnv);
    const { task } = await cloud.read("GetTask", { task_id });
    assert.deepEqual(
      [task.app, task.platform, task.device],
      [recorded, "PLATFORM_ANDROID", "pixel-7"],
    );
  }
});

test("a task of `run` stops when it is deleted", async (t) => {
  const step = held(tap(2));
  const { cloud, phone } = await setUp(t, { script: inTurn(step) });
  const args = ["run", "Go", "--task-id", "t", ...phone.flags];
  const running = start("host-agent", args, cloud.hostEnv);
  await cloud.reaches("t", "RUNNING");
  await until(() => step.asked);
  await cloud.order("DeleteTask", { task_id: "t" });
  assertExit(await running.ended, 130, /an operator cancelled it/);
  assert.deepEqual(phone.taps, []);
});

test("a submitted goal with a secret that the host lacks ends before any action", async (t) => {
  const { cloud, phone, submit } = await setUp(t);
  startHost(t, phone.flags, cloud.hostEnv);
  await submit("t", { goal: "Type {{secret:PIN}}" });
  assert.match((await cloud.reaches("t", "ERROR")).summary, /WHYTAP_SECRET_PIN is not set/);
  assert.deepEqual(phone.taps, []);
});

test("every task runs exactly once while one of two replicas is killed", async (t) => {
  const campaign = await startCampaign(t, { hosts: 2, devices: 6 });
  const { wrong, begunAtKill } = await campaign.runWithKill(90);
  assert.deepEqual(wrong, []);
  assert.ok(begunAtKill < 90);
});

test("a bad submission or devices file is refused with the name of what is wrong", async (t) => {
  const { cloud, phone, submit } = await setUp(t);
  await submit("taken");
  for (const [request, status, message] of [
    [{ goal: " " }, "InvalidArgument", /goal is empty/],
    [{ goal: "x".repeat(20_000) }, "InvalidArgument", /goal is longer/],
    [{ goal: "Go", task_id: "a/b" }, "InvalidArgument", /^task_id/],
    [{ goal: "Go", labels: ["a,b"] }, "InvalidArgument", /^labels/],
    [{ goal: "Go", platform: 9 }, "InvalidArgument", /^platform/],
    [{ goal: "Another", task_id: "taken" }, "AlreadyExists", /^task_id/],
  ]) {
    const answer = await cloud.attempt("TaskService/SubmitTask", request, "operator");
    assert.equal(answer.status, status);
    assert.match(answer.message, message);
  }
  for (const [content, message] of [
    ['{"devices": [\n{,}]}', /rack\.json: line 2/],
    ['{"devices": []}', /at least one device/],
    ['[{"lables": []}]', /device 1: "lables" is not a key of a device/],
    ['[{"name": "a"}, {"name": "a"}]', /device 2: device 1 has the name a too/],
    ['[{"labels": "big"}]', /labels must be a list/],
    ['[{"appium": "here"}]', /appium must be a URL/],
    ['[{"capabilities": "none.json"}]', /cannot read .*none\.json/],
  ]) {
    const args = ["serve", ...phone.flags, "--devices", file("rack.json", content)];
    assertExit(await hostAgent(args, cloud.hostEnv), 2, message);
  }
  assertExit(await hostAgent(["serve", ...phone.flags]), 2, /--cloud/);
  const outside = ["serve", ...phone.flags, "--app", "a.b", "--allow", "c.d"];
  assertExit(await hostAgent(outside, cloud.hostEnv), 2, /app of device-1 is not among/);
  assert.deepEqual(phone.requests, []);
});

test("an idle host gives up its stream, and reports the next task on a new one", async (t) => {
  const { phone, cloud, submit } = await setUp(t, { env: { WHYTAP_METRICS: "127.0.0.1:0" } });
  const [url] = /http:\S+\/metrics/.exec(cloud.running.stderr);
  const ended = async () =>
    /method="Report",code="0"\} (\d+)/.exec(await (await fetch(url)).text())?.[1];
  startHost(t, phone.flags, cloud.hostEnv);
  await submit("first");
  await cloud.reaches("first", "SUCCEEDED");
  const before = await ended();
  await until(async () => (await ended()) !== before);
  await submit("second");
  await cloud.reaches("second", "SUCCEEDED");
});
