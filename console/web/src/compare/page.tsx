// Two runs, side by side.
import { Equal, Hourglass, LoaderCircle, type LucideIcon, Minus, Split } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { TaskStatus } from "../../gen/whytap/v1/task_pb";
import { FlowPlace, SourceNote } from "../task/card";
import { Fold, StepReasons, Troubles, Words } from "../task/decision-fields";
import { Changes } from "../task/diff";
import { NoSteps, NoTask } from "../task/empty";
import { type History, STEPS_PER_LOAD, type TaskLog, useTaskLog } from "../task/log";
import { MoreSteps } from "../task/page";
import { Screenshot, WithAlbum } from "../task/screenshot";
import { describeStep, didNothing, type Step } from "../task/step";
import { Badge } from "../ui/controls";
import { counted, formatDuration, tokensOf } from "../ui/format";
import { taskLink, useQuery } from "../ui/links";
import { isReturning } from "../ui/place";
import { isFinal, StatusBadge, VerdictBadge } from "../ui/status";
import { Age, Snippet } from "../ui/text";
import { neighbourOf } from "./action";
import { Head } from "./header";
import {
  actionOfStep,
  differenceInResult,
  differs,
  type Likeness,
  type Pairing,
  pairUp,
  type Run,
} from "./pairing";

function RunHead({ history: { task, steps } }: { history: History }): VNode {
  return (
    <div class="run">
      <StatusBadge task={task} />
      <h2>
        <a href={taskLink(task.taskId)}>
          <Snippet text={task.goal || task.taskId} />
        </a>
      </h2>
      <p class="dotted">
        <code>{task.taskId}</code>
        <span>{counted(task.stepCount, "step")}</span>
        {tokensOf(task) > 0 && <span>{counted(tokensOf(task), "token")}</span>}
        {task.durationMs > 0 && <span>{formatDuration(task.durationMs)}</span>}
        {task.createdAt && <Age time={task.createdAt} />}
      </p>
      {task.status !== TaskStatus.SUCCEEDED && task.nullableSummary.value && (
        <p class="quiet">
          <Snippet text={task.nullableSummary.value} hasCode />
        </p>
      )}
      {steps.length === 0 && <NoSteps task={task} />}
    </div>
  );
}

function Side({ step, isFull, absence }: { step?: Step; isFull: boolean; absence: string }): VNode {
  if (!step) return <div class="side absent">{absence}</div>;
  const { decision, verdict } = step;
  return (
    <div class="side">
      {step.hasScreenshot && <Screenshot step={step} alt={`The screen at step ${step.index}`} />}
      <div class="side-text">
        <a href={taskLink(decision.taskId, step.index)}>
          <Words phrase={describeStep(step, neighbourOf(actionOfStep(step)))} />
        </a>
        {!isFull && decision.nullableRationale.value && (
          <p class="quiet">
            <Snippet text={decision.nullableRationale.value} />
          </p>
        )}
        <div class="step-notes">
          {!isFull && verdict && <VerdictBadge verdict={verdict} />}
          <FlowPlace place={decision.flow} />
          <SourceNote decision={decision} />
          {didNothing(step) && <Badge tone="warn">The screen did not change</Badge>}
        </div>
        {isFull && <StepReasons step={step} />}
        {isFull && <Troubles step={step} />}
      </div>
    </div>
  );
}

/** "Step 3", or "Steps 3 and 2" once one run is ahead. */
function nameOf({ left, right }: Pairing): string {
  const numbers = [...new Set([left, right].flatMap((step) => step?.index ?? []))];
  return `${numbers.length > 1 ? "Steps" : "Step"} ${numbers.join(" and ")}`;
}

const LIKENESSES: Record<Likeness, [string, LucideIcon]> = {
  same: ["same action", Equal],
  result: ["same action, different result", Split],
  action: ["different", Split],
  passive: ["no action on the device", Minus],
  pending: ["not compared yet", Hourglass],
};

/** For a reader who arrives at a step, far below the head that says which run is which. */
function RunLabel({ history: { task } }: { history: History }): VNode {
  return (
    <p class="run-label">
      <StatusBadge task={task} /> {task.createdAt && <Age time={task.createdAt} />}
    </p>
  );
}

interface PairProps {
  pairing: Pairing;
  isParting: boolean;
  /** Given for the step that the address names. */
  chosenOf?: History[];
}

function Pair({ pairing, isParting, chosenOf }: PairProps): VNode {
  const { left, right, likeness } = pairing;
  const [words, Icon] = LIKENESSES[likeness];
  const absence = likeness === "pending" ? "Not there yet" : "No such step in this run";
  const isFull = isParting || !!chosenOf;
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (chosenOf && !isReturning()) item.current?.scrollIntoView();
  }, [!chosenOf]);
  const classes = ["pair", isFull && "full", isParting && "parting", chosenOf && "chosen"];
  return useMemo(
    () => (
      <li
        ref={item}
        class={classes.filter(Boolean).join(" ")}
        id={isParting ? "parting" : undefined}
      >
        <h3>
          {nameOf(pairing)}
          <span>
            <Icon />
            {isParting ? "the runs part here" : words}
          </span>
        </h3>
        {chosenOf?.map((history, i) => (
          <RunLabel key={i} history={history} />
        ))}
        <Side step={left} isFull={isFull} absence={absence} />
        <Side step={right} isFull={isFull} absence={absence} />
        {isFull && left?.decision.userPrompt && right?.decision.userPrompt && (
          <Fold title="What the right run was shown, against the left">
            {() => <Changes from={left} to={right} />}
          </Fold>
        )}
      </li>
    ),
    [left, right, likeness, isParting, chosenOf],
  );
}

