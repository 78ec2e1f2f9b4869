// Reads what the journals and the cloud's database hold, with none of the programs' own code.
import { loadSync } from "@grpc/proto-loader";
import { ROOT } from "../e2e/support/programs.js";
import { querySqlite } from "./databases.js";

const options = { includeDirs: [`${ROOT}/proto`], keepCase: true, defaults: true, oneofs: true };
const { Report } = loadSync("whytap/v1/host_service.proto", options)["whytap.v1.HostService"];
const RULING_APPROVED = 1;
const decode = (hex) => Report.requestDeserialize(Buffer.from(hex, "hex"));

/** Its events, newest first. Each has `isWaiting` and `rejection`, from the outbox. */
export async function readJournal(folder, limit = -1) {
  const rows = await querySqlite(
    `${folder}/journal.db`,
    `SELECT hex(event.body) AS hex, event_id, rejection
     FROM event LEFT JOIN outbox ON event_id = id ORDER BY id DESC LIMIT ${limit}`,
  );
  return rows.map(({ hex, event_id, rejection }) => ({
    ...decode(hex),
    isWaiting: event_id !== null,
    rejection,
  }));
}

/** For each kind of event, its table, and the columns that are compared with its fields. */
export const KINDS = {
  task_started: ["task_start", "task_id", "goal"],
  task_finished: ["task_finish", "task_id", "summary"],
  decision: [
    "planner_decision_log",
    ...["task_id", "step_index", "user_prompt", "tool_name", "arguments_json", "rationale"],
    "purpose",
  ],
  step_result: ["step_result", "task_id", "step_index", "error", "duration_ms"],
  step_verdict: ["step_verdict", "task_id", "step_index"],
  step_tools: ["step_tools", "task_id", "step_index"],
  step_screenshot: ["step_screenshot", "task_id", "step_index", "screen_width"],
  model_miss: ["model_miss", "task_id", "step_index", "attempt", "reason"],
  approval_request: ["approval_request", "task_id", "step_index", "request_id", "action"],
  approval_answer: ["approval_answer", "task_id", "step_index", "answered_by"],
};

/** The rows of each kind, and of `tasks`. */
export async function readStore(database) {
  const stored = { tasks: await database.query("SELECT task_id FROM task") };
  for (const [kind, [table, ...columns]] of Object.entries(KINDS))
    stored[kind] = await database.query(`SELECT ${columns} FROM ${table}`);
  stored.approved_steps = await database.query(
    "SELECT task_id, step_index FROM approval_answer WHERE ruling = 'approved'",
  );
  return stored;
}

/** A journal's event as the rows that readStore would give for it. */
export function asStore(event) {
  const rows = [event[event.event]];
  const isApproval = event.approval_answer?.ruling === RULING_APPROVED;
  return { [event.event]: rows, approved_steps: isApproval ? rows : [] };
}
