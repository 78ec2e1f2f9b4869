// `host-agent suite --fleet` on two hosts with four scripted phones, and a scripted model.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { querySqlite } from "../faults/databases.js";
import { connect } from "./support/clients.js";
import { sqliteDatabase, startCloud } from "./support/cloud.js";
import { readJunit } from "./support/junit.js";
import { startModel } from "./support/model.js";
import {
  assertExit,
  awaitOutput,
  cloudService,
  file,
  folder,
  hostAgent,
  start,
  until,
} from "./support/programs.js";
import { deviceFlags, startRacks } from "./support/racks.js";
import { knowSettings, startSettings } from "./support/settings.js";

const PIN = "pin-4711-of-the-host";
const VERSION = (index) => `
- name: Version ${index}
  steps:
  - run: about.yaml
  - check: {shows: "Version {{version}}"}`;
const TWENTY = `name: Settings
variables: {version: "13"}
cases:
- name: Sentence
  steps:
  - do: Turn on dark mode
  - check: {state: on, target: Dark theme}
- name: Goal
  goal: Turn on dark mode
  checks: {state: on, target: Dark theme}
- name: Typo
  retries: 1
  steps:
  - tap: {label: Dispaly, timeout: 0}
- name: Flaky
  retries: 1
  labels: tablet
  steps:
  - tap: Network
  - tap: Wi-Fi
  - check: {state: off, target: Wi-Fi, timeout: 0}
${Array.from({ length: 16 }, (_, index) => VERSION(index)).join("")}`;

/** Each session starts afresh. A phone ignores its switches while `jams` is above 0. */
async function startApp(t, labels) {
  const app = Object.assign(await startSettings(t), { jams: 0, allTaps: [] });
  const { intercept } = app.phone;
  app.phone.labels = labels;
  app.phone.intercept = (request) => {
    if (request.path.endsWith("/session")) app.reset();
    const isTap = request.path.endsWith("/actions");
    if (isTap && app.page === "Network") app.stuck = app.jams-- > 0;
    const answer = intercept(request);
    if (isTap) app.allTaps.push(app.taps.at(-1));
    return answer;
  };
  return app;
}

function writeSuite(text) {
  const path = file("suite.yaml", text);
  writeFileSync(join(dirname(path), "about.yaml"), "- tap: About");
  return path;
}

/** A report without what must differ from run to run: times, devices, task ids and folders. */
async function readComparable(report) {
  const text = readFileSync(report, "utf8")
    .replaceAll(dirname(report), "FOLDER")
    .replace(/ time="[\d.]+"/g, "")
    .replace(/\d{8}-\d{6}-\w{12}/g, "TASK")
    .replace(/name="device" value=".*"/g, "");
  return { text, ...(await readJunit(report)) };
}

