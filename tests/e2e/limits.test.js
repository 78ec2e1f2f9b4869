// The service's limits, as docs/limits.md states them, and clients or a database that are slow.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "./support/clients.js";
import { startCloud, startPostgres } from "./support/cloud.js";
import { startModel, tap } from "./support/model.js";
import { awaitOutput, launch, until } from "./support/programs.js";

const MIB = 1 << 20;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const decision = (task_id, step_index, more) => ({
  decision: { task_id, step_index, tool_name: "tap", ...more },
});
const succeeds = (promise) => promise.then(Boolean, () => false);

/** A Report stream that the service has answered. */
async function openReport({ host, metadata }, task_id) {
  const stream = host.Report(metadata).on("error", () => {});
  stream.write(decision(task_id, 1));
  await once(stream, "data");
  return stream;
}

test("a request past a limit is refused with the limit's name", async (t) => {
  const cloud = await startCloud(t, { env: (await startModel(t, () => tap(1))).env });
  await cloud.createToken("operator");
  const [host, operator] = ["host", "operator"].map((holder) => connect(t, cloud, holder).call);
  const text = (size) => "x".repeat(size);
  const submit = (more) => operator("tasks.SubmitTask", { goal: "Go", ...more });
  const put = (more) =>
    host("skills.PutSkill", { skill: { goal: "Go", steps: [{ tool_name: "tap" }], ...more } });
  const nested = (depth) =>
    `{"type":"object","a":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;
  const plan = (input_schema_json) =>
    host("host.Plan", { user_prompt: "u", tools: [{ name: "tap", input_schema_json }] });
  const parameters = (count) => {
    const names = times(count, (index) => `p${index}`);
    const wording = names.map((name) => `{{${name}}}`).join(" ");
    return put({ wording, parameters: names.map((name) => ({ name })) });
  };

  for (const [limit, send, words] of [
    [128, (size) => submit({ task_id: text(size) }), /task_id must be 1 to 128/],
    [16384, (size) => submit({ goal: text(size) }), /goal is longer than 16384 bytes/],
    [8192, (size) => submit({ app: text(size) }), /app must be at most 8192 bytes/],
    [32, (size) => submit({ labels: times(size, String) }), /labels must be at most 32/],
    [1000, (size) => host("tasks.SearchDecisions", { query: text(size) }), /at most 1000 bytes/],
    [16384, (size) => host("skills.SearchSkills", { query: text(size) }), /query.* 16384 bytes/],
    [8, parameters, /at most 8 parameters/],
    [2048, (depth) => plan(nested(depth)), /depth/],
  ]) {
    await send(limit);
    await assert.rejects(send(limit + 1), words);
  }
  await assert.rejects(put({ app: text(MIB / 4) }), /at most 256 KiB/);
  await assert.rejects(host("host.Heartbeat", { host: { name: text(MIB / 4) } }), /262144 bytes/);
  await assert.rejects(submit({ labels: times(100_001, () => "") }), /100000/);
  await assert.rejects(submit({ goal: text(32 * MIB) }), /RESOURCE_EXHAUSTED.*33554432/);
});

test("a compressed request is read, but only up to the limit on messages", async (t) => {
  const cloud = await startCloud(t);
  await cloud.createToken("operator");
  for (const algorithm of [1, 2]) {
    const options = { "grpc.default_compression_algorithm": algorithm };
    // grpc-js compresses only a channel's first request to this server.
    const call = (...args) => connect(t, cloud, "operator", options).call(...args);
    const goal = "Go on ".repeat(2000).trim();
    assert.equal((await call("tasks.SubmitTask", { goal })).task.goal, goal);
    const submit = (size) => call("tasks.SubmitTask", { goal: "x".repeat(size) });
    await assert.rejects(submit(32 * MIB - 100), /goal is longer/);
    await assert.rejects(submit(32 * MIB), /RESOURCE_EXHAUSTED.*33554432.*decompressed/);
  }
});

test("one token has room for 1,000 streams and the long polls of 64 devices", async (t) => {
  const cloud = await startCloud(t);
  const client = connect(t, cloud);
  const claims = times(64, (index) =>
    client.call("host.ClaimTask", { device: { name: `d${index}` }, wait_ms: 60_000 }),
  );
  const streams = await Promise.all(times(1000, (index) => openReport(client, `t${index}`)));
  await cloud.createToken("operator");
  const { call } = connect(t, cloud, "operator");
  await Promise.all(claims.map(() => call("tasks.SubmitTask", { goal: "Go" })));
  assert.equal(new Set((await Promise.all(claims)).map(({ task }) => task.task_id)).size, 64);
  for (const stream of streams) stream.cancel();
});

test("a token at its limit is refused, until a call ends, and no other token is", async (t) => {
  const held = [];
  const model = await startModel(t, () => new Promise((answer) => held.push(answer)));
  const env = { ...model.env, WHYTAP_MAX_STREAMS: "2", WHYTAP_MAX_REQUESTS: "1" };
  const cloud = await startCloud(t, { env });
  await cloud.createToken("host", "other");
  const [own, other] = ["host", "other"].map((holder) => connect(t, cloud, holder));

  const [first] = [await openReport(own, "a"), await openReport(own, "b")];
  await assert.rejects(openReport(own, "c"), /RESOURCE_EXHAUSTED.* 2 open streams \(--max-streams/);
  await openReport(other, "d");
  first.cancel();
  await until(() => succeeds(openReport(own, "c")));

  const tools = [{ name: "tap", input_schema_json: '{"type":"object"}' }];
  const plan = own.call("host.Plan", { user_prompt: "u", tools });
  await until(() => held.length > 0);
  const list = (client) => client.call("tasks.ListTasks", {});
  await assert.rejects(list(own), /RESOURCE_EXHAUSTED.* 1 requests in flight \(--max-requests/);
  await list(other);
  held[0](tap(1));
  await plan;
  await until(() => succeeds(list(own)));
});

test("streams that need no token cannot crowd out the others", async (t) => {
  const cloud = await startCloud(t);
  const client = connect(t, cloud);
  const watch = () => {
    const path = "/grpc.health.v1.Health/Watch";
    const stream = client.host.makeServerStreamRequest(path, Buffer.from, Buffer.from, []);
    const answered = once(stream, "data");
    stream.on("error", () => {});
    return answered;
  };
  await Promise.all(times(256, watch));
  await assert.rejects(watch(), /RESOURCE_EXHAUSTED.* 256 streams of this method/);
  await openReport(client, "t");
  assert.equal((await cloud.attempt("grpc.health.v1.Health/Check", {})).status, "OK");
});

test("a watcher that does not read is dropped, and so is a call with no request", async (t) => {
  const env = { WHYTAP_STALL_SECONDS: "2", WHYTAP_MAX_STREAMS: "1" };
  const cloud = await startCloud(t, { env });
  await cloud.report(times(40, (i) => decision("t", i + 1, { thinking: "x".repeat(100_000) })));
  const { tasks, metadata } = connect(t, cloud, "reader");
  const watcher = tasks.WatchTask({ task_id: "t" }, metadata);
  const dropped = once(watcher, "error");
  await once(watcher, "readable");

  const idle = tasks.makeBidiStreamRequest(tasks.GetTask.path, Buffer.from, Buffer.from, metadata);
  const stalled = /RESOURCE_EXHAUSTED.*stalled for the limit of 2 seconds/;
  await assert.rejects(idle.toArray(), stalled);
  const isSeatFree = async () =>
    (await cloud.attempt("TaskService/WatchTask", { task_id: "u" }, "reader")).status ===
    "NotFound";
  await until(isSeatFree);
  watcher.resume();
  assert.match((await dropped)[0].message, stalled);
});

test("while the database is stuck, the service takes no more than it has room for", async (t) => {
  const database = await (await startPostgres(t))();
  const cloud = await startCloud(t, { database });
  const { host, metadata } = connect(t, cloud);
  const brake = launch("psql", [database, "--no-psqlrc"]);
  t.after(() => brake.child.stdin.end());
  brake.child.stdin.write("BEGIN; LOCK planner_decision_log;\n");
  await awaitOutput(brake, "stdout", /LOCK TABLE/);

  const [count, thinking] = [256, randomBytes(MIB / 8).toString("hex")];
  const stream = host.Report(metadata);
  const responses = stream.toArray();
  let taken = 0;
  for (let step = 1; step <= count; step++)
    stream.write(decision("t", step, { thinking }), () => taken++);
  stream.end();
  for (let before = -1; taken !== before || taken === 0; await sleep(500)) before = taken;
  assert.ok(taken * thinking.length <= 32 * MIB, `${taken} of ${count} were taken`);

  brake.child.stdin.write("COMMIT;\n");
  assert.equal((await responses).at(-1).settled, count);
  assert.equal((await cloud.read("GetTask", { task_id: "t" })).task.stepCount, count);
});

test("while the database is stuck, many streams together take no more than the budget", async (t) => {
  const database = await (await startPostgres(t))();
  const cloud = await startCloud(t, { database, env: { WHYTAP_BUFFER_MIB: "128" } });
  const { host, metadata } = connect(t, cloud);
  const brake = launch("psql", [database, "--no-psqlrc"]);
  t.after(() => brake.child.stdin.end());
  brake.child.stdin.write("BEGIN; LOCK step_screenshot;\n");
  await awaitOutput(brake, "stdout", /LOCK TABLE/);

  const image = { media_type: "image/png", data: randomBytes(2 * MIB) };
  let taken = 0;
  const responses = times(30, (index) => {
    const stream = host.Report(metadata);
    const screenshot = { task_id: `t${index}`, step_index: 1, image };
    stream.end({ step_screenshot: screenshot }, () => taken++);
    return stream.toArray();
  });
  for (let before = -1; taken !== before || taken === 0; await sleep(500)) before = taken;
  assert.ok(taken <= 8, `${taken} screenshots of 2 MiB were taken, and a token's share is 16 MiB`);

  brake.child.stdin.write("COMMIT;\n");
  for (const each of await Promise.all(responses)) assert.equal(each.at(-1).settled, 1);
});

