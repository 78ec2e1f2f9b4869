// Skills through the real binaries, on a scripted phone and with a scripted model.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { startCloud } from "./support/cloud.js";
import { act, finish, inTurn, startModel, tap } from "./support/model.js";
import { assertExit, file, folder, hostAgent, ROOT } from "./support/programs.js";
import { knowSettings, startSettings } from "./support/settings.js";

const DARK = "Turn on dark mode";

/** A host with no cloud that has been taught `goal`. */
async function taughtHost(t, goal = DARK) {
  const app = await startSettings(t);
  const host = { app, script: knowSettings, state: { WHYTAP_STATE_DIR: folder() } };
  host.model = await startModel(t, (view) => host.script(view));
  host.run = (words, changes, more = [], env = host.model.env) => {
    app.reset(changes);
    host.model.requests.length = 0;
    return hostAgent(["run", words, ...app.flags, "--json", ...more], { ...env, ...host.state });
  };
  host.skill = (...args) => hostAgent(["skill", ...args], host.state);
  host.skills = async () => assertExit(await host.skill("list", "--json"), 0).json.skills;
  assertExit(await host.run(goal), 0, /learned the skill/);
  return host;
}

const calls = (run, code = 0) => assertExit(run, code).json.model_calls;

test("a skill that one host learned replays on another, as decisions with no model's words", async (t) => {
  const [app, model] = await Promise.all([startSettings(t), startModel(t, knowSettings)]);
  const cloud = await startCloud(t, { env: model.env });
  await cloud.createToken("host", "second");
  const run = (id, token) =>
    hostAgent(["run", DARK, ...app.flags, "--task-id", id, "--json"], {
      ...cloud.hostEnv,
      WHYTAP_TOKEN: cloud.tokens[token],
    });
  const ask = async (method, request) =>
    (await cloud.attempt(`SkillService/${method}`, request, "reader")).responses[0];

  assert.equal(calls(await run("lesson", "host")), 3);
  const [{ skill }] = (await ask("SearchSkills", { query: "dark" })).matches;
  assert.equal(skill.goal, DARK);
  assert.deepEqual(
    skill.steps.map((step) => [
      step.toolName,
      step.argumentsJson,
      step.purpose,
      step.expectedOutcome,
    ]),
    [
      ["tap", '{"element":3}', "Open the display settings", "They show"],
      ["tap", '{"element":2}', "Flip the dark switch", "It has flipped"],
    ],
  );

  app.pages.Settings.unshift("Erase", "Reset");
  app.pages.Display.reverse();
  app.reset();
  const replay = await run("replay", "second");
  assert.deepEqual([calls(replay), model.requests.length], [0, 3]);
  assert.deepEqual(app.taps, ["Display", "Dark theme"]);
  assert.deepEqual(replay.json.steps[1].skill, { skill_id: skill.skillId, version: 1, step: 2 });

  const { decisions, verdicts } = await cloud.read("ListDecisions", { task_id: "replay" });
  assert.deepEqual(
    decisions.map((each) => [each.toolName, each.source, each.skill.skillId, each.purpose]),
    [
      ["tap", "SOURCE_SKILL", skill.skillId, "Open the display settings"],
      ["tap", "SOURCE_SKILL", skill.skillId, "Flip the dark switch"],
      ["finish", "SOURCE_SKILL", skill.skillId, undefined],
    ],
  );
  for (const key of ["systemPrompt", "userPrompt", "rationale", "thinking", "model"]) {
    assert.ok(
      decisions.every((each) => !(key in each)),
      key,
    );
  }
  assert.deepEqual(
    verdicts.map((each) => each.outcome + each.judge),
    Array(2).fill("OUTCOME_METJUDGE_HOST"),
  );
  const { record } = (await ask("GetSkill", { skill_id: skill.skillId })).skill;
  assert.deepEqual([record.trusted, record.cleanReplays, record.taskId], [true, 1, "lesson"]);
});

test("a host that does not report keeps its skills to itself", async (t) => {
  const [app, model, cloud] = await Promise.all([
    startSettings(t),
    startModel(t, knowSettings),
    startCloud(t),
  ]);
  const env = {
    ...cloud.hostEnv,
    ...model.env,
    AI_PLANNER_TRANSPORT: "direct",
    WHYTAP_STATE_DIR: folder(),
  };
  for (const expected of [3, 0]) {
    app.reset();
    assert.equal(calls(await hostAgent(["run", DARK, ...app.flags, "--json"], env)), expected);
  }
  assert.deepEqual((await cloud.attempt("SkillService/ListSkills", {}, "reader")).responses, [{}]);
});

