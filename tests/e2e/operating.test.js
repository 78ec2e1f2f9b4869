// What an operator sets and watches: TLS, logs, metrics, models, search and retention.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { connect } from "./support/clients.js";
import { psql, sqliteDatabase, startCloud, startPostgres } from "./support/cloud.js";
import { finish, startModel } from "./support/model.js";
import { startPgBouncer } from "./support/pgbouncer.js";
import { startPhone } from "./support/phone.js";
import {
  assertExit,
  cloudService,
  file,
  folder,
  hostAgent,
  launch,
  ROOT,
  until,
} from "./support/programs.js";

const decision = (task_id, more) => ({
  decision: { task_id, step_index: 1, tool_name: "tap", ...more },
});

/** A private authority, and a certificate from it for `name` that is good for `days`. */
async function certify(name, days = 1) {
  const dir = folder();
  const [ca, caKey, request, cert, key] = ["ca", "ca-key", "request", "cert", "key"].map((each) =>
    join(dir, `${each}.pem`),
  );
  const openssl = async (words, ...args) =>
    assertExit(await launch("openssl", [...words.split(" "), ...args]).ended, 0);
  const newKey = "req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
  await openssl(`${newKey} -x509 -days 1 -subj /CN=authority -out`, ca, "-keyout", caKey);
  const subject = `-subj /CN=cloud -addext subjectAltName=${name}`;
  await openssl(`${newKey} ${subject} -out`, request, "-keyout", key);
  const sign = `x509 -req -copy_extensions copy -days ${days} -in`;
  await openssl(sign, request, "-CA", ca, "-CAkey", caKey, "-out", cert);
  return { ca, env: { WHYTAP_TLS_CERT: cert, WHYTAP_TLS_KEY: key } };
}

test("a host sends nothing to a service whose certificate has expired", async (t) => {
  const expired = await certify("IP:127.0.0.1", 0);
  const [phone, model] = await Promise.all([startPhone(t), startModel(t, () => finish())]);
  const cloud = await startCloud(t, { env: { ...model.env, ...expired.env } });
  const ask = () => launch("grpcurl", ["-cacert", expired.ca, cloud.address, "list"]).ended;
  await until(async () => /certificate has expired/.test((await ask()).stderr));

  const tls = ["--tls-ca", expired.ca];
  assertExit(await cloudService(["health", "--cloud", cloud.address, ...tls]), 3, /has expired/);
  const env = { ...cloud.hostEnv, WHYTAP_CLOUD_TIMEOUT: "1" };
  assertExit(await hostAgent(["run", "Go", ...phone.flags, ...tls], env), 3, /has expired/);
  await until(() => /--tls-cert expired at \d{4}/.test(cloud.running.stderr));
  assert.equal(model.requests.length, 0);
});