test("when too many of a token's streams wait, new ones are refused, and no other token's", async (t) => {
  const database = await (await startPostgres(t))();
  const cloud = await startCloud(t, { database, env: { WHYTAP_BUFFER_MIB: "128" } });
  await cloud.createToken("host", "other");
  const [own, other] = ["host", "other"].map((holder) => connect(t, cloud, holder));
  const brake = launch("psql", [database, "--no-psqlrc"]);
  t.after(() => brake.child.stdin.end());
  brake.child.stdin.write("BEGIN; LOCK step_screenshot;\n");
  await awaitOutput(brake, "stdout", /LOCK TABLE/);
  const send = ({ host, metadata }, event) => host.Report(metadata).end(event).toArray();

  // These take the token's 16 MiB, in which there is also room for 128 streams to wait.
  const image = { media_type: "image/png", data: randomBytes(2.9 * MIB) };
  const screenshot = (index) => ({ task_id: `large${index}`, step_index: 1, image });
  let taken = 0;
  const large = times(5, (index) =>
    own.host
      .Report(own.metadata)
      .end({ step_screenshot: screenshot(index) }, () => taken++)
      .toArray(),
  );
  await until(() => taken === large.length);
  const refusals = [];
  const small = times(140, (index) =>
    send(own, decision(`small${index}`, 1)).catch((fault) => void refusals.push(fault.message)),
  );
  await until(() => refusals.length >= 140 - 128);
  assert.match(refusals[0], /RESOURCE_EXHAUSTED.*--buffer-mib.*send the unacknowledged events/);
  assert.deepEqual(await other.host.Report(other.metadata).end().toArray(), []);

  brake.child.stdin.write("COMMIT;\n");
  const answered = (await Promise.all([...large, ...small])).filter(Boolean);
  assert.ok(answered.length > 100, `only ${answered.length} streams kept their place`);
  for (const responses of answered) assert.equal(responses.at(-1).settled, 1);
  assert.equal((await send(own, decision("later", 1))).at(-1).settled, 1);
});

