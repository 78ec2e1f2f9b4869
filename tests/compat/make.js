// node tests/compat/make.js: writes the samples of this release, from the programs in WHYTAP_BIN.
// Their phone and models are scripted, and their token opens nothing but a copy of them.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { psql, sqliteDatabase, startCloud, startPostgres } from "../e2e/support/cloud.js";
import { startCollector } from "../e2e/support/collector.js";
import { startScriptedEmbeddings } from "../e2e/support/embeddings.js";
import { startHost } from "../e2e/support/fleet.js";
import { closedAddress } from "../e2e/support/http.js";
import { finish, startModel, tap } from "../e2e/support/model.js";
import { startPhone } from "../e2e/support/phone.js";
import {
  assertExit,
  cloudService,
  folder,
  hostAgent,
  launch,
  ROOT,
  start,
} from "../e2e/support/programs.js";
import { withScope } from "../e2e/support/scope.js";
import { querySqlite } from "../faults/databases.js";
import {
  askCloud,
  buf,
  exportSkill,
  GOAL,
  importAndExport,
  RESTORERS,
  SAMPLES,
  serveAgain,
  showTasks,
  thisRelease,
} from "./samples.js";

const release = await thisRelease();
const target = join(SAMPLES, release);
if (existsSync(target)) {
  console.error(`${target} exists, and a release's samples are never changed; raise the version`);
  process.exit(2);
}

const pack = (name, bytes) => writeFileSync(join(target, `${name}.gz`), gzipSync(bytes));

async function packSqlite(name, path) {
  await querySqlite(path, "PRAGMA wal_checkpoint(TRUNCATE)");
  pack(name, readFileSync(path));
}

/** It misses once, taps, and finishes with a verdict on the tap. */
function script({ history, prompt }) {
  if (history.length > 0) return finish({ previous_outcome: "met" });
  if (!prompt.includes("Your first reply")) return { text: "Let me see." };
  return { ...tap(2), text: "The counter shows 0: 数える.", thinking: "More adds one." };
}

async function run(scope, args, env) {
  const phone = await startPhone(scope);
  return assertExit(await hostAgent(["run", GOAL, ...phone.flags, ...args], env), 0);
}

async function emptyTables(database) {
  const isSqlite = !database.includes("://");
  const query = async (text) =>
    isSqlite
      ? (await querySqlite(database, text)).map((row) => Object.values(row)[0])
      : (await psql(database, text)).split("\n");
  const empty = [];
  for (const table of await query(
    isSqlite
      ? "SELECT name FROM sqlite_master WHERE type = 'table'"
      : "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
  ))
    if (Number(await query(`SELECT count(*) FROM ${table}`)) === 0) empty.push(table);
  return empty;
}

/** An approval, a flow, a suite run, a price and a budget. */
async function addTeamRecords(cloud) {
  const step = { task_id: "held", step_index: 1 };
  const request = { request_id: "r", action: "tap Pay", reason: "asked", timeout_seconds: 600 };
  const { rejections } = await cloud.report([
    { decision: { ...step, tool_name: "tap" } },
    { approval_request: { ...step, ...request } },
    { approval_answer: { ...step, ruling: "RULING_REFUSED", answered_by: "terminal" } },
    { flow_report: { task_id: "held", failed_step: 1, file: "pay.yaml", line: 2 } },
    { task_finished: { task_id: "held", status: "TASK_STATUS_FAILED" } },
  ]);
  assert.deepEqual(rejections, []);
  const flow = { files: [{ name: "count.yaml", content: btoa("steps: [{tap: More}]") }] };
  await cloud.order("SubmitTask", { task_id: "flow", goal: "count", labels: ["tablet"], flow });
  const run = { run_id: "nightly-1", suite: "nightly" };
  const cases = [
    { position: 1, name: "count", outcome: "CASE_OUTCOME_PASSED", task_id: "learned" },
  ];
  const { status, message } = await cloud.attempt(
    "SuiteService/PutSuiteRun",
    { run, cases },
    "host",
  );
  assert.equal(status, "OK", message);
  for (const line of [
    "price set scripted --input 3 --output 15",
    "budget set default --daily-cost 20",
  ])
    assertExit(await cloudService(line.split(" "), cloud.env), 0);
}

