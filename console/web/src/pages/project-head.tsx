import type { VNode } from "preact";
import { useIsOperator } from "../api/hooks";
import { Tabs } from "../ui/controls";

type Title = "Overview" | "Spend" | "Audit log";

/** What the pages about the whole project start with. */
export function ProjectHead({ title }: { title: Title }): VNode {
  const pages: [Title, string][] = [
    ["Overview", "/overview"],
    ["Spend", "/spend"],
  ];
  if (useIsOperator()) pages.push(["Audit log", "/audit"]);
  return (
    <div class="page-head">
      <h1>{title}</h1>
      <Tabs
        label="About the project"
        links={pages.map(([name, href]) => [name, href, name === title])}
      />
    </div>
  );
}