test("a suite on the fleet", async (t) => {
  const apps = await Promise.all([["tablet"], [], [], []].map((labels) => startApp(t, labels)));
  const phones = apps.map((app) => app.phone);
  const model = await startModel(t, knowSettings);
  const database = sqliteDatabase();
  const cloud = await startCloud(t, { database, env: model.env });
  await cloud.createToken("operator", "ana");
  const ana = connect(t, cloud, "ana");
  const { client: ci, env } = await startRacks(t, cloud, [phones.slice(0, 2), phones.slice(2)], {
    flags: ["--confirm", "Rotate", "--allow", "test.settings", "--max-steps", "5"],
    env: { WHYTAP_SECRET_PIN: PIN },
  });
  const onFleet = (text, ...flags) =>
    start("host-agent", ["suite", writeSuite(text), "--fleet", "--json", ...flags], env);
  const rotations = () =>
    apps.flatMap((app) => app.allTaps).filter((tap) => tap === "Rotate").length;
  const nextApproval = () =>
    until(async () => (await ana.call("tasks.ListApprovals", {})).approvals[0]);

  await t.test(
    "20 cases give the report, the exit code and the recordings of a local run",
    async () => {
      async function runTwenty(flags, environment) {
        const path = writeSuite(TWENTY);
        const report = join(dirname(path), "report.xml");
        apps[0].jams = 1;
        const args = ["suite", path, "--set", "version=14", "--junit", report, "--json", ...flags];
        const { json, stderr } = assertExit(await hostAgent(args, environment), 1);
        const skills = join(dirname(path), "suite.skills");
        const recordings = readdirSync(skills).map((name) => [
          name,
          readFileSync(join(skills, name), "utf8"),
        ]);
        return { path, json, stderr, recordings, junit: await readComparable(report) };
      }
      const local = await runTwenty(deviceFlags(phones), cloud.hostEnv);
      const fleet = await runTwenty(["--fleet"], env);
      assert.deepEqual(
        [fleet.junit.tests, fleet.junit.failures, fleet.junit.errors],
        ["20", "1", "0"],
      );
      assert.equal(fleet.junit.text, local.junit.text);
      assert.deepEqual([fleet.recordings.length, fleet.recordings], [2, local.recordings]);
      assert.match(fleet.stderr, /started +Flaky, on rack-1:phone-1/);
      assert.match(fleet.stderr, /20\/20 (passed|failed)/);
      assert.equal(new Set(fleet.json.cases.map((each) => each.device)).size, 4);
      assert.equal(
        readFileSync(fleet.json.cases[2].failure.screenshot).toString("latin1", 8, 12),
        "WEBP",
      );

      const asked = model.requests.length;
      assertExit(
        await hostAgent(
          ["suite", fleet.path, "--fleet", "--case", "Sentence", "--case", "Goal"],
          env,
        ),
        0,
      );
      assert.equal(model.requests.length, asked);

      const { runs } = await ci.call("suites.ListSuiteRuns", { suite: "Settings" });
      assert.deepEqual(
        runs.map((run) => [run.submitted_by, run.fleet, run.passed, run.failed, run.flaky]),
        [
          ["ci", true, 2, 0, 0],
          ["ci", true, 19, 1, 1],
          ["host", false, 19, 1, 1],
        ],
      );
      const { cases } = await ci.call("suites.ListCaseResults", {
        suite: "Settings",
        name: "Typo",
      });
      assert.deepEqual(
        cases.map((each) => [
          each.task_id,
          each.failed_step,
          each.file,
          each.line,
          each.earlier_task_ids.length,
        ]),
        [fleet, local].map(({ json }) => [json.cases[2].task.task_id, 1, "suite.yaml", 14, 1]),
      );
    },
  );

  await t.test("the host's --confirm holds a flow's step and a replayed one", async () => {
    const running = onFleet(
      "steps: [{tap: Display}, {tap: Rotate}, {check: {state: on, target: Rotate}}]",
    );
    const { task_id, step_index, request } = await nextApproval();
    assert.deepEqual([request.action, rotations()], ['tap on switch "Rotate"', 0]);
    await awaitOutput(running, "stderr", /held .*step 2 of task/);
    await ana.call("tasks.AnswerApproval", { task_id, step_index, approve: true });
    assertExit(await running.ended, 0);
    assert.equal(rotations(), 1);

    const skill = file(
      "rotate.yaml",
      "goal: Rotate\nsteps: [{tool: tap, target: Display}, {tool: tap, target: Rotate}]",
    );
    const replay = onFleet(`cases: [{skill: ${skill}}]`);
    const held = await nextApproval();
    await ana.call("tasks.AnswerApproval", {
      task_id: held.task_id,
      step_index: held.step_index,
      note: "Not today",
    });
    assert.match(assertExit(await replay.ended, 1).json.cases[0].summary, /Not today/);
    assert.equal(rotations(), 1);
  });

  await t.test("Ctrl-C cancels the tasks that run and those that wait", async () => {
    const one = "- {labels: tablet, steps: [{tap: Display}, {tap: Rotate}]}\n";
    const running = onFleet(`cases:\n${one.repeat(3)}`);
    await nextApproval();
    const countOf = async (status) =>
      (await ci.call("tasks.ListTasks", { status: `TASK_STATUS_${status}` })).tasks.length;
    await until(() => countOf("QUEUED"));
    running.child.kill("SIGINT");
    const { json } = assertExit(await running.ended, 130);
    assert.deepEqual([json.passed, json.failed], [0, 0]);
    await until(async () => (await countOf("CANCELLED")) === 2);
    assert.deepEqual([await countOf("QUEUED"), await countOf("RUNNING"), rotations()], [0, 0, 1]);
  });

  await t.test(
    "the host's --allow and limits apply, and a flow reads no file of the host's",
    async () => {
      const outside = assertExit(await onFleet("app: other.app\nsteps: [{tap: About}]").ended, 3);
      assert.match(outside.json.cases[0].summary, /not among the apps and sites of --allow/);
      const short = assertExit(
        await onFleet("cases: [{goal: Turn on dark mode}]", "--max-steps", "1").ended,
        1,
      );
      assert.match(short.json.cases[0].summary, /--max-steps is 1/);

      const own = file("own.yaml", "- tap: About");
      const suites = [
        `steps: [{run: ${own}}]`,
        `files: {key: ${own}}\nsteps: [{tap: About}]`,
        `cases: [{skill: ${own}}]`,
      ];
      for (const [index, text] of suites.entries()) {
        const flow = { files: [{ name: "suite.yaml", content: Buffer.from(text) }] };
        await ci.call("tasks.SubmitTask", { task_id: `path-${index}`, goal: "Read", flow });
        assert.match(
          (await cloud.reaches(`path-${index}`, "ERROR")).summary,
          /was not sent with the case/,
        );
      }
    },
  );

  await t.test("a flow with `until` is refused before it is queued", async () => {
    const flow = { files: [{ name: "suite.yaml", content: Buffer.from("steps: [{tap: About}]") }] };
    const request = { goal: "Read", flow, options: { until: ["shows: About"] } };
    await assert.rejects(ci.call("tasks.SubmitTask", request), /a flow cannot take options.until/);
  });

  await t.test("a host's secret is stored nowhere, and the submitter's is not sent", async () => {
    for (const app of apps) app.version = PIN;
    const text =
      'steps: [{tap: About}, {check: {shows: "{{secret:PIN}}"}}, {check: {shows: Gone, timeout: 0}}]';
    const [{ failure }] = assertExit(await onFleet(text).ended, 1).json.cases;
    assert.match(failure.screen, /Version \{\{secret:PIN\}\}/);
    const leak = ["suite", writeSuite(TWENTY), "--fleet", "--set", `version=${PIN}`];
    assertExit(
      await hostAgent(leak, { ...env, WHYTAP_SECRET_PIN: PIN }),
      2,
      /--set has the value of a secret/,
    );
    assert.ok(!assertExit(await cloudService(["export"], cloud.env), 0).stdout.includes(PIN));
    await until(
      async () => (await querySqlite(database, "SELECT task_id FROM task_flow")).length === 0,
    );
  });

  await t.test(
    "what cannot run on the fleet is refused, or is an error, and says why",
    async () => {
      const steps = "steps: [{tap: About}]";
      assertExit(
        await onFleet(`labels: watch\n${steps}`).ended,
        2,
        /no device of the fleet suits.*labels watch/,
      );
      assertExit(await onFleet(`app: http://127.0.0.1:1/\n${steps}`).ended, 2, /which needs web/);
      assertExit(
        await onFleet(steps, "--confirm", "Pay").ended,
        2,
        /each host's own --confirm applies/,
      );
      const large = file("large.bin", Buffer.alloc(9 << 20));
      assertExit(await onFleet(`files: {large: ${large}}\n${steps}`).ended, 2, /may take 8 MiB/);
      assertExit(await cloudService(["queue", "pause"], cloud.env), 0);
      const { json } = assertExit(await onFleet(steps, "--queue-seconds", "1").ended, 3);
      assert.match(
        json.cases[0].summary,
        /no device started it within --queue-seconds: the queue is paused/,
      );
    },
  );
});

