// Picks the run that a task is to be compared with.
import { SearchX } from "lucide-preact";
import type { VNode } from "preact";
import type { Task } from "../../gen/whytap/v1/task_pb";
import { tasks } from "../api/cloud";
import { usePages, useRead } from "../api/hooks";
import { TaskRows } from "../pages/task-rows";
import { NoTask } from "../task/empty";
import { TextFilter } from "../ui/controls";
import { compareLink, useQuery } from "../ui/links";
import { Empty, MoreButton, Pending } from "../ui/states";
import { Head } from "./header";

function Candidates({ task }: { task: Task }): VNode {
  const [{ q }, change] = useQuery();
  const pages = usePages(
    async (pageToken, options) => {
      const filter = q ? { goalOrIdContains: q.trim() } : { goal: task.goal };
      const alike = await tasks.listTasks({ ...filter, pageToken, pageSize: 50 }, options);
      const isAlone = !q && !pageToken && (!task.goal || alike.tasks.length < 2);
      return isAlone
        ? { ...(await tasks.listTasks({ pageSize: 50 }, options)), nextPageToken: "", isAlone }
        : { ...alike, isAlone };
    },
    [q],
  );
  const others = pages.value
    ?.flatMap((page) => page.tasks)
    .filter((it) => it.taskId !== task.taskId);
  return (
    <>
      <search class="filters">
        <TextFilter
          isMain
          label="Search other goals and ids"
          value={q}
          onChange={(q) => change({ q })}
        />
      </search>
      {!others && <Pending {...pages} />}
      {others?.length === 0 && (
        <Empty title="There is nothing to compare it with" Icon={SearchX}>
          {q ? "No other task's goal or id has that text." : "Run it again, and then come back."}
        </Empty>
      )}
      {!!others?.length && !q && (
        <h2 class="section">
          {pages.value?.[0]?.isAlone
            ? "No other run has this goal. Recent tasks"
            : "Runs of the same goal"}
        </h2>
      )}
      {!!others?.length && (
        <TaskRows tasks={others} link={(it) => compareLink(task.taskId, it.taskId)} />
      )}
      <MoreButton more={pages.more} />
    </>
  );
}

export function CompareWithPage({ taskId }: { taskId: string }): VNode {
  const { value, failure } = useRead((options) => tasks.getTask({ taskId }, options), []);
  if (!value?.task) return <NoTask taskId={taskId} failure={failure} />;
  return (
    <>
      <Head taskId={taskId} title="Compare with which run?" />
      <Candidates task={value.task} />
    </>
  );
}
