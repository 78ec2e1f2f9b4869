// cloud-service export and import, on both engines.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { connect } from "./support/clients.js";
import { sqliteDatabase, startCloud, startPostgres } from "./support/cloud.js";
import { assertExit, BIN, cloudService, launch, until } from "./support/programs.js";

const ENGINES = { SQLite: sqliteDatabase, PostgreSQL: await startPostgres({ after }) };
const ODD = 'naïve "quotes" \\ \n\r\t \u2028 \u001b[31m 日本語 😀 \'; DROP TABLE task; --';

const exported = async (database, ...flags) =>
  assertExit(await cloudService(["export", ...flags], { WHYTAP_DATABASE: database }), 0).stdout;
const importing = (database, input, ...flags) =>
  launch(join(BIN, "cloud-service"), ["import", ...flags], {
    input,
    env: { WHYTAP_DATABASE: database, G_SLICE: "always-malloc" },
  }).ended;
const imported = async (database, input, ...flags) =>
  JSON.parse(assertExit(await importing(database, input, "--json", ...flags), 0).stdout);
const tally = (counts) => ({ added: 0, updated: 0, unchanged: 0, held: 0, ...counts });
const parse = (file) => file.trimEnd().split("\n").map(JSON.parse);
const unparse = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
const taskIds = (file) => parse(file).flatMap((line) => line.task?.task_id ?? []);
const step = (task_id, step_index, more) => ({
  decision: { task_id, step_index, tool_name: "tap", ...more },
});

const key = { task_id: "whole", step_index: 1 };
const WHOLE = [
  { task_started: { task_id: "whole", goal: ODD, started_at: "1969-12-31T23:59:59.999999Z" } },
  step("whole", 1, {
    system_prompt: ODD,
    user_prompt: "x".repeat(2_000_000),
    arguments_json: '{"b": 1e2,  "a": 9007199254740993}',
    rationale: "The aubergine is ripe.",
    thinking: "",
    model: "scripted",
    usage: { input_tokens: 4_000_000_000, output_tokens: 7, cached_input_tokens: 5 },
    decided_at: "2030-01-31T12:00:00.000057Z",
    source: "SOURCE_MODEL",
    skill: { skill_id: "s", version: 2, step: 1 },
  }),
  ...Array.from({ length: 300 }, (_, i) => step("whole", i + 2, { usage: i % 2 ? {} : undefined })),
  { step_result: { ...key, error: "", target: { x: -5, width: 10 } } },
  { step_result: { task_id: "whole", step_index: 999, success: true } },
  { step_verdict: { ...key, outcome: "OUTCOME_NOT_MET", judge: "JUDGE_HOST" } },
  { step_screenshot: { ...key, image: { media_type: "image/png", data: "AP+A/w==" } } },
  { step_tools: { ...key, tools: [{ name: "tap", input_schema_json: "{}" }, { name: "back" }] } },
  ...Array.from({ length: 20 }, (_, i) => ({
    model_miss: { ...key, attempt: i + 1, reason: "no call", usage: { output_tokens: 1 } },
  })),
  {
    task_finished: {
      task_id: "whole",
      status: "TASK_STATUS_SUCCEEDED",
      summary: "",
      verified: true,
    },
  },
];

/** A SQLite database with a task in each state, and its export. */
const source = await (async () => {
  const database = sqliteDatabase();
  const cloud = await startCloud({ after }, { database, env: { WHYTAP_LEASE_SECONDS: "1" } });
  assert.deepEqual((await cloud.report(WHOLE)).rejections, []);
  await cloud.report([step("running", 1), step("deleted", 1)]);
  await cloud.order("DeleteTask", { task_id: "deleted" });
  await cloud.order("SubmitTask", { task_id: "lost", goal: "Get lost" });
  const { call } = connect({ after }, cloud);
  await until(async () => {
    const { claim_id } = await call("host.ClaimTask", { device: { name: "pixel" }, wait_ms: 500 });
    return call("host.StartTask", { task_id: "lost", claim_id }).catch(() => false);
  });
  await cloud.reaches("lost", "LOST");
  await cloud.order("SubmitTask", { task_id: "cancelled", goal: "Never mind" });
  await cloud.order("CancelTask", { task_id: "cancelled" });
  const wish = { platform: "PLATFORM_ANDROID", labels: ["eu"], app: "com.example" };
  await cloud.order("SubmitTask", { task_id: "queued", goal: "Pay the rent", ...wish });
  return { cloud, database, file: await exported(database) };
})();