function explainParting({ left, right, likeness }: Pairing): string {
  if (!left || !right) return `Only the ${left ? "left" : "right"} run has this step.`;
  if (likeness === "action") return "They take different actions.";
  const [step, words] = differenceInResult(left, right) ?? [];
  return `They take the same action, but in the ${step === left ? "left" : "right"} run ${words}.`;
}

/** The answer that the page is for. */
function Finding({ runs, pairings }: { runs: History[]; pairings: Pairing[] }): VNode {
  const parting = pairings.find(differs);
  if (parting) {
    return (
      <a class="notice warn" href="#parting">
        <Split />
        <span>
          <b>The runs first part at {nameOf(parting).toLowerCase()}.</b> {explainParting(parting)}
        </span>
      </a>
    );
  }
  if (runs.some((run) => run.hasMore)) {
    return (
      <p class="notice plain">
        <LoaderCircle /> Comparing…
      </p>
    );
  }
  const steps = counted(pairings.filter(({ likeness }) => likeness === "same").length, "step");
  if (runs.some(({ task }) => !isFinal(task))) {
    return (
      <p class="notice plain">
        <Hourglass /> <b>The runs do the same in {steps} so far, and one is still going.</b>
      </p>
    );
  }
  if (runs[0]?.task.status !== runs[1]?.task.status) {
    return (
      <p class="notice warn">
        <Split /> <b>The runs do the same in all {steps}, but end differently.</b>
      </p>
    );
  }
  return (
    <p class="notice good">
      <Equal /> <b>The runs do the same in all {steps}.</b>
    </p>
  );
}

const runOf = ({ task, steps, hasMore }: History): Run => ({
  steps,
  isOpen: hasMore || !isFinal(task),
});

interface ComparisonProps {
  runs: [History, History];
  logs: TaskLog[];
  /** The step of the left run to show in full, or 0. */
  chosen: number;
}

function Comparison({ runs, logs, chosen }: ComparisonProps): VNode {
  const [left, right] = runs;
  const all = useMemo(() => pairUp(runOf(left), runOf(right)), [left, right]);
  const parting = all.find(differs);

  // The answer must not depend on how far the reader has scrolled.
  const unread = runs.filter((run) => run.hasMore);
  const last = Math.min(...unread.map(({ steps }) => steps.at(-1)?.index ?? 0));
  useEffect(() => {
    if (parting || unread.length === 0) return;
    for (const log of logs) log.want(last + STEPS_PER_LOAD);
  }, [last, !parting]);

  useEffect(() => {
    for (const log of logs) log.want(chosen);
  }, [chosen]);

  const pairings = unread.length > 0 ? all.filter((it) => it.likeness !== "pending") : all;
  return (
    <>
      <Finding runs={runs} pairings={all} />
      <ol>
        {pairings.map((pairing, i) => (
          <Pair
            key={i}
            pairing={pairing}
            isParting={pairing === parting}
            chosenOf={pairing.left?.index === chosen ? runs : undefined}
          />
        ))}
      </ol>
      {unread.length > 0 && <MoreSteps last={last} logs={logs} />}
    </>
  );
}

export function ComparePage({ taskIds }: { taskIds: [string, string] }): VNode {
  const [{ value: left, failure: leftFailure }, leftLog] = useTaskLog(taskIds[0]);
  const [{ value: right, failure: rightFailure }, rightLog] = useTaskLog(taskIds[1]);
  const [query] = useQuery();
  const chosen = Number(/^\d{1,9}$/.exec(query.step ?? "")?.[0] ?? 0);

  // The step is what the reader came for, even if the other run is deleted or has no steps.
  const { route } = useLocation();
  const isAlone = chosen > 0 && (!!rightFailure || right?.steps.length === 0);
  useEffect(() => {
    if (isAlone) route(taskLink(taskIds[0], chosen), true);
  }, [isAlone]);

  if (!left) return <NoTask taskId={taskIds[0]} failure={leftFailure} />;
  if (!right) return <NoTask taskId={taskIds[1]} failure={rightFailure} />;
  return (
    <WithAlbum>
      <div class="compare">
        <Head taskId={taskIds[0]} title="Compare two runs" />
        <div class="runs">
          <RunHead history={left} />
          <RunHead history={right} />
        </div>
        {left.steps.length > 0 && right.steps.length > 0 && (
          <Comparison runs={[left, right]} logs={[leftLog, rightLog]} chosen={chosen} />
        )}
      </div>
    </WithAlbum>
  );
}
