// Two runs, side by side.
import { Equal, Split } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { SourceNote } from "../task/card";
import { Fold, Reasons, Troubles, Words } from "../task/decision-fields";
import { Changes } from "../task/diff";
import { NoSteps, NoTask } from "../task/empty";
import { type History, useTaskLog } from "../task/log";
import { MoreSteps } from "../task/page";
import { Screenshot, WithAlbum } from "../task/screenshot";
import { describeStep, type Step } from "../task/step";
import { counted, formatDuration, tokensOf } from "../ui/format";
import { taskLink } from "../ui/links";
import { StatusBadge, VerdictBadge } from "../ui/status";
import { Age, Snippet } from "../ui/text";
import { Head } from "./header";
import { type Pairing, pairUp } from "./pairing";

function Run({ history: { task, steps } }: { history: History }): VNode {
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
      {steps.length === 0 && <NoSteps task={task} />}
    </div>
  );
}

function Side({ step, isFull }: { step?: Step; isFull: boolean }): VNode {
  if (!step) return <div class="side absent">No such step in this run</div>;
  const { decision, verdict } = step;
  return (
    <div class="side">
      {step.hasScreenshot && <Screenshot step={step} alt={`The screen at step ${step.index}`} />}
      <div class="side-text">
        <a href={taskLink(decision.taskId, step.index)}>
          <Words phrase={describeStep(step)} />
        </a>
        {!isFull && decision.nullableRationale.value && (
          <p class="quiet">
            <Snippet text={decision.nullableRationale.value} />
          </p>
        )}
        <div class="step-notes">
          {!isFull && verdict && <VerdictBadge verdict={verdict} />}
          <SourceNote decision={decision} />
        </div>
        {isFull && <Reasons choice={decision} verdict={verdict} />}
        {isFull && <Troubles result={step.result} />}
      </div>
    </div>
  );
}

/** "Step 3", or "Steps 3 and 2" once one run is ahead. */
function nameOf({ left, right }: Pairing): string {
  const numbers = [...new Set([left, right].flatMap((step) => step?.index ?? []))];
  return `${numbers.length > 1 ? "Steps" : "Step"} ${numbers.join(" and ")}`;
}

function Pair({ pairing, isParting }: { pairing: Pairing; isParting: boolean }): VNode {
  const { left, right, isSame } = pairing;
  return useMemo(
    () => (
      <li class={isParting ? "pair parting" : "pair"} id={isParting ? "parting" : undefined}>
        <h3>
          {nameOf(pairing)}
          <span>
            {isSame ? <Equal /> : <Split />}
            {isSame ? "same action" : isParting ? "the runs part here" : "different"}
          </span>
        </h3>
        <Side step={left} isFull={isParting} />
        <Side step={right} isFull={isParting} />
        {isParting && left?.decision.userPrompt && right?.decision.userPrompt && (
          <Fold title="What the right run was shown, against the left">
            {() => <Changes from={left} to={right} />}
          </Fold>
        )}
      </li>
    ),
    [left, right, isSame, isParting],
  );
}

export function ComparePage({ taskIds }: { taskIds: [string, string] }): VNode {
  const [{ value: left, failure: leftFailure }, leftLog] = useTaskLog(taskIds[0]);
  const [{ value: right, failure: rightFailure }, rightLog] = useTaskLog(taskIds[1]);
  if (!left) return <NoTask taskId={taskIds[0]} failure={leftFailure} />;
  if (!right) return <NoTask taskId={taskIds[1]} failure={rightFailure} />;

  // Only as far as both are known: a step that is still to be read is no difference.
  const unfinished = [left, right].filter((run) => run.hasMore).map((run) => run.steps.length);
  const known = Math.min(...unfinished);
  const canCompare = left.steps.length > 0 && right.steps.length > 0;
  const pairings = canCompare
    ? pairUp(left.steps.slice(0, known), right.steps.slice(0, known))
    : [];
  const parting = pairings.find((pairing) => !pairing.isSame);
  const last = Math.max(...[left, right].map(({ steps }) => steps[known - 1]?.index ?? 0));
  return (
    <WithAlbum>
      <div class="compare">
        <Head taskId={taskIds[0]} title="Compare two runs" />
        <div class="runs">
          <Run history={left} />
          <Run history={right} />
        </div>
        {parting && (
          <a class="notice warn" href="#parting">
            <Split /> <b>The runs first part at {nameOf(parting).toLowerCase()}.</b>
          </a>
        )}
        {canCompare && !parting && (
          <p class="notice good">
            <Equal />{" "}
            <b>
              The runs do the same in {unfinished.length > 0 ? "their first" : "all"}{" "}
              {counted(pairings.length, "step")}.
            </b>
          </p>
        )}
        <ol>
          {pairings.map((pairing, i) => (
            <Pair key={i} pairing={pairing} isParting={pairing === parting} />
          ))}
        </ol>
        {canCompare && unfinished.length > 0 && (
          <MoreSteps last={last} logs={[leftLog, rightLog]} />
        )}
      </div>
    </WithAlbum>
  );
}
