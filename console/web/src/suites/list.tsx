import { FlaskConical } from "lucide-preact";
import type { VNode } from "preact";
import { suites } from "../api/cloud";
import { usePages } from "../api/hooks";
import { useTitle } from "../ui/browser";
import { suiteLink, useQuery } from "../ui/links";
import { Empty, MoreButton, NotForHosts, Pending } from "../ui/states";
import { SuiteHistory } from "./history";
import { RunRows } from "./run-rows";

const REFRESH_MS = 10_000;

function SuiteList(): VNode {
  useTitle("Suites");
  const pages = usePages(
    (pageToken, options) =>
      suites.listSuiteRuns({ newestOnly: true, pageToken, pageSize: 50 }, options),
    [],
    REFRESH_MS,
  );
  const runs = pages.value?.flatMap((page) => page.runs);
  return (
    <>
      <div class="page-head">
        <h1>Suites</h1>
      </div>
      {!runs && <Pending {...pages} />}
      {runs?.length === 0 && (
        <Empty title="No suite has run yet" Icon={FlaskConical}>
          A suite appears here once <code>host-agent suite FILE --cloud …</code> has run it.
        </Empty>
      )}
      {!!runs?.length && (
        <>
          <p class="lead">Each with its latest run.</p>
          <RunRows runs={runs} title={(run) => run.suite} link={(run) => suiteLink(run.suite)} />
        </>
      )}
      <MoreButton more={pages.more} />
    </>
  );
}

export function SuitesPage(): VNode {
  const [{ name }] = useQuery();
  return (
    <NotForHosts what="the suites">
      {name ? <SuiteHistory key={name} name={name} /> : <SuiteList />}
    </NotForHosts>
  );
}
