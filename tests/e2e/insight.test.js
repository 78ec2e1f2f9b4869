// What the Console asks of cloud-service, on both engines.
import assert from "node:assert/strict";
import test from "node:test";
import { connect } from "./support/clients.js";
import { psql, sqliteDatabase, startCloud, startPostgres } from "./support/cloud.js";
import { startModel, tap } from "./support/model.js";
import { assertExit, cloudService, launch, until } from "./support/programs.js";

const ENGINES = { SQLite: sqliteDatabase, PostgreSQL: await startPostgres(test) };
const HOUR = 3600;

const decision = (task_id, step_index, more) => ({
  decision: { task_id, step_index, tool_name: "tap", ...more },
});
const verdict = (task_id, step_index, outcome) => ({
  step_verdict: { task_id, step_index, outcome: `OUTCOME_${outcome}`, judge: "JUDGE_MODEL" },
});
const finished = (task_id, status) => ({
  task_finished: { task_id, status: `TASK_STATUS_${status}` },
});
const screenshot = (task_id, step_index) => ({
  step_screenshot: {
    task_id,
    step_index,
    image: { media_type: "image/png", data: "cGljdHVyZQ==" },
  },
});
const offer = (task_id, step_index, ...names) => ({
  step_tools: {
    task_id,
    step_index,
    tools: names.map((name) => ({ name, input_schema_json: '{"type":"object"}' })),
  },
});

