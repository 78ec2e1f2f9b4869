// The memory and the CPU time of the service, and of its PostgreSQL sessions.
import { readFileSync } from "node:fs";
import { psql } from "../../tests/e2e/support/cloud.js";

const TICKS_PER_SECOND = 100;

export function peakMib(cloud) {
  const status = readFileSync(`/proc/${cloud.running.child.pid}/status`, "utf8");
  return Math.round(/VmHWM:\s*(\d+)/.exec(status)[1] / 1024);
}

function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

async function cpuByProcess(cloud) {
  const database = cloud.env.WHYTAP_DATABASE;
  const query = "SELECT pid FROM pg_stat_activity WHERE application_name = 'whytap'";
  const sessions = database.includes("://") ? (await psql(database, query)).split("\n") : [];
  return new Map([cloud.running.child.pid, ...sessions].map((pid) => [pid, cpuSeconds(pid)]));
}

/** Runs `work`, and gives the seconds that it took, and the CPU seconds of both sides together. */
export async function measure(cloud, work) {
  const before = await cpuByProcess(cloud);
  const start = performance.now();
  await work();
  const seconds = (performance.now() - start) / 1000;
  let cpu = 0;
  for (const [pid, used] of await cpuByProcess(cloud)) cpu += used - (before.get(pid) ?? 0);
  return { seconds, cpu };
}