test("a task runs over TLS with a private authority, and no other client gets through", async (t) => {
  const [own, other] = await Promise.all([certify("IP:127.0.0.1"), certify("DNS:elsewhere.test")]);
  const [phone, model] = await Promise.all([startPhone(t), startModel(t, () => finish())]);
  const cloud = await startCloud(t, { env: { ...model.env, ...own.env } });
  const run = await hostAgent(
    ["run", "Go", ...phone.flags, "--tls-ca", own.ca, "--json"],
    cloud.hostEnv,
  );
  assert.equal(assertExit(run, 0).json.undelivered, 0);
  assertExit(await launch("grpcurl", ["-cacert", own.ca, cloud.address, "list"]).ended, 0);

  const health = ({ address }, ...flags) => cloudService(["health", "--cloud", address, ...flags]);
  assertExit(await health(cloud, "--tls-ca", own.ca), 0);
  for (const flags of [[], ["--tls"], ["--tls-ca", other.ca]])
    assertExit(await health(cloud, ...flags), 3);
  assertExit(await health(await startCloud(t, { env: other.env }), "--tls-ca", other.ca), 3);

  const serve = (env) => cloudService(["serve", "--listen", "127.0.0.1:0"], { ...own.env, ...env });
  assertExit(await serve({ WHYTAP_TLS_KEY: other.env.WHYTAP_TLS_KEY }), 3, /not the certificate's/);
  assertExit(await serve({ WHYTAP_TLS_KEY: "" }), 2, /go together/);
  assertExit(
    await serve({ WHYTAP_TLS_CERT: file("a.pem", "words") }),
    2,
    /--tls-cert: .*no CERTIFICATE/,
  );
});

test("plain text beyond loopback is refused before anything listens", async () => {
  assertExit(await cloudService(["serve", "--listen", "0.0.0.0:0"]), 2, /--allow-plaintext/);
  assertExit(
    await cloudService(["serve"], { WHYTAP_ALLOW_PLAINTEXT: "maybe" }),
    2,
    /true or false/,
  );
});

test("metrics pass promtool and count what happened, and logs can be JSON lines", async (t) => {
  const cloud = await startCloud(t, {
    env: { WHYTAP_METRICS: "127.0.0.1:0", WHYTAP_LOG_FORMAT: "json" },
  });
  await cloud.report([decision("a"), decision("b"), decision("bad id")]);
  await cloud.order("SubmitTask", { goal: "Go" });
  await cloud.attempt("TaskService/GetTask", { task_id: "a" });

  const lines = cloud.running.stderr
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual(Object.keys(lines[0]), ["time", "level", "message"]);
  const [url] = /http:\S+/.exec(lines.map((line) => line.message).join("\n"));
  const text = await until(async () => {
    const scraped = await (await fetch(url)).text();
    return scraped.includes('method="GetTask",code="16"} 1') && scraped;
  });
  assertExit(await launch("promtool", ["check", "metrics"], { input: text }).ended, 0);
  for (const sample of [
    'whytap_events_total{outcome="stored"} 2',
    'whytap_events_total{outcome="rejected"} 1',
    'whytap_rpc_duration_seconds_bucket{method="SubmitTask",le="+Inf"} 1',
    'whytap_tasks{status="queued"} 1',
    'whytap_tasks{status="running"} 2',
    "whytap_database_up 1",
  ]) {
    assert.ok(text.includes(`${sample}\n`), `${sample} in ${text}`);
  }
});

test("Plan uses only the models that the operator allows", async (t) => {
  const [phone, model] = await Promise.all([startPhone(t), startModel(t, () => finish())]);
  const cloud = await startCloud(t, {
    env: { ...model.env, AI_PLANNER_ALLOWED_MODELS: "small, large" },
  });
  const run = (AI_PLANNER_MODEL) =>
    hostAgent(["run", "Go", ...phone.flags], { ...cloud.hostEnv, AI_PLANNER_MODEL });
  assertExit(await run(""), 0);
  assertExit(await run("large"), 0);
  assertExit(await run("costly"), 3, /allows \(scripted, small, large\)/);
  assert.deepEqual(
    model.requests.map(({ body }) => body.model),
    ["scripted", "large"],
  );
});

test("hosts beyond the limit on model requests wait, and reports and queries do not", async (t) => {
  let release;
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  const model = await startModel(t, () => gate.then(() => finish()));
  const env = { ...model.env, WHYTAP_MAX_PLANS: "2", WHYTAP_METRICS: "127.0.0.1:0" };
  const cloud = await startCloud(t, { env });
  const phones = await Promise.all([1, 2, 3].map(() => startPhone(t)));
  const runs = phones.map((phone) => hostAgent(["run", "Go", ...phone.flags], cloud.hostEnv));
  const [url] = /http:\S+\/metrics/.exec(cloud.running.stderr);
  await until(async () => (await (await fetch(url)).text()).includes('method="Plan",code="8"'));

  assert.equal((await cloud.report(decision("t"))).settled, 1);
  assert.equal((await cloud.read("ListDecisions", { task_id: "t" })).decisions.length, 1);
  await until(() => model.requests.length >= 2);
  assert.equal(model.requests.length, 2);
  release();
  for (const run of runs) assertExit(await run, 0);
});

test("a reported decision becomes searchable by itself, on SQLite", async (t) => {
  const cloud = await startCloud(t, { database: sqliteDatabase() });
  await cloud.report(decision("t", { thinking: "深色模式を開く" }));
  const [found] = await until(
    async () => (await cloud.read("SearchDecisions", { query: "深色" })).decisions,
  );
  assert.equal(found.taskId, "t");
  const forged = await cloud.attempt(
    "TaskService/SearchDecisions",
    { query: "a", page_token: "e30=" },
    "reader",
  );
  assert.deepEqual(
    [forged.status, forged.message.split(" ")[0]],
    ["InvalidArgument", "page_token"],
  );
});

test("retention is off by default, and once set deletes old tasks with their prompts", async (t) => {
  const database = await (await startPostgres(t))();
  const cloud = await startCloud(t, { database, env: { WHYTAP_LEASE_SECONDS: "1" } });
  await cloud.report([
    decision("old", { system_prompt: "p", purpose: "findable" }),
    decision("new"),
  ]);
  await psql(database, "UPDATE task SET created_at = 1, heard_at = 1 WHERE task_id = 'old'");
  await cloud.reaches("old", "LOST");
  await until(async () => (await cloud.read("SearchDecisions", { query: "findable" })).decisions);
  await cloud.stop();

  cloud.env.WHYTAP_RETENTION_DAYS = "30";
  await cloud.start();
  await until(async () => (await psql(database, "SELECT count(*) FROM system_prompt")) === "0");
  assert.deepEqual(
    (await cloud.read("ListTasks", {})).tasks.map((task) => task.taskId),
    ["new"],
  );
  assert.deepEqual(await cloud.read("SearchDecisions", { query: "findable" }), {});
  await until(() => cloud.running.stderr.includes("retention deleted task old\n"));
});

test("behind PgBouncer in transaction mode, concurrent calls all get the right answers", async (t) => {
  const database = await startPgBouncer(t, await (await startPostgres(t))(), "transaction");
  const cloud = await startCloud(t, { database });
  await cloud.createToken("operator");
  const { call } = connect(t, cloud, "operator");
  const ids = Array.from({ length: 30 }, (_, index) => `t${index}`);
  await cloud.report(ids.map((id) => decision(id, { purpose: `about ${id}` })));
  await Promise.all(
    ids.map(async (task_id) => {
      const submitted = await call("tasks.SubmitTask", { goal: `After ${task_id}` });
      assert.equal(submitted.task.goal, `After ${task_id}`);
      assert.equal((await call("tasks.GetTask", { task_id })).task.step_count, 1);
      const { decisions } = await call("tasks.ListDecisions", { task_id });
      assert.equal(decisions[0].purpose, `about ${task_id}`);
      await call("tasks.DeleteTask", { task_id: submitted.task.task_id });
    }),
  );
  await until(async () => (await cloud.read("SearchDecisions", { query: "t29" })).decisions);
  assert.doesNotMatch(cloud.running.stderr, /warning/);
});

test("the alert rules pass their tests, and the service exports what they read", async (t) => {
  const tests = join(ROOT, "tests/e2e/deploy/alerts.test.yml");
  assertExit(await launch("promtool", ["test", "rules", tests]).ended, 0);

  const [phone, model] = await Promise.all([startPhone(t), startModel(t, () => finish())]);
  const cloud = await startCloud(t, { env: { ...model.env, WHYTAP_METRICS: "127.0.0.1:0" } });
  const scrape = async ({ running }) =>
    (await fetch(/http:\S+\/metrics/.exec(running.stderr)[0])).text();
  assertExit(await hostAgent(["run", "Go", ...phone.flags], cloud.hostEnv), 0);
  const failure = { task_finished: { task_id: "bad", status: "TASK_STATUS_ERROR" } };
  await cloud.report([failure, failure]);
  for (const task_id of ["waits", "dropped"])
    await cloud.order("SubmitTask", { task_id, goal: "Go" });
  await cloud.order("CancelTask", { task_id: "dropped" });
  const devices = [{ name: "a" }, { name: "b", healthy: true }, { name: "c" }];
  await connect(t, cloud).call("host.Heartbeat", { host: { devices } });
  assertExit(await cloudService(["queue", "pause"], cloud.env), 0);
  const expiring = ["token", "create", "--role", "reader", "--name", "ci", "--expires-days", "1"];
  assertExit(await cloudService(expiring, cloud.env), 0);

  await scrape(cloud);
  const text = await scrape(cloud);
  const sample = (series, from = text) =>
    Number(
      from
        .split("\n")
        .find((line) => line.startsWith(`${series} `))
        ?.slice(series.length),
    );
  for (const status of ["succeeded", "error", "cancelled"])
    assert.equal(sample(`whytap_tasks_ended_total{status="${status}"}`), 1, status);
  assert.equal(sample('whytap_devices{state="unhealthy"}'), 2);
  assert.equal(sample('whytap_model_tokens_total{direction="input",model="scripted"}'), 100);
  assert.equal(sample("whytap_queue_paused"), 1);
  assert.ok(sample("whytap_queue_oldest_seconds") > 0);
  const daysUntil = (seconds) => Math.round((seconds - Date.now() / 1000) / 86400);
  assert.equal(daysUntil(sample("whytap_token_expiry_timestamp_seconds")), 1);

  const { env } = await certify("IP:127.0.0.1", 30);
  const secure = await scrape(
    await startCloud(t, { env: { ...env, WHYTAP_METRICS: "127.0.0.1:0" } }),
  );
  assert.equal(daysUntil(sample("whytap_certificate_expiry_timestamp_seconds", secure)), 30);
  const rules = readFileSync(join(ROOT, "deploy/prometheus/alerts.yml"), "utf8");
  for (const name of rules.match(/whytap_\w+/g))
    assert.match(secure, new RegExp(`^${name}\\b`, "m"));
});
