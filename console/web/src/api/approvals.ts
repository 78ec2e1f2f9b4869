import { Code } from "@connectrpc/connect";
import type { Approval } from "../../gen/whytap/v1/approval_pb";
import { type ReadOptions, tasks } from "./cloud";
import { hasCode } from "./errors";
import { allPages } from "./paging";

/** All of one task's requests, or with an empty id those of any task that wait. Oldest first. */
export async function listApprovals(taskId: string, options: ReadOptions): Promise<Approval[]> {
  const pages = await allPages((pageToken) => tasks.listApprovals({ taskId, pageToken }, options));
  return pages.flatMap((page) => page.approvals);
}

/** The same request, as it stands now. Undefined if its task has been deleted. */
export async function readAgain(
  { taskId, stepIndex }: Approval,
  options: ReadOptions,
): Promise<Approval | undefined> {
  try {
    return (await listApprovals(taskId, options)).find((it) => it.stepIndex === stepIndex);
  } catch (error) {
    if (hasCode(error, Code.NotFound)) return undefined;
    throw error;
  }
}
