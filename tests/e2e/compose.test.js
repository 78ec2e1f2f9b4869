// The compose file and the images' definitions, as far as they can be tried with no Docker engine.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { output, readCompose, readDockerfile } from "./deploy/files.js";
import { Stack } from "./deploy/stack.js";
import { assertConsoleServes, operator } from "./deploy/tasks.js";
import { finish, startModel, tap, type } from "./support/model.js";
import { startPhone } from "./support/phone.js";
import { assertExit, cloudService, file, folder, ROOT } from "./support/programs.js";

const servicesWith = ({ services }, has) =>
  Object.keys(services).filter((name) => has(services[name]));
const readSecret = (stack, service, path) => readFileSync(stack.path(service, path), "utf8").trim();

test("each secret reaches only the services that need it, and none has a default", async () => {
  const compose = await readCompose({ ANTHROPIC_API_KEY: "canary", OPENAI_API_KEY: "canary" });
  const mounting = (volume) =>
    servicesWith(compose, ({ volumes = [] }) => volumes.some(({ source }) => source === volume));
  const secrets = Object.keys(compose.volumes).filter((name) => name.endsWith("-secret"));
  assert.deepEqual(Object.fromEntries(secrets.map((volume) => [volume, mounting(volume)])), {
    "postgres-secret": ["password", "postgres"],
    "database-secret": ["cloud-service", "password", "tokens"],
    "host-secret": ["host-agent", "tokens"],
    "operator-secret": ["tokens"],
  });
  assert.deepEqual(
    servicesWith(compose, (service) => JSON.stringify(service).includes("canary")),
    ["cloud-service"],
  );
  assert.doesNotMatch(
    JSON.stringify(await readCompose()),
    /(PASSWORD|TOKEN|KEY|AUTH_METHOD)":"|:\/\/[^/"]*:[^/"]*@/,
  );
});

test("ports are published on loopback, and the browser is there only if asked for", async () => {
  const compose = await readCompose({}, "none");
  const ports = Object.values((await readCompose()).services).flatMap(({ ports = [] }) => ports);
  assert.deepEqual(
    ports.map((port) => `${port.host_ip}:${port.published}`),
    ["127.0.0.1:8080", "127.0.0.1:50051", "127.0.0.1:9464"],
  );
  assert.ok(compose.services["host-agent"] && !compose.services.chromium);
  // Between containers, which is beyond loopback, neither end would start or connect without it.
  assert.deepEqual(
    servicesWith(compose, ({ environment }) => environment?.WHYTAP_ALLOW_PLAINTEXT === "true"),
    ["cloud-console", "cloud-service", "host-agent"],
  );
});

test("our images run as a user who is not root, and who owns the volumes", async () => {
  const built = Object.values((await readCompose()).services).filter((service) => service.build);
  for (const { build, user, volumes = [] } of built) {
    const image = readDockerfile(build.dockerfile);
    assert.match(user ?? image.user, /^(?!root|0)/);
    for (const { target } of volumes.filter(({ type }) => type === "volume")) {
      assert.ok(image.ownFolders.includes(target), `${build.dockerfile} must make ${target}`);
    }
  }
});

test("the file's own commands and settings carry out tasks on both of its devices", async (t) => {
  const phone = await startPhone(t);
  const model = await startModel(t, (view) => {
    if (view.goal === "Count") return view.history.length ? finish() : tap(view.find("", "More"));
    if (view.all("checkbox", "Buy milk").length > 0) return finish();
    return type(view.find("field"), "Buy milk", { submit: true });
  });
  const compose = await readCompose({
    ...model.env,
    OPENAI_BASE_URL: "http://host.docker.internal:8080/v1",
  });
  const stack = new Stack(t, compose, {
    "host.docker.internal:4723": new URL(phone.url).host,
    "host.docker.internal:8080": new URL(model.env.OPENAI_BASE_URL).host,
  });

  await stack.up("host-agent");
  const token = readSecret(stack, "tokens", "/secrets/operator/token");
  const cloud = operator(stack.published("cloud-service", 50051), token);
  assert.deepEqual(await cloud.carryOut({ goal: "Count", labels: ["phone"] }), {
    status: "TASK_STATUS_SUCCEEDED",
    tools: ["tap", "finish"],
  });
  assert.deepEqual(phone.taps, ["More"]);

  await stack.up("chromium");
  assert.deepEqual(await cloud.carryOut({ goal: "Add Buy milk", labels: ["chromium"] }), {
    status: "TASK_STATUS_SUCCEEDED",
    tools: ["type_text", "finish"],
  });
  assert.ok((await fetch(`http://${stack.published("cloud-service", 9464)}/metrics`)).ok);

  await stack.up("cloud-console");
  await assertConsoleServes(stack.published("cloud-console", 8080), token);
});

