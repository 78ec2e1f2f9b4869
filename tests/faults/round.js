// One round of the campaign: a new site, faults in an order that the seed decides, and the check.
import { setTimeout as sleep } from "node:timers/promises";
import { hostAgent } from "../e2e/support/programs.js";
import { withScope } from "../e2e/support/scope.js";
import { check, rowsOnlyIn } from "./check.js";
import { querySqlite, sqlite, startPostgresPair } from "./databases.js";
import { asStore, readJournal, readStore } from "./evidence.js";
import { faultsFor, happens } from "./faults.js";
import { MIGRATION_FAULT, migrateWithKills } from "./migration.js";
import { seeded } from "./random.js";
import { startSite } from "./site.js";

const RECOVERY_MS = 150_000;

/** Every third seed is on SQLite. */
export const engineOf = (seed) => (seed % 3 === 0 ? "sqlite" : "postgresql");

/** Each fault once, and after that the common ones more often. */
function* deal(seed) {
  const random = seeded(seed);
  const faults = faultsFor(engineOf(seed));
  yield* random.shuffle(faults);
  for (;;) yield* random.shuffle(faults.flatMap((fault) => Array(fault.weight ?? 1).fill(fault)));
}

/** A fault that finds no work in flight is tried again. */
async function strike(site, fault, seed) {
  const limit = Date.now() + RECOVERY_MS;
  for (let attempt = 0; Date.now() < limit; attempt++) {
    const random = seeded(`${seed}/${attempt}`);
    const struck = await fault.strike(site, random);
    await sleep(random.between(20, 400));
    if (struck) return true;
  }
  site.seen.crashes.push(`no work was in flight for a ${fault.name}`);
  return false;
}

async function awaitRecovery({ agents, client, seen }) {
  const signs = [...agents.map((agent) => [agent, "finishing"]), [client, "acknowledged"]];
  await Promise.all(
    signs.map(async ([worker, sign]) => {
      if (await happens(worker, sign, RECOVERY_MS)) return;
      const log = worker.running?.stderr.slice(-2000);
      seen.crashes.push(`${worker.name ?? "the client"} did not recover: ${log}`);
    }),
  );
}

/** No task that was submitted during the faults may stay queued or running, unless a restore took it away. */
async function awaitSubmitted({ database, seen }) {
  const submitted = new Set(seen.submitted);
  for (const { task_id } of seen.discarded.flatMap(({ tasks }) => tasks)) submitted.delete(task_id);
  const query = "SELECT task_id, status FROM task WHERE status IN ('queued', 'running')";
  for (const limit = Date.now() + RECOVERY_MS; ; await sleep(250)) {
    const open = (await database.query(query)).filter((task) => submitted.has(task.task_id));
    if (open.length === 0 || Date.now() > limit)
      return seen.crashes.push(...open.map((task) => `${task.task_id} stays ${task.status}`));
  }
}

async function checkIntegrity(path, seen) {
  const [{ integrity_check }] = await querySqlite(path, "PRAGMA integrity_check");
  if (integrity_check !== "ok") seen.crashes.push(`${path} is damaged: ${integrity_check}`);
}

/**
 * What has left a journal's outbox was acknowledged. After `flush`, that must be everything, but for
 * a task that a restore cancelled: the cloud refuses its late records, and the journal keeps them.
 */
async function collectJournals({ agents, seen }) {
  for (const { env } of agents) await hostAgent(["flush", "--cloud-timeout", "90"], env);
  for (const folder of new Set(agents.map(({ env }) => env.WHYTAP_STATE_DIR))) {
    await checkIntegrity(`${folder}/journal.db`, seen);
    for (const event of await readJournal(folder)) {
      const record = event[event.event];
      const name = `${event.event} of ${record.task_id}`;
      if (!event.isWaiting) seen.acknowledged.push(event);
      else if (event.rejection && seen.cancelled.includes(record.task_id))
        seen.discarded.push(asStore(event));
      else seen.refusals.push(`${name}: ${event.rejection ?? "still waiting"}`);
    }
  }
}

/** Gives the names of the faults that struck, the evidence, and the checker's findings. */
export function runRound({ seed, faults, longestOutageMs, log = () => {} }) {
  return withScope(async (scope) => {
    const seen = {
      actions: [],
      acknowledged: [],
      submitted: [],
      answers: [],
      discarded: [],
      cancelled: [],
      refusals: [],
      crashes: [],
      resumed: 0,
      resumesRefused: 0,
    };
    const database = engineOf(seed) === "sqlite" ? sqlite() : await startPostgresPair(scope);
    const kills = await migrateWithKills(database, seen, seeded(`${seed}/migration`));
    const struck = Array(kills).fill(MIGRATION_FAULT);

    const site = Object.assign(await startSite(scope, database, seen), { longestOutageMs });
    let count = 0;
    for (const fault of deal(seed)) {
      if (count === faults || !(await strike(site, fault, `${seed}/${count++}`))) break;
      struck.push(fault.name);
      log(fault.name);
    }
    await Promise.all([awaitRecovery(site), awaitSubmitted(site)]);
    await site.stopWork();
    await collectJournals(site);
    if (engineOf(seed) === "sqlite") await checkIntegrity(database.url, seen);
    const stored = await readStore(database);
    seen.discarded = seen.discarded.map((store) => rowsOnlyIn(store, stored));
    return { struck, seen, stored, findings: check(seen, stored) };
  });
}
