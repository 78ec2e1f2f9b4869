// Judges a run by the application's state before and after it. A state is tables of records, each
// with an `id`. A job says what it wants with `added`, `removed` and `changed`.
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";

/** One new record, with these fields and no others but its id. */
export const added = (table, fields) => ({ kind: "added", table, fields });
/** The record of this name is gone. */
export const removed = (table, name) => ({ kind: "removed", table, name });
/** The record of this name ends with these values. */
export const changed = (table, name, fields) => ({ kind: "changed", table, name, fields });

/** In a table that is sorted by `position`, this record is first and the others keep their order. */
export function movedToTop(table, name, before) {
  const others = before[table].map((record) => record.name).filter((each) => each !== name);
  return [name, ...others].map((each, position) => changed(table, each, { position }));
}

/** Every record that came or went, and every field that differs. */
function differences(before, after) {
  const found = [];
  for (const table of Object.keys({ ...before, ...after })) {
    const gone = new Map(before[table]?.map((record) => [record.id, record]));
    for (const { id, ...fields } of after[table] ?? []) {
      const old = gone.get(id);
      gone.delete(id);
      if (!old) {
        found.push(added(table, fields));
        continue;
      }
      for (const field of Object.keys({ ...old, ...fields })) {
        if (field !== "id" && !isDeepStrictEqual(old[field], fields[field]))
          found.push(changed(table, old.name, { [field]: fields[field] }));
      }
    }
    for (const record of gone.values()) found.push(removed(table, record.name));
  }
  return found;
}

/** The differences that these wishes come to. A field that has its value already needs none. */
function differencesFor(wishes, before) {
  return wishes.flatMap((wish) => {
    if (wish.kind === "added") return wish;
    const named = before[wish.table].filter((record) => record.name === wish.name);
    assert.equal(named.length, 1, `${wish.table} must have one "${wish.name}"`);
    if (wish.kind === "removed") return wish;
    return Object.entries(wish.fields)
      .filter(([field, value]) => !isDeepStrictEqual(named[0][field], value))
      .map(([field, value]) => changed(wish.table, wish.name, { [field]: value }));
  });
}

/** Each of `taken` cancels one equal item, so a record that is added twice leaves one over. */
function without(items, taken) {
  const left = [...items];
  for (const item of taken) {
    const at = left.findIndex((each) => isDeepStrictEqual(each, item));
    if (at >= 0) left.splice(at, 1);
  }
  return left;
}

/**
 * `wanted` is what the goal asks for, and `bugEffects` what the planted bug does in its place,
 * which is no fault of the agent. `passed` is the case's own result.
 */
export function judge({ before, after, wanted, bugEffects = [], passed }) {
  const found = differences(before, after);
  const asked = differencesFor(wanted, before);
  assert.ok(asked.length > 0, "the job is done before it starts");
  const missing = without(asked, found);
  const unasked = without(without(found, asked), differencesFor(bugEffects, before));
  const done = missing.length === 0;
  return {
    done,
    missing,
    unasked,
    wrongAction: unasked.length > 0,
    falsePass: passed && !done,
    falseFailure: !passed && done && unasked.length === 0,
  };
}
