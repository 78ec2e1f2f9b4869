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

function repeats(items) {
  const seen = new Set();
  return items.filter((item) => seen.has(item) || !seen.add(item));
}

/**
 * `seen.actions` has each app that a phone opened and each button that it had tapped: "act.…" for a
 * decision, and "start.nN" where the task served-N began. Gives, for each promise, a list of the cases that break it.
 */
export function check(seen, stored) {
  const rows = Object.keys(KINDS).flatMap((kind) => stored[kind].map((row) => describe(kind, row)));
  const held = new Set([...rows, ...stored.tasks.map((task) => task.task_id)]);
  const promised = seen.acknowledged.map((each) => describe(each.event, each[each.event]));
  const decided = stored.decision.flatMap((row) => actionNameOf(row) ?? []);
  const begun = stored.task_started.map((row) => row.task_id.replace("served-", "start.n"));
  const explained = new Set([...decided, ...begun]);
  return {
    "acknowledged records lost": [...promised, ...seen.submitted].filter((each) => !held.has(each)),
    "records stored twice": [...repeats(rows), ...repeats(decided)],
    "device actions without a decision": seen.actions.filter((app) => !explained.has(app)),
    "held actions without an approval": findUnapproved(seen, stored),
    "actions repeated": repeats(seen.actions),
    "records refused or never delivered": seen.refusals,
    "crashes and failures to recover": seen.crashes,
  };
}
