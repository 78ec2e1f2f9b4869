// Actions that wait for a person, `host-agent submit`, and the webhook, with a scripted phone and model.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import grpc from "@grpc/grpc-js";
import { connect } from "./support/clients.js";
import { sqliteDatabase, startCloud, startPostgres } from "./support/cloud.js";
import { startHost } from "./support/fleet.js";
import { connectMcp } from "./support/mcp.js";
import { finish, startModel, tap } from "./support/model.js";
import { startPhone } from "./support/phone.js";
import {
  assertExit,
  awaitOutput,
  BIN,
  cloudService,
  folder,
  hostAgent,
  launch,
  programEnv,
  start,
  until,
} from "./support/programs.js";
import { startReceiver } from "./support/webhook.js";

const CONFIRM = ["--confirm", "Pay*", "--confirm", "Delete*", "--no-skills"];

/** Taps Pay once, and succeeds if that was done. */
const pay = ({ history, find }) =>
  history.length === 0
    ? tap(find("button", "Pay now"), { purpose: "Pay the bill", expected_outcome: "It is paid" })
    : finish({ success: history[0].success });

const startShop = (t) => startPhone(t, { buttons: ["Back", "Pay now"] });

async function startSite(t, database) {
  const [model, receiver, phone] = await Promise.all([
    startModel(t, pay),
    startReceiver(t),
    startShop(t),
  ]);
  const cloud = await startCloud(t, { database, env: { ...model.env, ...receiver.env } });
  await Promise.all([
    cloud.createToken("operator", "ana"),
    cloud.createToken("operator", "bob"),
    cloud.createToken("submitter", "ci"),
  ]);
  const [ana, bob, ci, host] = ["ana", "bob", "ci", "host"].map((name) => connect(t, cloud, name));
  const submit = (id, ...flags) =>
    start("host-agent", ["submit", "Settle the gas bill", "--task-id", id, ...flags], {
      WHYTAP_CLOUD: cloud.address,
      WHYTAP_TOKEN: cloud.tokens.ci,
    });
  const waiting = (id) =>
    until(async () => {
      const { approvals } = await ana.call("tasks.ListApprovals", {});
      return approvals.find(({ task_id }) => task_id === id);
    }, `${id} to wait`);
  const answer = (client, task_id, approve, note) =>
    client.call("tasks.AnswerApproval", { task_id, step_index: 1, approve, note });
  return { model, receiver, phone, cloud, ana, bob, ci, host, submit, waiting, answer };
}

