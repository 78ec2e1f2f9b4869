import { createHash } from "node:crypto";

/** Choices that the seed alone decides. */
export function seeded(seed) {
  let count = 0;
  const below = (limit) =>
    createHash("sha256").update(`${seed}/${count++}`).digest().readUInt32BE() % limit;
  return {
    between: (least, most) => least + below(most - least + 1),
    pick: (items) => items[below(items.length)],
    shuffle: (items) =>
      items
        .map((item) => [below(2 ** 32), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item),
  };
}
