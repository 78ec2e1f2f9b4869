import { timestampDate, timestampFromMs } from "@bufbuild/protobuf/wkt";
import { ChartColumn } from "lucide-preact";
import type { VNode } from "preact";
import type { PageRecord, Period } from "../../gen/whytap/v1/insight_service_pb";
import { insights } from "../api/cloud";
import { useRead } from "../api/hooks";
import { useTitle } from "../ui/browser";
import { Chart, type ChartProps } from "../ui/chart";
import { Tabs } from "../ui/controls";
import { formatDuration, formatNumber } from "../ui/format";
import { useQuery, withQuery } from "../ui/links";
import { Empty, NotForHosts, Pending } from "../ui/states";
import { Snippet } from "../ui/text";

const REFRESH_MS = 30_000;
const HOUR = 60 * 60;
const DAY = 24 * HOUR;

interface Span {
  key: string;
  name: string;
  periodSeconds: number;
  periodCount: number;
}

const TODAY: Span = { key: "", name: "24 hours", periodSeconds: HOUR, periodCount: 24 };
const SPANS: Span[] = [
  TODAY,
  { key: "week", name: "7 days", periodSeconds: 6 * HOUR, periodCount: 28 },
  { key: "month", name: "30 days", periodSeconds: DAY, periodCount: 30 },
];

/** Periods start on the reader's own hours and days, and the last one holds the present. */
function startOfSpan({ periodSeconds, periodCount }: Span): number {
  const length = periodSeconds * 1000;
  const local = Date.now() - new Date().getTimezoneOffset() * 60_000;
  return Date.now() - (local % length) - (periodCount - 1) * length;
}

type Measure = (period: Period) => number | bigint;

function chartsOf(periods: Period[], span: Span): ChartProps[] {
  const hour = span.periodSeconds < DAY ? "numeric" : undefined;
  const dates = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour });
  const names = periods.map(({ start }) => dates.format(start && timestampDate(start)));
  const each = (measure: Measure): number[] => periods.map((period) => Number(measure(period)));
  const sum = (measure: Measure): number => each(measure).reduce((a, b) => a + b, 0);
  const ratio = (part: number, whole = 0): number | undefined => (whole ? part / whole : undefined);
  const average = (title: string, part: Measure, whole: Measure): Omit<ChartProps, "format"> => {
    const wholes = each(whole);
    const values = each(part).map((value, i) => ratio(value, wholes[i]));
    const total = ratio(sum(part), sum(whole));
    return {
      title,
      periods: names,
      kind: "line",
      total,
      series: [{ name: title, colour: "accent", values }],
    };
  };
  const bars = { periods: names, kind: "bars", format: formatNumber } as const;
  return [
    {
      ...bars,
      title: "Tasks",
      total: sum((p) => p.tasks),
      series: [
        { name: "Succeeded", colour: "good", values: each((p) => p.succeeded) },
        { name: "Failed", colour: "bad", values: each((p) => p.failed) },
        { name: "Other", colour: "plain", values: each((p) => p.tasks - p.succeeded - p.failed) },
      ],
    },
    {
      ...average(
        "Success rate",
        (p) => p.succeeded,
        (p) => p.succeeded + p.failed,
      ),
      format: (rate) => `${Math.round(rate * 100)}%`,
      top: 1,
    },
    {
      ...average(
        "Steps per task",
        (p) => p.steps,
        (p) => p.tasks,
      ),
      format: (steps) => formatNumber(Math.round(steps * 10) / 10),
    },
    {
      ...bars,
      title: "Tokens",
      total: sum((p) => p.inputTokens + p.outputTokens),
      series: [
        { name: "In", colour: "soft", values: each((p) => p.inputTokens) },
        { name: "Out", colour: "accent", values: each((p) => p.outputTokens) },
      ],
    },
    {
      ...average(
        "Model latency per call",
        (p) => p.latencyMs,
        (p) => p.modelCalls,
      ),
      format: formatDuration,
    },
  ];
}

function WorstPages({ pages }: { pages: PageRecord[] }): VNode {
  const most = Math.max(...pages.map((record) => record.judged));
  const width = (count: number, whole: number): { width: string } => ({
    width: `${(100 * count) / whole}%`,
  });
  return (
    <section class="panel worst" aria-labelledby="worst">
      <h2 id="worst">Pages where expectations fail most</h2>
      {pages.length === 0 && (
        <p class="quiet">No expectation went unmet on a named page in this time.</p>
      )}
      <ol>
        {pages.map(({ page, judged, unmet }) => (
          <li key={page}>
            <a
              href={withQuery("/search", {
                page: page.length <= 1000 ? page : "",
                verdict: "not-met",
              })}
            >
              <Snippet text={page} limit={80} />
              <span class="quiet">
                <b>{formatNumber(unmet)}</b> of {formatNumber(judged)} not met
              </span>
              <span class="meter" style={width(judged, most)}>
                <span style={width(unmet, judged)} />
              </span>
            </a>
          </li>
        ))}
      </ol>
    </section>
  );
}

function Charts({ span }: { span: Span }): VNode {
  const loaded = useRead(
    (options) => {
      const { periodSeconds, periodCount } = span;
      const since = timestampFromMs(startOfSpan(span));
      return insights.getOverview({ since, periodSeconds, periodCount }, options);
    },
    [],
    REFRESH_MS,
  );
  if (!loaded.value) return <Pending {...loaded} />;
  const { periods, pages } = loaded.value;
  if (periods.every((period) => period.tasks === 0)) {
    return (
      <Empty title={`No task was created in the last ${span.name}`} Icon={ChartColumn}>
        Choose a longer time, or see <a href="/">all tasks</a>.
      </Empty>
    );
  }
  return (
    <div class="charts">
      {chartsOf(periods, span).map((chart) => (
        <Chart key={chart.title} {...chart} />
      ))}
      <WorstPages pages={pages} />
    </div>
  );
}

export function OverviewPage(): VNode {
  useTitle("Overview");
  const [query] = useQuery();
  const span = SPANS.find(({ key }) => key === query.span) ?? TODAY;
  return (
    <>
      <div class="page-head">
        <h1>Overview</h1>
        <Tabs
          label="Time"
          links={SPANS.map((it) => [
            it.name,
            withQuery("/overview", { span: it.key }),
            it === span,
          ])}
        />
      </div>
      <NotForHosts what="the overview">
        <Charts key={span.key} span={span} />
      </NotForHosts>
    </>
  );
}
