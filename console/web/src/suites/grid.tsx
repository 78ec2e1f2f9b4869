// A suite's cases, each with its result in every run.
import { timestampDate } from "@bufbuild/protobuf/wkt";
import type { VNode } from "preact";
import type { CaseResult, SuiteRun } from "../../gen/whytap/v1/suite_service_pb";
import { FlowPlace } from "../task/card";
import { suiteRunLink } from "../ui/links";
import { CLAIMED, type Look, LookBadge } from "../ui/status";
import { Snippet } from "../ui/text";
import { caseLink, isFailure, LEGEND, marksOf, outcomeOf, proofOf } from "./results";
import { timeOf } from "./run-rows";

export interface Column {
  run: SuiteRun;
  cases: CaseResult[];
  /** The run has more cases than these. */
  hasMore: boolean;
}

interface Row {
  /** From the newest run that has the case. */
  newest: CaseResult;
  byRun: Map<string, CaseResult>;
}

/** In the order of the newest run. Cases of one run that share a name each have a row. */
function rowsOf(columns: Column[]): Map<string, Row> {
  const rows = new Map<string, Row>();
  for (const { run, cases } of columns) {
    const uses = new Map<string, number>();
    for (const result of cases) {
      const name = JSON.stringify([result.name, result.variant]);
      uses.set(name, (uses.get(name) ?? 0) + 1);
      const key = `${uses.get(name)} ${name}`;
      const row = rows.get(key) ?? { newest: result, byRun: new Map() };
      row.byRun.set(run.runId, result);
      rows.set(key, row);
    }
  }
  return rows;
}

function Cell({ result, run }: { result?: CaseResult; run: SuiteRun }): VNode {
  if (!result) return <td />;
  const marks = marksOf(result);
  if (proofOf(result) === CLAIMED) marks.push(CLAIMED);
  const looks: Look[] = marks.length > 0 ? marks : [outcomeOf(result)];
  const label = `${looks.map(([name]) => name).join(", ")}: ${timeOf(run)}`;
  const link = caseLink(result);
  const look = `cell ${looks[0]?.[1]}`;
  const icons = looks.map(([name, , Icon]) => <Icon key={name} />);
  return (
    <td>
      {link ? (
        <a class={look} href={link} aria-label={label} title={label}>
          {icons}
        </a>
      ) : (
        <span class={look} role="img" aria-label={label} title={label}>
          {icons}
        </span>
      )}
    </td>
  );
}

function RunHeading({ run }: { run: SuiteRun }): VNode {
  const date = run.createdAt && timestampDate(run.createdAt);
  return (
    <th scope="col">
      <a href={suiteRunLink(run.runId)} title={`The run of ${timeOf(run)}`}>
        <span>{date?.toLocaleDateString(undefined, { month: "short", day: "numeric" })}</span>
        <span>{date?.toLocaleTimeString(undefined, { timeStyle: "short", hourCycle: "h23" })}</span>
      </a>
    </th>
  );
}

export function CaseGrid({ columns }: { columns: Column[] }): VNode {
  return (
    <section class="panel case-grid" aria-label="Cases over time">
      <div class="grid-scroll">
        <table>
          <thead>
            <tr>
              <th scope="col">Case, newest run first</th>
              {columns.map(({ run }) => (
                <RunHeading key={run.runId} run={run} />
              ))}
              <td class="filler" />
            </tr>
          </thead>
          <tbody>
            {[...rowsOf(columns)].map(([key, { newest, byRun }]) => (
              <tr key={key}>
                <th scope="row">
                  <div>
                    <Snippet text={newest.name} limit={120} />
                    {newest.variant && (
                      <small>
                        <Snippet text={newest.variant} limit={60} />
                      </small>
                    )}
                    {isFailure(newest) && <FlowPlace place={newest} />}
                  </div>
                </th>
                {columns.map(({ run }) => (
                  <Cell key={run.runId} run={run} result={byRun.get(run.runId)} />
                ))}
                <td class="filler" />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <ul class="grid-legend">
        {LEGEND.map(([look, meaning]) => (
          <li key={look[0]}>
            <LookBadge look={look} /> {meaning}
          </li>
        ))}
        {columns.some((column) => column.hasMore) && (
          <li>Only the first cases of each run are here. A run's own page has them all.</li>
        )}
      </ul>
    </section>
  );
}
