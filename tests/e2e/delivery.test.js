// The two transports, and how records get from the journal to the cloud.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import test from "node:test";
import { startLink, targetOf } from "../faults/link.js";
import { FILLABLE_DISK, fillDisk } from "../faults/machine.js";
import { startCloud } from "./support/cloud.js";
import { closedAddress } from "./support/http.js";
import { finish, inTurn, startModel, tap } from "./support/model.js";
import { startPhone } from "./support/phone.js";
import { assertExit, awaitOutput, folder, hostAgent, start } from "./support/programs.js";

const twoSteps = ({ history }) =>
  history.length === 0
    ? { ...tap(2), text: "canary rationale", thinking: "canary thinking" }
    : finish({ summary: "canary summary" });

/** A host with a phone and a state folder. Its model is given to it, or else to its cloud. */
async function setUp(t, { direct, script = twoSteps }) {
  const [phone, model] = await Promise.all([startPhone(t), startModel(t, script)]);
  const cloud = await startCloud(t, { env: direct ? {} : model.env });
  const env = {
    ...cloud.hostEnv,
    ...(direct && { ...model.env, AI_PLANNER_TRANSPORT: "direct" }),
    WHYTAP_STATE_DIR: folder(),
  };
  const command = ["run", "Count up", "--json", "--no-skills", ...phone.flags];
  const begin = (id, args = [], more = {}) =>
    start("host-agent", [...command, "--task-id", id, ...args], {
      ...env,
      ...more,
    });
  const stored = async (task_id) => (await cloud.read("ListDecisions", { task_id })).decisions;
  return { phone, model, cloud, env, begin, stored, run: (...args) => begin(...args).ended };
}

test("both transports give the same steps, and on one the host has no key", async (t) => {
  const results = [];
  for (const direct of [false, true]) {
    const { run, model, stored } = await setUp(t, { direct });
    const { json } = assertExit(await run("t", direct ? ["--report-decisions"] : []), 0);
    assert.equal(model.requests[0].headers.authorization, "Bearer scripted-provider-key");
    const decisions = (await stored("t")).map(({ latencyMs, decidedAt, ...rest }) => rest);
    results.push({ json, decisions });
  }
  assert.deepEqual(results[0], results[1]);
  assert.equal(results[0].decisions[0].thinking, "canary thinking");
});

test("a direct host reports only that a task started and how it ended", async (t) => {
  const { run, cloud } = await setUp(t, { direct: true });
  assert.equal(assertExit(await run("t"), 0).json.undelivered, 0);
  assert.deepEqual(await cloud.read("ListDecisions", { task_id: "t" }), {
    history: "HISTORY_NOT_REPORTED",
  });
  const { task } = await cloud.read("GetTask", { task_id: "t" });
  assert.deepEqual([task.goal, task.status], ["Count up", "TASK_STATUS_SUCCEEDED"]);
  await cloud.stop();
  assert.doesNotMatch(readFileSync(cloud.env.WHYTAP_DATABASE, "latin1"), /canary|WEBP/);
});

test("records wait in the journal until flush or the next run delivers them", async (t) => {
  const { run, cloud, env, stored } = await setUp(t, { direct: true });
  await cloud.stop();
  const offline = assertExit(
    await run("first", ["--report-decisions"]),
    0,
    /undelivered records: 10.*flush/,
  );
  assert.equal(offline.json.undelivered, 10);
  const flush = () => hostAgent(["flush", "--json", "--cloud-timeout", "1"], env);
  assert.deepEqual(assertExit(await flush(), 3, /the cloud at 127/).json, { undelivered: 10 });

  await cloud.start();
  assert.deepEqual(assertExit(await flush(), 0).json, { undelivered: 0 });
  assert.equal((await stored("first")).length, 2);

  const refused = await run("second", ["--report-decisions"], { WHYTAP_TOKEN: "wrong" });
  assertExit(refused, 0, /check WHYTAP_TOKEN/);
  assert.equal(assertExit(await run("third"), 0).json.undelivered, 0);
  assert.equal((await stored("second")).length, 2);
});

