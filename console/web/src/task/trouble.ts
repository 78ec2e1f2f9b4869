import type { Task } from "../../gen/whytap/v1/task_pb";

export interface Trouble {
  step: number;
  /** Only an expectation went unmet. Otherwise the action failed, or the app had an incident. */
  isUnmet: boolean;
  text?: string;
}

/** The first thing that went wrong in a task. */
export function firstTrouble(task: Task): Trouble | undefined {
  const { firstFailedStep: failed, firstUnmetStep: unmet } = task;
  if (failed > 0 && (unmet === 0 || failed <= unmet)) {
    return { step: failed, isUnmet: false, text: task.nullableFirstFailure.value };
  }
  if (unmet === 0) return undefined;
  return { step: unmet, isUnmet: true, text: task.nullableFirstUnmetExpectation.value };
}
