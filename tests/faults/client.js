// A gRPC client that submits tasks and reports decisions, and notes exactly what was acknowledged.
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { connect } from "../e2e/support/clients.js";
import { withScope } from "../e2e/support/scope.js";

const [BATCH, STEPS_PER_TASK, MOST_QUEUED] = [4, 20, 3];
const REST_MS = 50;
const soon = () => ({ deadline: Date.now() + 5000 });

function decision(number) {
  return {
    task_id: `client-${Math.floor(number / STEPS_PER_TASK)}`,
    step_index: 1 + (number % STEPS_PER_TASK),
    user_prompt: `Goal: record ${number}`,
    tool_name: "open_app",
    arguments_json: `{"app":"act.c${number}"}`,
    rationale: `Reason ${number}.`,
  };
}

/** Sends the records on one stream, and calls `onSettled` with each response's count. */
export async function report({ host, metadata }, decisions, onSettled = () => {}) {
  const stream = host.Report(metadata, soon());
  for (const each of decisions) stream.write({ decision: each });
  for await (const response of stream.end()) onSettled(response);
}

export function startClient({ cloudLink, tokens, seen }) {
  const client = new EventEmitter();
  let [isStopping, settled, submitted] = [false, 0, 0];

  /** A record is sent again only if it was not acknowledged. */
  async function reportSome(connection) {
    const first = settled;
    const batch = Array.from({ length: BATCH }, (_, index) => decision(first + index));
    await report(connection, batch, (response) => {
      seen.refusals.push(...response.rejections.map(({ reason }) => `client: ${reason}`));
      for (; settled < first + response.settled; settled++)
        seen.acknowledged.push({ event: "decision", decision: decision(settled) });
      client.emit("acknowledged");
    });
  }

  async function submitOne({ tasks, metadata }) {
    const call = (method, request) =>
      promisify(tasks[method]).call(tasks, request, metadata, soon());
    const queued = (await call("ListTasks", { status: "TASK_STATUS_QUEUED" })).tasks;
    // A task that a vanished claim has reserved is not waiting for a device.
    if (queued.filter((task) => !task.device).length >= MOST_QUEUED) return sleep(4 * REST_MS);
    const task_id = `served-${submitted}`;
    await call("SubmitTask", { task_id, goal: "Work as server", app: `start.n${submitted}` });
    seen.submitted.push(task_id);
    submitted++;
  }

  /** With a new connection after each fault, since a channel's own back-off grows long. */
  async function repeat(holder, work) {
    while (!isStopping) {
      await withScope(async (scope) => {
        const connection = connect(scope, { address: cloudLink.address, tokens }, holder);
        while (!isStopping) await work(connection).then(() => sleep(REST_MS));
      }).catch((fault) => {
        if (fault.code === undefined) throw fault;
        return sleep(REST_MS);
      });
    }
  }

  const ended = Promise.all([repeat("client", reportSome), repeat("operator", submitOne)]);
  client.stop = () => {
    isStopping = true;
    return ended;
  };
  return client;
}
