// Walks every method with another project's token of each role.
import assert from "node:assert/strict";
import test from "node:test";
import { querySqlite } from "../faults/databases.js";
import { connect } from "./support/clients.js";
import { psql, sqliteDatabase, startCloud, startPostgres } from "./support/cloud.js";
import { finish, startModel } from "./support/model.js";
import { until } from "./support/programs.js";
import { fillRequests, reflect, send } from "./support/reflection.js";

const ROLES = ["host", "reader", "submitter", "operator"];
const TASKS = ["queued", "claimed", "running", "ended", "deleted"].map((name) => `victim-${name}`);
/** In everything that the victim stores: its names, its texts, and its count of tokens. */
const VICTIMS_DATA = /victim|canary|777777/;
const TOOLS = [{ name: "finish", input_schema_json: '{"type":"object"}' }];
const STEPS = [{ tool_name: "wait", arguments_json: "{}" }];

/** Every row of every table, as JSON, by table. */
async function readRows(database) {
  const isSqlite = !database.includes("://");
  const query = async (text) =>
    isSqlite
      ? querySqlite(database, text)
      : JSON.parse((await psql(database, `SELECT json_agg(found) FROM (${text}) found`)) || "[]");
  const columns = await query(
    isSqlite
      ? `SELECT t.name AS owner, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c
         WHERE t.type = 'table' AND t.name NOT LIKE 'decision_by_word%'`
      : `SELECT table_name AS owner, column_name AS name FROM information_schema.columns
         WHERE table_schema = 'public'`,
  );
  const selects = [...new Set(columns.map(({ owner }) => owner))].map((table) => {
    const pairs = columns
      .filter(({ owner }) => owner === table)
      .map(({ name, type }) => `'${name}', ${type === "BYTEA" ? `hex(${name})` : `"${name}"`}`);
    const object = isSqlite ? "json_object" : "json_build_object";
    return `SELECT CAST(${object}('table', '${table}', ${pairs}) AS TEXT) AS line FROM ${table}`;
  });
  const lines = (await query(selects.join(" UNION ALL "))).map(({ line }) => line);
  // The shelf's one row is a random stamp, which any project's skills change.
  return lines.filter((line) => JSON.parse(line).table !== "shelf");
}

/** A task in each state, a host and a skill. Gives the claim on the task that is claimed. */
async function storeVictimsData(t, cloud) {
  const [host, operator] = ["host", "operator"].map((role) => connect(t, cloud, `victim-${role}`));
  const claim = async (task_id) => {
    await operator.call("tasks.SubmitTask", { task_id, goal: "canary" });
    return (await host.call("host.ClaimTask", { device: { name: "canary" } })).claim_id;
  };
  const start = { task_id: "victim-running", claim_id: await claim("victim-running") };
  await host.call("host.StartTask", start);
  const claimId = await claim("victim-claimed");
  await operator.call("tasks.SubmitTask", { task_id: "victim-queued", goal: "canary" });

  const texts = {
    user_prompt: "canary",
    purpose: "common canary",
    page: "canary",
    model: "canary",
  };
  const usage = { input_tokens: 777777 };
  const recordsOf = (task_id, key = { task_id, step_index: 1 }) => [
    { decision: { ...key, ...texts, tool_name: "finish", usage } },
    { step_result: { ...key, error: "canary" } },
    { step_verdict: { ...key, outcome: "OUTCOME_NOT_MET", judge: "JUDGE_HOST" } },
    {
      step_screenshot: {
        ...key,
        image: { media_type: "image/png", data: "AAAA" },
        screen_width: 777777,
        screen_height: 1,
      },
    },
    { flow_report: { task_id, screen: "canary" } },
    { step_tools: { ...key, tools: TOOLS } },
    { model_miss: { ...key, attempt: 1, reason: "canary" } },
    { approval_request: { ...key, request_id: "r", action: "canary", timeout_seconds: 3600 } },
  ];
  const end = { task_finished: { task_id: "victim-ended", status: "TASK_STATUS_FAILED" } };
  const events = [...TASKS.slice(2).flatMap((id) => recordsOf(id)), end];
  assert.deepEqual((await cloud.report(events, "victim-host")).rejections, []);
  await operator.call("tasks.DeleteTask", { task_id: "victim-deleted" });
  await host.call("host.Heartbeat", { host: { devices: [{ name: "canary" }] } });
  const skill = { skill_id: "shared", goal: "common canary", steps: STEPS };
  await host.call("skills.PutSkill", { skill });
  const cases = [
    { position: 1, name: "canary", outcome: "CASE_OUTCOME_FAILED", task_id: "victim-ended" },
  ];
  await host.call("suites.PutSuiteRun", { run: { run_id: "shared", suite: "common" }, cases });
  const replay = { skill_id: "shared", version: 1, task_id: "victim-ended", failure: "canary" };
  await host.call("skills.RecordReplay", replay);
  const search = () => operator.call("tasks.SearchDecisions", { query: "common" });
  await until(async () => (await search()).decisions.length === 2);
  return claimId;
}

/**
 * The values of requests' fields, by name: first with no id, then with each of the victim's. A new
 * method whose requests are all invalid fails the test until its fields are here.
 */
