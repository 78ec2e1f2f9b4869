// cloud-service as its gRPC clients see it, on both engines.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { promisify } from "node:util";
import { connect } from "./support/clients.js";
import { grpcurl, psql, sqliteDatabase, startCloud, startPostgres } from "./support/cloud.js";
import { inTurn, startModel, tap } from "./support/model.js";
import { assertExit, cloudService, launch, ROOT } from "./support/programs.js";

const newPostgres = await startPostgres(test);
const ENGINES = { SQLite: sqliteDatabase, PostgreSQL: newPostgres };

const decision = (task_id, step_index, more) => ({
  decision: { task_id, step_index, tool_name: "tap", ...more },
});

test("grpcurl lists and describes the API with no proto file and no token", async (t) => {
  const { address } = await startCloud(t);
  const ask = async (...args) => assertExit(await grpcurl([address, ...args]), 0).stdout;
  assert.match(await ask("list"), /grpc.health.v1.Health\n.*HostService\n.*TaskService/s);
  assert.match(await ask("describe"), /rpc Report \( stream .whytap.v1.ReportRequest \)/);
  assert.match(
    await ask("describe", "whytap.v1.PlannerDecisionRecord"),
    /Counts from 1.*string purpose/s,
  );
  assert.match(await ask("describe", "whytap.v1.TaskService.GetTask"), /is a method/);
  assert.match((await grpcurl([address, "describe", "whytap.v1.Tas"])).stderr, /not found/);
  for (const version of ["v1", "v1alpha"]) {
    const method = `grpc.reflection.${version}.ServerReflection/ServerReflectionInfo`;
    const reply = await grpcurl(["-d", '{"list_services": ""}', address, method]);
    assert.match(reply.stdout, /whytap.v1.HostService/);
  }
});

test("a grpc-js client reports a decision and reads it back", async (t) => {
  const { host, tasks, metadata } = connect(t, await startCloud(t));
  const stream = host.Report(metadata);
  stream.write(decision("js", 1, { rationale: "half \ud83d of an emoji", purpose: "" }));
  assert.deepEqual(await once(stream, "data"), [{ settled: 1, rejections: [] }]);
  stream.end();

  const { decisions } = await promisify(tasks.ListDecisions).call(
    tasks,
    { task_id: "js" },
    metadata,
  );
  assert.match(decisions[0].rationale, /^half \uFFFD+ of an emoji$/);
  assert.deepEqual([decisions[0].purpose, decisions[0].thinking], ["", undefined]);
});

test("malformed and oversized requests are rejections that leave the stream open", async (t) => {
  const { host, metadata } = connect(t, await startCloud(t));
  const { path, requestSerialize, responseDeserialize } = host.Report;
  const stream = host.makeBidiStreamRequest(path, (bytes) => bytes, responseDeserialize, metadata);
  stream.write(Buffer.from([0x0a, 0x7f]));
  stream.write(requestSerialize(decision("t", 1, { thinking: "x".repeat(5 << 20) })));
  stream.write(requestSerialize({}));
  stream.end(requestSerialize(decision("t", 1)));

  const responses = await stream.toArray();
  const rejections = responses.flatMap((response) => response.rejections);
  assert.equal(responses.at(-1).settled, 4);
  assert.deepEqual(
    rejections.map((rejection) => rejection.index),
    [0, 1, 2],
  );
  assert.match(rejections[1].reason, /the limit is 3145728/);
});

for (const [engine, newDatabase] of Object.entries(ENGINES)) {
  test(`${engine}: a stream is settled in order, with a rejection for each bad event`, async (t) => {
    const cloud = await startCloud(t, { database: await newDatabase() });
    await cloud.createToken("host", "other");
    await cloud.report(decision("theirs", 1), "other");
    const { settled, rejections } = await cloud.report([
      decision("t", 2, { rationale: "before\0after" }),
      decision("t", 1, { rationale: "\\u0000" }),
      decision("t", 1, { rationale: "\\u0000" }),
      decision("t", 1, { rationale: "changed" }),
      decision("bad id", 1),
      decision("theirs", 2),
      ...Array.from({ length: 300 }, (_, i) => decision("t", i + 3)),
    ]);
    assert.equal(settled, 306);
    assert.deepEqual(
      rejections.map((rejection) => rejection.index),
      [3, 4, 5],
    );

    const { decisions } = await cloud.read("ListDecisions", { task_id: "t", page_size: 1000 });
    assert.equal(decisions.length, 302);
    assert.deepEqual(decisions.slice(0, 3), [
      { taskId: "t", stepIndex: 1, toolName: "tap", rationale: "\\u0000" },
      { taskId: "t", stepIndex: 2, toolName: "tap", rationale: "before\uFFFDafter" },
      { taskId: "t", stepIndex: 3, toolName: "tap" },
    ]);
  });

  test(`${engine}: what was acknowledged survives kill -9`, async (t) => {
    const cloud = await startCloud(t, { database: await newDatabase() });
    const { host, metadata } = connect(t, cloud);
    const stream = host.Report(metadata).on("error", () => {});
    for (let step = 1; step <= 900; step++) stream.write(decision("t", step));
    const [{ settled }] = await once(stream, "data");
    await cloud.stop("SIGKILL");
    await cloud.start();
    const { decisions } = await cloud.read("ListDecisions", { task_id: "t", page_size: 1000 });
    assert.equal(decisions[settled - 1].stepIndex, settled);
  });

  test(`${engine}: rows from migration 1 are served with the four fields null`, async (t) => {
    const database = await newDatabase();
    assertExit(await cloudService(["migrate", "--to", "1"], { WHYTAP_DATABASE: database }), 0);
    const insert = `INSERT INTO planner_decision_log (task_id, step_index, user_prompt, tool_name)
                    VALUES ('old', 1, 'a prompt', 'tap')`;
    if (engine === "PostgreSQL") await psql(database, insert);
    else assertExit(await launch("sqlite3", [database, insert]).ended, 0);

    const cloud = await startCloud(t, { database });
    assert.deepEqual((await cloud.read("ListDecisions", { task_id: "old" })).decisions, [
      { taskId: "old", stepIndex: 1, userPrompt: "a prompt", toolName: "tap" },
    ]);
  });
}

