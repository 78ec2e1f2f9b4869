import type { VNode } from "preact";
import { useState } from "preact/hooks";

export interface Series {
  name: string;
  colour: "good" | "bad" | "plain" | "accent" | "soft";
  /** One for each period. An average of nothing is undefined. */
  values: (number | undefined)[];
}

export interface ChartProps {
  title: string;
  /** The figure for all periods together. */
  total?: number;
  periods: string[];
  /** Totals are stacked as bars. An average is one series, drawn as a line. */
  kind: "bars" | "line";
  series: Series[];
  format: (value: number) => string;
  /** The top of the scale, where it does not follow from the values. */
  top?: number;
}

/** The least round number at or above `value`, whose half is whole too. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  const tops = [1, 2, 3, 4, 6, 8, 10].map((multiple) => multiple * power);
  return tops.find((top) => top >= value && top % 2 === 0) ?? value;
}

function Line({ values, top }: { values: Series["values"]; top: number }): VNode {
  const points = values.flatMap((value, i) =>
    value === undefined ? [] : `${i + 0.5},${1 - value / top}`,
  );
  return (
    <svg viewBox={`0 0 ${values.length} 1`} preserveAspectRatio="none" aria-hidden="true">
      <polyline points={points.join(" ")} />
    </svg>
  );
}

/** The pointer or the arrow keys pick a period, whose figures then stand above the plot. */
export function Chart({
  title,
  total,
  periods,
  kind,
  series,
  format,
  ...fixed
}: ChartProps): VNode {
  const [picked, setPicked] = useState<number>();
  const sumAt = (i: number): number =>
    series.reduce((sum, { values }) => sum + (values[i] ?? 0), 0);
  const top = fixed.top ?? roundUp(Math.max(...periods.map((_, i) => sumAt(i))));
  const last = periods.length - 1;
  const show = (value?: number): string => (value === undefined ? "No data" : format(value));
  const figureAt = (i: number): string => show(kind === "bars" ? sumAt(i) : series[0]?.values[i]);
  const step = (event: KeyboardEvent): void => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by) setPicked(Math.min(last, Math.max(0, (picked ?? last) + by)));
  };
  return (
    <section class="panel chart" aria-label={title}>
      <h2>{title}</h2>
      <p class="figure">
        <b>{picked === undefined ? show(total) : figureAt(picked)}</b>
        {picked !== undefined && periods[picked]}
      </p>
      {series.length > 1 && (
        <ul class="legend">
          {series.map(({ name, colour, values }) => (
            <li key={name} class={colour}>
              {name} {picked !== undefined && show(values[picked])}
            </li>
          ))}
        </ul>
      )}
      <div class="scale" aria-hidden="true">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{format(value)}</span>
        ))}
      </div>
      <div
        class={`plot ${kind}`}
        role="slider"
        tabIndex={0}
        aria-label={`${title}, by period`}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={picked ?? last}
        aria-valuetext={`${periods[picked ?? last]}: ${figureAt(picked ?? last)}`}
        onKeyDown={step}
        onFocus={() => setPicked(picked ?? last)}
        onBlur={() => setPicked(undefined)}
        onPointerLeave={() => setPicked(undefined)}
      >
        {kind === "line" && <Line values={series[0]?.values ?? []} top={top} />}
        {periods.map((_, i) => (
          <div
            key={i}
            class={i === picked ? "picked" : undefined}
            onPointerEnter={() => setPicked(i)}
          >
            {series.map(({ name, colour, values: { [i]: value } }) =>
              value === undefined ? null : (
                <span key={name} class={colour} style={{ height: `${(100 * value) / top}%` }} />
              ),
            )}
          </div>
        ))}
      </div>
      <div class="dates" aria-hidden="true">
        <span>{periods[0]}</span>
        <span>{periods[last]}</span>
      </div>
    </section>
  );
}
