import { timestampDate } from "@bufbuild/protobuf/wkt";
import type { VNode } from "preact";
import type { SuiteRun } from "../../gen/whytap/v1/suite_service_pb";
import { formatDuration } from "../ui/format";
import { LookBadge } from "../ui/status";
import { Age, Snippet } from "../ui/text";
import { lookOfRun, RunCounts } from "./results";

export function timeOf({ createdAt }: SuiteRun): string {
  if (!createdAt) return "";
  return timestampDate(createdAt).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
}

export function durationOf({ startedAt, finishedAt }: SuiteRun): string {
  if (!startedAt || !finishedAt) return "";
  return formatDuration(Math.max(0, +timestampDate(finishedAt) - +timestampDate(startedAt)));
}

interface RunRowsProps {
  runs: SuiteRun[];
  title: (run: SuiteRun) => string;
  link: (run: SuiteRun) => string;
}

export function RunRows({ runs, title, link }: RunRowsProps): VNode {
  return (
    <ul class="rows">
      {runs.map((run) => (
        <li key={run.runId}>
          <a class="run-row" href={link(run)}>
            <span class="row-status">
              <LookBadge look={lookOfRun(run)} />
            </span>
            <span class="row-main">
              <b>
                <Snippet text={title(run)} />
              </b>
              <RunCounts run={run} />
            </span>
            <span class="row-host">{run.submittedBy}</span>
            <span class="row-figure">{durationOf(run)}</span>
            <span class="row-age">{run.createdAt && <Age time={run.createdAt} />}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}
