// Run by scripts/apps: runs the chosen jobs, and prints the scoreboard.
import { appendFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { startBrowser } from "../e2e/support/browser.js";
import { withScope } from "../e2e/support/scope.js";
import { JOBS } from "./jobs.js";
import { withOneSession } from "./one_session.js";
import {
  compareWithKnown,
  describeRun,
  outcomeOf,
  readKnownFailures,
  scoreboard,
  VARIANTS,
} from "./scoreboard.js";
import { runTrial } from "./trial.js";

const USAGE = `usage: scripts/apps [OPTION...] [APP | APP/JOB]...
  --variants LIST  Some of ${VARIANTS.join(",")}. A job is always taught first.
  --seeds N        Runs with other values, and with changed data, for each job. Default 1.
  --heal           Lets the scripted model take over where a replay stops.
  --no-model       Sets no model after the lesson.
  --check-reader   Compares each screen of a lesson with Chromium's accessibility tree.
  --parallel N     Jobs at once, each with a browser of its own. Default 1.
  --one-session    Empties the browser between runs, in place of starting another.
  --keep DIR       Keeps each run's suite, skill, log and prompts, and adds to DIR/results.jsonl.
  --report FILE    Runs nothing, and prints the scoreboard of such a results.jsonl.
  --list           Prints the jobs and their goals.`;
const KNOWN_FAILURES = "known-failures.txt";

function refuse(message) {
  console.error(`${message}\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const text = (fallback) => ({ type: "string", default: fallback });
  const flag = { type: "boolean" };
  const options = {
    ...{ variants: text(VARIANTS.join()), seeds: text("1"), parallel: text("1") },
    ...{ keep: text(), report: text(), heal: flag, "no-model": flag, list: flag, help: flag },
    "check-reader": flag,
    "one-session": flag,
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (fault) {
    refuse(fault.message);
  }
}

const { values: options, positionals: names } = readOptions();
const variants = options.variants.split(",");
const isNamed = (job, name) => job.id === name || job.id.startsWith(`${name}/`);
const jobs = JOBS.filter((job) => names.length === 0 || names.some((name) => isNamed(job, name)));
for (const name of names) {
  if (!JOBS.some((job) => isNamed(job, name))) refuse(`There is no ${name}. See --list.`);
}
for (const variant of variants) {
  if (!VARIANTS.includes(variant)) refuse(`There is no variant "${variant}".`);
}
for (const option of ["seeds", "parallel"]) {
  if (!/^[1-9]\d*$/.test(options[option])) refuse(`--${option} takes a number from 1.`);
}
if (options.heal && options["no-model"]) refuse("--heal needs the model.");

function* runsAfterLesson() {
  for (const variant of VARIANTS.slice(1).filter((each) => variants.includes(each))) {
    if (!["values", "data"].includes(variant)) yield { variant, seed: 0 };
    else for (let seed = 1; seed <= Number(options.seeds); seed++) yield { variant, seed };
  }
}

function keptFolder(job, { variant, seed }) {
  const dir = join(options.keep, job.id, seed > 0 ? `${variant}-${seed}` : variant);
  rmSync(dir, { recursive: true, force: true });
  return dir;
}

async function runJob(job, device) {
  const runs = [];
  const record = (run) => {
    runs.push(run);
    if (!run.skipped) console.error(describeRun(run));
    if (options.keep)
      appendFileSync(join(options.keep, "results.jsonl"), `${JSON.stringify(run)}\n`);
    return run;
  };
  const attempt = async (run) =>
    record(await runTrial(job, device, { ...run, dir: options.keep && keptFolder(job, run) }));

  const lesson = await attempt({
    variant: "taught",
    seed: 0,
    checkReader: options["check-reader"],
  });
  const settings = { lesson: lesson.dir, heal: options.heal, noModel: options["no-model"] };
  for (const run of runsAfterLesson()) {
    if (outcomeOf(lesson) === "ok") await attempt({ ...run, ...settings });
    else record({ job: job.id, ...run, skipped: true, needsJudgement: Boolean(job.judged) });
  }
  return runs;
}

/** Takes jobs from the queue, with one browser and one server for each application. */
function work(queue, runsOfJob) {
  return withScope(async (scope) => {
    let browser = await startBrowser(scope);
    if (options["one-session"]) browser = await withOneSession(scope, browser);
    const urls = new Map();
    for (const job of queue) {
      if (!urls.has(job.app)) urls.set(job.app, await job.app.start(scope));
      runsOfJob.set(job, await runJob(job, { browser, url: urls.get(job.app) }));
    }
  });
}

async function runAll() {
  if (options.keep) mkdirSync(options.keep, { recursive: true });
  const queue = jobs.values();
  const runsOfJob = new Map();
  const length = Math.min(Number(options.parallel), jobs.length);
  const workers = Array.from({ length }, () => work(queue, runsOfJob));
  // If one fails, the others must still end their servers.
  await Promise.allSettled(workers);
  await Promise.all(workers);
  return jobs.flatMap((job) => runsOfJob.get(job));
}

/** Of a run that the file has more than once, the last counts. */
function readResults(path) {
  const runs = readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
  const latest = new Map(runs.map((run) => [`${run.job} ${run.variant} ${run.seed}`, run]));
  return jobs.flatMap((job) => [...latest.values()].filter((run) => run.job === job.id));
}

function reportReader(runs) {
  const checks = runs.flatMap(({ job, readerChecks = [] }) =>
    readerChecks.map((check) => ({ job, ...check })),
  );
  if (checks.length === 0) return;
  const controls = checks.reduce((sum, check) => sum + check.controls, 0);
  const missing = new Set(
    checks.flatMap(({ job, missing }) => missing.map((each) => `${job}: ${each}`)),
  );
  console.log(
    `\nChromium has ${controls} controls in view on ${checks.length} screens. The reader lacks ${missing.size}.`,
  );
  for (const line of missing) console.log(line);
  if (missing.size > 0) process.exitCode = 1;
}

function report(runs) {
  const { unlisted, gone } = compareWithKnown(runs, readKnownFailures());
  console.log(scoreboard(runs));
  reportReader(runs);
  if (gone.length > 0)
    console.log(`\nListed in tests/apps/${KNOWN_FAILURES}, but not seen now:\n${gone.join("\n")}`);
  if (unlisted.length > 0) {
    console.log(`\nFailures that are not in tests/apps/${KNOWN_FAILURES}:\n${unlisted.join("\n")}`);
    process.exitCode = 1;
  }
}

if (options.help) console.log(USAGE);
else if (options.list) for (const job of jobs) console.log(`${job.id.padEnd(30)} ${job.goal}`);
else report(options.report ? readResults(options.report) : await runAll());
