// node bench/faults.js [SEED...]: the fault campaign, or only the rounds with these seeds.
import { countApproved } from "../tests/faults/approvals.js";
import { countReplayed } from "../tests/faults/check.js";
import { engineOf, runRound } from "../tests/faults/round.js";

const [ROUNDS, FAULTS_PER_ROUND, AT_ONCE] = [24, 42, 6];

const given = process.argv.slice(2);
if (!given.every((seed) => /^\d+$/.test(seed))) {
  console.error("usage: node bench/faults.js [SEED...], where a seed is a whole number");
  process.exit(2);
}
const seeds =
  given.length > 0 ? given.map(Number) : Array.from({ length: ROUNDS }, (_, i) => i + 1);

const [faults, totals] = [{}, {}];
const add = (table, name, count) => {
  table[name] = (table[name] ?? 0) + count;
};

async function runNext() {
  while (seeds.length > 0) {
    const seed = seeds.shift();
    const log = (line) => console.error(`seed ${seed}: ${line}`);
    const { struck, seen, stored, findings } = await runRound({
      seed,
      faults: FAULTS_PER_ROUND,
      longestOutageMs: 25_000,
      log: given.length === 1 ? log : undefined,
    });
    log(`${struck.length} faults on ${engineOf(seed)}`);
    for (const name of struck) add(faults, name, 1);
    add(totals, "faults injected", struck.length);
    add(totals, "device actions", seen.actions.length);
    add(totals, "records acknowledged", seen.acknowledged.length + seen.submitted.length);
    add(totals, "tasks resumed to their end", seen.resumed);
    add(totals, "queued tasks refused a resume", seen.resumesRefused);
    add(totals, "steps replayed by a skill", countReplayed(stored));
    add(totals, "actions held for approval", stored.approval_request.length);
    add(totals, "held actions that reached a device", countApproved(seen, stored));
    for (const [name, cases] of Object.entries(findings)) {
      add(totals, name, cases.length);
      if (cases.length === 0) continue;
      log(`${name}: ${cases.length}, such as ${cases[0]}`);
      log(`run it again with: node bench/faults.js ${seed}`);
      process.exitCode = 1;
    }
  }
}

const start = performance.now();
await Promise.all(Array.from({ length: AT_ONCE }, runNext));
console.table(Object.fromEntries(Object.entries(faults).sort()));
console.table({ ...totals, seconds: Math.round((performance.now() - start) / 1000) });
