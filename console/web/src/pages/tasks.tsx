import { Plus, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { TaskStatus } from "../../gen/whytap/v1/task_pb";
import { tasks } from "../api/cloud";
import { useCaller, useMaySubmit, usePages } from "../api/hooks";
import { useHosts } from "../api/hosts";
import { SubmitDialog } from "../task/submit";
import { useTitle } from "../ui/browser";
import { ChoiceFilter, Tabs, TextFilter } from "../ui/controls";
import { formatExact } from "../ui/format";
import { taskLink, useQuery, withQuery } from "../ui/links";
import { Empty, MoreButton, Pending, Problem } from "../ui/states";
import { choicesOf, FAILURES, STATUSES, valueNamed } from "../ui/status";
import { TimeFilter, timestampOf, useTimeRange } from "../ui/time-filter";
import { TaskRows } from "./task-rows";

const REFRESH_MS = 3000;
/** The service counts no further. */
const LARGEST_TOTAL = 100_000;

const STATUS_CHOICES = choicesOf(STATUSES, "Any status");
STATUS_CHOICES.splice(1, 0, [FAILURES.slug, "Failed, error or lost"]);

function statusesNamed(choice?: string): TaskStatus[] {
  if (choice === FAILURES.slug) return FAILURES.statuses;
  const status = valueNamed(STATUSES, choice);
  return status ? [status] : [];
}

/** What the list of tasks and the search of their decisions both start with. */
export function TasksHead({ isSearch }: { isSearch?: boolean }): VNode {
  const [{ q }] = useQuery();
  const { role, name } = useCaller();
  const [isSubmitting, setSubmitting] = useState(false);
  return (
    <>
      <div class="page-head">
        <h1>Tasks</h1>
        <Tabs
          label="What to list"
          links={[
            ["Goals", withQuery("/", { q }), !isSearch],
            ["Decisions", withQuery("/search", { q }), !!isSearch],
          ]}
        />
        {useMaySubmit() && (
          <button type="button" class="button primary" onClick={() => setSubmitting(true)}>
            <Plus /> New task
          </button>
        )}
      </div>
      {role === "host" && (
        <p class="lead">You are signed in as the host {name}, which may read only its own tasks.</p>
      )}
      {isSubmitting && <SubmitDialog onClose={() => setSubmitting(false)} />}
    </>
  );
}

function NoTasks({ isFiltered, words }: { isFiltered: boolean; words?: string }): VNode {
  const maySubmit = useMaySubmit();
  if (!isFiltered) {
    return (
      <Empty title="No tasks yet">
        A task appears here once a host reports one, as <code>host-agent run "GOAL" --cloud …</code>{" "}
        does{maySubmit ? ", or when you submit one with New task" : ""}.
      </Empty>
    );
  }
  return (
    <Empty title="No task matches" Icon={SearchX}>
      <a href="/">Clear the filters</a>
      {words && (
        <>
          , or{" "}
          <a href={withQuery("/search", { q: words })}>look for these words in the decisions</a>
        </>
      )}
      .
    </Empty>
  );
}

export function TasksPage(): VNode {
  useTitle("Tasks");
  const [{ q, status, host, from, to }, change] = useQuery();
  const range = useTimeRange();
  const isHost = useCaller().role === "host";
  const pages = usePages(
    (pageToken, options) => {
      const request = {
        pageToken,
        pageSize: 50,
        withTotal: !pageToken,
        goalOrIdContains: q?.trim(),
        statuses: statusesNamed(status),
        host: host?.trim(),
        createdAfter: timestampOf(range.from),
        createdBefore: timestampOf(range.to),
      };
      return tasks.listTasks(request, options);
    },
    [q, status, host, from, to],
    REFRESH_MS,
  );
  const found = pages.value?.flatMap((page) => page.tasks);
  const total = pages.value?.[0]?.total ?? 0;

  // A host that only runs tasks from its command line is in no list but this one.
  const hostNames = [
    ...(useHosts() ?? []).map((it) => it.name),
    ...(found ?? []).map((it) => it.host),
  ];
  const suggestions = [...new Set(hostNames)].filter(Boolean).sort();
  return (
    <>
      <TasksHead />
      <search class="filters">
        <TextFilter isMain label="Search goals and ids" value={q} onChange={(q) => change({ q })} />
        <ChoiceFilter
          label="Status"
          value={status}
          choices={STATUS_CHOICES}
          onChange={(status) => change({ status })}
        />
        {!isHost && (
          <TextFilter
            label="Host"
            value={host}
            suggestions={suggestions}
            onChange={(host) => change({ host })}
          />
        )}
        <TimeFilter range={range} />
      </search>
      <Problem>{range.problem}</Problem>
      <p class="count" role="status">
        {total >= LARGEST_TOTAL && "At least "}
        {total > 0 && `${formatExact(total)} ${total === 1 ? "task" : "tasks"}`}
      </p>
      {!found && <Pending {...pages} />}
      {found?.length === 0 && (
        <NoTasks isFiltered={!!(q || status || host || from || to)} words={q} />
      )}
      {!!found?.length && <TaskRows tasks={found} link={(task) => taskLink(task.taskId)} />}
      <MoreButton more={pages.more} />
    </>
  );
}