for (const engine of ["SQLite", "PostgreSQL"]) {
  test(`approvals and submitted tasks on ${engine}`, async (t) => {
    const database = engine === "SQLite" ? sqliteDatabase() : await (await startPostgres(t))();
    const site = await startSite(t, database);
    const { model, receiver, phone, cloud, ana, bob, ci, host, submit, waiting, answer } = site;
    const replica = engine === "SQLite" ? cloud : await cloud.replicate(t);

    await t.test("a host that would ignore a task's checks is never given it", async () => {
      const flags = ["--check", "shows: Count 1", "--platform", "android", "--labels", "shop"];
      assert.equal(assertExit(await submit("paid", ...flags).ended, 0).stdout, "paid\n");
      const device = { name: "old", platform: "PLATFORM_ANDROID", labels: ["shop"], healthy: true };
      await host.call("host.Heartbeat", { host: { devices: [device] } });
      assert.equal((await host.call("host.ClaimTask", { device })).task, null);
      await assert.rejects(
        host.call("host.ClaimTask", { device: { ...device, labels: ["shop", "+options"] } }),
        {
          code: grpc.status.INVALID_ARGUMENT,
        },
      );
      const { task } = await ci.call("tasks.GetTask", { task_id: "paid" });
      assert.match(task.waiting_reason, /too old for its checks/);
      assert.deepEqual([task.labels, task.options.checks], [["shop"], ["shows: Count 1"]]);
      assertExit(await submit("paid", ...flags.slice(2)).ended, 2, /another task's/);
    });

    const serving = startHost(
      t,
      [...phone.flags, ...CONFIRM, "--labels", "shop", "--max-steps", "9"],
      replica.hostEnv,
    );

    await t.test(
      "an operator sees what waits and approves it, and the first answer stands",
      async () => {
        const flags = ["--check", "shows: Count 1", "--platform", "android", "--labels", "shop"];
        const following = submit("paid", ...flags, "--wait", "--json");
        const { request, goal } = await waiting("paid");
        assert.deepEqual(
          [goal, request.action, request.target, request.purpose, request.expected_outcome],
          [
            "Settle the gas bill",
            'tap on button "Pay now"',
            { x: 0, y: 200, width: 1000, height: 100 },
            "Pay the bill",
            "It is paid",
          ],
        );
        const { task } = await ci.call("tasks.GetTask", { task_id: "paid" });
        assert.deepEqual([task.status, task.awaiting_approval_step], ["TASK_STATUS_RUNNING", 1]);
        await ana.call("tasks.GetScreenshot", { task_id: "paid", step_index: 1 });
        for (const client of [ci, host])
          await assert.rejects(answer(client, "paid", true), {
            code: grpc.status.PERMISSION_DENIED,
          });
        const other = { task_id: "paid", step_index: 1, request_id: "another" };
        await assert.rejects(host.call("host.AwaitApproval", other), /another request/);
        await awaitOutput(following, "stderr", /held +button "Pay now" matches/);
        assert.deepEqual(phone.taps, []);

        await answer(ana, "paid", true);
        await assert.rejects(answer(bob, "paid", false), /ana has already approved/);
        await answer(ana, "paid", true);
        const { json } = assertExit(await following.ended, 0, /approval +approved by ana/);
        assert.deepEqual(
          [json.verified, json.steps[0].approval.answered_by, phone.taps],
          [true, "ana", ["Pay now"]],
        );

        const audit = await cloud.attempt(
          "AuditService/ListAuditEvents",
          { subject: "paid" },
          "ana",
        );
        assert.deepEqual(
          audit.responses[0].events.map(({ actor, action }) => `${actor} ${action}`),
          ["ana task.approve", "ci task.submit"],
        );
      },
    );

    await t.test(
      "a refusal reaches the model with its note, and stays in the history",
      async () => {
        const following = submit("refused", "--wait");
        await waiting("refused");
        await answer(bob, "refused", false, "Not before Friday");
        assert.match(assertExit(await following.ended, 1).stdout, /Task refused: failed/);
        assert.match(model.requests.at(-1).prompt, /refused it, with the note: Not before Friday/);
        const [approval] = (await ci.call("tasks.ListApprovals", { task_id: "refused" })).approvals;
        assert.deepEqual(
          [approval.waiting, approval.answer.ruling, approval.answer.answered_by],
          [false, "RULING_REFUSED", "bob"],
        );
        assert.equal(phone.taps.length, 1);
      },
    );

    await t.test("Ctrl-C cancels a task that waits, which can then not be approved", async () => {
      const following = submit("stopped", "--wait");
      await waiting("stopped");
      await awaitOutput(following, "stderr", /held/);
      following.child.kill("SIGINT");
      assertExit(await following.ended, 130, /task stopped is cancelled/);
      await assert.rejects(answer(ana, "stopped", true), /does not wait/);
      await cloud.reaches("stopped", "CANCELLED");
      assert.equal(phone.taps.length, 1);
    });

    await t.test(
      "a task's checks and limits hold, and a wrong check stops it from running",
      async () => {
        const following = submit("short", "--wait", "--json", "--max-steps", "1");
        await waiting("short");
        await answer(ana, "short", false);
        assert.match(assertExit(await following.ended, 1).json.summary, /--max-steps is 1/);

        const asked = model.requests.length;
        await ci.call("tasks.SubmitTask", {
          task_id: "wrong",
          goal: "Pay",
          options: { checks: ["showz: x"] },
        });
        assert.match(
          (await cloud.reaches("wrong", "ERROR")).summary,
          /a check that it was submitted with/,
        );
        assert.equal(model.requests.length, asked);
      },
    );

    await t.test(
      "the webhook gets each event once it accepts, with no word of the task",
      async () => {
        const common = { project: "default", task_id: "paid", host: "host", submitted_by: "ci" };
        assert.deepEqual(await receiver.dataOf("approval.waiting", "paid"), {
          ...common,
          step_index: 1,
          timeout_seconds: 600,
        });
        assert.deepEqual(await receiver.dataOf("task.finished", "paid"), {
          ...common,
          status: "succeeded",
          verified: true,
        });
        await ci.call("tasks.SubmitTask", { task_id: "unrun", goal: "Pay", labels: ["none"] });
        await ci.call("tasks.CancelTask", { task_id: "unrun" });
        assert.equal((await receiver.dataOf("task.finished", "unrun")).status, "cancelled");
        assert.equal(receiver.about("task.finished", "paid").length, 1);
        assert.doesNotMatch(JSON.stringify(receiver.events), /bill|Pay|Friday/);
      },
    );

    await t.test("an export keeps approvals and checks, and its import is no news", async () => {
      await serving.stop();
      const exported = assertExit(await cloudService(["export"], cloud.env), 0).stdout;
      const copy = await startCloud(t, { env: receiver.env });
      const importing = launch(join(BIN, "cloud-service"), ["import"], {
        env: programEnv(copy.env),
        input: exported,
      });
      assertExit(await importing.ended, 0);
      assert.equal(
        (await copy.read("ListApprovals", { task_id: "paid" })).approvals[0].answer.answeredBy,
        "ana",
      );
      assert.deepEqual((await copy.read("GetTask", { task_id: "paid" })).task.options.checks, [
        "shows: Count 1",
      ]);
      await copy.report({ task_finished: { task_id: "later", status: "TASK_STATUS_FAILED" } });
      await receiver.dataOf("task.finished", "later");
      assert.equal(receiver.about("task.finished", "paid").length, 1);
      assert.equal(receiver.about("approval.waiting", "paid").length, 1);
    });
  });
}

test("an action that waited when its agent was killed was not done, and resume keeps the rule", async (t) => {
  const retry = (view) =>
    view.history.length < 2 ? tap(view.find("button", "Pay now")) : finish();
  const [model, phone] = await Promise.all([startModel(t, retry), startShop(t)]);
  const cloud = await startCloud(t, { env: model.env });
  const env = { ...cloud.hostEnv, WHYTAP_STATE_DIR: folder() };
  const running = start(
    "host-agent",
    ["run", "Pay", "--task-id", "cut", ...CONFIRM, ...phone.flags],
    env,
  );
  await awaitOutput(running, "stderr", /waits up to 600 seconds/);
  running.child.kill("SIGKILL");
  await running.ended;

  const flags = ["--confirm", "Send", "--confirm-seconds", "1", "--json", ...phone.flags];
  const { json } = assertExit(await hostAgent(["resume", "cut", ...flags], env), 0);
  assert.match(json.steps[0].error, /^not done: .* cut off while it waited/);
  assert.deepEqual(
    json.steps.map((step) => step.approval?.ruling),
    ["withdrawn", "timed_out", undefined],
  );
  assert.deepEqual(phone.taps, []);
});

test("a service that knows no approvals or options can weaken neither", async (t) => {
  const server = new grpc.Server();
  const port = await new Promise((done) =>
    server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (_, bound) =>
      done(bound),
    ),
  );
  t.after(() => server.forceShutdown());
  const [model, phone] = await Promise.all([startModel(t, pay), startShop(t)]);
  const env = {
    ...model.env,
    WHYTAP_CLOUD: `127.0.0.1:${port}`,
    WHYTAP_TOKEN: "any",
    AI_PLANNER_TRANSPORT: "direct",
  };
  const args = ["run", "Pay", "--report-decisions", ...CONFIRM, ...phone.flags];
  assertExit(await hostAgent(args, env), 1, /withdrawn: the cloud-service is too old/);
  assert.deepEqual(phone.taps, []);
  assertExit(
    await hostAgent(["submit", "Pay", "--check", "shows: Paid"], env),
    3,
    /too old for checks/,
  );
});

