import { useLocation } from "preact-iso/router";

/** Ids may have colons, which read better as they are. */
const segment = (id: string): string => encodeURIComponent(id).replaceAll("%3A", ":");

type Query = Record<string, string | number | undefined>;

/** Leaves out what is empty. */
export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value ? [[name, `${value}`]] : [],
  );
  if (pairs.length === 0) return path;
  return `${path}?${new URLSearchParams(pairs).toString().replaceAll("%3A", ":")}`;
}

export const taskLink = (taskId: string, step?: number): string =>
  `/tasks/${segment(taskId)}${step ? `/steps/${step}` : ""}`;

export const approvalLink = (taskId: string): string => withQuery("/approvals", { task: taskId });

export const compareLink = (...taskIds: string[]): string =>
  `/compare/${taskIds.map(segment).join("/")}`;

/** A suite's name may be any text, such as "..", so it is no part of the path. */
export const suiteLink = (name: string): string => withQuery("/suites", { name });

export const suiteRunLink = (runId: string): string => `/suites/runs/${segment(runId)}`;

export const skillLink = (skillId: string, version?: number, step?: number): string =>
  withQuery(`/skills/${segment(skillId)}`, { version, step });

/** A page's filters live in its address, so that they can be shared and gone back to. */
export function useQuery(): [Record<string, string | undefined>, (changes: Query) => void] {
  const { path, query, route } = useLocation();
  const change = (changes: Query): void => {
    const current = Object.fromEntries(new URLSearchParams(location.search));
    route(withQuery(path, { ...current, ...changes }), true);
  };
  return [query, change];
}