test("a cloud that never answers holds no step up", async (t) => {
  const sockets = [];
  const silent = createServer((socket) => sockets.push(socket.on("error", () => {})));
  await once(silent.listen(0, "127.0.0.1"), "listening");
  t.after(() => silent.close() && sockets.map((socket) => socket.destroy()));
  const { run } = await setUp(t, { direct: true });
  const WHYTAP_CLOUD = `127.0.0.1:${silent.address().port}`;
  const { json } = assertExit(await run("t", ["--report-decisions"], { WHYTAP_CLOUD }), 0);
  assert.deepEqual([json.steps.length, json.undelivered], [2, 10]);
});

test("a task goes on across a restart of the cloud, with each decision stored once", async (t) => {
  const script = inTurn(
    tap(2),
    () => host.cloud.stop("SIGKILL").then(() => tap(2)),
    tap(2),
    finish(),
  );
  const host = await setUp(t, { script });
  const running = host.begin("t", ["--cloud-timeout", "120"]);
  await awaitOutput(running, "stderr", /the cloud is unavailable/);
  await host.cloud.start();

  assertExit(await running.ended, 0);
  assert.deepEqual(host.phone.taps, ["More", "More"]);
  assert.deepEqual(
    (await host.stored("t")).map((each) => each.stepIndex),
    [1, 2, 3],
  );
});

test("what cannot be used on the cloud transport is named, with exit 3", async (t) => {
  const { run, cloud } = await setUp(t, {});
  assertExit(
    await run("a", [], { WHYTAP_TOKEN: cloud.tokens.reader }),
    3,
    /role host.*WHYTAP_TOKEN/,
  );
  for (const [id, env, message] of [
    [
      "b",
      { OPENAI_BASE_URL: `http://${await closedAddress()}` },
      /the cloud at .*model.*127\.0\.0\.1/,
    ],
    ["c", {}, /cloud-service has no model/],
  ]) {
    assertExit(await run(id, [], (await startCloud(t, { env })).hostEnv), 3, message);
  }
  await cloud.stop();
  const { json } = assertExit(await run("d", ["--cloud-timeout", "1"]), 3, /cloud-service serve/);
  assert.deepEqual([json.status, json.undelivered], ["error", 2]);
});

test("a task id that the journal or the cloud knows is refused before any action", async (t) => {
  const { run, cloud, phone } = await setUp(t, { direct: true });
  await cloud.createToken("host", "other");
  await cloud.report({ task_started: { task_id: "theirs" } }, "other");
  assertExit(await run("mine"), 0);
  const requests = phone.requests.length;

  assertExit(await run("theirs"), 2, /--task-id: the cloud already has/);
  assertExit(await run("mine", [], { WHYTAP_STATE_DIR: folder() }), 2, /the cloud already has/);
  assertExit(await run("mine", [], { WHYTAP_CLOUD: "" }), 2, /the journal already has/);
  assert.equal(phone.requests.length, requests);
});

test("a record that the cloud refuses is kept and shown, and blocks nothing", async (t) => {
  const { run, cloud, env, stored } = await setUp(t, { direct: true });
  const away = { WHYTAP_TOKEN: "wrong" };
  await run("clash", ["--report-decisions"], away);
  await run("after", ["--report-decisions"], away);
  await cloud.report({ decision: { task_id: "clash", step_index: 1, tool_name: "other" } });

  assertExit(await hostAgent(["flush"], env), 0, /refused 1 record/);
  assert.equal((await stored("after")).length, 2);
  assert.match((await hostAgent(["show", "clash"], env)).stdout, /not stored +a different/);
});

test("an oversized decision is cut and marked, and a paid miss is in the history", async (t) => {
  const script = inTurn({ text: "no call" }, finish({}, { thinking: "é".repeat(3 << 20) }));
  const { run, stored, cloud } = await setUp(t, { script });
  assert.equal(assertExit(await run("t"), 0).json.undelivered, 0);
  const [{ thinking, forced, userPrompt }] = await stored("t");
  assert.match(thinking.slice(-20), /^é+… \[cut\]$/);
  assert.deepEqual([forced, userPrompt.endsWith("</screen>\n")], [true, true]);
  const { misses } = await cloud.read("ListModelMisses", { task_id: "t" });
  assert.deepEqual(
    misses.map((miss) => [miss.stepIndex, miss.reply, miss.usage.inputTokens]),
    [[1, "no call", 100]],
  );
});