test("an export has every task but the deleted, and keeps null apart from empty", () => {
  assert.deepEqual(taskIds(source.file), ["whole", "running", "lost", "cancelled", "queued"]);
  const [head, started, { decision }, second, third, ...rest] = parse(source.file);
  assert.equal(head.record_count, WHOLE.length);
  assert.deepEqual([head.task.host, head.task.summary, head.task.answer], ["host", "", null]);
  assert.equal(head.task.verified, true);
  assert.deepEqual(started.task_started, {
    ...WHOLE[0].task_started,
    history: "HISTORY_UNSPECIFIED",
    allow: "",
    app: "",
    platform: "PLATFORM_UNSPECIFIED",
    device: "",
  });
  const absent = { purpose: null, expected_outcome: null, page: null, scene_summary: null };
  const unset = { latency_ms: 0, forced: false, saw_screenshot: false };
  assert.deepEqual(decision, { ...WHOLE[1].decision, ...absent, ...unset, flow: null });
  assert.deepEqual([second.decision.usage, third.decision.usage.input_tokens], [null, 0]);
  assert.equal(rest.find((line) => line.step_screenshot).step_screenshot.image.data, "AP+A/w==");
  const lost = rest.find((line) => line.task?.task_id === "lost");
  assert.deepEqual([lost.task.device, lost.leased], ["pixel", true]);
});

test("an export takes filters, and refuses wrong ones", async () => {
  const ids = async (...flags) => taskIds(await exported(source.database, ...flags));
  const since = parse(source.file).find((line) => line.task?.task_id === "cancelled").task
    .created_at;
  assert.deepEqual(await ids("--task", "lost", "--task", "running", "--task", "lost"), [
    "lost",
    "running",
  ]);
  assert.deepEqual(await ids("--since", since), ["cancelled", "queued"]);
  assert.deepEqual(await ids("--since", "2001-01-01", "--host", "host"), [
    "whole",
    "running",
    "lost",
  ]);
  for (const [flags, message] of [
    [["--task", "lost", "--task", "deleted"], /task deleted was deleted/],
    [["--since", "2030-01-31T12:00:00"], /--since must be a date.*with its zone/],
    [["--task", "lost", "--host", "host"], /--task goes with neither/],
  ]) {
    const result = await cloudService(["export", "--database", source.database, ...flags]);
    assert.equal(assertExit(result, 2, message).stdout, "");
  }
  assertExit(await cloudService(["export", "--database", sqliteDatabase()]), 2, /no database/);
  const mistyped = await cloudService(["export", "--database", source.database, "--project", "x"]);
  assertExit(mistyped, 0, /the export is empty: no task matches; check --project/);
});

test("a full disk is an error", async () => {
  const args = [join(BIN, "cloud-service"), "export", "--database", source.database];
  const result = await launch("sh", ["-c", '"$@" >/dev/full', "sh", ...args], { input: "" }).ended;
  assertExit(result, 3, /cannot write the export: No space/);
});

for (const [engine, newDatabase] of Object.entries(ENGINES)) {
  test(`${engine}: what is imported exports the same, is found, and runs only if asked`, async (t) => {
    const database = await newDatabase();
    assert.deepEqual(await imported(database, source.file), tally({ added: 5, held: 1 }));
    assert.ok((await exported(database)) === source.file, "the second export differs");
    assert.deepEqual(await imported(database, source.file), tally({ unchanged: 5 }));
    assert.ok((await exported(database)) === source.file, "the second import changed something");

    const cloud = await startCloud(t, { database });
    const { task } = await cloud.read("GetTask", { task_id: "whole" });
    assert.deepEqual([task.stepCount, task.usage.outputTokens, task.firstUnmetStep], [301, 27, 1]);
    const found = await until(
      async () => (await cloud.read("SearchDecisions", { query: "aubergine" })).decisions,
    );
    assert.equal(found[0].taskId, "whole");

    const { call } = connect(t, cloud);
    const device = { name: "pixel", platform: "PLATFORM_ANDROID", labels: ["eu"] };
    assert.equal((await call("host.ClaimTask", { device })).task, null);
    await assert.rejects(call("host.RenewLease", { task_id: "lost" }), /not running/);
    await imported(database, source.file, "--requeue");
    assert.equal((await call("host.ClaimTask", { device })).task.task_id, "queued");
  });

  test(`${engine}: a later export brings a task up to date, and an earlier one does not undo it`, async (t) => {
    const [from, to] = [await newDatabase(), await newDatabase()];
    const cloud = await startCloud(t, { database: from });
    await cloud.order("SubmitTask", { task_id: "a", goal: "Grow" });
    const files = [await exported(from)];
    const { call } = connect(t, cloud);
    const { claim_id } = await call("host.ClaimTask", { device: { name: "pixel" } });
    await call("host.StartTask", { task_id: "a", claim_id });
    const end = { task_finished: { task_id: "a", status: "TASK_STATUS_FAILED" } };
    for (const events of [[step("a", 1)], [step("a", 2), end], [step("a", 3)]]) {
      await cloud.report(events);
      files.push(await exported(from));
    }
    for (const [index, file] of files.entries()) {
      assert.equal((await imported(to, file)).updated, index > 0 ? 1 : 0);
      assert.equal(await exported(to), file);
    }
    for (const file of files) assert.deepEqual(await imported(to, file), tally({ unchanged: 1 }));
    assert.equal(await exported(to), files.at(-1));
  });

  test(`${engine}: an export that is read slowly shows one moment, and holds up no host`, async (t) => {
    const database = await newDatabase();
    const cloud = await startCloud(t, { database });
    await cloud.report([step("a", 1, { user_prompt: "x".repeat(2_000_000) })]);
    const { stdout } = spawn(join(BIN, "cloud-service"), ["export"], {
      env: { WHYTAP_DATABASE: database },
    });
    await once(stdout, "readable");
    await cloud.report([{ task_finished: { task_id: "a", status: "TASK_STATUS_FAILED" } }]);
    const [head, ...records] = parse(await text(stdout));
    assert.deepEqual([head.task.status, records.length], ["TASK_STATUS_RUNNING", 1]);
  });
}

