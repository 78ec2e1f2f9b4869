// `host-agent resume`, after the agent is killed, on a scripted phone.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { startCloud } from "./support/cloud.js";
import { closedAddress } from "./support/http.js";
import { finish, startModel, tap } from "./support/model.js";
import { startPhone } from "./support/phone.js";
import { assertExit, folder, hostAgent, start, until } from "./support/programs.js";

const countToThree = (view) =>
  view.all("text", "Count 3").length ? finish() : tap(view.find("button", "More"));

/** A phone whose second tap has its effect and is never answered. */
async function phoneThatHangs(t) {
  const phone = await startPhone(t, {
    intercept(request, answer) {
      if (!request.path.endsWith("/actions") || phone.taps.length !== 1) return;
      answer(request);
      return new Promise(() => {});
    },
  });
  return phone;
}

/** Starts the task "cut" on such a phone, and waits for that tap. */
async function hangInSecondTap(t, env, ...flags) {
  const phone = await phoneThatHangs(t);
  const run = ["run", "Count to 3", "--task-id", "cut", ...phone.flags, ...flags];
  const agent = start("host-agent", run, env);
  await until(() => phone.taps.length === 2);
  const kill = () => agent.child.kill("SIGKILL") && agent.ended;
  return {
    phone,
    kill,
    resume: (more = env, ...args) =>
      hostAgent(["resume", "cut", ...phone.flags, "--json", ...args], more),
  };
}

test("a killed task goes on from a fresh look, and its last action is not repeated", async (t) => {
  const model = await startModel(t, countToThree);
  const cloud = await startCloud(t, { env: model.env });
  const state = { WHYTAP_STATE_DIR: folder() };
  const env = { ...cloud.hostEnv, ...state };
  const { phone, kill, resume } = await hangInSecondTap(t, env);
  assertExit(await resume(), 2, /still running/);
  await kill();

  assertExit(await resume({ ...state, ...model.env }), 2, /reports to a cloud/);
  assertExit(await resume(env, "--appium", `http://${await closedAddress()}`), 3);
  const { json } = assertExit(await resume(), 0);
  assert.deepEqual(phone.taps, ["More", "More", "More"]);
  assert.deepEqual(
    json.steps.map((step) => step.success),
    [true, false, true, true],
  );
  assert.match(model.requests[2].prompt, /unknown whether the action happened.*cut off.*Count 2/s);

  const { decisions } = await cloud.read("ListDecisions", { task_id: "cut" });
  assert.deepEqual(
    decisions.map((each) => each.stepIndex),
    [1, 2, 3, 4],
  );
  await cloud.reaches("cut", "SUCCEEDED");
  assertExit(await resume(), 2, /has ended as succeeded/);
  assertExit(await hostAgent(["resume", "other", ...phone.flags], env), 2, /no task other/);
});

test("a task that kept its decisions still keeps them, whatever the flags say now", async (t) => {
  const [model, cloud] = await Promise.all([startModel(t, countToThree), startCloud(t)]);
  const env = {
    ...cloud.hostEnv,
    ...model.env,
    AI_PLANNER_TRANSPORT: "direct",
    WHYTAP_STATE_DIR: folder(),
  };
  const { kill, resume } = await hangInSecondTap(t, env);
  await kill();
  assertExit(await resume(env, "--report-decisions"), 0);
  assert.deepEqual(await cloud.read("ListDecisions", { task_id: "cut" }), {
    history: "HISTORY_NOT_REPORTED",
  });
  await cloud.reaches("cut", "SUCCEEDED");
});

test("a task that was limited by --allow stays so", async (t) => {
  const model = await startModel(t, (view) =>
    view.screen ? countToThree(view) : finish({ success: false }),
  );
  const env = { ...model.env, WHYTAP_STATE_DIR: folder() };
  const { phone, kill, resume } = await hangInSecondTap(t, {
    ...env,
    WHYTAP_ALLOW: "com.example.counter",
  });
  await kill();
  phone.app = "com.example.bank";
  assertExit(await resume(env), 1);
  assert.equal(phone.taps.length, 2);
  assert.match(model.requests.at(-1).prompt, /The screen is not shown/);
});

test("a resumed task keeps its checks, and its limits unless new ones are given", async (t) => {
  const model = await startModel(t, countToThree);
  const cutOff = async (...flags) => {
    const env = { ...model.env, WHYTAP_STATE_DIR: folder() };
    const { kill, resume } = await hangInSecondTap(t, env, ...flags);
    await kill();
    return (...more) => resume(env, ...more);
  };
  const limited = await cutOff("--max-steps", "3");
  assert.match(assertExit(await limited(), 1).json.summary, /--max-steps is 3/);
  const verified = await cutOff("--max-steps", "3", "--until", "shows: Count 3");
  assert.equal(assertExit(await verified("--max-steps", "9"), 0).json.verified, true);
});

test("a resumed case of a suite fails on a check that cannot hold", async (t) => {
  const [model, phone] = await Promise.all([startModel(t, countToThree), phoneThatHangs(t)]);
  const env = { ...model.env, WHYTAP_STATE_DIR: folder() };
  const suite = join(folder(), "suite.yaml");
  writeFileSync(suite, "cases: [{goal: Count to 3, checks: [shows: Count 99]}]");
  const agent = start("host-agent", ["suite", suite, ...phone.flags], env);
  await until(() => phone.taps.length === 2);
  agent.child.kill("SIGKILL");
  await agent.ended;

  const journal = join(env.WHYTAP_STATE_DIR, "journal.db");
  const id = execFileSync("sqlite3", [journal, "SELECT task_id FROM task"]).toString().trim();
  const { json } = assertExit(await hostAgent(["resume", id, ...phone.flags, "--json"], env), 1);
  assert.match(json.summary, /a check failed.*Count 99/);
});

test("a task from the queue is not resumed, whichever version journalled it", async (t) => {
  const [model, phone] = await Promise.all([startModel(t, countToThree), phoneThatHangs(t)]);
  const cloud = await startCloud(t, { env: model.env });
  const env = { ...cloud.hostEnv, WHYTAP_STATE_DIR: folder() };
  const agent = start("host-agent", ["serve", ...phone.flags], env);
  t.after(() => agent.child.kill("SIGKILL"));
  await cloud.order("SubmitTask", { task_id: "queued", goal: "Count to 3" });
  await until(() => phone.taps.length === 2);
  agent.child.kill("SIGKILL");
  await agent.ended;

  const resume = () => hostAgent(["resume", "queued", ...phone.flags], env);
  assertExit(await resume(), 2, /came from the cloud's queue/);
  execFileSync("sqlite3", [join(env.WHYTAP_STATE_DIR, "journal.db"), "DELETE FROM task_spec"]);
  assertExit(await resume(), 2, /came from the cloud's queue/);
  assert.equal(phone.taps.length, 2);
});
