// How the benchmarks sum up their rounds.

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2;
}

const round = (value) => Number(value.toPrecision(3)).toLocaleString("en");

/** "1.25 (1.2 to 1.31)": the median, and the least and the most. */
export const spread = (values) =>
  `${round(median(values))} (${round(Math.min(...values))} to ${round(Math.max(...values))})`;
