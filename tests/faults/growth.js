/**
 * The least sample in each quarter of a soak: work in progress comes and goes, and a leak raises
 * the floor. The first quarter is for caches to fill. They are `flat` if the last is within a tenth
 * of the second, or within 2 of it for a small count.
 */
export function judgeGrowth(values) {
  const size = values.length / 4;
  const [first, second, third, last] = [0, 1, 2, 3].map((index) =>
    Math.min(...values.slice(index * size, (index + 1) * size)),
  );
  return { first, second, third, last, flat: last - second <= Math.max(second / 10, 2) };
}
