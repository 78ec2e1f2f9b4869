// Credentials go only to the peers that need them, files are private, and releases are hardened.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { connect } from "./support/clients.js";
import { sqliteDatabase, startCloud, startPostgres } from "./support/cloud.js";
import { serve } from "./support/http.js";
import { act, finish, startModel, tap } from "./support/model.js";
import { refusal, startPhone } from "./support/phone.js";
import { assertExit, cloudService, folder, hostAgent, launch, ROOT } from "./support/programs.js";

const CANARIES = {
  providerKey: "canary-provider-key-7f3a",
  otherProviderKey: "canary-anthropic-key-91bc",
  embeddingKey: "canary-embedding-key-55d0",
  proxyPassword: "canary-proxy-password-2e8c",
  appiumPassword: "canary-appium-password-c417",
  secret: "canary-secret-0a6b",
  wrongToken: "canary-wrong-token-d9e2",
  wrongDatabasePassword: "canary-database-password-38f1",
};
const GOAL = "Enter {{secret:PIN}}";

const output = async (command, ...args) => assertExit(await launch(command, args).ended, 0).stdout;
const withPassword = (url, password) => url.replace("//", `//user:${password}@`);
const pathsIn = (root) => readdirSync(root, { recursive: true }).map((name) => join(root, name));
const contentOf = (root) =>
  pathsIn(root).map((path) => (statSync(path).isFile() ? readFileSync(path, "latin1") : ""));

/** As it is, as Basic credentials, and as PostgreSQL dumps bytes. */
const spellings = (canary) => [
  canary,
  Buffer.from(`user:${canary}`).toString("base64").replace(/=+$/, ""),
  Buffer.from(canary).toString("hex"),
];

/** What a careless server might quote in an error. */
function quoteCredentials({ authorization = "", "x-api-key": key = "" }) {
  const decoded = authorization.startsWith("Basic ") ? atob(authorization.slice(6)) : "";
  return `bad credentials: ${authorization} ${decoded} ${key}`;
}

/** A phone that shows the secret, and a model and servers that repeat all that they are sent. */
async function startCarelessPeers(t) {
  const heard = [];
  const echo = ({ headers }) => heard[heard.push(quoteCredentials(headers)) - 1];
  const refuser = await serve(t, (request) => ({
    status: 401,
    json: { error: { message: echo(request) } },
  }));
  const phone = await startPhone(t, {
    title: `PIN ${CANARIES.secret}`,
    intercept: (request) =>
      request.body.script === "mobile: activateApp"
        ? refusal(400, "invalid argument", `${CANARIES.secret} ${echo(request)}`)
        : undefined,
    onTap() {
      phone.title += ".";
    },
  });
  const model = await startModel(t, (view) => {
    const step = [tap(2), act("open_app", { app: "com.example.other" })][view.history.length];
    return { ...(step ?? finish()), text: echo(view), thinking: echo(view) };
  });
  return { heard, refuser, phone, model };
}

