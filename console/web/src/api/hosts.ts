import type { Host } from "../../gen/whytap/v1/host_pb";
import { type ReadOptions, tasks } from "./cloud";
import { useCaller, useRead } from "./hooks";
import { allPages } from "./paging";

const REFRESH_MS = 10_000;

export async function listAllHosts(options: ReadOptions): Promise<Host[]> {
  const pages = await allPages((pageToken) =>
    tasks.listHosts({ pageToken, pageSize: 1000 }, options),
  );
  return pages.flatMap((page) => page.hosts);
}

/** For suggestions. Undefined until they are known, and for a token that may not list them. */
export function useHosts(): Host[] | undefined {
  const mayList = useCaller().role !== "host";
  return useRead(async (options) => (mayList ? listAllHosts(options) : undefined), [], REFRESH_MS)
    .value;
}
