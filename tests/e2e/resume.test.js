// `host-agent resume`, after the agent is killed, on a scripted phone.
import assert from "node:assert/strict";
import test from "node:test";
import { startCloud } from "./support/cloud.js";
import { closedAddress } from "./support/http.js";
import { finish, startModel, tap } from "./support/model.js";
import { startPhone } from "./support/phone.js";
import { assertExit, folder, hostAgent, start, until } from "./support/programs.js";

const countToThree = (view) =>
  view.all("text", "Count 3").length ? finish() : tap(view.find("button", "More"));

/** Starts the task "cut", whose second tap reaches the phone and is never answered. */
async function hangInSecondTap(t, env) {
  const phone = await startPhone(t, {
    intercept(request, answer) {
      if (!request.path.endsWith("/actions") || phone.taps.length !== 1) return;
      answer(request);
      return new Promise(() => {});
    },
  });
  const agent = start("host-agent", ["run", "Count to 3", "--task-id", "cut", ...phone.flags], env);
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
