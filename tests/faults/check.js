// The checker: compares what the phones saw, what was acknowledged, and what is stored. Pure.
import { findUnapproved } from "./approvals.js";
import { KINDS } from "./evidence.js";

/** A step that no model decided has no prompt: an empty field, and a NULL column. */
const valueIn = (record, column) => record[column] ?? (column === "user_prompt" ? "" : null);

const describe = (kind, record) =>
  JSON.stringify([kind, ...KINDS[kind].slice(1).map((column) => valueIn(record, column))]);

const actionNameOf = (decision) =>
  decision.tool_name === "tap" ? decision.purpose : JSON.parse(decision.arguments_json).app;

/** The taps that a skill decided, with no model. */
export const countReplayed = (stored) =>
  stored.decision.filter((row) => row.tool_name === "tap" && !row.user_prompt).length;

/** The app that the submitted task served-N opens first. */
export const startOf = (taskId) => taskId.replace("served-", "start.n");

const mapKinds = (store, change) =>
  Object.fromEntries(Object.entries(store).map(([kind, rows]) => [kind, change(rows, kind)]));

/** The rows of one store that another lacks. */
export const rowsOnlyIn = (store, other) =>
  mapKinds(store, (rows, kind) => {
    const known = new Set(other[kind].map((row) => JSON.stringify(row)));
    return rows.filter((row) => !known.has(JSON.stringify(row)));
  });

const describeAll = (store) =>
  Object.keys(KINDS).flatMap((kind) => store[kind].map((row) => describe(kind, row)));

const actionNamesIn = (store) => store.decision.flatMap((row) => actionNameOf(row) ?? []);

function repeats(items) {
  const seen = new Set();
  return items.filter((item) => seen.has(item) || !seen.add(item));
}

/**
 * `seen.actions` has each app that a phone opened and each button that it had tapped: "act.…" for a
 * decision, and "start.nN" where the task served-N began. `seen.discarded` has the rows that
 * restores took away, which count as stored. Gives, for each promise, the cases that break it.
 */
export function check(seen, stored) {
  const everStored = mapKinds(stored, (rows, kind) =>
    rows.concat(seen.discarded.flatMap((store) => store[kind] ?? [])),
  );
  const held = new Set([
    ...describeAll(everStored),
    ...everStored.tasks.map((task) => task.task_id),
  ]);
  const promised = seen.acknowledged.map((each) => describe(each.event, each[each.event]));
  const begun = everStored.task_started.map((row) => startOf(row.task_id));
  const explained = new Set([...actionNamesIn(everStored), ...begun]);
  return {
    "acknowledged records lost": [...promised, ...seen.submitted].filter((each) => !held.has(each)),
    "records stored twice": [...repeats(describeAll(stored)), ...repeats(actionNamesIn(stored))],
    "device actions without a decision": seen.actions.filter((app) => !explained.has(app)),
    "held actions without an approval": findUnapproved(seen, everStored),
    "actions repeated": repeats(seen.actions),
    "records refused or never delivered": seen.refusals,
    "crashes and failures to recover": seen.crashes,
  };
}
