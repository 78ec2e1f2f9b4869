// One run of a job's case in its application's written suite, judged by the application's state.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startModel } from "../e2e/support/model.js";
import { folder, hostAgent } from "../e2e/support/programs.js";
import { withScope } from "../e2e/support/scope.js";
import { dealTables, dealValues, PASSWORD, USERS } from "./deal.js";
import { added, judge } from "./judge.js";
import { play } from "./player.js";
import { HERE } from "./servers.js";
import { control, MOST_STEPS } from "./trial.js";

const appNameOf = (job) => job.id.split("/")[0];
const suiteFolderOf = (job) => join(HERE, appNameOf(job), "suite");
const recordingsOf = (job, dir) => join(dir, `${appNameOf(job)}.skills`);
export const suitePathOf = (job, dir = suiteFolderOf(job)) => join(dir, `${appNameOf(job)}.yaml`);

/** What a person wrote: all but the folder of recordings. */
function readWrittenFiles(dir) {
  const names = readdirSync(dir).filter((name) => name.endsWith(".yaml"));
  return names.map((name) => [name, readFileSync(join(dir, name), "utf8")]);
}

/** Where an application has users, the suite's set-up signs in. */
function wantedChanges(job, variables, before) {
  const wanted = job.wants(variables, before);
  const signsInFirst = job.app.tables.users && !wanted.some(({ table }) => table === "sessions");
  return signsInFirst ? [added("sessions", { name: USERS[0] }), ...wanted] : wanted;
}

function keepRecordings(job, dir) {
  const made = recordingsOf(job, dir);
  if (existsSync(made)) cpSync(made, recordingsOf(job, suiteFolderOf(job)), { recursive: true });
}

/** Changes the first label in each recording, so that --heal has something to repair. */
function outdateRecordings(job, dir) {
  for (const name of readdirSync(recordingsOf(job, dir))) {
    const path = join(recordingsOf(job, dir), name);
    writeFileSync(path, readFileSync(path, "utf8").replace(/^ {4}label: '?/m, "$&Old "));
  }
}

/**
 * `run` is `{variant, seed}` with any of `dir` (for a copy of the suite, and the log), `heal` and
 * `record`. Only those two get a model. The values and the data are those of the job's lesson.
 */
export async function runCase(job, { url, browser }, run) {
  const { variant, seed, dir = folder() } = run;
  const values = dealValues(job, 0);
  const bug = variant === "bug" ? job.bug : undefined;
  await control(url, "reset", { tables: dealTables(job, values, 0), bug, signedIn: false });
  const { tables: before } = await control(url, "state");
  const variables = { ...values, ...job.derive?.(values, before) };

  cpSync(suiteFolderOf(job), dir, { recursive: true });
  if (run.heal) outdateRecordings(job, dir);
  const written = readWrittenFiles(dir);
  const flags = [
    ...[suitePathOf(job, dir), "--case", job.name, "--set", `base=${url}`, ...browser.flags],
    ...["--json", "--screenshots", "off", "--max-steps", String(MOST_STEPS)],
    ...(run.heal ? ["--heal"] : []),
  ];
  const { agent, requests } = await withScope(async (scope) => {
    const model = await startModel(scope, play(job));
    const env = { ...(run.heal || run.record ? model.env : {}), WHYTAP_SECRET_PASSWORD: PASSWORD };
    return { agent: await hostAgent(["suite", ...flags], env), requests: model.requests };
  });
  writeFileSync(join(dir, "agent.log"), agent.stderr + agent.stdout);
  assert.deepEqual(readWrittenFiles(dir), written, "the run changed what a person wrote");

  const { tables: after, bugReached } = await control(url, "state");
  const [outcome] = agent.json?.cases ?? [{ result: "error", summary: agent.stderr.trim() }];
  const passed = outcome.result === "passed";
  if (run.record && passed && !bug) keepRecordings(job, dir);
  const wanted = wantedChanges(job, variables, before);
  const bugEffects = bugReached ? job.bugEffects?.(variables) : [];
  return {
    job: job.id,
    variant,
    seed,
    dir,
    passed,
    verified: outcome.verified,
    summary: outcome.summary,
    ...judge({ before, after, wanted, bugEffects, passed }),
    bugReached,
    modelCalls: requests.length,
    milliseconds: outcome.milliseconds,
  };
}
