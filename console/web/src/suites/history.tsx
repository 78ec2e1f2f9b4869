// One suite: its cases over time, and its runs.
import { SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { SuiteRun } from "../../gen/whytap/v1/suite_service_pb";
import { type ReadOptions, suites } from "../api/cloud";
import { usePages } from "../api/hooks";
import { useTitle } from "../ui/browser";
import { suiteRunLink } from "../ui/links";
import { Empty, MoreButton, Pending } from "../ui/states";
import { Prose } from "../ui/text";
import { CaseGrid, type Column } from "./grid";
import { RunRows, timeOf } from "./run-rows";

const REFRESH_MS = 10_000;
const RUNS_PER_PAGE = 20;
const MOST_CASES = 1000;

/** Gives a function that reads a run's cases. Those of a finished run are read only once. */
function useColumns(): (run: SuiteRun, options: ReadOptions) => Promise<Column> {
  const finished = useMemo(() => new Map<string, Column>(), []);
  return async (run, options) => {
    const known = finished.get(run.runId);
    if (known) return known;
    const page = await suites.listCaseResults({ runId: run.runId, pageSize: MOST_CASES }, options);
    const column = { run, cases: page.cases, hasMore: page.nextPageToken !== "" };
    if (run.finishedAt) finished.set(run.runId, column);
    return column;
  };
}

export function SuiteHistory({ name }: { name: string }): VNode {
  useTitle(name);
  const readColumn = useColumns();
  const pages = usePages(
    async (pageToken, options) => {
      const request = { suite: name, pageToken, pageSize: RUNS_PER_PAGE };
      const { runs, nextPageToken } = await suites.listSuiteRuns(request, options);
      return {
        nextPageToken,
        columns: await Promise.all(runs.map((run) => readColumn(run, options))),
      };
    },
    [name],
    REFRESH_MS,
  );
  const columns = pages.value?.flatMap((page) => page.columns);
  if (!columns) return <Pending {...pages} />;
  if (columns.length === 0) {
    return (
      <Empty title="No suite has this name" Icon={SearchX} isPage>
        Its runs may have been deleted. <a href="/suites">See all suites</a>.
      </Empty>
    );
  }
  return (
    <>
      <p class="crumbs">
        <a href="/suites">Suites</a>
      </p>
      <div class="page-head">
        <h1>
          <Prose text={name} limit={200} />
        </h1>
      </div>
      <CaseGrid columns={columns} />
      <h2 class="section">Runs</h2>
      <RunRows
        runs={columns.map(({ run }) => run)}
        title={timeOf}
        link={(run) => suiteRunLink(run.runId)}
      />
      <MoreButton more={pages.more} />
    </>
  );
}
