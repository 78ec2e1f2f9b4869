// One run of a job: a suite of one case, through real Appium, judged by the application's state.
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareLastScreen } from "../e2e/support/accessibility.js";
import { watchBrowser } from "../e2e/support/browser.js";
import { startModel } from "../e2e/support/model.js";
import { folder, hostAgent } from "../e2e/support/programs.js";
import { withScope } from "../e2e/support/scope.js";
import { dealTables, dealValues, PASSWORD } from "./deal.js";
import { judge } from "./judge.js";
import { play } from "./player.js";

export const MOST_STEPS = 40;
const takesFiles = /--file\b/.test((await hostAgent(["suite", "--help"])).stdout);

export async function control(url, path, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  const reply = await fetch(`${url}/test-bed/${path}`, options);
  if (!reply.ok) throw new Error(`${url}/test-bed/${path} answered ${reply.status}`);
  return reply.json();
}

/** Changed data keeps the lesson's values at odd seeds, and has other values too at even ones. */
function deal(job, { variant, seed }) {
  const hasOtherValues = variant === "values" || (variant === "data" && seed % 2 === 0);
  const values = dealValues(job, hasOtherValues ? seed : 0);
  return { values, tables: dealTables(job, values, variant === "data" ? seed : 0) };
}

/**
 * Gives the flags that name the suite and the job's files. JSON is YAML too. What the author knows
 * of the data is written out in the checks, so that the agent cannot take it from a variable.
 */
function writeSuite(dir, job, url, values, derived) {
  const { name, goal } = job;
  const fill = (text) => text.replace(/\{\{(\w+)\}\}/g, (all, each) => derived[each] ?? all);
  const checks = JSON.parse(fill(JSON.stringify(job.checks)));
  const suite = { app: url + job.start, variables: values, cases: [{ name, goal, checks }] };
  writeFileSync(join(dir, "suite.yaml"), JSON.stringify(suite, null, 2));
  const flags = [join(dir, "suite.yaml")];
  for (const [file, content] of Object.entries(takesFiles ? (job.files ?? {}) : {})) {
    writeFileSync(join(dir, `${file}.txt`), content);
    flags.push("--file", `${file}=${join(dir, `${file}.txt`)}`);
  }
  return flags;
}

/** No script runs while a browser's dialog is open. */
function checkReader(browser, watcher, view) {
  const isDialog = view.screen.includes('url="about:dialog"');
  return isDialog ? { controls: 0, missing: [] } : compareLastScreen(browser, watcher);
}

/**
 * `run` is `{variant, seed}` with any of `lesson` (the `dir` of the run that taught the job), `dir`
 * (for its files), `heal`, `noModel`, `checkReader` and `script` (in place of the job's own player).
 */
export async function runTrial(job, { url, browser }, run) {
  const { variant, seed, lesson, dir = folder() } = run;
  const { values, tables } = deal(job, run);
  const bug = variant === "bug" ? job.bug : undefined;
  await control(url, "reset", { tables, bug, signedIn: !job.signsIn });
  const { tables: before } = await control(url, "state");
  const derived = job.derive?.(values, before) ?? {};
  const variables = { ...values, ...derived };

  mkdirSync(dir, { recursive: true });
  if (lesson && existsSync(join(lesson, "suite.skills")))
    cpSync(join(lesson, "suite.skills"), join(dir, "suite.skills"), { recursive: true });
  const flags = [
    ...writeSuite(dir, job, url, values, derived),
    ...["--json", "--screenshots", "off", "--max-steps", String(MOST_STEPS)],
    ...(run.heal ? ["--heal"] : []),
  ];
  const readerChecks = [];
  const { agent, requests } = await withScope(async (scope) => {
    const script = run.script ?? play(job);
    const device = run.checkReader ? await watchBrowser(scope, browser, {}) : browser;
    const model = await startModel(scope, async (view) => {
      if (run.checkReader) readerChecks.push(await checkReader(browser, device, view));
      return script(view);
    });
    const env = { ...(run.noModel ? {} : model.env), WHYTAP_SECRET_PASSWORD: PASSWORD };
    return {
      agent: await hostAgent(["suite", ...flags, ...device.flags], env),
      requests: model.requests,
    };
  });

  const { tables: after, bugReached } = await control(url, "state");
  const [outcome] = agent.json?.cases ?? [{ result: "error", summary: agent.stderr.trim() }];
  const passed = outcome.result === "passed";
  const wanted = job.wants(variables, before);
  const bugEffects = bugReached ? job.bugEffects?.(variables) : [];
  writeFileSync(join(dir, "agent.log"), agent.stderr + agent.stdout);
  writeFileSync(join(dir, "prompts.txt"), requests.map(({ prompt }) => prompt).join("\n-----\n"));
  return {
    job: job.id,
    variant,
    seed,
    variables,
    dir,
    passed,
    summary: outcome.summary,
    ...judge({ before, after, wanted, bugEffects, passed }),
    bugReached,
    needsJudgement: Boolean(job.judged),
    readerChecks,
    modelCalls: requests.length,
    milliseconds: outcome.milliseconds,
  };
}