test("two hosts that share a journal each deliver their own tasks", async (t) => {
  const script = ({ history }) => (history.length < 12 ? tap(2) : finish());
  const { run, cloud, stored } = await setUp(t, { script });
  await cloud.createToken("host", "second");
  const other = await startPhone(t);
  await Promise.all([run("a"), run("b", other.flags, { WHYTAP_TOKEN: cloud.tokens.second })]);
  for (const [task_id, host] of [
    ["a", "host"],
    ["b", "second"],
  ]) {
    assert.equal((await cloud.read("GetTask", { task_id })).task.host, host);
    assert.equal((await stored(task_id)).length, 13);
  }
});

test("flush leaves the records of another host's task for that host", async (t) => {
  const { run, cloud, env } = await setUp(t, { direct: true });
  await cloud.createToken("host", "second");
  await run("t", [], { WHYTAP_TOKEN: "wrong" });
  await cloud.report({ decision: { task_id: "t", step_index: 9, tool_name: "tap" } }, "second");
  assertExit(await hostAgent(["flush"], env), 3, /that host's token/);
  assertExit(await hostAgent(["flush"], { ...env, WHYTAP_TOKEN: cloud.tokens.second }), 0);
  await cloud.reaches("t", "SUCCEEDED");
});

test("a task that its own host reports just after another adopted it goes back", async (t) => {
  const { run, cloud, env, stored } = await setUp(t, { direct: true });
  await cloud.createToken("host", "second");
  await run("t", ["--report-decisions"], { WHYTAP_CLOUD: await closedAddress() });

  const link = await startLink(t, () => targetOf(cloud.address));
  const asSecond = { ...env, WHYTAP_TOKEN: cloud.tokens.second };
  const adopter = start("host-agent", ["flush"], { ...asSecond, WHYTAP_CLOUD: link.address });
  const isAdopted = link.trap({ pattern: /Count up/, patience: 60_000 }, (connection) => {
    connection.cut();
    adopter.child.kill("SIGKILL");
  });
  assert.ok(await isAdopted);
  await cloud.report({ decision: { task_id: "t", step_index: 9, tool_name: "tap" } });

  assertExit(await hostAgent(["flush"], asSecond), 3, /that host's token/);
  assertExit(await hostAgent(["flush"], env), 0);
  assert.equal((await stored("t")).length, 3);
});

test("an agent whose journal cannot be written stops before it acts", async (t) => {
  let disk;
  const script = inTurn(tap(2), () => {
    disk = fillDisk(host.env.WHYTAP_STATE_DIR);
    return tap(3);
  });
  const host = await setUp(t, { direct: true, script });
  const stopped = await host.run("t", ["--report-decisions"], FILLABLE_DISK);
  assertExit(stopped, 3, /cannot write the journal: .*disk is full/);
  assert.deepEqual([stopped.json.status, host.phone.taps], ["error", ["More"]]);
  assertExit(await host.run("next", [], FILLABLE_DISK), 3, /journal/);
  assert.equal(host.phone.count(/POST .*session$/), 1);

  disk.free();
  assertExit(await hostAgent(["flush"], host.env), 0);
  assert.equal((await host.stored("t")).length, 1);
});

test("a damaged journal is set aside unchanged, and the run goes on", async (t) => {
  const { run, env } = await setUp(t, { direct: true });
  const bytes = Buffer.alloc(8192, "no journal");
  writeFileSync(`${env.WHYTAP_STATE_DIR}/journal.db`, bytes);
  const { stderr } = assertExit(await run("t"), 0, /the journal is damaged/);
  assert.deepEqual(readFileSync(/kept as (\S+journal\.db)/.exec(stderr)[1]), bytes);
});