test("a host gets a case's uploads, and can make its submitter write no other file", async (t) => {
  const cloud = await startCloud(t);
  await cloud.createToken("submitter", "ci");
  const host = connect(t, cloud);
  const device = {
    name: "own",
    platform: "PLATFORM_ANDROID",
    healthy: true,
    applies_options: true,
  };
  await host.call("host.Heartbeat", { host: { devices: [device] } });
  const path = writeSuite(
    "files: {photo: photo.bin}\ncases: [{name: Dark, goal: Turn on dark mode}]",
  );
  const photo = Buffer.from([0, 255, 10, 13]);
  writeFileSync(join(dirname(path), "photo.bin"), photo);
  const running = start("host-agent", ["suite", path, "--fleet"], {
    WHYTAP_CLOUD: cloud.address,
    WHYTAP_TOKEN: cloud.tokens.ci,
  });
  const { task, claim_id, flow } = await host.call("host.ClaimTask", { device, wait_ms: 60000 });
  assert.deepEqual(flow.files.at(-1), { name: "photo.bin", content: photo });

  const { task_id } = task;
  await host.call("host.StartTask", { task_id, claim_id });
  const elsewhere = join(folder(), "other.yaml");
  const text = "goal: Turn on dark mode\nsteps: [{tool: tap, target: Display}]";
  const recordings = [elsewhere, "about.yaml", "suite.skills/dark.android.yaml"].map((name) => ({
    name,
    text,
  }));
  await cloud.report([
    { flow_report: { task_id, recordings } },
    { task_finished: { task_id, status: "TASK_STATUS_SUCCEEDED" } },
  ]);
  assertExit(await running.ended, 0, /about.yaml is not saved/);
  const read = (name) => readFileSync(join(dirname(path), name), "utf8");
  assert.deepEqual(
    [existsSync(elsewhere), read("about.yaml"), read("suite.skills/dark.android.yaml")],
    [false, "- tap: About", text],
  );
});
