// How a run or a case ended, and where that leads.
import {
  Ban,
  CircleCheck,
  CircleMinus,
  CircleX,
  Clock,
  Dices,
  TriangleAlert,
  Wrench,
} from "lucide-preact";
import type { VNode } from "preact";
import { CaseOutcome, type CaseResult, type SuiteRun } from "../../gen/whytap/v1/suite_service_pb";
import { counted, formatExact } from "../ui/format";
import { compareLink, taskLink, withQuery } from "../ui/links";
import { CLAIMED, type Look, VERIFIED } from "../ui/status";

const PASSED: Look = ["Passed", "good", CircleCheck];
const FAILED: Look = ["Failed", "bad", CircleX];
const ERROR: Look = ["Error", "bad", TriangleAlert];
const SKIPPED: Look = ["Not run", "plain", CircleMinus];
const FLAKY: Look = ["Flaky", "warn", Dices];
const HEALED: Look = ["Healed", "busy", Wrench];

export const LEGEND: [Look, string][] = [
  [PASSED, ""],
  [CLAIMED, "passed with no check"],
  [FLAKY, "passed after a retry"],
  [HEALED, "passed after a repair"],
  [FAILED, ""],
  [ERROR, "could not be carried out"],
  [SKIPPED, ""],
];

const OUTCOMES = new Map<CaseOutcome, Look>([
  [CaseOutcome.PASSED, PASSED],
  [CaseOutcome.FAILED, FAILED],
  [CaseOutcome.ERROR, ERROR],
]);

export const outcomeOf = (result: CaseResult): Look => OUTCOMES.get(result.outcome) ?? SKIPPED;

/** Undefined unless it passed, and its task is still there. */
export function proofOf({ outcome, verified, claimed }: CaseResult): Look | undefined {
  if (outcome !== CaseOutcome.PASSED) return undefined;
  if (verified) return VERIFIED;
  return claimed ? CLAIMED : undefined;
}

/** What a pass needed. */
export const marksOf = ({ flaky, healed }: CaseResult): Look[] => [
  ...(flaky ? [FLAKY] : []),
  ...(healed ? [HEALED] : []),
];

export const isFailure = ({ outcome }: CaseResult): boolean =>
  outcome === CaseOutcome.FAILED || outcome === CaseOutcome.ERROR;

/** A failure leads to its step, beside the last run in which the case passed. */
export function caseLink(result: CaseResult): string | undefined {
  const { taskId, failedStep, lastPassedTaskId } = result;
  if (!taskId) return undefined;
  if (!isFailure(result)) return taskLink(taskId);
  if (!lastPassedTaskId || failedStep <= 0) return taskLink(taskId, failedStep);
  return withQuery(compareLink(taskId, lastPassedTaskId), { step: failedStep });
}

/** A run has passed only if it is whole, and every case in it ran and passed. */
export function lookOfRun(run: SuiteRun): Look {
  if (run.failed > 0) return FAILED;
  if (run.errors > 0) return ERROR;
  if (run.interrupted) return ["Stopped", "plain", Ban];
  if (!run.finishedAt) return ["Unfinished", "plain", Clock];
  return run.skipped > 0 || run.passed === 0 ? ["Incomplete", "plain", CircleMinus] : PASSED;
}

export function RunCounts({ run }: { run: SuiteRun }): VNode {
  const total = run.passed + run.failed + run.errors + run.skipped;
  return (
    <span class="dotted">
      <span>
        {formatExact(run.passed)} of {formatExact(total)} passed
      </span>
      {run.failed > 0 && <span class="unmet">{formatExact(run.failed)} failed</span>}
      {run.errors > 0 && <span class="unmet">{counted(run.errors, "error")}</span>}
      {run.skipped > 0 && <span>{formatExact(run.skipped)} not run</span>}
      {run.flaky > 0 && <span>{formatExact(run.flaky)} flaky</span>}
      {run.healed > 0 && <span>{formatExact(run.healed)} healed</span>}
    </span>
  );
}
