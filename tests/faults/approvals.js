// Approvals in the campaign: which actions are held, an operator who answers, and the check.
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { connect } from "../e2e/support/clients.js";
import { withScope } from "../e2e/support/scope.js";

const POLL_MS = 60;

/** An action is held if its name ends in 7: an app by the model's mark, and a button by its label. */
export const isHeld = (name) => /^act\.[nr]\d*7$/.test(name);
export const CONFIRM_FLAGS = ["--confirm", "irreversible,act.r*7", "--confirm-seconds", "2"];

const nameOf = (request) => /act\.\w+/.exec(request.action)[0];

/**
 * Of each eight requests, it refuses one, ignores one and approves the rest. An answer goes into
 * `seen.answers` before it is sent, with the number of actions that the phones had seen by then.
 */
export function startOperator({ cloudLink, tokens, seen }) {
  const turns = new Map();
  let isStopping = false;

  async function answerAll({ tasks, metadata }) {
    const call = (method, request) =>
      promisify(tasks[method]).call(tasks, request, metadata, { deadline: Date.now() + 2000 });
    for (const { task_id, step_index, request } of (await call("ListApprovals", {})).approvals) {
      if (!turns.has(request.request_id)) turns.set(request.request_id, turns.size % 8);
      const turn = turns.get(request.request_id);
      if (turn === 5) continue;
      const approve = turn !== 2;
      seen.answers.push({ name: nameOf(request), approve, actionsBefore: seen.actions.length });
      await call("AnswerApproval", { task_id, step_index, approve });
    }
  }

  const ended = (async () => {
    while (!isStopping) {
      await withScope(async (scope) => {
        const connection = connect(scope, { address: cloudLink.address, tokens }, "operator");
        while (!isStopping) await answerAll(connection).then(() => sleep(POLL_MS));
      }).catch((fault) => {
        if (fault.code === undefined) throw fault;
        return sleep(POLL_MS);
      });
    }
  })();
  return {
    stop() {
      isStopping = true;
      return ended;
    },
  };
}

/** The actions that waited for approval and then reached a phone. */
export function countApproved(seen, stored) {
  const requested = new Set(stored.approval_request.map(nameOf));
  return seen.actions.filter((name) => requested.has(name)).length;
}

/** The held actions that a phone saw with no approval before, or with none in the history. Pure. */
export function findUnapproved(seen, stored) {
  const keyOf = (row) => `${row.task_id} ${row.step_index}`;
  const approvedSteps = new Set(stored.approved_steps.map(keyOf));
  const requested = new Set(stored.approval_request.map(nameOf));
  const recorded = new Set(
    stored.approval_request.filter((row) => approvedSteps.has(keyOf(row))).map(nameOf),
  );
  const wasApproved = (name, index) =>
    seen.answers.some((each) => each.name === name && each.approve && each.actionsBefore <= index);
  return seen.actions.filter(
    (name, index) =>
      (isHeld(name) || requested.has(name)) && !(wasApproved(name, index) && recorded.has(name)),
  );
}