const head = (task_id, more) => ({
  task: { task_id, status: "TASK_STATUS_LOST", created_at: "2030-01-31T12:00:00Z", ...more },
});
const FIRST = unparse([head("first"), step("first", 1)]);

test("an import that is killed is finished by the next", async () => {
  const [whole, database] = [sqliteDatabase(), sqliteDatabase()];
  const steps = Array.from({ length: 3000 }, (_, i) => step("long", i + 1));
  await imported(whole, unparse([head("long"), ...steps]));
  await imported(database, "");
  const file = await exported(whole);

  const args = ["import", "--database", database];
  const running = launch(join(BIN, "cloud-service"), args, { input: file });
  const query = ["-cmd", ".timeout 60000", database, "SELECT 1 FROM task"];
  await until(async () => running.over || (await launch("sqlite3", query).ended).stdout);
  running.child.kill("SIGKILL");
  await running.ended;
  await imported(database, file);
  assert.ok((await exported(database)) === file, "the export differs");
});

test("a bad file is refused with its line and reason, and nothing is written", async () => {
  const database = sqliteDatabase();
  const queued = { status: "TASK_STATUS_QUEUED", goal: "Go" };
  const finished = { task_finished: { task_id: "b", status: "TASK_STATUS_FAILED" } };
  for (const [rest, message] of [
    ['\n{"decision": {"task_id": "fir', /line 4: this is not one whole JSON object/],
    [Buffer.from('{"task": "caf\xe9"}', "latin1"), /line 3: this is not UTF-8/],
    ["x".repeat(33 << 20), /line 3: it is longer than 32 MiB/],
    ["[\n{}]", /line 3: a list begins here/],
    [[step("first", 2, { page: "\0" })], /line 3: a text holds \\u0000/],
    [[{}], /line 3: it holds no task and no record/],
    [[step("first", 0)], /line 3: step_index is required/],
    [[step("first", 2, { colour: 1 })], /line 3: "decision.colour" is not a field/],
    [[step("first", 1)], /line 3: task first has this record twice \(decision, step_index 1\)/],
    [[step("other", 1)], /line 3: a record of task other must follow that task's own line/],
    [[head("first")], /line 3: task first is there twice/],
    [[head("a b")], /line 3: task.task_id must be 1 to 128/],
    [[head("b", { created_at: null })], /line 3: a task must have its task_id, status and/],
    [[head("b", queued), step("b", 1)], /line 4: task b is queued/],
    [[head("b"), finished], /line 4: task_finished.status is not the status/],
    [[{ ...head("b"), record_count: 2 }, step("b", 1)], /line 3: .*record_count of 2, but 1/],
  ]) {
    const bytes = Buffer.from(Array.isArray(rest) ? unparse(rest) : rest);
    const result = await importing(database, Buffer.concat([Buffer.from(FIRST), bytes]));
    assert.match(assertExit(result, 2, message).stderr, /Nothing was imported/);
  }
  assert.equal(await exported(database), "");

  const fromWindows = `\uFEFF${FIRST.replaceAll("\n", "\r\n\r\n").trimEnd()}`;
  assert.deepEqual(await imported(database, fromWindows), tally({ added: 1 }));
});

test("a file that contradicts the database is refused, and nothing is written", async () => {
  const running = parse(source.file).find((line) => line.task?.task_id === "running");
  for (const [lines, message] of [
    [[head("deleted")], /line 3: task deleted was deleted from this database/],
    [[head("running")], /line 3: the database has a different task running: its created_at/],
    [[{ task: { ...running.task, host: "other" } }], /line 3: .* its host is not the same/],
    [[running, step("running", 1, { page: "" })], /line 4: a different .* its page is not/],
  ])
    assertExit(await importing(source.database, FIRST + unparse(lines)), 2, message);
  assert.ok((await exported(source.database)) === source.file, "something was written");
});
