import { ArrowRight, Hand } from "lucide-preact";
import type { VNode } from "preact";
import { approvalLink } from "../ui/links";

/** Leads from a task that is held to its request. */
export function WaitingNotice({ taskId, step }: { taskId: string; step: number }): VNode {
  return (
    <a class="notice warn" href={approvalLink(taskId)}>
      <Hand />
      <div>
        <b>Step {step} waits for approval.</b> Its action is held until an operator answers.
      </div>
      <ArrowRight />
    </a>
  );
}
