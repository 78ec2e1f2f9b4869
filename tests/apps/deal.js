// Deals a run its values and its records from a seed. Seed 0 is the lesson's.
import { createHash } from "node:crypto";

export const PASSWORD = "plum-Harbour-71";
export const USERS = ["ana", "bruno", "chen", "dagny", "emeka"];

/** The same `key` always gives the same choices. */
function randomFrom(key) {
  let count = 0;
  const below = (limit) =>
    createHash("sha256").update(`${key} ${count++}`).digest().readUInt32BE() % limit;
  const pick = (items) => items[below(items.length)];
  const shuffle = (items) =>
    items
      .map((item) => [below(2 ** 32), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  const date = () => new Date(Date.UTC(2027, 0, 1 + below(365))).toISOString().slice(0, 10);
  return { below, pick, shuffle, date };
}

/** The lesson has the first of each of the job's values, and any other seed has none of those. */
export function dealValues(job, seed) {
  const { pick } = randomFrom(`${job.id} values ${seed}`);
  return Object.fromEntries(
    Object.entries(job.values).map(([variable, [first, ...others]]) => [
      variable,
      seed === 0 ? first : pick(others),
    ]),
  );
}

/** A check that a name is gone could not hold beside a record that has all of its words. */
function lookAlikesOf(job, name) {
  const checksAbsence = job.checks.some((check) =>
    (check.hides ?? check.absent)?.includes("{{name}}"),
  );
  return [`${name}s`, checksAbsence ? name.slice(0, -1) : `${name} copy`];
}

/**
 * A table is `{names, moreNames, fields(random, isChanged), codes(random)}`. Changed data has more rows, in another
 * order, with other ids and fields. The record that the job is about, `values.name` in the table
 * `job.about`, gets a look-alike on each side, which differ from it only in name and codes.
 * One record gets the fields `oddOne`: the first in the lesson, and any in changed data.
 * A table that people sort by hand names its `first` record, and each record has a `position`.
 */
function dealTable(
  table,
  { first, names, moreNames = [], fields, codes, oddOne },
  job,
  values,
  seed,
) {
  const random = randomFrom(`${table} ${seed}`);
  const more = random.shuffle(moreNames).slice(random.below(moreNames.length / 2 + 1));
  const dealt = seed === 0 || more.length === 0 ? names : random.shuffle([...names, ...more]);
  const records = dealt.map((name) => ({ name, ...fields(random, seed > 0), ...codes?.(random) }));
  if (oddOne) Object.assign(seed === 0 ? records[0] : random.pick(records), oddOne);
  if (job.about === table) {
    for (const record of records) {
      if (job.values.name.includes(record.name)) Object.assign(record, job.given);
    }
    const at = records.findIndex((record) => record.name === values.name);
    const copy = (name) => ({ ...records[at], name, ...codes?.(random) });
    if (seed > 0) {
      const [before, after] = lookAlikesOf(job, values.name).map(copy);
      records.splice(at, 1, before, records[at], after);
    }
  }
  if (first) {
    records.unshift({ name: first, ...fields(random) });
    for (const [position, record] of records.entries()) record.position = position;
  }
  const firstId = seed === 0 ? 10 : 100 + random.below(900);
  return records.map((record, index) => ({ id: firstId + index, ...record }));
}

export function dealTables(job, values, seed) {
  return Object.fromEntries(
    Object.entries({ ...job.app.tables, ...job.tables }).map(([table, recipe]) => [
      table,
      dealTable(table, recipe, job, values, seed),
    ]),
  );
}

export const users = { names: [...USERS, "guest"], fields: () => ({ password: PASSWORD }) };
export const emptyTable = { names: [] };
