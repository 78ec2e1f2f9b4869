import { Coins } from "lucide-preact";
import type { VNode } from "preact";
import type { DailyBudget, SpendRow } from "../../gen/whytap/v1/insight_service_pb";
import { insights } from "../api/cloud";
import { useRead } from "../api/hooks";
import { useTitle } from "../ui/browser";
import { Badge, Tabs } from "../ui/controls";
import { formatCost, formatExact } from "../ui/format";
import { useQuery, withQuery } from "../ui/links";
import { Empty, NotForHosts, Pending } from "../ui/states";
import { Snippet } from "../ui/text";
import { ProjectHead } from "./project-head";

const REFRESH_MS = 30_000;
const DEFAULT_DAYS = 30;
const SPANS = [1, 7, DEFAULT_DAYS];
/** The service gives no more. */
const MOST_ROWS = 1000;

interface LimitProps {
  name: string;
  used: number;
  limit?: number;
  format: (value: number) => string;
}

function Limit({ name, used, limit, format }: LimitProps): VNode | null {
  if (limit === undefined) return null;
  const isReached = used >= limit;
  return (
    <li>
      <span>
        {name} today: <b>{format(used)}</b> of {format(limit)}
      </span>
      <span class={isReached ? "meter" : "meter within"}>
        <span style={{ width: `${isReached ? 100 : (100 * used) / limit}%` }} />
      </span>
    </li>
  );
}

function Budget({ budget }: { budget: DailyBudget }): VNode {
  const tokens = budget.nullableDailyTokens.value;
  return (
    <section class="panel budget" aria-labelledby="budget">
      <div class="section-head">
        <h2 id="budget">Daily budget</h2>
        {budget.spent && <Badge tone="bad">Spent: queued tasks wait until 00:00 UTC</Badge>}
      </div>
      <ul>
        <Limit
          name="Tokens"
          used={Number(budget.tokensToday)}
          limit={tokens === undefined ? undefined : Number(tokens)}
          format={formatExact}
        />
        <Limit
          name="Cost"
          used={budget.costToday}
          limit={budget.nullableDailyCost.value}
          format={formatCost}
        />
      </ul>
    </section>
  );
}

/** The figures of these rows together. A cost that leaves out a model with no price says so. */
function Cells({ rows }: { rows: SpendRow[] }): VNode {
  const tokens = (count: (row: SpendRow) => bigint): string =>
    formatExact(rows.reduce((sum, row) => sum + Number(count(row)), 0));
  const costs = rows.flatMap((row) => row.nullableCost.value ?? []);
  const cost = formatCost(costs.reduce((sum, each) => sum + each, 0));
  return (
    <>
      <td>{tokens((row) => row.inputTokens)}</td>
      <td class="minor">{tokens((row) => row.cachedInputTokens)}</td>
      <td>{tokens((row) => row.outputTokens)}</td>
      <td>
        {costs.length === 0 && "No price"}
        {costs.length > 0 && (costs.length < rows.length ? `At least ${cost}` : cost)}
      </td>
    </>
  );
}

function SpendTable({ rows }: { rows: SpendRow[] }): VNode {
  return (
    <div class="panel spend">
      <table class="figures">
        <thead>
          <tr>
            <th scope="col">Submitter and model</th>
            <th scope="col">Tokens in</th>
            <th scope="col" class="minor">
              Of those, cached
            </th>
            <th scope="col">Tokens out</th>
            <th scope="col">Cost</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={`${row.submitter} ${row.model}`}>
              <th scope="row">
                <Snippet text={row.submitter || "Not recorded"} limit={60} />
                <small>
                  <Snippet text={row.model || "No model named"} limit={60} />
                </small>
              </th>
              <Cells rows={[row]} />
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">{rows.length < MOST_ROWS ? "In all" : "These, the largest"}</th>
            <Cells rows={rows} />
          </tr>
        </tfoot>
      </table>
      <small class="quiet">
        Days are in UTC. Costs follow the prices that <code>cloud-service price set</code> was
        given, in their currency.
      </small>
    </div>
  );
}

function Spend({ days }: { days: number }): VNode {
  const loaded = useRead((options) => insights.getSpend({ days }, options), [], REFRESH_MS);
  if (!loaded.value) return <Pending {...loaded} />;
  const { budget, rows } = loaded.value;
  return (
    <>
      {budget && <Budget budget={budget} />}
      {rows.length > 0 ? (
        <SpendTable rows={rows} />
      ) : (
        <Empty title="No tokens were used in this time" Icon={Coins}>
          Each call of a model that a host reports is counted here. A replay makes none.
        </Empty>
      )}
    </>
  );
}

export function SpendPage(): VNode {
  useTitle("Spend");
  const [query] = useQuery();
  const days = SPANS.find((span) => `${span}` === query.days) ?? DEFAULT_DAYS;
  return (
    <>
      <ProjectHead title="Spend" />
      <div class="filters">
        <Tabs
          label="Time"
          links={SPANS.map((span) => [
            span === 1 ? "Today" : `${span} days`,
            withQuery("/spend", { days: span }),
            span === days,
          ])}
        />
      </div>
      <NotForHosts what="the project's spend">
        <Spend key={days} days={days} />
      </NotForHosts>
    </>
  );
}
