// Traces against a scripted collector: what is sent, and that no fault loses or repeats a span.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { grpcurl, psql, sqliteDatabase, startCloud, startPostgres } from "./support/cloud.js";
import { startCollector } from "./support/collector.js";
import { assertExit, awaitOutput, cloudService, launch, until } from "./support/programs.js";

const ENGINES = { SQLite: sqliteDatabase, PostgreSQL: await startPostgres({ after }) };
const sql = async (database, query) =>
  database.startsWith("postgres")
    ? psql(database, query)
    : assertExit(
        await launch("sqlite3", ["-cmd", ".timeout 60000", database, query]).ended,
        0,
      ).stdout.trim();

const step = (task_id, step_index, more) => ({
  decision: { task_id, step_index, tool_name: "tap", ...more },
});
const end = (task_id, status = "SUCCEEDED", more = {}) => ({
  task_finished: { task_id, status: `TASK_STATUS_${status}`, ...more },
});
const short = (task_id) => [step(task_id, 1), end(task_id)];
const names = (spans) => spans.map((span) => span.name);
const assertNoRepeat = ({ spans }) =>
  assert.equal(new Set(spans.map((span) => span.spanId)).size, spans.length);

const at = (second) => `2030-01-31T12:00:0${second}Z`;
const key = { task_id: "rich", step_index: 1 };
const RICH = [
  { task_started: { task_id: "rich", goal: "PRIVATE goal", started_at: at(0) } },
  { model_miss: { ...key, attempt: 1, reason: "PRIVATE", reply: "PRIVATE", latency_ms: 1000 } },
  step("rich", 1, {
    ...Object.fromEntries(
      "system_prompt user_prompt arguments_json rationale thinking purpose expected_outcome page"
        .split(" ")
        .map((field) => [field, `PRIVATE ${field}`]),
    ),
    model: "claude-scripted",
    usage: { input_tokens: 100, output_tokens: 10, cached_input_tokens: 60 },
    latency_ms: 2000,
    decided_at: at(4),
  }),
  { step_result: { ...key, error: "PRIVATE error", target_label: "PRIVATE", duration_ms: 1000 } },
  { step_verdict: { ...key, outcome: "OUTCOME_NOT_MET", judge: "JUDGE_HOST" } },
  step("rich", 2, { tool_name: "back", source: "SOURCE_SKILL", decided_at: at(6) }),
  end("rich", "FAILED", { summary: "PRIVATE summary", answer: "PRIVATE", finished_at: at(7) }),
];

test("a task's spans have its times, tokens and outcomes, and by default no content", async (t) => {
  const collector = await startCollector(t);
  const env = {
    ...collector.env,
    OTEL_EXPORTER_OTLP_HEADERS: "Authorization=Bearer a%2Cb==, x-team = qa",
    OTEL_RESOURCE_ATTRIBUTES: "service.name=beaten,region=eu%20west",
    OTEL_SERVICE_NAME: "phones",
  };
  const cloud = await startCloud(t, { env });
  const unreported = { task_id: "direct", goal: "PRIVATE", history: "HISTORY_NOT_REPORTED" };
  await cloud.report([...RICH, { task_started: unreported }, end("direct")]);

  const spans = await collector.trace("rich");
  const second = (nanoseconds) => Math.round((nanoseconds / 1e6 - Date.parse(at(0))) / 1000);
  assert.deepEqual(
    spans.map((span) => [
      span.name,
      second(span.startTimeUnixNano),
      second(span.endTimeUnixNano),
      span.status?.message,
    ]),
    [
      ["chat", 1, 2, "no_decision"],
      ["chat claude-scripted", 2, 4, undefined],
      ["execute_tool tap", 4, 5, "action_failed"],
      ["execute_tool back", 6, 6, undefined],
      ["invoke_agent whytap", 0, 7, "failed"],
    ],
  );
  assert.deepEqual(spans[1].attributes, {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "anthropic",
    "gen_ai.request.model": "claude-scripted",
    "gen_ai.response.model": "claude-scripted",
    "gen_ai.usage.input_tokens": 100,
    "gen_ai.usage.output_tokens": 10,
    "gen_ai.usage.cache_read.input_tokens": 60,
    "gen_ai.conversation.id": "rich",
    "whytap.project": "default",
    "whytap.task.id": "rich",
    "whytap.step.index": 1,
  });
  assert.equal(spans[2].attributes["whytap.step.verdict"], "not_met");
  const [only, ...others] = await collector.trace("direct");
  assert.deepEqual([only.attributes["whytap.task.history"], others], ["not_reported", []]);

  for (const { path, headers, resource, raw } of collector.requests) {
    assert.deepEqual(
      [path, headers["content-type"], headers.authorization, headers["x-team"]],
      ["/v1/traces", "application/x-protobuf", "Bearer a,b==", "qa"],
    );
    assert.deepEqual(resource, { "service.name": "phones", region: "eu west" });
    assert.ok(!raw.includes("PRIVATE"));
  }
  assert.notEqual((await grpcurl([cloud.address, "describe", "otlp.v1.Span"])).code, 0);
});

