import {
  Ban,
  Check,
  CircleCheck,
  CircleHelp,
  CircleX,
  Clock,
  Hand,
  LoaderCircle,
  type LucideIcon,
  MessageSquareQuote,
  ShieldCheck,
  TriangleAlert,
  Unplug,
  X,
} from "lucide-preact";
import type { VNode } from "preact";
import { Judge, Outcome, type StepVerdict } from "../../gen/whytap/v1/step_pb";
import { type Task, TaskStatus } from "../../gen/whytap/v1/task_pb";
import { Badge, type Tone } from "./controls";

export type Look = [name: string, tone: Tone, icon: LucideIcon];

export const STATUSES = new Map<TaskStatus, Look>([
  [TaskStatus.QUEUED, ["Queued", "plain", Clock]],
  [TaskStatus.RUNNING, ["Running", "busy", LoaderCircle]],
  [TaskStatus.SUCCEEDED, ["Succeeded", "good", CircleCheck]],
  [TaskStatus.FAILED, ["Failed", "bad", CircleX]],
  [TaskStatus.ERROR, ["Error", "bad", TriangleAlert]],
  [TaskStatus.LOST, ["Lost", "warn", Unplug]],
  [TaskStatus.CANCELLED, ["Cancelled", "plain", Ban]],
]);

export const VERDICTS = new Map<Outcome, Look>([
  [Outcome.MET, ["Met", "good", Check]],
  [Outcome.NOT_MET, ["Not met", "bad", X]],
  [Outcome.UNKNOWN, ["Not judged", "plain", CircleHelp]],
]);

/** What the overview counts as failures, and the name of the filter for all of them. */
export const FAILURES = {
  slug: "failures",
  statuses: [TaskStatus.FAILED, TaskStatus.ERROR, TaskStatus.LOST],
};

const FINAL_STATUSES = new Set([
  TaskStatus.SUCCEEDED,
  TaskStatus.FAILED,
  TaskStatus.CANCELLED,
  TaskStatus.ERROR,
  TaskStatus.LOST,
]);

/** Whether the task is over. LOST is final, although a late finish replaces it. */
export const isFinal = (task: Task): boolean => FINAL_STATUSES.has(task.status);

/** A value that a newer cloud has added has no look, and shows as nothing. */
export function LookBadge({ look, title }: { look?: Look; title?: string }): VNode | null {
  if (!look) return null;
  return (
    <Badge tone={look[1]} Icon={look[2]} title={title}>
      {look[0]}
    </Badge>
  );
}

export const VERIFIED: Look = ["Verified", "good", ShieldCheck];
export const CLAIMED: Look = ["Claimed", "plain", MessageSquareQuote];

/** Whether a success rests on checks, or on the word of whoever decided. */
function ProofBadge({ task }: { task: Task }): VNode {
  if (task.verified) return <LookBadge look={VERIFIED} title="Its checks held" />;
  return <LookBadge look={CLAIMED} title="No check confirmed it: this is the agent's own word" />;
}

export function StatusBadge({ task }: { task: Task }): VNode {
  const isStopping = task.cancelRequested && !isFinal(task);
  const look: Look | undefined = isStopping
    ? ["Stopping", "busy", LoaderCircle]
    : STATUSES.get(task.status);
  return (
    <span class="badges">
      <LookBadge look={look} />
      {task.status === TaskStatus.SUCCEEDED && <ProofBadge task={task} />}
      {task.awaitingApprovalStep > 0 && (
        <LookBadge look={["Held", "warn", Hand]} title="It waits for approval" />
      )}
    </span>
  );
}

export function VerdictBadge({ verdict }: { verdict: StepVerdict }): VNode {
  const judge = verdict.judge === Judge.MODEL ? "the model, at its next step" : "the host";
  return <LookBadge look={VERDICTS.get(verdict.outcome)} title={`Said by ${judge}`} />;
}

const slug = ([name]: Look): string => name.toLowerCase().replace(" ", "-");

/** For a ChoiceFilter, whose values read well in an address. */
export const choicesOf = (looks: Map<number, Look>, any: string): [string, string][] => [
  ["", any],
  ...[...looks.values()].map((look): [string, string] => [slug(look), look[0]]),
];

export const valueNamed = <T,>(looks: Map<T, Look>, choice?: string): T | undefined =>
  [...looks].find(([, look]) => slug(look) === choice)?.[0];
