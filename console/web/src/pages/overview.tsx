import { timestampDate, timestampFromDate } from "@bufbuild/protobuf/wkt";
import { ChartColumn } from "lucide-preact";
import type { VNode } from "preact";
import type { Period } from "../../gen/whytap/v1/insight_service_pb";
import { insights } from "../api/cloud";
import { useRead } from "../api/hooks";
import { useTitle } from "../ui/browser";
import { periodBoundaries, type TimeRange } from "../ui/calendar";
import { Chart, type ChartProps } from "../ui/chart";
import { Tabs } from "../ui/controls";
import { formatDuration, formatExact, formatNumber, formatShare } from "../ui/format";
import { useQuery, withQuery } from "../ui/links";
import { Empty, NotForHosts, Pending } from "../ui/states";
import { FAILURES } from "../ui/status";
import { rangeQuery } from "../ui/time-filter";
import { ModelClaims, WorstPages } from "./overview-details";
import { ProjectHead } from "./project-head";

const REFRESH_MS = 30_000;

interface Span {
  key: string;
  name: string;
  periodHours: number;
  periodCount: number;
}

const TODAY: Span = { key: "", name: "24 hours", periodHours: 1, periodCount: 24 };
const SPANS: Span[] = [
  TODAY,
  { key: "week", name: "7 days", periodHours: 6, periodCount: 28 },
  { key: "month", name: "30 days", periodHours: 24, periodCount: 30 },
];

type Measure = (period: Period) => number | bigint;

function chartsOf(periods: Period[], span: Span): ChartProps[] {
  const hour = span.periodHours < 24 ? "numeric" : undefined;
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
      format: formatExact,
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
      format: formatShare,
      top: 1,
    },
    {
      ...average(
        "Steps per task",
        (p) => p.stepsOfEndedTasks,
        (p) => p.endedTasksWithSteps,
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

/** Each count leads to the list that has exactly those tasks. */
function Totals({ periods, range }: { periods: Period[]; range: TimeRange }): VNode {
  const total = (measure: (period: Period) => number): string =>
    formatExact(periods.reduce((sum, period) => sum + measure(period), 0));
  const list = (status?: string): string => withQuery("/", { status, ...rangeQuery(range) });
  return (
    <p class="totals dotted">
      <a href={list()}>{total((p) => p.tasks)} in all</a>
      <span>
        <a href={list("succeeded")}>{total((p) => p.succeeded)} succeeded</a> (
        {total((p) => p.verified)} verified, {total((p) => p.succeeded - p.verified)} claimed)
      </span>
      <a href={list(FAILURES.slug)}>{total((p) => p.failed)} failed, met an error or were lost</a>
    </p>
  );
}

function Charts({ span }: { span: Span }): VNode {
  const loaded = useRead(
    async (options) => {
      const [from, ...ends] = periodBoundaries(new Date(), span.periodHours, span.periodCount) as [
        Date,
        ...Date[],
      ];
      const periodLengths = ends.map((end, i) => (+end - +(ends[i - 1] ?? from)) / 1000);
      const request = { since: timestampFromDate(from), periodLengths };
      return { ...(await insights.getOverview(request, options)), from, to: ends.at(-1) };
    },
    [],
    REFRESH_MS,
  );
  if (!loaded.value) return <Pending {...loaded} />;
  const { periods, pages, models, detailsSince, from, to } = loaded.value;
  if (periods.every((period) => period.tasks === 0)) {
    return (
      <Empty title={`No task was created in the last ${span.name}`} Icon={ChartColumn}>
        Choose a longer time, or see <a href="/">all tasks</a>.
      </Empty>
    );
  }
  const detailsFrom = detailsSince ? timestampDate(detailsSince) : from;
  const note = detailsFrom > from ? "Of the latest 2,000 tasks." : undefined;
  return (
    <>
      <Totals periods={periods} range={{ from, to }} />
      <div class="charts">
        {chartsOf(periods, span).map((chart) => (
          <Chart key={chart.title} {...chart} />
        ))}
        <WorstPages pages={pages} range={{ from: detailsFrom, to }} note={note} />
        <ModelClaims models={models} note={note} />
      </div>
    </>
  );
}

export function OverviewPage(): VNode {
  useTitle("Overview");
  const [query] = useQuery();
  const span = SPANS.find(({ key }) => key === query.span) ?? TODAY;
  return (
    <>
      <ProjectHead title="Overview" />
      <div class="filters">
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