for (const [engine, newDatabase] of Object.entries(ENGINES)) {
  test(`${engine}: a task can be read from any step, in brief or in full`, async (t) => {
    const cloud = await startCloud(t, { database: await newDatabase() });
    const bulk = { system_prompt: "s", user_prompt: "u", thinking: "Hm.", rationale: "So." };
    const replayed = { source: "SOURCE_SKILL", skill: { skill_id: "k", version: 2, step: 1 } };
    const events = [
      decision("t", 1, bulk),
      decision("t", 2, { ...bulk, source: "SOURCE_MODEL", saw_screenshot: true }),
      decision("t", 3, replayed),
      screenshot("t", 1),
      screenshot("t", 2),
      offer("t", 1, "tap"),
      finished("t", "SUCCEEDED"),
    ];
    assert.deepEqual((await cloud.report([...events, ...events])).rejections, []);
    const { rejections } = await cloud.report([offer("t", 1, "other"), offer("t", 2)]);
    assert.match(rejections.map(({ reason }) => reason).join(), /its tools is not.*tools is req/);

    const request = { task_id: "t", first_step: 2 };
    const page = await cloud.read("ListDecisions", { ...request, brief: true });
    const common = { taskId: "t", toolName: "tap" };
    assert.deepEqual(page.screenshotSteps, [2]);
    assert.deepEqual(page.decisions, [
      { ...common, stepIndex: 2, rationale: "So.", source: "SOURCE_MODEL", sawScreenshot: true },
      {
        ...common,
        stepIndex: 3,
        source: "SOURCE_SKILL",
        skill: { skillId: "k", version: 2, step: 1 },
      },
    ]);
    const { responses } = await cloud.attempt("TaskService/WatchTask", request, "reader");
    assert.deepEqual(
      responses.flatMap(({ decision }) =>
        decision ? [[decision.stepIndex, decision.thinking]] : [],
      ),
      [
        [2, "Hm."],
        [3, undefined],
      ],
    );
  });

  test(`${engine}: the overview counts each record once, older ones too`, async (t) => {
    const database = await newDatabase();
    const since = Math.floor(Date.now() / 1000) - 2.5 * HOUR;
    assertExit(await cloudService(["migrate", "--to", "8"], { WHYTAP_DATABASE: database }), 0);
    const insert = `
      INSERT INTO task (task_id, status, created_at) VALUES ('old', 'lost', ${since}000000);
      INSERT INTO planner_decision_log (task_id, step_index, tool_name, input_tokens, latency_ms)
      VALUES ('old', 1, 'tap', 7, 3), ('old', 2, 'tap', NULL, NULL);
      INSERT INTO model_miss (task_id, step_index, attempt, reason, input_tokens, latency_ms)
      VALUES ('old', 1, 1, 'no call', 2, 50)`;
    if (engine === "PostgreSQL") await psql(database, insert);
    else assertExit(await launch("sqlite3", [database, insert]).ended, 0);

    const cloud = await startCloud(t, { database });
    const paid = { usage: { input_tokens: 100, output_tokens: 10 }, latency_ms: 40 };
    const steps = [
      ["Cart", "NOT_MET"],
      ["Cart", "MET"],
      ["Cart", "UNKNOWN"],
      ["Home", "MET"],
      ["Pay", "NOT_MET"],
      ["Pay", "NOT_MET"],
    ];
    const events = [
      ...steps.flatMap(([page, outcome], i) => [
        decision("a", i + 1, { page, ...paid }),
        verdict("a", i + 1, outcome),
      ]),
      { model_miss: { task_id: "a", step_index: 1, attempt: 1, ...paid } },
      finished("a", "FAILED"),
      decision("b", 1),
      finished("b", "SUCCEEDED"),
      decision("running", 1),
      decision("deleted", 1, paid),
    ];
    await cloud.report([...events, ...events]);
    await cloud.order("DeleteTask", { task_id: "deleted" });

    const { call } = connect(t, cloud, "reader");
    const span = { since: { seconds: since }, period_seconds: HOUR, period_count: 3 };
    const { periods, pages } = await call("insight.GetOverview", span);
    assert.deepEqual(
      periods.map(({ start, ...totals }) => [
        start.seconds - since,
        ...Object.values(totals).map(Number),
      ]),
      [
        [0, 1, 0, 1, 2, 1, 3, 9, 0, 0, 1, 2],
        [HOUR, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        [2 * HOUR, 3, 1, 1, 8, 6, 240, 700, 70, 0, 2, 7],
      ],
    );
    assert.deepEqual(pages, [
      { page: "Pay", judged: 2, unmet: 2 },
      { page: "Cart", judged: 2, unmet: 1 },
    ]);
    const uneven = { since: span.since, period_lengths: [900, 2 * HOUR, HOUR] };
    assert.deepEqual(
      (await call("insight.GetOverview", uneven)).periods.map(({ tasks }) => tasks),
      [1, 0, 3],
    );
    for (const wrong of [
      { since: null },
      { period_seconds: 59 },
      { period_count: 367 },
      { period_lengths: [HOUR, 1000] },
    ]) {
      const named = new RegExp(`INVALID_ARGUMENT: ${Object.keys(wrong)}`);
      await assert.rejects(call("insight.GetOverview", { ...span, ...wrong }), named);
    }
  });

  test(`${engine}: the overview counts each model's claims, and a search keeps to its span`, async (t) => {
    const cloud = await startCloud(t, { database: await newDatabase() });
    const ending = (task_id, model, success, status, verified = false) => [
      decision(task_id, 1, {
        tool_name: "finish",
        arguments_json: JSON.stringify({ success }),
        model,
      }),
      { step_result: { task_id, step_index: 1, success: true } },
      { task_finished: { task_id, status: `TASK_STATUS_${status}`, verified } },
    ];
    await cloud.report([
      ...ending("held", "small", true, "SUCCEEDED", true),
      ...ending("refuted", "small", true, "FAILED"),
      ...ending("gave-up", "small", false, "FAILED"),
      ...ending("unchecked", "large", true, "SUCCEEDED"),
      ...ending("replayed", undefined, true, "SUCCEEDED", true),
    ]);
    const { call } = connect(t, cloud, "reader");
    const since = { seconds: Math.floor(Date.now() / 1000) - HOUR };
    const overview = await call("insight.GetOverview", { since, period_lengths: [2 * HOUR] });
    assert.equal(overview.periods[0].verified, 2);
    assert.deepEqual(overview.models, [
      { model: "small", unchecked: 0, confirmed: 1, refuted: 1 },
      { model: "large", unchecked: 1, confirmed: 0, refuted: 0 },
    ]);

    const found = async (times) =>
      (await call("tasks.SearchDecisions", { tool_name: "finish", ...times })).decisions.length;
    await until(async () => (await found({ task_created_after: since })) === 5);
    assert.equal(await found({ task_created_before: since }), 0);
  });

  test(`${engine}: a step is asked again as it was, or edited, and history stays`, async (t) => {
    const model = await startModel(t, () => tap(9));
    const env = { ...model.env, AI_PLANNER_ALLOWED_MODELS: "larger" };
    const cloud = await startCloud(t, { database: await newDatabase(), env });
    await cloud.createToken("operator", "ada");
    const asked = { system_prompt: "s", user_prompt: "u", arguments_json: '{"element":1}' };
    await cloud.report([
      decision("t", 1, asked),
      decision("t", 2, { ...asked, saw_screenshot: true }),
      decision("t", 3, { ...asked, saw_screenshot: true }),
      decision("t", 4, { source: "SOURCE_SKILL" }),
      ...[
        screenshot("t", 1),
        screenshot("t", 2),
        offer("t", 1, "tap", "back"),
        offer("t", 3, "tap"),
      ],
      decision("bare", 1, asked),
      decision("bare", 2, { tool_name: "type_text", arguments_json: '{"text":"a"}' }),
      decision("bare", 3, { arguments_json: "not JSON" }),
    ]);
    const before = await cloud.read("ListDecisions", { task_id: "t" });
    const { call } = connect(t, cloud, "ada");
    const ask = async (step_index, more) => ({
      ...(await call("insight.AskAgain", { task_id: "t", step_index, ...more })),
      sent: model.requests.at(-1),
    });
    assert.deepEqual(await call("insight.GetCaller", {}), {
      name: "ada",
      role: "operator",
      project: "default",
      queue_paused: false,
      models: ["scripted", "larger"],
    });

    const same = await ask(2);
    assert.deepEqual([same.sent.system, same.sent.prompt, same.tools_inferred], ["s", "u", false]);
    assert.deepEqual(Object.keys(same.sent.tools), ["tap", "back"]);
    assert.match(JSON.stringify(same.sent.body), /image\/png;base64,cGljdHVyZQ==/);
    assert.deepEqual([same.stored.step_index, same.plan.tool_name], [2, "tap"]);

    const { sent } = await ask(1, { user_prompt: "edited", model: "larger" });
    assert.deepEqual([sent.system, sent.prompt, sent.body.model], ["s", "edited", "larger"]);
    assert.doesNotMatch(JSON.stringify(sent.body), /base64/);

    const bare = await ask(1, { task_id: "bare" });
    assert.deepEqual([bare.tools_inferred, bare.plan.arguments_json], [true, '{"element":9}']);
    assert.deepEqual(bare.sent.tools.type_text.properties.text, { type: "string" });

    await assert.rejects(ask(3), /FAILED_PRECONDITION.*screenshot/);
    await assert.rejects(ask(4), /FAILED_PRECONDITION.*a skill replayed it/);
    await assert.rejects(ask(5), /NOT_FOUND.*step 5/);
    await assert.rejects(ask(1, { model: "other" }), /INVALID_ARGUMENT.*scripted, larger/);
    assert.deepEqual(await cloud.read("ListDecisions", { task_id: "t" }), before);
  });
}