function fieldValues(claimId) {
  const common = {
    goal: "common rival",
    query: "common",
    suite: "common",
    user_prompt: "rival",
    reason: "rival",
    step_index: 1,
    attempt: 1,
    tool_name: "wait",
    arguments_json: "{}",
    screen_width: 1,
    screen_height: 1,
    since: { seconds: Math.floor(Date.now() / 1000) - 3600 },
    period_seconds: 86400,
    period_count: 1,
    tools: TOOLS,
    steps: STEPS,
    image: undefined,
    record: undefined,
    device: undefined,
  };
  const aimed = (task_id) => ({
    ...common,
    task_id,
    claim_id: claimId,
    skill_id: "shared",
    name: "victim-host",
    subject: task_id,
    outcome: "OUTCOME_NOT_MET",
    judge: "JUDGE_HOST",
    status: "TASK_STATUS_FAILED",
    approve: true,
    request_id: "r",
    ruling: "RULING_APPROVED",
    run_id: "shared",
    failure: "rival",
  });
  return [common, ...TASKS.map(aimed)];
}

/** Fields whose name means different things in different messages. */
const BY_METHOD = {
  ClaimTask: { device: { name: "rival" } },
  Heartbeat: { host: { name: "victim-host" } },
  ListCaseResults: { name: "" },
  ListTasks: { goal: "" },
  RecordReplay: { version: 1 },
  Report: { action: "rival", image: { media_type: "image/png", data: "AAAA" } },
  SearchDecisions: { tool_name: "finish" },
  SubmitTask: { labels: ["rival"] },
};

/** Calls every method with each of a side's tokens. Gives each answer, with its method and role. */
async function walk(t, cloud, side, claimId) {
  const { methods, types } = await reflect(cloud);
  const { host: client } = connect(t, cloud);
  const isErasing = ({ path }) => /\/(Delete|Remove)/.test(path);
  methods.sort((a, b) => isErasing(a) - isErasing(b));
  const answers = [];
  for (const role of ROLES) {
    for (const method of methods) {
      const name = method.path.split("/").at(-1);
      const requests = fieldValues(claimId).flatMap((values) =>
        fillRequests(types, method.requestType.type, { ...values, ...BY_METHOD[name] }),
      );
      for (const json of new Set(requests.map((request) => JSON.stringify(request)))) {
        const answer = await send(
          client,
          method,
          JSON.parse(json),
          cloud.tokens[`${side}-${role}`],
        );
        answers.push({ name, role, request: json, ...answer });
      }
    }
  }
  return answers;
}

/** A rejection quotes the id that its event had, and so does a replay that the walk has recorded. */
function showsVictimsData({ response = {} }) {
  const skill_tasks = response.skill_tasks?.filter(({ failure }) => failure !== "rival");
  return VICTIMS_DATA.test(JSON.stringify({ ...response, skill_tasks, rejections: undefined }));
}

const SITES = [
  { engine: "SQLite", projects: { victim: "default", rival: "other" } },
  { engine: "PostgreSQL", projects: { victim: "other", rival: "default" } },
];

for (const { engine, projects } of SITES) {
  test(`on ${engine}, no token of ${projects.rival} reads, changes or claims anything of ${projects.victim}`, async (t) => {
    const database = engine === "SQLite" ? sqliteDatabase() : await (await startPostgres(t))();
    const model = await startModel(t, () => finish());
    const env = { ...model.env, WHYTAP_LEASE_SECONDS: "3600" };
    const cloud = await startCloud(t, { database, env });
    for (const [side, project] of Object.entries(projects))
      await Promise.all(ROLES.map((role) => cloud.createToken(role, `${side}-${role}`, project)));
    const claimId = await storeVictimsData(t, cloud);
    const goOffline = "UPDATE host SET seen_at = 0"; // so that RemoveHost could remove it
    await (engine === "SQLite" ? querySqlite : psql)(database, goOffline);

    const before = await readRows(database);
    const answers = await walk(t, cloud, "rival", claimId);
    const after = await readRows(database);

    assert.deepEqual(answers.filter(showsVictimsData), []);
    assert.deepEqual(
      answers.filter(({ details = "" }) => /canary|was deleted/.test(details)),
      [],
    );
    assert.ok(!VICTIMS_DATA.test(JSON.stringify(model.requests)), "a prompt reached the model");
    assert.deepEqual(
      before.filter((line) => !after.includes(line)),
      [],
      "rows were changed",
    );
    // A replay's row has a task id that its host made up, and belongs to the rival's own skill.
    const isVictims = ({ table, project, task_id }) =>
      project ? project === projects.victim : TASKS.includes(task_id) && table !== "skill_replay";
    const added = after.filter((line) => !before.includes(line)).map((line) => JSON.parse(line));
    assert.deepEqual(added.filter(isVictims), []);

    // The walk proves something only if the same requests work for the victim's own tokens.
    const own = await walk(t, cloud, "victim", claimId);
    const names = (list) => [...new Set(list.map(({ name }) => name))].sort();
    const isUnderstood = ({ status }) => ["OK", "FAILED_PRECONDITION"].includes(status);
    assert.deepEqual(names(own.filter(isUnderstood)), names(own));
    const readers = names(own).filter((name) => /^(Get|List|Search|Watch|Claim)/.test(name));
    const showing = names(own.filter(showsVictimsData));
    assert.deepEqual(
      readers.filter((name) => !showing.includes(name)),
      [],
    );
  });
}
