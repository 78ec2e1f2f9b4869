// An operator with grpcurl.
import assert from "node:assert/strict";
import { grpcurl } from "../support/cloud.js";
import { assertExit } from "../support/programs.js";

/** Gives `call(method, request)`, and `carryOut(request)`, which submits a task and sees it end. */
export function operator(address, token) {
  const send = async (method, request) => {
    const flags = ["-H", `authorization: Bearer ${token}`, "-max-time", "180", "-d", "@"];
    const args = [...flags, address, `whytap.v1.TaskService/${method}`];
    return assertExit(await grpcurl(args, JSON.stringify(request)), 0).stdout;
  };
  const call = async (method, request = {}) => JSON.parse(await send(method, request));
  return {
    call,
    async carryOut(request) {
      const id = { task_id: (await call("SubmitTask", request)).task.taskId };
      await send("WatchTask", id);
      const { task } = await call("GetTask", id);
      const { decisions = [] } = await call("ListDecisions", id);
      return { status: task.status, tools: decisions.map((decision) => decision.toolName) };
    },
  };
}

/** The Console at `address` has its page, and reaches a cloud that knows `token`. */
export async function assertConsoleServes(address, token) {
  const page = await (await fetch(`http://${address}/tasks/any`)).text();
  const script = await fetch(`http://${address}${/<script.* src="(.+?)"/.exec(page)[1]}`);
  assert.match(await script.text(), /whytap-session-key/);
  const entry = await fetch(`http://${address}/api/sign-in`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ token }),
  });
  assert.equal(entry.status, 200, await entry.text());
}
