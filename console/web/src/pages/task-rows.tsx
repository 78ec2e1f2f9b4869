import type { VNode } from "preact";
import type { Task } from "../../gen/whytap/v1/task_pb";
import { counted, formatDuration, tokensOf } from "../ui/format";
import { StatusBadge } from "../ui/status";
import { Age, Snippet } from "../ui/text";

function Aside({ task }: { task: Task }): VNode {
  const unmet = task.nullableFirstUnmetExpectation.value;
  const summary = task.nullableAnswer.value || task.nullableSummary.value;
  if (task.firstUnmetStep === 0) return <Snippet text={summary || task.taskId} />;
  return (
    <>
      <span class="unmet">Step {task.firstUnmetStep} not met</span>{" "}
      {unmet && <Snippet text={unmet} />}
    </>
  );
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
