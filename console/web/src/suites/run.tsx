// One run of a suite, with its cases.
import { Code } from "@connectrpc/connect";
import { SearchX, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import type { CaseResult, SuiteRun } from "../../gen/whytap/v1/suite_service_pb";
import { suites } from "../api/cloud";
import { hasCode } from "../api/errors";
import { useIsOperator, usePages, useRead } from "../api/hooks";
import { change, deletion, useMutation } from "../api/mutation";
import { FlowPlace } from "../task/card";
import { useTitle } from "../ui/browser";
import { Fact } from "../ui/controls";
import { ConfirmDialog } from "../ui/dialog";
import { formatDuration } from "../ui/format";
import { suiteLink, taskLink } from "../ui/links";
import { Empty, MoreButton, NotForHosts, Pending } from "../ui/states";
import { LookBadge } from "../ui/status";
import { Prose, Snippet } from "../ui/text";
import { caseLink, isFailure, lookOfRun, marksOf, outcomeOf, proofOf, RunCounts } from "./results";
import { durationOf, timeOf } from "./run-rows";

const REFRESH_MS = 10_000;
const CASES_PER_PAGE = 500;

function CaseRow({ result }: { result: CaseResult }): VNode {
  const { name, variant, device, summary, earlierTaskIds, durationMs } = result;
  return (
    <li class="case-row">
      <span class="badges">
        <LookBadge look={outcomeOf(result)} />
        <LookBadge look={proofOf(result)} />
        {marksOf(result).map((look) => (
          <LookBadge key={look[0]} look={look} />
        ))}
      </span>
      <div>
        <a class="case-name" href={caseLink(result)}>
          <Snippet text={name} />
        </a>
        {isFailure(result) && <FlowPlace place={result} />}
        {isFailure(result) && summary && <Prose text={summary} limit={300} hasCode />}
        <p class="dotted">
          {(variant || device) && <Snippet text={variant || device} limit={60} />}
          {durationMs > 0 && <span>{formatDuration(durationMs)}</span>}
          {earlierTaskIds.map((taskId, i) => (
            <a key={taskId} href={taskLink(taskId)}>
              Attempt {i + 1}
            </a>
          ))}
        </p>
      </div>
    </li>
  );
}

function Cases({ run }: { run: SuiteRun }): VNode {
  const { runId } = run;
  const pages = usePages(
    (pageToken, options) =>
      suites.listCaseResults({ runId, pageToken, pageSize: CASES_PER_PAGE }, options),
    [runId, run.passed, run.failed, run.errors, run.skipped],
  );
  const cases = pages.value?.flatMap((page) => page.cases);
  if (!cases) return <Pending {...pages} />;
  const failuresFirst = cases.toSorted((a, b) => +isFailure(b) - +isFailure(a));
  return (
    <>
      {cases.length > 0 && (
        <ol class="rows" aria-label="Cases, failures first">
          {failuresFirst.map((result) => (
            <CaseRow key={result.position} result={result} />
          ))}
        </ol>
      )}
      <MoreButton more={pages.more} />
    </>
  );
}

function DeleteDialog({ run, onClose }: { run: SuiteRun; onClose: () => void }): VNode {
  const { runId } = run;
  const { route } = useLocation();
  const erase = async (signal: AbortSignal): Promise<void> => {
    const ofRun = deletion(
      (options) => suites.deleteSuiteRun({ runId }, options),
      (options) => suites.getSuiteRun({ runId }, options),
    );
    await change(ofRun, signal);
    if (!signal.aborted) route("/suites", true);
  };
  return (
    <ConfirmDialog
      title="Delete this run?"
      action={["Delete", "Deleting…"]}
      isDangerous
      mutation={useMutation()}
      job={erase}
      onClose={onClose}
    >
      <p>
        Its results leave the suite's history for good. Its cases' tasks stay, with their steps.
      </p>
    </ConfirmDialog>
  );
}

function RunHead({ run }: { run: SuiteRun }): VNode {
  const [isDeleting, setDeleting] = useState(false);
  return (
    <header class="task-head run-head">
      <p class="crumbs">
        <a href="/suites">Suites</a> /
        <a href={suiteLink(run.suite)}>
          <Snippet text={run.suite} limit={60} />
        </a>
      </p>
      <div class="page-head">
        <h1>The run of {timeOf(run)}</h1>
        {useIsOperator() && (
          <button
            type="button"
            class="icon-button"
            aria-label="Delete the run"
            title="Delete the run"
            onClick={() => setDeleting(true)}
          >
            <Trash2 />
          </button>
        )}
      </div>
      <dl class="facts">
        <Fact name="Result">
          <LookBadge look={lookOfRun(run)} />
        </Fact>
        <Fact name="Cases">
          <RunCounts run={run} />
        </Fact>
        <Fact name="Took">{durationOf(run)}</Fact>
        <Fact name={run.fleet ? "Sent to the fleet by" : "Run by"}>{run.submittedBy}</Fact>
      </dl>
      {isDeleting && <DeleteDialog run={run} onClose={() => setDeleting(false)} />}
    </header>
  );
}

function Run({ runId }: { runId: string }): VNode {
  const loaded = useRead((options) => suites.getSuiteRun({ runId }, options), [], REFRESH_MS);
  const run = loaded.value?.run;
  useTitle(run?.suite ?? "Suites");
  if (hasCode(loaded.failure?.error, Code.NotFound, Code.InvalidArgument)) {
    return (
      <Empty title="There is no such run" Icon={SearchX} isPage>
        It may have been deleted. <a href="/suites">See all suites</a>.
      </Empty>
    );
  }
  if (!run) return <Pending {...loaded} />;
  return (
    <>
      <RunHead run={run} />
      <Cases run={run} />
    </>
  );
}

export function SuiteRunPage({ runId }: { runId: string }): VNode {
  return (
    <NotForHosts what="the suites">
      <Run runId={runId} />
    </NotForHosts>
  );
}
