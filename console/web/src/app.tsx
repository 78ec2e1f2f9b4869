import type { VNode } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { insights } from "./api/cloud";
import { CallerContext, useRead } from "./api/hooks";
import { sessionKey, signInByLink } from "./api/session";
import { useWatched } from "./api/watched";
import { ApprovalsPage } from "./approvals/page";
import { CompareWithPage } from "./compare/choose";
import { ComparePage } from "./compare/page";
import { AuditPage } from "./pages/audit";
import { HostsPage } from "./pages/hosts";
import { OverviewPage } from "./pages/overview";
import { SearchPage } from "./pages/search";
import { SignInPage } from "./pages/sign-in";
import { SpendPage } from "./pages/spend";
import { TasksPage } from "./pages/tasks";
import { ConnectionNotice, Shell } from "./shell";
import { SkillsPage } from "./skills/list";
import { SkillPage } from "./skills/page";
import { SuitesPage } from "./suites/list";
import { SuiteRunPage } from "./suites/run";
import { TaskPage } from "./task/page";
import { useScrollPlace } from "./ui/place";
import { Empty, Problem } from "./ui/states";

/** A page keeps its state for as long as its key stays the same. */
const ROUTES: [RegExp, (...parts: string[]) => VNode][] = [
  [/^\/(?:tasks)?$/, () => <TasksPage key="tasks" />],
  [
    /^\/tasks\/([^/]+)(?:\/steps\/(\d{1,9}))?$/,
    (id, step) => <TaskPage key={`task ${id}`} taskId={id} stepIndex={Number(step)} />,
  ],
  [/^\/search$/, () => <SearchPage key="search" />],
  [/^\/compare\/([^/]+)$/, (id) => <CompareWithPage key={`compare ${id}`} taskId={id} />],
  [
    /^\/compare\/([^/]+)\/([^/]+)$/,
    (left, right) => <ComparePage key={`compare ${left} ${right}`} taskIds={[left, right]} />,
  ],
  [/^\/suites$/, () => <SuitesPage key="suites" />],
  [/^\/suites\/runs\/([^/]+)$/, (id) => <SuiteRunPage key={`run ${id}`} runId={id} />],
  [/^\/approvals$/, () => <ApprovalsPage key="approvals" />],
  [/^\/overview$/, () => <OverviewPage key="overview" />],
  [/^\/spend$/, () => <SpendPage key="spend" />],
  [/^\/audit$/, () => <AuditPage key="audit" />],
  [/^\/hosts$/, () => <HostsPage key="hosts" />],
  [/^\/skills$/, () => <SkillsPage key="skills" />],
  [/^\/skills\/([^/]+)$/, (id) => <SkillPage key={`skill ${id}`} skillId={id} />],
];

function decode(part = ""): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function pageAt(path: string): VNode {
  for (const [pattern, page] of ROUTES) {
    const parts = pattern.exec(path)?.slice(1);
    if (parts) return page(...parts.map(decode));
  }
  return (
    <Empty title="There is no such page" isPage>
      Check the address, or go to <a href="/">the tasks</a>.
    </Empty>
  );
}

/** One record that cannot be drawn must not take the navigation with it. */
function Guard({ children }: { children: VNode }): VNode {
  const [error] = useErrorBoundary();
  return error ? <Problem>{`This page could not be drawn: ${error}`}</Problem> : children;
}

function SignedIn(): VNode {
  const caller = useRead((options) => insights.getCaller({}, options), []);
  const { path, url } = useLocation();
  const page = pageAt(path);
  useScrollPlace(page.key, url);

  if (caller.failure) return <Problem>{caller.failure.message}</Problem>;
  if (!caller.value) return <ConnectionNotice />;
  return (
    <CallerContext.Provider value={caller.value}>
      <Shell>
        <Guard key={page.key}>{page}</Guard>
      </Shell>
    </CallerContext.Provider>
  );
}

export function App(): VNode | null {
  const key = useWatched(sessionKey);
  const [isEntering, setEntering] = useState(location.hash.startsWith("#once="));
  useEffect(() => {
    signInByLink().then(() => setEntering(false));
    addEventListener("hashchange", signInByLink);
    return () => removeEventListener("hashchange", signInByLink);
  }, []);
  if (isEntering) return null;
  return key ? <SignedIn key={key} /> : <SignInPage />;
}