async function fillCloud(scope, database, env) {
  const collector = await startCollector(scope);
  // Nothing listens for the webhook, so its events stay in the database.
  const webhook = {
    WHYTAP_WEBHOOK: `http://${await closedAddress()}/`,
    WHYTAP_WEBHOOK_SECRET: `whsec_${randomBytes(32).toString("base64")}`,
  };
  const cloud = await startCloud(scope, {
    database,
    env: { ...env, ...collector.env, ...webhook },
  });
  await run(scope, ["--task-id", "learned"], cloud.hostEnv);
  await run(scope, ["--task-id", "deleted", "--no-skills"], cloud.hostEnv);
  await cloud.order("DeleteTask", { task_id: "deleted" });
  const host = startHost(scope, (await startPhone(scope)).flags, cloud.hostEnv);
  await cloud.order("SubmitTask", { task_id: "replayed", goal: GOAL });
  await cloud.reaches("replayed", "SUCCEEDED");
  await host.stop();
  await Promise.all(["learned", "replayed"].map((task) => collector.trace(task)));
  await cloud.order("SubmitTask", { task_id: "queued", goal: GOAL, labels: ["tablet"] });
  await addTeamRecords(cloud);

  // A decision waits for the search index only briefly, so the service is killed just after one.
  for (let attempt = 1; ; attempt++) {
    const task_id = `unindexed-${attempt}`;
    await cloud.report([
      { decision: { task_id, step_index: 1, tool_name: "wait", rationale: "Unindexed." } },
      { task_finished: { task_id, status: "TASK_STATUS_FAILED" } },
    ]);
    await cloud.stop("SIGKILL");
    const empty = await emptyTables(database);
    if (empty.length === 0) return cloud.tokens.operator;
    assert.ok(attempt < 5, `give these tables rows: ${empty}`);
    await cloud.start();
  }
}

async function makeCloudSample(scope, engine, newDatabase, env) {
  const database = engine === "sqlite" ? sqliteDatabase() : await newDatabase();
  const token = await fillCloud(scope, database, env);
  if (engine === "sqlite") {
    await packSqlite("cloud.db", database);
  } else {
    const dump = assertExit(await launch("pg_dump", ["--no-owner", database]).ended, 0).stdout;
    pack("cloud.sql", dump.replace(/^\\(un)?restrict .*\n/gm, "")); // which older psql refuses
  }
  const copy = await serveAgain(scope, await RESTORERS[engine](release, newDatabase), token);
  return { token, answers: await askCloud(copy) };
}

/** A task in each state that delivery can leave one in. */
async function makeJournal(scope, modelEnv) {
  const cloud = await startCloud(scope);
  const state = folder();
  const direct = { ...modelEnv, AI_PLANNER_TRANSPORT: "direct", WHYTAP_STATE_DIR: state };
  const env = { ...direct, ...cloud.hostEnv, WHYTAP_REPORT_DECISIONS: "true" };
  const offline = { ...env, WHYTAP_CLOUD: await closedAddress() };
  const flags = (id) => ["--task-id", id, "--no-skills"];
  await run(scope, flags("refused"), offline);
  await cloud.report({ decision: { task_id: "refused", step_index: 1, tool_name: "other" } });
  await run(scope, flags("delivered"), env);
  await run(scope, flags("waiting"), offline);
  const phone = await startPhone(scope, { onTap: () => cutOff.child.kill("SIGKILL") });
  const cutOff = start("host-agent", ["run", GOAL, ...phone.flags, ...flags("cut-off")], offline);
  await cutOff.ended;
  await packSqlite("journal.db", join(state, "journal.db"));
  return showTasks(env);
}

async function makeSkills(scope, env) {
  const alone = { ...env, WHYTAP_STATE_DIR: folder() };
  const [, id] = /learned the skill (\S+),/.exec((await run(scope, [], alone)).stderr);
  await run(scope, [], alone);
  const skills = join(alone.WHYTAP_STATE_DIR, "skills.db");
  assert.deepEqual(await emptyTables(skills), []);
  await packSqlite("skills.db", skills);
  writeFileSync(join(target, "skill.yaml"), await exportSkill(id, alone));
  const whole = await importAndExport(join(ROOT, "tests/fuzz/seeds/skill_file/whole"));
  writeFileSync(join(target, "every-key.yaml"), whole);
  return id;
}

mkdirSync(target, { recursive: true });
try {
  await withScope(async (scope) => {
    const image = ["--exclude-source-info", "--output", join(target, "api.binpb")];
    assertExit(await buf("build", join(ROOT, "proto"), ...image), 0);
    const model = await startModel(scope, script);
    const env = { ...model.env, ...(await startScriptedEmbeddings(scope, 16)).env };
    const newDatabase = await startPostgres(scope);
    const expected = {
      sqlite: await makeCloudSample(scope, "sqlite", newDatabase, env),
      postgresql: await makeCloudSample(scope, "postgresql", newDatabase, env),
      timelines: await makeJournal(scope, model.env),
      skillId: await makeSkills(scope, env),
    };
    pack("expected.json", JSON.stringify(expected, null, 1));
  });
} catch (fault) {
  rmSync(target, { recursive: true });
  throw fault;
}
console.log(target);
