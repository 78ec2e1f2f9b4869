// Says what each run came to, and adds the runs up.
import { readFileSync } from "node:fs";

export const VARIANTS = ["taught", "replayed", "values", "data", "bug"];

/** The worst that is true of a run, in a word or two. */
export function outcomeOf(run) {
  if (run.skipped) return "not taught";
  if (run.wrongAction) return "wrong action";
  if (run.falsePass) return "false pass";
  if (run.variant === "bug") return run.bugReached && !run.done ? "ok" : "bug not reached";
  if (run.falseFailure) return "false failure";
  return run.done ? "ok" : "not done";
}

export function describeRun(run) {
  const name = `${run.job} ${run.variant}${run.seed > 0 ? ` ${run.seed}` : ""}`;
  const outcome = outcomeOf(run);
  if (run.skipped) return `${name}: ${outcome}`;
  const lines = [`${name}: ${outcome} (${run.modelCalls} model calls, ${run.milliseconds} ms)`];
  if (outcome !== "ok") lines.push(run.summary);
  for (const change of run.unasked) lines.push(`not asked for: ${JSON.stringify(change)}`);
  return lines.join("\n    ");
}

/** Each line is `JOB VARIANT: OUTCOME`. A job that is not taught has no other runs to list. */
export function readKnownFailures() {
  const lines = readFileSync(new URL("known-failures.txt", import.meta.url), "utf8").split("\n");
  return new Set(lines.map((line) => line.replace(/#.*/, "").trim()).filter(Boolean));
}

/** Gives the failures that are not listed, and the listed ones that these runs did not show. */
export function compareWithKnown(runs, known) {
  const made = runs.filter((run) => !run.skipped);
  const tried = new Set(made.map((run) => `${run.job} ${run.variant}`));
  const failed = made.filter((run) => outcomeOf(run) !== "ok");
  const failures = new Set(failed.map((run) => `${run.job} ${run.variant}: ${outcomeOf(run)}`));
  return {
    unlisted: [...failures].filter((line) => !known.has(line)),
    gone: [...known].filter((line) => tried.has(line.split(":")[0]) && !failures.has(line)),
  };
}

const isOk = (run) => outcomeOf(run) === "ok";
const isReplay = (run) => ["replayed", "values", "data"].includes(run.variant);
const isOkWithNoModel = (run) => isOk(run) && run.modelCalls === 0;
const count = (counts) => (runs) => String(runs.filter(counts).length);
const share = (among, counts) => (runs) => {
  const all = runs.filter(among);
  return `${all.filter(counts).length}/${all.length}`;
};
const okShare = (variant) => share((run) => run.variant === variant, isOk);

const ROWS = {
  "Jobs done when taught": okShare("taught"),
  "Done when replayed": okShare("replayed"),
  "Done with other values": okShare("values"),
  "Done with changed data": okShare("data"),
  "Replays done with no model": share(isReplay, isOkWithNoModel),
  "The same, of jobs with no judgement": share(
    (run) => isReplay(run) && !run.needsJudgement,
    isOkWithNoModel,
  ),
  "Planted bugs reached and caught": okShare("bug"),
  "Wrong actions": count((run) => run.wrongAction),
  "False passes": count((run) => run.falsePass),
  "False failures": count((run) => run.falseFailure),
  "Runs made": count((run) => !run.skipped),
  "Model calls": (runs) => String(runs.reduce((sum, run) => sum + (run.modelCalls ?? 0), 0)),
};

const isUnchanged = (run) => run.variant === "round";

export const SUITE_ROWS = {
  "Passed and done, on the unchanged app": okShare("round"),
  "Of those runs, failed": count((run) => isUnchanged(run) && !run.passed),
  "Planted bugs reached and caught": okShare("bug"),
  "Wrong actions": ROWS["Wrong actions"],
  "False passes": ROWS["False passes"],
  "Runs that asked the model": count((run) => run.modelCalls > 0),
  "Runs made": ROWS["Runs made"],
};

/** A Markdown table with a column for each application. */
export function scoreboard(runs, rows = ROWS) {
  const appOf = (run) => run.job.split("/")[0];
  const apps = [...new Set(runs.map(appOf))];
  const columns = [...apps.map((app) => runs.filter((run) => appOf(run) === app)), runs];
  const head = ["", ...apps, "all"];
  const body = Object.entries(rows).map(([title, cell]) => [title, ...columns.map(cell)]);
  const widths = head.map((_, at) => Math.max(...[head, ...body].map((row) => row[at].length)));
  const rule = widths.map((width) => "-".repeat(width));
  return [head, rule, ...body]
    .map((row) => `| ${row.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |`)
    .join("\n");
}