test("secrets are made once, and a start that was cut off is completed by the next", async (t) => {
  const stack = new Stack(t, await readCompose());
  const failingMv = file("mv", "#!/bin/sh\nexit 1\n");
  chmodSync(failingMv, 0o755);
  const cutOff = async (name) =>
    assertExit(await stack.run(name, { shims: dirname(failingMv) }), 1);
  const readAll = () => ({
    password: readSecret(stack, "password", "/secrets/postgres/password"),
    host: readSecret(stack, "tokens", "/secrets/host/token"),
    operator: readSecret(stack, "tokens", "/secrets/operator/token"),
  });

  await cutOff("password");
  assert.ok(!existsSync(stack.path("password", "/secrets/postgres/password")));
  await stack.up("postgres");
  await cutOff("tokens");
  await stack.up("host-agent");
  const first = readAll();
  assert.match(first.password, /^[0-9a-f]{64}$/);

  rmSync(stack.path("password", "/secrets/database/pgpass"));
  for (const name of ["password", "tokens"]) await stack.up(name);
  assert.deepEqual(readAll(), first);

  const revoke = ["cloud-service", "token", "revoke", "operator"];
  assertExit(await stack.run("tokens", { command: revoke }), 0);
  await cutOff("tokens");
  await stack.up("tokens");
  const renewed = readAll();
  assert.notEqual(renewed.operator, first.operator);
  assert.equal(renewed.host, first.host);
  await operator(stack.published("cloud-service", 50051), renewed.operator).call("ListTasks");

  const rotate = ["provision", "rotate", "host", "/secrets/host/token"];
  assertExit(await stack.run("tokens", { command: rotate }), 0);
  assert.notEqual(readAll().host, first.host);
  for (const token of [first.host, readAll().host])
    await operator(stack.published("cloud-service", 50051), token).call("ListTasks");
});

test("the docs' recipe restores a backup, and runs no task a second time", async (t) => {
  const manual = readFileSync(join(ROOT, "docs/deployment.md"), "utf8");
  const recipe = (tool) => new RegExp(`\`\`\`sh\\n([^\`]* ${tool} [^\`]*)\`\`\``).exec(manual)[1];
  const phone = await startPhone(t);
  const model = await startModel(t, (view) =>
    view.history.length ? finish() : tap(view.find("", "More")),
  );
  const variables = { ...model.env, OPENAI_BASE_URL: "http://host.docker.internal:8080/v1" };
  const compose = await readCompose(variables);
  const stack = new Stack(t, compose, {
    "host.docker.internal:4723": new URL(phone.url).host,
    "host.docker.internal:8080": new URL(model.env.OPENAI_BASE_URL).host,
  });
  const cloud = () =>
    operator(
      stack.published("cloud-service", 50051),
      readSecret(stack, "tokens", "/secrets/operator/token"),
    );
  const payment = { task_id: "pay", goal: "Pay", labels: ["phone"] };
  const dir = folder();

  await stack.up("cloud-service");
  await cloud().call("SubmitTask", payment);
  await stack.follow(recipe("pg_dump"), dir);
  await stack.up("host-agent");
  assert.equal((await cloud().carryOut(payment)).status, "TASK_STATUS_SUCCEEDED");

  await stack.follow(recipe("pg_restore"), dir);
  const next = await cloud().carryOut({ goal: "Count", labels: ["phone"] });
  assert.equal(next.status, "TASK_STATUS_SUCCEEDED");
  assert.match((await cloud().call("GetTask", { task_id: "pay" })).task.summary, /may have run/);
  assert.deepEqual(phone.taps, ["More", "More"]);
});

test("a task's secrets reach only the host, settings are passed on, and logs are rotated", async () => {
  const compose = await readCompose({
    WHYTAP_SECRETS_FILE: file("secrets.env", "WHYTAP_SECRET_PIN=canary\n"),
    WHYTAP_ALLOW: "com.example",
    WHYTAP_CONFIRM: "Pay*",
    WHYTAP_MAX_STEPS: "9",
    WHYTAP_WEBHOOK: "http://receiver/",
    WHYTAP_WEBHOOK_SECRET: "whsec_canary",
    OTEL_EXPORTER_OTLP_ENDPOINT: "http://collector:4318",
  });
  const having = (name) => servicesWith(compose, ({ environment }) => environment?.[name]);
  for (const name of ["WHYTAP_SECRET_PIN", "WHYTAP_ALLOW", "WHYTAP_CONFIRM", "WHYTAP_MAX_STEPS"])
    assert.deepEqual(having(name), ["host-agent"], name);
  for (const name of ["OTEL_EXPORTER_OTLP_ENDPOINT", "WHYTAP_WEBHOOK", "WHYTAP_WEBHOOK_SECRET"])
    assert.deepEqual(having(name), ["cloud-service"], name);
  assert.deepEqual(
    servicesWith(compose, ({ logging }) => !logging?.options["max-size"]),
    [],
  );
});

test("with the TLS override and the docs' certificates, the host connects and only the service has the key", async (t) => {
  const dir = folder();
  const manual = readFileSync(join(ROOT, "docs/deployment.md"), "utf8");
  const [, recipe] = /```sh\n([^`]*openssl req[^`]*)```/.exec(manual);
  await output("sh", ["-ec", `cd "$0"\n${recipe}`, dir]);
  const compose = await readCompose({ WHYTAP_TLS_DIR: dir }, "*", [
    "compose.yaml",
    "compose.tls.yaml",
  ]);
  const hasKey = ({ volumes = [] }) => volumes.some(({ source }) => source === "tls-secret");
  assert.deepEqual(servicesWith(compose, hasKey), ["cloud-service", "tls"]);
  const { ownFolders } = readDockerfile("deploy/Dockerfile");
  assert.ok(ownFolders.includes("/secrets/tls") && ownFolders.includes("/secrets/authority"));

  const stack = new Stack(t, compose);
  await stack.up("host-agent");
  const address = stack.published("cloud-service", 50051);
  assertExit(
    await cloudService(["health", "--cloud", address, "--tls-ca", join(dir, "ca.pem")]),
    0,
  );
  assertExit(await cloudService(["health", "--cloud", address]), 3);
});
