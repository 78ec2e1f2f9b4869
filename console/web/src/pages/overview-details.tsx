// The overview's two rankings.
import type { VNode } from "preact";
import type { ModelRecord, PageRecord } from "../../gen/whytap/v1/insight_service_pb";
import type { TimeRange } from "../ui/calendar";
import { formatExact, formatShare } from "../ui/format";
import { withQuery } from "../ui/links";
import { Snippet } from "../ui/text";
import { rangeQuery } from "../ui/time-filter";

/** The service cuts a longer name, which then finds nothing. */
const LONGEST_PAGE_NAME = 1000;

const width = (count: number, whole: number): { width: string } => ({
  width: `${(100 * count) / whole}%`,
});

interface WorstPagesProps {
  pages: PageRecord[];
  /** When the tasks that were counted were created. */
  range: TimeRange;
  note?: string;
}

export function WorstPages({ pages, range, note }: WorstPagesProps): VNode {
  const most = Math.max(...pages.map((record) => record.judged));
  const link = (page: string): string | undefined => {
    if ([...page].length >= LONGEST_PAGE_NAME) return undefined;
    return withQuery("/search", { page, verdict: "not-met", ...rangeQuery(range) });
  };
  return (
    <section class="panel worst" aria-labelledby="worst">
      <h2 id="worst">Pages where expectations fail most</h2>
      {pages.length === 0 && (
        <p class="quiet">No expectation went unmet on a named page in this time.</p>
      )}
      <ol>
        {pages.map(({ page, judged, unmet }) => (
          <li key={page}>
            <a href={link(page)}>
              <Snippet text={page} limit={80} />
              <span class="quiet">
                <b>{formatExact(unmet)}</b> of {formatExact(judged)} not met
              </span>
              <span class="meter" style={width(judged, most)}>
                <span style={width(unmet, judged)} />
              </span>
            </a>
          </li>
        ))}
      </ol>
      {note && <small class="quiet">{note}</small>}
    </section>
  );
}

function ModelRow({ record }: { record: ModelRecord }): VNode {
  const { model, unchecked, confirmed, refuted } = record;
  const checked = confirmed + refuted;
  return (
    <tr>
      <th scope="row">
        <Snippet text={model} limit={60} />
      </th>
      <td>
        {checked === 0
          ? "Never checked"
          : `${formatExact(refuted)} of ${formatExact(checked)} (${formatShare(refuted / checked)})`}
      </td>
      <td>{formatExact(unchecked)}</td>
    </tr>
  );
}

export function ModelClaims({ models, note }: { models: ModelRecord[]; note?: string }): VNode {
  return (
    <section class="panel claims" aria-labelledby="claims">
      <h2 id="claims">When a model said that the goal was reached</h2>
      {models.length === 0 ? (
        <p class="quiet">No model said so in this time.</p>
      ) : (
        <table class="figures">
          <thead>
            <tr>
              <th scope="col">Model</th>
              <th scope="col">The checks disagreed</th>
              <th scope="col">Had no checks</th>
            </tr>
          </thead>
          <tbody>
            {models.map((record) => (
              <ModelRow key={record.model} record={record} />
            ))}
          </tbody>
        </table>
      )}
      {note && <small class="quiet">{note}</small>}
    </section>
  );
}