test("a replay leaves a set switch alone, needs no model's settings, and can be switched off", async (t) => {
  const host = await taughtHost(t);
  const run = await host.run("turn on dark mode.", { switches: { "Dark theme": true } }, [], {});
  assert.equal(calls(run), 0);
  assert.deepEqual(host.app.taps, ["Display"]);
  assert.match(run.json.summary, /1 of its 2 steps were not needed/);
  assertExit(await host.run("Do something else", {}, [], {}), 2, /API_KEY/);

  assert.equal(calls(await host.run(DARK, {}, ["--no-skills"])), 3);
  const [{ skill_id }] = await host.skills();
  assertExit(await host.skill("disable", skill_id), 0);
  assert.equal(calls(await host.run(DARK)), 3);
  assert.ok(!host.model.requests[0].tools.use_skill);
  assertExit(await host.skill("enable", skill_id), 0);
  assert.equal(calls(await host.run(DARK)), 0);
  assertExit(await host.skill("delete", skill_id), 0);
  assertExit(await host.skill("export", skill_id), 2, /skill/);
});

test("a similar goal never replays by itself, and the model may pick the skill with one call", async (t) => {
  const host = await taughtHost(t);
  const [{ skill_id }] = await host.skills();
  host.script = () => finish({ success: false });
  assertExit(await host.run("Turn off dark mode"), 1);
  assert.deepEqual(host.app.taps, []);
  assert.match(host.model.requests[0].prompt, /"Turn on dark mode"\. Its steps: "Open the display/);

  host.script = inTurn(act("use_skill", { skill: skill_id }));
  const picked = await host.run("Please switch dark mode on");
  assert.equal(calls(picked), 1);
  assert.deepEqual(
    picked.json.steps.map((step) => `${step.source} ${step.action}`),
    ["model use_skill", "skill tap", "skill tap", "skill finish"],
  );
  assert.equal(calls(await host.run("Please switch dark mode on")), 0);

  host.script = inTurn(
    act("use_skill", { skill: skill_id, more: true }),
    (view) => tap(view.find("switch", "Rotate")),
    finish(),
  );
  assert.equal(calls(await host.run("Turn on dark mode and then rotation")), 3);
  assert.deepEqual(host.app.taps, ["Display", "Dark theme", "Rotate"]);
  assert.ok(!host.model.requests[1].tools.use_skill);
});

test("the model cannot give a skill a secret that the goal does not name", async (t) => {
  const host = await taughtHost(t, "Open About to see the version");
  const [{ skill_id }] = await host.skills();
  host.script = inTurn(
    act("use_skill", { skill: skill_id, parameters: { item: "{{secret:PIN}}" } }),
    finish({ success: false }),
  );
  assertExit(await host.run("See the version"), 1, /item must be a value from the goal/);
});

test("on a doubt the model takes over, and its repair is a new version, trusted after a clean replay", async (t) => {
  const host = await taughtHost(t);
  host.app.pages.Display = ["Rotate", "Night light"];
  const renamed = () => ({ switches: { Rotate: false, "Night light": false } });
  const repair = await host.run(DARK, renamed());
  assert.equal(calls(repair), 1);
  assert.deepEqual(host.app.taps, ["Display", "Night light"]);
  assert.match(
    host.model.requests[0].prompt,
    /step 2: the screen has no switch \\"Dark theme\\""\n.*"Flip the dark switch"\n.*"It has flipped"/,
  );
  const standing = async () => (await host.skills()).map((each) => [each.version, each.trusted]);
  assert.deepEqual(await standing(), [[2, false]]);
  assert.equal(calls(await host.run(DARK, renamed())), 0);
  assert.deepEqual(await standing(), [[2, true]]);

  const [{ skill_id }] = await host.skills();
  assert.match((await host.skill("export", skill_id)).stdout, /label: Night light/);
  assert.match(
    (await host.skill("export", skill_id, "--skill-version", "1")).stdout,
    /label: Dark theme/,
  );
  assertExit(await host.skill("revert", skill_id), 2, /--skill-version/);
  assertExit(await host.skill("revert", skill_id, "--skill-version", "1"), 0);
  assert.match((await host.skill("export", skill_id)).stdout, /label: Dark theme/);
});

test("a step whose signs do not show is not repeated, and a skill that keeps failing is set aside", async (t) => {
  const host = await taughtHost(t);
  host.script = () => finish({ success: false });
  for (let round = 0; round < 3; round++) {
    const { json } = assertExit(
      await host.run(DARK, { stuck: true }),
      1,
      /switch "Dark theme" is off/,
    );
    assert.deepEqual(host.app.taps, ["Display", "Dark theme"]);
    assert.deepEqual([json.steps[1].outcome, json.steps[1].judge], ["not_met", "host"]);
  }
  assert.equal((await host.skills())[0].state, "set_aside");
  assertExit(await host.run(DARK), 1);
  assert.deepEqual(host.app.taps, []);
});

test("a replay that the model finds no need to finish is neither a failure nor a shorter skill", async (t) => {
  const host = await taughtHost(t);
  host.app.pages.Display = ["Rotate"];
  host.script = () => finish({ previous_outcome: "met" });
  assert.equal(calls(await host.run(DARK)), 1);
  assert.deepEqual(
    (await host.skills()).map((each) => [each.version, each.failed_replays]),
    [[1, 0]],
  );
});

test("a start on another page is not held against the skill, and becomes a skill of its own", async (t) => {
  const host = await taughtHost(t);
  assert.equal(calls(await host.run(DARK, { page: "Display" })), 2);
  assert.deepEqual(
    (await host.skills()).map((each) => each.failed_replays),
    [0, 0],
  );
  for (const page of ["Settings", "Display"])
    assert.equal(calls(await host.run(DARK, { page })), 0);
});

test("a task that fails, or whose last expectation was unmet, leaves no skill", async (t) => {
  const host = await taughtHost(t);
  for (const [code, ending] of [
    [1, { success: false }],
    [0, { previous_outcome: "not_met" }],
  ]) {
    host.script = inTurn((view) => tap(view.find("button", "Network")), finish(ending));
    assertExit(await host.run("Get online"), code);
  }
  assert.equal((await host.skills()).length, 1);
});

test("an answer is read afresh: by the skill where it can, and else by the model", async (t) => {
  const host = await taughtHost(t, "Which version is this?");
  const run = await host.run("Which version is this?", { version: "15" });
  assert.deepEqual([calls(run), run.json.answer], [0, "15"]);

  host.script = (view) =>
    view.history.length ? finish({ summary: `Yes, ${host.app.version}` }) : knowSettings(view);
  assertExit(await host.run("Is the version new"), 0);
  const again = await host.run("Is the version new", { version: "16" });
  assert.deepEqual([calls(again), again.json.summary], [1, "Yes, 16"]);
});

test("a skill file is exported, edited, replayed with no model, and imported", async (t) => {
  const host = await taughtHost(t, "Open About to see the version");
  const [{ skill_id }] = await host.skills();
  const text = assertExit(await host.skill("export", skill_id), 0).stdout;
  const path = file("open.yaml", text.replace(/^answer:.*\n/m, ""));
  const replay = (...args) => {
    host.app.reset();
    return hostAgent(["replay", ...args, ...host.app.flags, "--json"]);
  };

  const run = assertExit(await replay(path, "--set", "item=Network"), 0);
  assert.deepEqual(
    [run.json.goal, host.app.taps],
    ["Open Network to see the version", ["Network"]],
  );
  assert.match(
    assertExit(await replay(path, "--set", "item=Moon"), 1).json.summary,
    /step 1: the screen has no button "Moon"/,
  );
  assert.deepEqual(host.app.taps, []);
  assert.equal(assertExit(await host.skill("import", path, "--json"), 0).json.skills[0].version, 2);
  assert.equal(
    (await host.skill("search", "see version", "--json")).json.skills[0].skill_id,
    skill_id,
  );

  const sessions = host.app.phone.count(/POST \/session$/);
  const secret =
    'goal: G\nsteps: {tool: type_text, target: A, arguments: {text: "{{secret:PIN}}"}}';
  assertExit(await replay(path, "--set", "thing=x"), 2, /no parameter "thing"/);
  assertExit(await replay(path, "--set", "item"), 2, /NAME=VALUE/);
  assertExit(await replay(file("s.yaml", secret)), 2, /WHYTAP_SECRET_PIN is not set/);
  assertExit(
    await replay(file("bad.yaml", text.replace("tool: tap", "tool: tip"))),
    2,
    /bad\.yaml, line \d+: a skill has no tool "tip"/,
  );
  assert.equal(host.app.phone.count(/POST \/session$/), sessions);
  assertExit(await replay(file("ios.yaml", text.replace("android", "ios"))), 2, /is for ios/);
});

test("the example in the docs is a skill file", async () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/skills.md"), "utf8"));
  assertExit(await hostAgent(["skill", "import", file("example.yaml", example)]), 0);
});