test("with no cloud, the terminal is asked, and only a plain yes after the question approves", async (t) => {
  const [model, phone] = await Promise.all([startModel(t, pay), startShop(t)]);
  async function runInTerminal(...lines) {
    const words = [join(BIN, "host-agent"), "run", "Pay", ...CONFIRM, ...phone.flags];
    const command = words.map((word) => `'${word}'`).join(" ");
    const env = programEnv({ ...model.env, PATH: process.env.PATH });
    const running = launch("script", ["--quiet", "--return", "--command", command, "/dev/null"], {
      env,
    });
    running.child.stdin.write("yes\n");
    for (const [index, line] of lines.entries()) {
      await awaitOutput(running, "stdout", new RegExp(`(Do it\\?.*){${index + 1}}`, "s"));
      running.child.stdin.write(`${line}\n`);
    }
    return running.ended;
  }
  const refused = assertExit(await runInTerminal("yes, but later", "No, wrong card"), 1);
  assert.match(refused.stdout, /action +tap on button "Pay now".*purpose +Pay the bill/s);
  assert.match(model.requests.at(-1).prompt, /with the note: wrong card/);
  assert.deepEqual(phone.taps, []);
  assertExit(await runInTerminal("y"), 0);
  assert.deepEqual(phone.taps, ["Pay now"]);
});

test("with nobody to ask, an MCP client's action is refused", async (t) => {
  const phone = await startShop(t);
  const { call } = await connectMcp(t, [...CONFIRM, ...phone.flags], {});
  const { tool, args } = tap((await call("read_screen", {})).find("button", "Pay now"));
  const result = await call(tool, args);
  assert.ok(result.isError);
  assert.match(result.text, /needs a person's approval/);
  assert.deepEqual(phone.taps, []);
});

test("a setting that could not work is refused, with its fix", async () => {
  const hook = ["serve", "--listen", "127.0.0.1:0", "--webhook", "http://127.0.0.1:1/"];
  assertExit(await cloudService(hook), 2, /needs WHYTAP_WEBHOOK_SECRET; make one/);
  assertExit(
    await cloudService(hook, { WHYTAP_WEBHOOK_SECRET: "whsec_c2hvcnQ=" }),
    2,
    /at least 24 bytes/,
  );
  assertExit(
    await hostAgent(["run", "Pay", "--confirm", "irreversable"]),
    2,
    /--confirm must say irreversible/,
  );
  assertExit(await hostAgent(["submit", "Pay", "--check", "showz: x"]), 2, /--check/);
  assertExit(await hostAgent(["submit", "Pay"]), 2, /no cloud is set/);
});
