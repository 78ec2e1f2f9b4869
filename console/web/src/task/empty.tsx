// Why a task, or its history, is not there.
import { Code } from "@connectrpc/connect";
import { Ban, Clock, EyeOff, Hourglass, Lock, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { History, type Task, TaskStatus } from "../../gen/whytap/v1/task_pb";
import { hasCode } from "../api/errors";
import { type Loaded, useCaller } from "../api/hooks";
import { Empty, Pending } from "../ui/states";
import { Message, Snippet } from "../ui/text";

export function NoTask({ taskId, failure }: Loaded<unknown> & { taskId: string }): VNode {
  const { role, name } = useCaller();
  const isAbsent = hasCode(
    failure?.error,
    Code.NotFound,
    Code.InvalidArgument,
    Code.PermissionDenied,
  );
  if (!isAbsent) return <Pending failure={failure} />;
  const id = <Snippet text={taskId} limit={128} />;
  return role === "host" ? (
    <Empty title="This is not one of your tasks" Icon={Lock} isPage>
      A host's token may read only its own tasks, and {name} has none with the id <code>{id}</code>.
      Sign in with a reader's or an operator's token to see the others.
    </Empty>
  ) : (
    <Empty title="There is no such task" Icon={SearchX} isPage>
      No task has the id <code>{id}</code>. It may have been deleted, or its host may not have
      reported it yet. <a href="/">See all tasks</a>.
    </Empty>
  );
}

export function NoSteps({ task }: { task: Task }): VNode {
  if (task.history === History.NOT_REPORTED) {
    return (
      <Empty title="No model history is available" Icon={EyeOff}>
        The host does not report it: it uses the direct transport, calls the model itself and keeps
        its decisions. On that host, <code>host-agent show {task.taskId}</code> prints them, and{" "}
        <code>--report-decisions</code> sends those of later tasks here.
      </Empty>
    );
  }
  if (task.status === TaskStatus.QUEUED) {
    return (
      <Empty title="Queued, and waiting" Icon={Clock}>
        {task.waitingReason && (
          <b class="reason">
            <Message text={task.waitingReason} />
          </b>
        )}
        Its steps will appear here once it starts. <a href="/hosts">See the hosts</a>.
      </Empty>
    );
  }
  return task.status === TaskStatus.RUNNING ? (
    <Empty title="Nothing has been decided yet" Icon={Hourglass}>
      The task has started. Its first step will appear here as soon as the host reports it.
    </Empty>
  ) : (
    <Empty title="It ended before its first decision" Icon={Ban}>
      No step was reported for this task.
    </Empty>
  );
}