async function exercise(t, database) {
  const { heard, refuser, phone, model } = await startCarelessPeers(t);
  const common = {
    G_MESSAGES_DEBUG: "all",
    ...model.env,
    AI_PLANNER_PROVIDER: "openai",
    OPENAI_API_KEY: CANARIES.providerKey,
    ANTHROPIC_API_KEY: CANARIES.otherProviderKey,
    ANTHROPIC_BASE_URL: withPassword(refuser, CANARIES.proxyPassword),
    AI_EMBEDDING_BASE_URL: refuser,
    AI_EMBEDDING_MODEL: "scripted",
    AI_EMBEDDING_API_KEY: CANARIES.embeddingKey,
  };
  const refused = { AI_PLANNER_PROVIDER: "anthropic" };
  const cloud = await startCloud(t, {
    database,
    env: { ...common, WHYTAP_METRICS: "127.0.0.1:0" },
  });
  const failing = await startCloud(t, {
    database: sqliteDatabase(),
    env: { ...common, ...refused },
  });
  const env = {
    ...common,
    ...cloud.hostEnv,
    WHYTAP_APPIUM: withPassword(phone.url, CANARIES.appiumPassword),
    WHYTAP_CAPABILITIES: phone.capabilities,
    WHYTAP_SETTLE_MS: "100",
    WHYTAP_SECRET_PIN: CANARIES.secret,
    WHYTAP_STATE_DIR: join(folder(), "state"),
  };
  const direct = { AI_PLANNER_TRANSPORT: "direct", WHYTAP_REPORT_DECISIONS: "true" };
  const outputs = [];
  for (const [code, args, more] of [
    [0, ["run", GOAL, "--task-id", "cloud", "--json"]],
    [0, ["run", GOAL, "--no-skills"], direct],
    [3, ["run", GOAL, "--no-skills"], { ...direct, ...refused }],
    [3, ["run", GOAL, "--no-skills"], failing.hostEnv],
    [3, ["run", GOAL, "--no-skills"], { WHYTAP_TOKEN: CANARIES.wrongToken }],
    [3, ["doctor"], { ...direct, ...refused }],
    [0, ["show", "cloud"]],
    [0, ["screen"]],
    [0, ["run", "--help"]],
  ])
    outputs.push(assertExit(await hostAgent(args, { ...env, ...more }), code));
  outputs.push(assertExit(await cloudService(["token", "list"], cloud.env), 0));
  if (database.includes("@")) {
    const WHYTAP_DATABASE = database.replace(/:\w+@/, `:${CANARIES.wrongDatabasePassword}@`);
    outputs.push(assertExit(await cloudService(["migrate"], { ...common, WHYTAP_DATABASE }), 3));
  }
  const { call } = connect(t, cloud, "reader");
  outputs.push(await call("skills.SearchSkills", { query: "enter" }).catch(String));
  outputs.push(await (await fetch(/http:\S+\/metrics/.exec(cloud.running.stderr)[0])).text());

  const texts = {
    "an output or a metric": outputs.map((each) => JSON.stringify(each)),
    "a service's log": [cloud.running.stderr, failing.running.stderr],
    "a prompt": model.requests.map(({ body }) => JSON.stringify(body)),
    "the state folder": contentOf(env.WHYTAP_STATE_DIR),
    "the database": database.includes("@")
      ? [await output("pg_dump", database)]
      : contentOf(join(database, "..")),
  };
  const tokens = [...Object.values(cloud.tokens), ...Object.values(failing.tokens)];
  return { texts, tokens, heard: heard.join(), stateFolder: env.WHYTAP_STATE_DIR };
}

function assertNoLeak({ texts, tokens, heard }, ...more) {
  for (const name of ["providerKey", "otherProviderKey", "proxyPassword", "appiumPassword"])
    assert.ok(heard.includes(CANARIES[name]), `${name} never reached its peer`);
  for (const [place, list] of Object.entries(texts)) {
    const text = list.join("\n");
    if (place !== "a service's log") assert.ok(text.includes("PIN {{secret:PIN}}"), place);
    for (const canary of [...Object.values(CANARIES), ...tokens, ...more].flatMap(spellings)) {
      const at = text.indexOf(canary);
      assert.ok(at < 0, `${place} has ${text.slice(Math.max(at - 200, 0), at + canary.length)}`);
    }
  }
}

test("no credential reaches a log, an error, a metric, a prompt or PostgreSQL", async (t) => {
  const database = await (await startPostgres(t))();
  assertNoLeak(await exercise(t, database), new URL(database).password);
});

test("nor SQLite, and every file is private whatever the umask", async (t) => {
  const umask = process.umask(0);
  t.after(() => process.umask(umask));
  const data = join(folder(), "data");
  const results = await exercise(t, join(data, "cloud.db"));
  assertNoLeak(results);
  for (const path of [data, results.stateFolder].flatMap((root) => [root, ...pathsIn(root)]))
    assert.equal(statSync(path).mode & 0o077, 0, path);
});

test("the release flags give PIE, full RELRO, a stack protector and fortified calls", async () => {
  const project = folder();
  const files = {
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.22)
      project(probe C)
      # Undoes the compiler's own defaults, so that only the project's flags can pass.
      set(CMAKE_C_FLAGS "-fno-pie -fno-stack-protector -U_FORTIFY_SOURCE")
      set(CMAKE_EXE_LINKER_FLAGS "-no-pie -Wl,-z,norelro,-z,lazy")
      include("${ROOT}/cmake/CompilerFlags.cmake")
      add_executable(probe probe.c)`,
    "probe.c": `#include <stdio.h>
      #include <string.h>
      int main(int count, char **words) { char copy[8]; return puts(strcpy(copy, words[count - 1])); }`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
  await output("cmake", "-S", project, "-B", project);
  await output("cmake", "--build", project);
  const elf = await output("readelf", "--all", "--wide", join(project, "probe"));
  for (const mark of [/Flags: NOW PIE/, /GNU_RELRO/, /__stack_chk_fail/, /__strcpy_chk/])
    assert.match(elf, mark);
  assert.match(elf, /GNU_STACK .* RW /);
});
