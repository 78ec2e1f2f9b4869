import { ArrowRight, Ban, Columns2, RotateCw, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Task, TaskStatus } from "../../gen/whytap/v1/task_pb";
import { tasks } from "../api/cloud";
import { useCaller, useIsOperator, useMaySubmit } from "../api/hooks";
import { change, useMutation } from "../api/mutation";
import { WaitingNotice } from "../approvals/notice";
import { ChangeButton, Fact } from "../ui/controls";
import { formatDuration, formatNumber, PLATFORM_NAMES, tokensOf } from "../ui/format";
import { compareLink, taskLink, withQuery } from "../ui/links";
import { Problem } from "../ui/states";
import { isFinal, StatusBadge } from "../ui/status";
import { Age, CopyButton, Prose, Snippet } from "../ui/text";
import { DeleteDialog } from "./delete";
import { SkillLinks } from "./skill-links";
import { checksOf, SubmitDialog } from "./submit";
import { firstTrouble } from "./trouble";

function Facts({ task }: { task: Task }): VNode {
  const snippet = (text?: string): VNode | undefined =>
    text ? <Snippet text={text} limit={60} /> : undefined;
  const time = task.startedAt ?? task.createdAt;
  return (
    <dl class="facts">
      <Fact name="Status">
        <span role="status">
          <StatusBadge task={task} />
        </span>
      </Fact>
      <Fact name={task.startedAt ? "Started" : "Created"}>{time && <Age time={time} />}</Fact>
      <Fact name="Took">{task.durationMs > 0 && formatDuration(task.durationMs)}</Fact>
      <Fact name="Steps">{task.stepCount > 0 && formatNumber(task.stepCount)}</Fact>
      <Fact name="Tokens">{tokensOf(task) > 0 && formatNumber(tokensOf(task))}</Fact>
      <Fact name="Host">
        {task.host && <a href={withQuery("/", { host: task.host })}>{snippet(task.host)}</a>}
      </Fact>
      <Fact name="Submitted by">{snippet(task.submittedBy)}</Fact>
      <Fact name="Device">{snippet(task.nullableDevice.value)}</Fact>
      <Fact name="Platform">{PLATFORM_NAMES[task.platform]}</Fact>
      <Fact name="App">{snippet(task.nullableApp.value)}</Fact>
      <Fact name="Labels">{snippet(task.labels.join(", "))}</Fact>
      <Fact name="Checks">{snippet(checksOf(task.options).join("; "))}</Fact>
    </dl>
  );
}

/** How it ended, and where it first went wrong. */
function Ending({ task }: { task: Task }): VNode {
  const [summary, answer] = [task.nullableSummary.value, task.nullableAnswer.value];
  const trouble = firstTrouble(task);
  return (
    <div class="ending">
      {trouble && (
        <a class="first-trouble" href={taskLink(task.taskId, trouble.step)}>
          <span>
            <b>
              {trouble.isUnmet ? "First unmet expectation" : "First went wrong"}, at step{" "}
              {trouble.step}
            </b>
            {trouble.text && <Snippet text={trouble.text} limit={300} hasCode />}
          </span>
          <ArrowRight />
        </a>
      )}
      {(summary || answer !== undefined || task.status === TaskStatus.LOST) && (
        <dl>
          <Fact name="Answer">{answer !== undefined && <Prose text={answer} limit={600} />}</Fact>
          <Fact name="How it ended">
            {summary ? (
              <Prose text={summary} limit={600} hasCode />
            ) : (
              task.status === TaskStatus.LOST &&
              "Its host fell silent. The last action may or may not have reached the device."
            )}
          </Fact>
        </dl>
      )}
    </div>
  );
}

interface HeadProps {
  task: Task;
  /** Its goal only names a flow, whose steps are in a file, so the goal cannot be run again. */
  isFlow: boolean;
  reload: () => Promise<void>;
}

export function TaskHead({ task, isFlow, reload }: HeadProps): VNode {
  const isOperator = useIsOperator();
  const maySubmit = useMaySubmit();
  const isOwn = useCaller().name === task.submittedBy;
  const mayCancel = isOperator || (maySubmit && isOwn);
  const [dialog, setDialog] = useState<"again" | "delete">();
  const close = (): void => setDialog(undefined);
  const mutation = useMutation();
  const cancel = async (signal: AbortSignal): Promise<void> => {
    const { taskId } = task;
    await change(
      {
        call: (options) => tasks.cancelTask({ taskId }, options),
        isDone: async (options) => {
          const now = (await tasks.getTask({ taskId }, options)).task as Task;
          return now.cancelRequested || isFinal(now);
        },
      },
      signal,
    );
    await reload();
  };
  return (
    <header class="task-head">
      <p class="crumbs">
        <a href="/">Tasks</a> / <code>{task.taskId}</code>
        <CopyButton text={task.taskId} what="the task's id" />
      </p>
      <div class="page-head">
        <h1>{task.goal ? <Prose text={task.goal} limit={300} /> : task.taskId}</h1>
        <div class="actions">
          {task.stepCount > 0 && (
            <a class="button" href={compareLink(task.taskId)}>
              <Columns2 /> Compare
            </a>
          )}
          {maySubmit && isFinal(task) && task.goal && !isFlow && (
            <button type="button" class="button" onClick={() => setDialog("again")}>
              <RotateCw /> Run again
            </button>
          )}
          {mayCancel && !isFinal(task) && !task.cancelRequested && (
            <ChangeButton busyText="Cancelling…" mutation={mutation} job={cancel}>
              <Ban /> Cancel
            </ChangeButton>
          )}
          {isOperator && (
            <button
              type="button"
              class="icon-button"
              aria-label="Delete the task"
              title="Delete the task"
              onClick={() => setDialog("delete")}
            >
              <Trash2 />
            </button>
          )}
        </div>
      </div>
      <Problem>{mutation.problem}</Problem>
      <Facts task={task} />
      {task.awaitingApprovalStep > 0 && (
        <WaitingNotice taskId={task.taskId} step={task.awaitingApprovalStep} />
      )}
      <Ending task={task} />
      <SkillLinks task={task} />
      {dialog === "again" && <SubmitDialog like={task} onClose={close} />}
      {dialog === "delete" && <DeleteDialog task={task} onClose={close} />}
    </header>
  );
}
