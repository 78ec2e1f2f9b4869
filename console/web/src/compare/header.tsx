import type { VNode } from "preact";
import { useTitle } from "../ui/browser";
import { taskLink } from "../ui/links";

export function Head({ taskId, title }: { taskId: string; title: string }): VNode {
  useTitle(title);
  return (
    <>
      <p class="crumbs">
        <a href="/">Tasks</a> /{" "}
        <a href={taskLink(taskId)}>
          <code>{taskId}</code>
        </a>
      </p>
      <div class="page-head">
        <h1>{title}</h1>
      </div>
    </>
  );
}