test("purpose and expected outcome go to readers and the owner, and to no other host", async (t) => {
  const cloud = await startCloud(t);
  await cloud.createToken("host", "other");
  await cloud.report(decision("t", 1, { purpose: "why", expected_outcome: "what" }));
  for (const holder of ["host", "reader"]) {
    const { decisions } = await cloud.read("ListDecisions", { task_id: "t" }, holder);
    assert.deepEqual([decisions[0].purpose, decisions[0].expectedOutcome], ["why", "what"]);
  }
  for (const method of [
    "GetTask",
    "ListDecisions",
    "ListModelMisses",
    "GetScreenshot",
    "WatchTask",
  ]) {
    const status = async (task_id, holder) =>
      (await cloud.attempt(`TaskService/${method}`, { task_id }, holder)).status;
    assert.equal(await status("t", "other"), "PermissionDenied");
    assert.equal(await status("unknown", "reader"), "NotFound");
    assert.equal(await status("", "reader"), "InvalidArgument");
  }
  assert.deepEqual(await cloud.read("ListTasks", {}, "other"), {});
});

test("Plan returns the call with its rationale, thinking, purpose and outcome", async (t) => {
  const reply = {
    ...tap(3, { purpose: "why", expected_outcome: "what" }),
    text: "So.",
    thinking: "Hm.",
  };
  const model = await startModel(t, inTurn(reply));
  const cloud = await startCloud(t, { env: model.env });
  const text = { type: "string" };
  const schema = {
    type: "object",
    properties: { element: { type: "integer" }, purpose: text, expected_outcome: text },
  };
  const tools = [{ name: "tap", input_schema_json: JSON.stringify(schema) }];
  const request = { system_prompt: "s", user_prompt: "u", tools };

  const { latencyMs, ...plan } = (await cloud.attempt("HostService/Plan", request, "host"))
    .responses[0];
  assert.deepEqual(plan, {
    toolName: "tap",
    argumentsJson: '{"element":3}',
    rationale: "So.",
    thinking: "Hm.",
    purpose: "why",
    expectedOutcome: "what",
    model: "scripted",
    usage: { inputTokens: 100, outputTokens: 10 },
  });
});

test("health and calls follow the database down and up, with no restart", async (t) => {
  const database = await newPostgres();
  const cloud = await startCloud(t, { database });
  const name = database.split("/").at(-1);
  const admin = (query) => psql(database.replace(/\w+$/, "postgres"), query);
  const health = async () =>
    (await cloud.attempt("grpc.health.v1.Health/Check", {})).responses[0].status;
  assert.equal(await health(), "SERVING");

  await admin(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  await admin(
    `SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '${name}'`,
  );
  assert.equal(await health(), "NOT_SERVING");
  assert.equal(
    (await cloud.attempt("HostService/Report", decision("t", 1), "host")).status,
    "Unavailable",
  );

  await admin(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
  assert.equal(await health(), "SERVING");
  assert.deepEqual(await cloud.report(decision("t", 1)), { settled: 1, rejections: [] });
  assert.ok(!cloud.running.stderr.includes(new URL(database).password));
});

test("the examples in the docs work as written", async (t) => {
  const cloud = await startCloud(t);
  const [, script] = /```sh\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/api.md"), "utf8"));
  await cloud.createToken("operator");
  const { host: HOST, reader: READER, operator: OPERATOR } = cloud.tokens;
  const env = { ...process.env, ...cloud.hostEnv, HOST, READER, OPERATOR };
  const { stdout } = assertExit(
    await launch("bash", ["-euc", script], { env, input: "" }).ended,
    0,
  );
  assert.match(
    stdout,
    /"SERVING".*"settled": 1.*dark theme is off.*"tasks".*QUEUED.*CANCELLED.*CANCELLED/s,
  );
});
