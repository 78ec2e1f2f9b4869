import { type Timestamp, timestampFromMs } from "@bufbuild/protobuf/wkt";
import { Plus, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { tasks } from "../api/cloud";
import { useCaller, useIsOperator, usePages } from "../api/hooks";
import { SubmitDialog } from "../task/submit";
import { useTitle } from "../ui/browser";
import { ChoiceFilter, Tabs, TextFilter } from "../ui/controls";
import { taskLink, useQuery, withQuery } from "../ui/links";
import { Empty, MoreButton, Pending } from "../ui/states";
import { choicesOf, STATUSES, valueNamed } from "../ui/status";
import { TaskRows } from "./task-rows";

const REFRESH_MS = 3000;
const HOUR_MS = 60 * 60 * 1000;
const SPANS: [string, string][] = [
  ["", "Any time"],
  ["1", "Last hour"],
  ["24", "Last 24 hours"],
  ["168", "Last 7 days"],
  ["720", "Last 30 days"],
];

function startOfSpan(hours?: string): Timestamp | undefined {
  const isSpan = hours && SPANS.some(([span]) => span === hours);
  return isSpan ? timestampFromMs(Date.now() - Number(hours) * HOUR_MS) : undefined;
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
        {useIsOperator() && (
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
  const isOperator = useIsOperator();
  if (!isFiltered) {
    return (
      <Empty title="No tasks yet">
        A task appears here once a host reports one, as <code>host-agent run "GOAL" --cloud …</code>{" "}
        does{isOperator ? ", or when you submit one with New task" : ""}.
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
  const [{ q, status, host, hours }, change] = useQuery();
  const isHost = useCaller().role === "host";
  const since = useRef<Timestamp | undefined>(undefined);
  const pages = usePages(
    (pageToken, options) => {
      // A token serves only the filters of its first page, so the time moves on only there.
      if (!pageToken) since.current = startOfSpan(hours);
      const request = {
        pageToken,
        pageSize: 50,
        goalContains: q?.trim(),
        status: valueNamed(STATUSES, status),
        host: host?.trim(),
        createdAfter: since.current,
      };
      return tasks.listTasks(request, options);
    },
    [q, status, host, hours],
    REFRESH_MS,
  );
  const found = pages.value?.flatMap((page) => page.tasks);
  return (
    <>
      <TasksHead />
      <search class="filters">
        <TextFilter isMain label="Search goals" value={q} onChange={(q) => change({ q })} />
        <ChoiceFilter
          label="Status"
          value={status}
          choices={choicesOf(STATUSES, "Any status")}
          onChange={(status) => change({ status })}
        />
        <ChoiceFilter
          label="Time"
          value={hours}
          choices={SPANS}
          onChange={(hours) => change({ hours })}
        />
        {!isHost && <TextFilter label="Host" value={host} onChange={(host) => change({ host })} />}
      </search>
      {!found && <Pending {...pages} />}
      {found?.length === 0 && <NoTasks isFiltered={!!(q || status || host || hours)} words={q} />}
      {!!found?.length && <TaskRows tasks={found} link={(task) => taskLink(task.taskId)} />}
      <MoreButton more={pages.more} />
    </>
  );
}
