// Sharing a phone, a device cloud's idle limit, and `doctor`, on a scripted Appium server.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startCloud } from "./support/cloud.js";
import { finish, inTurn, startModel, tap } from "./support/model.js";
import { startPhone } from "./support/phone.js";
import {
  assertExit,
  awaitOutput,
  file,
  folder,
  hostAgent,
  start,
  until,
} from "./support/programs.js";

const flagsWith = (phone, capabilities) => [
  ...phone.flags,
  "--capabilities",
  file("phone.json", JSON.stringify({ platformName: "Android", ...capabilities })),
];

/** Starts a `run` whose model does not answer until `release` is called. */
async function holdPhone(t, flags) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const model = await startModel(t, () => released.then(() => finish()));
  const running = start("host-agent", ["run", "Hold it", ...flags], model.env);
  t.after(() => running.child.kill("SIGKILL"));
  await until(() => model.requests.length > 0, "the first request");
  return { running, release };
}

test("a second user of a phone is told who has it, and waits or is refused", async (t) => {
  const phone = await startPhone(t);
  const named = (udid) => flagsWith(phone, { udid });
  const { running, release } = await holdPhone(t, named("a"));
  const holder = `\`host-agent run\` \\(process ${running.child.pid} of user`;
  const tryScreen = (flags) => hostAgent(["screen", ...flags, "--device-wait", "0"]);

  assertExit(await tryScreen(named("a")), 3, new RegExp(`in use by ${holder}.*--device-wait`));
  assertExit(await tryScreen(phone.flags), 3, /in use by .* give each its appium:udid/);
  assert.equal(phone.count(/POST \/session$/), 1);
  assertExit(await tryScreen(named("b")), 0);
  assertExit(await tryScreen(flagsWith(phone, { "sauce:options": {} })), 0);

  const waiting = start("host-agent", ["screen", ...named("a")]);
  await awaitOutput(waiting, "stderr", new RegExp(`waiting for the device, which ${holder}`));
  release();
  assertExit(await running.ended, 0);
  assertExit(await waiting.ended, 0);
});

test("a phone is free as soon as its user is killed", async (t) => {
  const phone = await startPhone(t);
  const { running } = await holdPhone(t, phone.flags);
  const args = ["screen", ...flagsWith(phone, { udid: "a" }), "--device-wait", "0"];
  assertExit(await hostAgent(args), 3, /in use/);
  running.child.kill("SIGKILL");
  await running.ended;
  assertExit(await hostAgent(args), 0);
});

test("a fleet's task stays queued while another command has its phone", async (t) => {
  const [phone, model] = await Promise.all([startPhone(t), startModel(t, () => finish())]);
  const cloud = await startCloud(t, { env: model.env });
  const host = start("host-agent", ["serve", ...phone.flags], cloud.hostEnv);
  t.after(() => host.child.kill("SIGKILL"));
  await awaitOutput(host, "stderr", /is ready/);

  const { running, release } = await holdPhone(t, phone.flags);
  await cloud.order("SubmitTask", { task_id: "next", goal: "Look" });
  await awaitOutput(host, "stderr", /takes no tasks .* in use by `host-agent run`/);
  assert.doesNotMatch(host.stderr, /starts task/);
  release();
  assertExit(await running.ended, 0);
  await awaitOutput(host, "stderr", /task next: succeeded/);
});

test("a suite takes its phone once for all its cases, and so waits once", async (t) => {
  const phone = await startPhone(t);
  const cases = ["More", "Less"].map((name) => ({ name, steps: [{ tap: name }] }));
  const args = ["suite", file("suite.yaml", JSON.stringify({ cases })), ...phone.flags];
  const { running, release } = await holdPhone(t, phone.flags);
  const refused = assertExit(await hostAgent([...args, "--device-wait", "1"]), 3);
  assert.equal(refused.stderr.match(/waiting for the device/g).length, 1);
  assert.match(refused.stdout + refused.stderr, /in use by `host-agent run`/);

  const waiting = start("host-agent", args);
  await awaitOutput(waiting, "stderr", /waiting for the device/);
  release();
  assertExit(await running.ended, 0);
  assertExit(await waiting.ended, 0);
  assert.deepEqual(phone.taps, ["More", "Less"]);
});

test("a session is kept alive while the model thinks", async (t) => {
  const phone = await startPhone(t);
  const think = async (view) => {
    await until(() => phone.count(/GET \/session\/s1\/timeouts$/) >= 2, "two keep-alives");
    return tap(view.find("button", "More"));
  };
  const model = await startModel(t, inTurn(think, finish()));
  const flags = flagsWith(phone, { "bstack:options": { idleTimeout: 1 } });
  assertExit(await hostAgent(["run", "Count", ...flags], model.env), 0);
  assert.deepEqual(phone.taps, ["More"]);
});

test("doctor times the reads, and names the setting that helps a slow one", async (t) => {
  const intercept = async ({ path }) => void (path.endsWith("/screenshot") && (await sleep(1010)));
  const [phone, model] = await Promise.all([
    startPhone(t, { intercept }),
    startModel(t, () => finish()),
  ]);
  const { stdout } = assertExit(await hostAgent(["doctor", ...phone.flags], model.env), 0);
  assert.match(stdout, /^ok +source +read in \d+ ms/m);
  assert.match(stdout, /^ok +screenshot +taken in \d{4,} ms, which is slow; --screenshots off/m);
});

test("doctor's report has what a bug report needs, and no credential", async (t) => {
  const field = `<android.widget.EditText password="true" text="canary-typed" bounds="[0,900][900,999]"/>`;
  const intercept = (request, answer) => {
    if (!request.path.endsWith("/source")) return;
    return { json: { value: answer(request).replace("</hierarchy>", `${field}$&`) } };
  };
  const phone = await startPhone(t, { intercept });
  const path = join(folder(), "report.json");
  const capabilities = {
    "bstack:options": { accessKey: "canary-access", deviceName: "Pixel" },
    app: "https://user:canary-password@example.test/app.apk?signature=canary-query",
  };
  const flags = [...flagsWith(phone, capabilities).slice(2), "--report", path];
  const WHYTAP_APPIUM = phone.url.replace("//", "//user:canary-hub@");
  const write = async (env) => {
    assertExit(
      await hostAgent(["doctor", ...flags], { WHYTAP_APPIUM, ...env }),
      2,
      /screen, so read/,
    );
    const text = readFileSync(path, "utf8");
    assert.doesNotMatch(text, /canary/);
    return JSON.parse(text);
  };

  const report = await write();
  assert.match(report.warning, /text of one screen/);
  assert.equal(report.versions.appium, "scripted");
  assert.deepEqual(Object.keys(report.timings), ["source_ms", "screenshot_ms"]);
  const sent = report.request.capabilities.alwaysMatch;
  assert.deepEqual(sent["bstack:options"], { accessKey: "***", deviceName: "Pixel" });
  assert.match(report.source, /text="Count 0"/);

  phone.title = "canary-secret";
  assert.match((await write({ WHYTAP_SECRET_PIN: phone.title })).source, /shows a secret/);
  assertExit(await hostAgent(["doctor", ...phone.flags, "--report", folder()]), 2, /--report: /);
});
