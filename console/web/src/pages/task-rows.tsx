import type { VNode } from "preact";
import type { Task } from "../../gen/whytap/v1/task_pb";
import { firstTrouble } from "../task/trouble";
import { counted, formatDuration, tokensOf } from "../ui/format";
import { StatusBadge } from "../ui/status";
import { Age, Snippet } from "../ui/text";

function Aside({ task }: { task: Task }): VNode {
  if (task.awaitingApprovalStep > 0)
    return <>Step {task.awaitingApprovalStep} waits for approval</>;
  const trouble = firstTrouble(task);
  if (trouble) {
    return (
      <>
        <span class="unmet">
          Step {trouble.step} {trouble.isUnmet ? "not met" : "went wrong"}
        </span>{" "}
        {trouble.text && <Snippet text={trouble.text} hasCode />}
      </>
    );
  }
  if (task.waitingReason) return <Snippet text={`Waits: ${task.waitingReason}`} />;
  if (task.nullableAnswer.value) return <Snippet text={task.nullableAnswer.value} />;
  return <Snippet text={task.nullableSummary.value || task.taskId} hasCode />;
}

export function TaskRows({ tasks, link }: { tasks: Task[]; link: (task: Task) => string }): VNode {
  return (
    <ul class="rows">
      {tasks.map((task) => (
        <li key={task.taskId}>
          <a class="task-row" href={link(task)} title={task.taskId}>
            <span class="row-status">
              <StatusBadge task={task} />
            </span>
            <span class="row-main">
              <b>
                <Snippet text={task.goal || task.taskId} />
              </b>
              <small>
                <Aside task={task} />
              </small>
            </span>
            <span class="row-host">{task.host}</span>
            <span class="row-figure">{task.stepCount > 0 && counted(task.stepCount, "step")}</span>
            <span class="row-figure row-tokens">
              {tokensOf(task) > 0 && counted(tokensOf(task), "token")}
            </span>
            <span class="row-figure">{task.durationMs > 0 && formatDuration(task.durationMs)}</span>
            <span class="row-age">{task.createdAt && <Age time={task.createdAt} />}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}
