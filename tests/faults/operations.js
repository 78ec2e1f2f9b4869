// What an operator does on purpose, by the recipes of docs/deployment.md, while work goes on.
import { renameSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../e2e/support/clients.js";
import { assertExit, cloudService } from "../e2e/support/programs.js";
import { withScope } from "../e2e/support/scope.js";
import { rowsOnlyIn, startOf } from "./check.js";
import { readStore } from "./evidence.js";

const PATIENCE_MS = 20_000;
const OVERLAP_SECONDS = "1";
const UNAUTHENTICATED = 16;

async function comesTrue(probe) {
  for (const limit = Date.now() + PATIENCE_MS; Date.now() < limit; await sleep(100))
    if (await probe()) return true;
  return false;
}

async function command({ database }, ...args) {
  return assertExit(await cloudService(args, { WHYTAP_DATABASE: database.url }), 0).stdout;
}

const isRefused = ({ cloudLink }, token) =>
  withScope((scope) =>
    connect(scope, { address: cloudLink.address, tokens: { host: token } })
      .call("insight.GetCaller", {})
      .then(
        () => false,
        (fault) => fault.code === UNAUTHENTICATED,
      ),
  );

/** Strikes once the old token is refused. The agent is not restarted. */
export async function rotateToken(site, random) {
  const { name, env } = random.pick(site.agents);
  const old = site.tokens[name];
  const printed = await command(
    site,
    "token",
    "rotate",
    name,
    "--overlap-seconds",
    OVERLAP_SECONDS,
  );
  site.tokens[name] = printed.trim();
  writeFileSync(`${env.WHYTAP_TOKEN_FILE}.new`, printed);
  renameSync(`${env.WHYTAP_TOKEN_FILE}.new`, env.WHYTAP_TOKEN_FILE);
  return comesTrue(() => isRefused(site, old));
}

/**
 * Strikes only if a task that the backup has as queued reached a phone before the restore. The rows
 * that the restore takes away go to `seen.discarded`, and the tasks that it cancels to
 * `seen.cancelled`. The agents keep running, and keep their journals.
 */
export async function restoreBackup(site) {
  const { database, replicas, seen } = site;
  const hasRun = (id) => seen.actions.includes(startOf(id));
  const backup = await database.backUp();
  const queued = await database.query("SELECT task_id FROM task WHERE status = 'queued'");
  if (queued.length === 0) return false;
  if (!(await comesTrue(() => queued.some(({ task_id }) => hasRun(task_id))))) return false;

  await Promise.all(replicas.map((replica) => replica.stop()));
  await database.endSessions();
  const before = await readStore(database);
  await database.restore(backup);
  seen.discarded.push(rowsOnlyIn(before, await readStore(database)));
  const printed = await command(site, "queue", "pause", "--cancel-queued");
  const cancelled = [...printed.matchAll(/^Cancelled task (.*)\.$/gm)].map(([, id]) => id);
  seen.cancelled.push(...cancelled);
  await Promise.all(replicas.map((replica) => replica.start()));
  await command(site, "queue", "resume");
  return cancelled.some(hasRun);
}