test("watchers of one task each get every record once, whenever they join or leave", async (t) => {
  const cloud = await startCloud(t);
  await cloud.report([decision("t", 2), decision("doomed", 1)]);
  const { tasks, metadata } = connect(t, cloud, "reader");
  const watch = async (request) => {
    const stream = tasks.WatchTask(request, metadata);
    await once(stream, "readable");
    return stream;
  };
  const first = (await watch({ task_id: "t" })).on("error", () => {});
  const early = await Promise.all(times(100, () => watch({ task_id: "t" })));
  first.cancel();
  await cloud.report([decision("t", 1), decision("t", 3, { thinking: "x".repeat(100_000) })]);
  const late = await watch({ task_id: "t" });
  const partial = await watch({ task_id: "t", first_step: 3 });
  await cloud.report({ task_finished: { task_id: "t", status: "TASK_STATUS_FAILED" } });

  const seen = async (stream) =>
    (await stream.toArray()).map((event) => event.decision?.step_index ?? event.task.status);
  const [running, failed] = ["TASK_STATUS_RUNNING", "TASK_STATUS_FAILED"];
  for (const each of await Promise.all(early.map(seen)))
    assert.deepEqual(each, [running, 2, 1, 3, failed]);
  assert.deepEqual(await seen(late), [running, 1, 2, 3, failed]);
  assert.deepEqual(await seen(partial), [running, 3, failed]);

  await cloud.createToken("host", "stranger");
  const refused = await cloud.attempt("TaskService/WatchTask", { task_id: "doomed" }, "stranger");
  assert.deepEqual([refused.status, refused.responses], ["PermissionDenied", []]);

  const doomed = await Promise.all(times(3, () => watch({ task_id: "doomed" })));
  const endings = doomed.map((stream) => assert.rejects(seen(stream), /NOT_FOUND/));
  await cloud.order("DeleteTask", { task_id: "doomed" });
  await Promise.all(endings);
});
