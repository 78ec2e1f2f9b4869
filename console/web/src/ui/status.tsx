import {
  Ban,
  Check,
  CircleCheck,
  CircleHelp,
  CircleX,
  Clock,
  LoaderCircle,
  type LucideIcon,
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

export function StatusBadge({ task }: { task: Task }): VNode {
  const isStopping = task.cancelRequested && !isFinal(task);
  return (
    <LookBadge look={isStopping ? ["Stopping", "busy", LoaderCircle] : STATUSES.get(task.status)} />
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
