// What a release leaves for later ones to open, and how it is read. make.js writes the samples.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { sqliteDatabase, startCloud } from "../e2e/support/cloud.js";
import {
  assertExit,
  cloudService,
  folder,
  hostAgent,
  launch,
  ROOT,
} from "../e2e/support/programs.js";

export const SAMPLES = join(ROOT, "tests/compat/samples");
export const GOAL = "Tap More";
export const JOURNAL_TASKS = ["delivered", "refused", "waiting", "cut-off"];

export const thisRelease = async () =>
  assertExit(await hostAgent(["--version"]), 0)
    .stdout.trim()
    .split(" ")[1];

export const buf = (...args) => launch(join(ROOT, "tests/node_modules/.bin/buf"), args).ended;

export const unpack = (release, name) =>
  gunzipSync(readFileSync(join(SAMPLES, release, `${name}.gz`)));

/** For each engine: makes a database from a release's sample, and gives its URL. */
export const RESTORERS = {
  sqlite(release) {
    const path = sqliteDatabase();
    writeFileSync(path, unpack(release, "cloud.db"));
    return path;
  },
  async postgresql(release, newDatabase) {
    const url = await newDatabase();
    const args = [url, "--no-psqlrc", "--set", "ON_ERROR_STOP=1"];
    assertExit(await launch("psql", args, { input: unpack(release, "cloud.sql") }).ended, 0);
    return url;
  },
};

/** A service on a restored database. It is read with the sample's token. */
export async function serveAgain(scope, database, token, env) {
  for (const name of ["host", "reader"])
    assertExit(await cloudService(["token", "revoke", name], { WHYTAP_DATABASE: database }), 0);
  const cloud = await startCloud(scope, { database, env });
  cloud.tokens.reader = token;
  return cloud;
}

/** A state folder that has one file of the release. */
export function restoreState(release, name) {
  const state = folder();
  writeFileSync(join(state, name), unpack(release, name));
  return { WHYTAP_STATE_DIR: state };
}

/** Every question that the API can be asked about what is stored, and its answer. */
export async function askCloud(cloud) {
  const answers = [];
  async function ask(method, request = {}) {
    const [response] = (await cloud.attempt(method, request, "reader")).responses;
    answers.push({ method, request, response });
    return response;
  }
  for (const task of (await ask("TaskService/ListTasks")).tasks) {
    const { taskId } = task;
    delete task.waitingReason; // like a host's `online`, it depends on when it is asked
    await ask("TaskService/ListModelMisses", { taskId });
    const { screenshotSteps = [] } = await ask("TaskService/ListDecisions", { taskId });
    for (const stepIndex of screenshotSteps)
      await ask("TaskService/GetScreenshot", { taskId, stepIndex });
  }
  for (const { skillId } of (await ask("SkillService/ListSkills")).skills)
    await ask("SkillService/GetSkill", { skillId });
  for (const { runId } of (await ask("SuiteService/ListSuiteRuns")).runs)
    await ask("SuiteService/ListCaseResults", { runId });
  await ask("TaskService/SearchDecisions", { query: "counter" });
  for (const host of (await ask("TaskService/ListHosts")).hosts) delete host.online;
  return answers;
}

export async function showTasks(env) {
  const show = async (id) => assertExit(await hostAgent(["show", id, "--json"], env), 0).json;
  return Promise.all(JOURNAL_TASKS.map(show));
}

export const exportSkill = async (id, env) =>
  assertExit(await hostAgent(["skill", "export", id], env), 0).stdout;

export async function importAndExport(path) {
  const env = { WHYTAP_STATE_DIR: folder() };
  const { stdout } = assertExit(await hostAgent(["skill", "import", path], env), 0);
  return exportSkill(stdout.split("\n")[0], env);
}
