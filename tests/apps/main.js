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
  SUITE_ROWS,
  scoreboard,
  VARIANTS,
} from "./scoreboard.js";
import { runCase } from "./suite_case.js";
import { runTrial } from "./trial.js";

const SUITE_VARIANTS = ["bug", "round"];
const USAGE = `usage: scripts/apps [OPTION...] [APP | APP/JOB]...
  --variants LIST  Some of ${VARIANTS.join(",")}. A job is always taught first.
  --seeds N        Runs with other values, and with changed data, for each job. Default 1.
  --heal           Lets the scripted model take over where a replay stops.
  --no-model       Sets no model after the lesson.
  --suites         Runs the written suites, with no model unless --heal is given. Its variants
                   are ${SUITE_VARIANTS.join(",")}.
  --rounds N       With --suites: runs of each case on the unchanged application. Default 1.
  --record         With --suites: lets the scripted model make the recordings that are missing.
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
    ...{ variants: text(), rounds: text("1"), seeds: text("1"), parallel: text("1") },
    ...{ keep: text(), report: text(), heal: flag, "no-model": flag, list: flag, help: flag },
    ...{ "check-reader": flag, "one-session": flag, suites: flag, record: flag },
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (fault) {
    refuse(fault.message);
  }
}

const { values: options, positionals: names } = readOptions();
const allVariants = options.suites ? SUITE_VARIANTS : VARIANTS;
const variants = options.variants?.split(",") ?? allVariants;
const isNamed = (job, name) => job.id === name || job.id.startsWith(`${name}/`);
const jobs = JOBS.filter((job) => names.length === 0 || names.some((name) => isNamed(job, name)));
for (const name of names) {
  if (!JOBS.some((job) => isNamed(job, name))) refuse(`There is no ${name}. See --list.`);
}
for (const variant of variants) {
  if (!allVariants.includes(variant)) refuse(`There is no variant "${variant}".`);
}
for (const option of ["seeds", "rounds", "parallel"]) {
  if (!/^[1-9]\d*$/.test(options[option])) refuse(`--${option} takes a number from 1.`);
}
if (options.heal && options["no-model"]) refuse("--heal needs the model.");
if (options.heal && options.record) refuse("--heal changes the recordings, so it cannot --record.");
if (!options.suites && (options.record || options.rounds !== "1"))
  refuse("--rounds and --record need --suites.");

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

function record(run) {
  if (!run.skipped) console.error(describeRun(run));
  if (options.keep) appendFileSync(join(options.keep, "results.jsonl"), `${JSON.stringify(run)}\n`);
  return run;
}

async function runJob({ job }, device) {
  const attempt = async (run) =>
    record(await runTrial(job, device, { ...run, dir: options.keep && keptFolder(job, run) }));

  const lesson = await attempt({
    variant: "taught",
    seed: 0,
    checkReader: options["check-reader"],
  });
  const runs = [lesson];
  const settings = { lesson: lesson.dir, heal: options.heal, noModel: options["no-model"] };
  for (const run of runsAfterLesson()) {
    if (outcomeOf(lesson) === "ok") runs.push(await attempt({ ...run, ...settings }));
    else
      runs.push(
        record({ job: job.id, ...run, skipped: true, needsJudgement: Boolean(job.judged) }),
      );
  }
  return runs;
}

async function runSuiteCase({ job, ...run }, device) {
  const dir = options.keep && keptFolder(job, run);
  const settings = { dir, heal: options.heal, record: options.record };
  return [record(await runCase(job, device, { ...run, ...settings }))];
}

/** Round by round, so that a run that is ended early leaves whole rounds. */
function* suiteCases() {
  for (let seed = 1; variants.includes("round") && seed <= Number(options.rounds); seed++) {
    for (const job of jobs) yield { job, variant: "round", seed };
  }
  for (const job of variants.includes("bug") ? jobs : []) yield { job, variant: "bug", seed: 0 };
}

/** Takes items from the queue, with one browser and one server for each application. */
function work(queue, runsOfItem) {
  const runItem = options.suites ? runSuiteCase : runJob;
  return withScope(async (scope) => {
    let browser = await startBrowser(scope);
    if (options["one-session"]) browser = await withOneSession(scope, browser);
    const urls = new Map();
    for (const item of queue) {
      const { app } = item.job;
      if (!urls.has(app)) urls.set(app, await app.start(scope));
      runsOfItem.set(item, await runItem(item, { browser, url: urls.get(app) }));
    }
  });
}

async function runAll() {
  if (options.keep) mkdirSync(options.keep, { recursive: true });
  const items = options.suites ? [...suiteCases()] : jobs.map((job) => ({ job }));
  const queue = items.values();
  const runsOfItem = new Map();
  const length = Math.min(Number(options.parallel), items.length);
  const workers = Array.from({ length }, () => work(queue, runsOfItem));
  // If one fails, the others must still end their servers.
  await Promise.allSettled(workers);
  await Promise.all(workers);
  return items.flatMap((item) => runsOfItem.get(item));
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

/** No failure of a written case is a known one. */
function reportSuites(runs) {
  const { unlisted } = compareWithKnown(runs, new Set());
  console.log(scoreboard(runs, SUITE_ROWS));
  if (unlisted.length === 0) return;
  console.log(`\nFailures:\n${unlisted.join("\n")}`);
  process.exitCode = 1;
}

function reportJobs(runs) {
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

const report = options.suites ? reportSuites : reportJobs;
if (options.help) console.log(USAGE);
else if (options.list) for (const job of jobs) console.log(`${job.id.padEnd(30)} ${job.goal}`);
else report(options.report ? readResults(options.report) : await runAll());