test("content is sent when asked for, and cut to what collectors take", async (t) => {
  const collector = await startCollector(t);
  const env = {
    ...collector.env,
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector.url}/own/path`,
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "True",
  };
  const cloud = await startCloud(t, { env });
  const huge = { model: "m", user_prompt: "é".repeat(1_000_000) };
  await cloud.report([...RICH, step("huge", 1, huge), end("huge")]);
  const [, chat, action, , root] = await collector.trace("rich");
  assert.deepEqual(JSON.parse(chat.attributes["gen_ai.output.messages"])[0].parts, [
    { type: "reasoning", content: "PRIVATE thinking" },
    { type: "text", content: "PRIVATE rationale" },
    { type: "tool_call", name: "tap", arguments: "PRIVATE arguments_json" },
  ]);
  assert.equal(action.status.message, "PRIVATE error");
  assert.match(root.attributes["gen_ai.input.messages"], /PRIVATE goal/);
  const [{ attributes }] = await collector.trace("huge");
  assert.match(
    JSON.parse(attributes["gen_ai.input.messages"])[0].parts[0].content,
    /^é{65531}… \[cut]$/,
  );
  assert.equal(collector.requests[0].path, "/own/path");
});

test("a wrong setting is refused, unless export is off", async (t) => {
  const collector = await startCollector(t);
  const serve = ["serve", "--listen", "127.0.0.1:0"];
  for (const [name, value, message] of [
    ["OTEL_EXPORTER_OTLP_PROTOCOL", "grpc", /must be http\/protobuf, not "grpc".*4318/],
    ["OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "http/json", /must be http\/protobuf/],
    ["OTEL_EXPORTER_OTLP_ENDPOINT", "127.0.0.1:1", /must be a URL/],
    ["OTEL_EXPORTER_OTLP_HEADERS", "a=1,SECRET", /item 2 must be NAME=VALUE/],
    ["OTEL_EXPORTER_OTLP_HEADERS", "a=SECRET%0D%0Ab: c", /item 1 has a character/],
    ["OTEL_EXPORTER_OTLP_TIMEOUT", "10s", /must be a whole number/],
    ["OTEL_TRACES_EXPORTER", "zipkin", /must be otlp or none/],
    ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "yes", /must be true or false/],
  ]) {
    const result = await cloudService(serve, { ...collector.env, [name]: value });
    assert.ok(assertExit(result, 2, message).stderr.includes(name));
    assert.doesNotMatch(result.stderr, /SECRET/);
  }
  for (const off of [{ OTEL_SDK_DISABLED: "TRUE" }, { OTEL_TRACES_EXPORTER: "none" }]) {
    const env = { ...collector.env, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc", ...off };
    assert.doesNotMatch((await startCloud(t, { env })).running.stderr, /traces/);
  }
});

test("a collector that is down, hung or misaddressed loses nothing, and holds up no host", async (t) => {
  const collector = await startCollector(t);
  const env = { ...collector.env, OTEL_EXPORTER_OTLP_HEADERS: "key=SECRET" };
  const cloud = await startCloud(t, { env: { ...env, OTEL_EXPORTER_OTLP_TIMEOUT: "600000" } });
  collector.override = () => new Promise(() => {});
  await cloud.report(short("a"));
  await until(() => collector.requests.length > 0);
  assert.equal((await cloud.report(short("b"))).settled, 2);
  await cloud.stop();

  const faults = [
    { status: 401, body: "the key SECRET is wrong" },
    { drop: true },
    { status: 503, headers: { "retry-after": "1" } },
    { status: 404 },
    { headers: { "content-type": "text/html" }, body: "<html>" },
  ];
  collector.override = () => faults.shift();
  await cloud.start();
  await collector.trace("b");
  assert.deepEqual(collector.of("a"), collector.requests[0].spans);
  assert.equal(collector.spans.length, 4);
  await awaitOutput(cloud.running, "stderr", /traces are being sent again/);
  assert.match(cloud.running.stderr, /HTTP 401; check OTEL_EXPORTER_OTLP_HEADERS/);
  assert.doesNotMatch(cloud.running.stderr, /SECRET/);
});

for (const [engine, newDatabase] of Object.entries(ENGINES)) {
  const setUp = async (t, env) => {
    const collector = await startCollector(t);
    const database = await newDatabase();
    const cloud = await startCloud(t, { database, env: { ...collector.env, ...env } });
    return { collector, database, cloud };
  };

  test(`${engine}: a refused span blocks no other, and is offered again`, async (t) => {
    const { collector, cloud } = await setUp(t, { WHYTAP_METRICS: "127.0.0.1:0" });
    collector.override = ({ spans }) =>
      names(spans).includes("execute_tool poison") ? { status: 400 } : undefined;
    await cloud.report([step("a", 2, { tool_name: "poison" }), ...short("a"), ...short("b")]);
    await collector.trace("b");
    assert.deepEqual(names(await collector.trace("a")), [
      "execute_tool tap",
      "invoke_agent whytap",
    ]);
    await awaitOutput(cloud.running, "stderr", /refused a span of task a with HTTP 400/);
    collector.override = undefined;
    await until(() => collector.of("a").length === 3);

    collector.override = () => ({ receipt: { partialSuccess: { rejectedSpans: 1 } } });
    await cloud.report(end("c"));
    await awaitOutput(cloud.running, "stderr", /dropped 1 of 1 spans/);
    const metrics = await (await fetch(/http:\S+\/metrics/.exec(cloud.running.stderr)[0])).text();
    assert.match(metrics, /whytap_trace_spans_total\{outcome="sent"} 5\n/);
    assertNoRepeat(collector);
  });

  test(`${engine}: a silent task is sent as lost, and what comes later is added once`, async (t) => {
    const { collector, database, cloud } = await setUp(t, {
      WHYTAP_SILENCE_SECONDS: "1",
      WHYTAP_LEASE_SECONDS: "1",
    });
    await cloud.report(step("a", 1));
    const [action, root] = await collector.trace("a");
    assert.equal(root.status.message, "lost");

    await cloud.report([step("a", 1), step("a", 2), end("a")]);
    await until(() => collector.spans.length === 4);
    await cloud.report({ step_result: { task_id: "a", step_index: 1, success: true } });
    await until(() => collector.spans.length === 5);
    const [second, ended, done] = collector.spans.slice(2);
    assert.deepEqual([second.name, second.parentSpanId], ["execute_tool tap", root.spanId]);
    assert.deepEqual(
      [ended.name, ended.parentSpanId, ended.attributes["whytap.task.status"], ended.status],
      ["late outcome of invoke_agent whytap", root.spanId, "succeeded", undefined],
    );
    assert.deepEqual(
      [done.parentSpanId, done.attributes["whytap.step.result"]],
      [action.spanId, "done"],
    );
    assert.equal(done.attributes["gen_ai.operation.name"], undefined);

    await cloud.order("DeleteTask", { task_id: "a" });
    await until(async () => (await sql(database, "SELECT count(*) FROM trace_mark")) === "0");
    assertNoRepeat(collector);
  });

  test(`${engine}: replicas take turns, also over a long task and a restart`, async (t) => {
    const { collector, cloud } = await setUp(t);
    const replica = await cloud.replicate(t);
    const ids = Array.from({ length: 250 }, (_, i) => `t${i}`);
    const long = Array.from({ length: 600 }, (_, i) => step("long", i + 1));
    await cloud.report([...long, end("long"), ...ids.flatMap(short)]);
    await collector.trace(ids.at(-1));
    // A later request shows that the marks of the earlier ones are stored.
    await cloud.report(end("last"));
    await collector.trace("last");
    await Promise.all([cloud.stop(), replica.stop()]);
    await cloud.start();
    await cloud.report(end("new"));
    await collector.trace("new");
    const spans = collector.spans.filter((span) => span.task !== "last");
    assert.equal(spans.length, 601 + 2 * ids.length + 1);
    assertNoRepeat({ spans });
  });

  test(`${engine}: a task that commits late, far behind the newest, is not skipped`, async (t) => {
    const { collector, database, cloud } = await setUp(t);
    await cloud.report(short("new"));
    await collector.trace("new");
    await sql(
      database,
      `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 16000)
       INSERT INTO task (task_id, created_at, status)
       SELECT 't' || i, i, CASE i WHEN 7000 THEN 'lost' ELSE 'queued' END FROM n`,
    );
    await collector.trace("t7000");
    await cloud.order("CancelTask", { task_id: "t1" });
    await collector.trace("t1");
    assert.equal(collector.spans.length, 4);
  });
}
