// The service on PostgreSQL, beside bare libpq and Phoenix. docs/performance.md has the method.
//
// WHYTAP_BENCH_PARTS picks among the parts, with commas between. WHYTAP_BENCH_SCALE, such as 0.1,
// shrinks the counts of decisions, and WHYTAP_BENCH_ROUNDS sets the rounds.
import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { startPostgres } from "../tests/e2e/support/cloud.js";
import { until } from "../tests/e2e/support/programs.js";
import { withScope } from "../tests/e2e/support/scope.js";
import { meanBytes, TASK_STEPS } from "./store/corpus.js";
import { startPeer } from "./store/peer.js";
import { interleave, megabytes, show, showSpread } from "./store/rounds.js";
import { databaseBytes, Site } from "./store/site.js";

const SCALE = Number(process.env.WHYTAP_BENCH_SCALE ?? 1);
const scaled = (count) => Math.ceil((count * SCALE) / TASK_STEPS) * TASK_STEPS;
const [BURST, PEER_BURST, FEW, MANY] = [20_000, 1000, 50_000, 500_000].map(scaled);
const SAMPLES = 200;

const served = async (scope, newDatabase) => (await Site.create(newDatabase)).serve(scope);

async function ingest(scope, newDatabase) {
  const [bare, site] = [await Site.create(newDatabase), await served(scope, newDatabase)];
  const peer = await startPeer(scope, await newDatabase());
  await sleep(2000);
  const idle = [site.pid, peer.pid].map((pid) => megabytes(pid, "VmRSS"));
  show("Idle memory, service, MB", idle[0]);
  show("Idle memory, Phoenix, MB", idle[1]);

  const empty = await Promise.all([site.url, peer.database].map(databaseBytes));
  const rounds = await interleave({
    bare: () => bare.burst("bare-ingest", BURST, 1),
    bareWide: () => bare.burst("bare-ingest", BURST, availableParallelism()),
    1: () => site.burst("ingest", BURST, 1),
    200: () => site.burst("ingest", BURST, 200),
    peer: () => peer.burst(PEER_BURST),
  });
  showSpread("Bare, one connection, decisions/s", rounds, (r) => r.bare.rate);
  showSpread("Bare, a connection for each core, decisions/s", rounds, (r) => r.bareWide.rate);
  showSpread("Bare, PostgreSQL's CPU, µs each", rounds, (r) => r.bare.postgresCpu * 1e6);
  showSpread("Phoenix, decisions/s", rounds, (r) => r.peer);
  for (const streams of [1, 200]) {
    const line = (name, figure) =>
      showSpread(`Streams ${streams}, ${name}`, rounds, (r) => figure(r[streams], r));
    line("decisions/s", (ours) => ours.rate);
    line("% of bare on every core", (ours, r) => (100 * ours.rate) / r.bareWide.rate);
    line("% of one bare connection", (ours, r) => (100 * ours.rate) / r.bare.rate);
    line("times Phoenix", (ours, r) => ours.rate / r.peer);
    line(`search's lag after ${BURST}, s`, (ours) => ours.lag);
    line("stored and indexed, decisions/s", (ours) => ours.searchableRate);
    line("service's CPU with indexing, µs each", (ours) => ours.serviceCpu * 1e6);
    line("PostgreSQL's CPU with indexing, µs each", (ours) => ours.postgresCpu * 1e6);
  }
  show("Peak memory in the bursts, MB", megabytes(site.pid, "VmHWM"));

  const stored = Number(await site.ask("SELECT count(*) FROM decision_search"));
  assert.equal(stored, 2 * BURST * rounds.length);
  show("Disk, service, bytes each", ((await databaseBytes(site.url)) - empty[0]) / stored);
  show("Disk, Phoenix, bytes each", ((await databaseBytes(peer.database)) - empty[1]) / peer.count);
  const prompts = "SELECT avg(pg_column_size(user_prompt)) FROM planner_decision_log";
  show("  the service's user prompt, compressed", Number(await site.ask(prompts)));
  console.log(
    await site.ask(`SELECT '  of which ' || relname || ': ' || pg_total_relation_size(oid) / ${stored}
      FROM pg_class WHERE relname IN ('planner_decision_log', 'decision_search', 'search_backlog')`),
  );
}

/** One stream alone, with no peer: the quick way to compare two builds. */
async function stream(scope, newDatabase) {
  const [bare, site] = [await Site.create(newDatabase), await served(scope, newDatabase)];
  const rounds = await interleave({
    bare: () => bare.burst("bare-ingest", BURST, 1),
    bareWide: () => bare.burst("bare-ingest", BURST, availableParallelism()),
    ours: () => site.burst("ingest", BURST, 1),
  });
  showSpread("One stream, decisions/s", rounds, (r) => r.ours.rate);
  showSpread("% of bare on every core", rounds, (r) => (100 * r.ours.rate) / r.bareWide.rate);
  showSpread("% of one bare connection", rounds, (r) => (100 * r.ours.rate) / r.bare.rate);
  const commits = "SELECT count(*) / count(DISTINCT xmin::text) FROM planner_decision_log";
  show("Decisions in a commit", Number(await site.ask(commits)));
}

async function lone(scope, newDatabase) {
  const site = await served(scope, newDatabase);
  let probes = 0;
  const rounds = await interleave({
    bare: () => site.time("bare-lone", SAMPLES, 1),
    ours: () => site.time("lone", SAMPLES, 1),
    async search() {
      await site.catchUp();
      await sleep(500);
      const rationale = `needle${++probes}`;
      const start = performance.now();
      await site.cloud.report({
        decision: { task_id: rationale, step_index: 1, tool_name: "tap", rationale },
      });
      await until(
        async () => (await site.cloud.read("SearchDecisions", { query: rationale })).decisions,
      );
      return (performance.now() - start) / 1000;
    },
  });
  showSpread("Bare one-row commit, ms", rounds, (r) => r.bare * 1000);
  showSpread("Lone acknowledgement, ms", rounds, (r) => r.ours * 1000);
  showSpread("Lone acknowledgement, times bare", rounds, (r) => r.ours / r.bare);
  showSpread("From report to search result, s", rounds, (r) => r.search);
}

async function filled(scope, newDatabase, count) {
  const site = await Site.create(newDatabase);
  await site.burst("bare-ingest", count, availableParallelism(), "old");
  await site.serve(scope);
  show(`Indexing a backlog of ${count}, decisions/s`, count / (await site.catchUp()));
  await site.ask("VACUUM ANALYZE");
  return site;
}

async function history(scope, newDatabase) {
  const few = await filled(scope, newDatabase, FEW);
  const many = await filled(scope, newDatabase, MANY);
  const peer = await startPeer(scope, await newDatabase());
  await peer.burst(2 * PEER_BURST);
  const reads = await interleave({
    bare: () => many.time("bare-history", SAMPLES, MANY / TASK_STEPS, "old"),
    many: () => many.time("history", SAMPLES, MANY / TASK_STEPS, "old"),
    few: () => few.time("history", SAMPLES, FEW / TASK_STEPS, "old"),
    peer: () => peer.timeHistory(SAMPLES / 10),
  });
  showSpread(`History among ${MANY}, ms`, reads, (r) => r.many * 1000);
  showSpread("History, bare SQL, ms", reads, (r) => r.bare * 1000);
  showSpread(`History, Phoenix among ${peer.count}, ms`, reads, (r) => r.peer * 1000);
  showSpread("History, times bare", reads, (r) => r.many / r.bare);
  showSpread("History, times faster than Phoenix", reads, (r) => r.peer / r.many);
  showSpread("Ten times the rows, time of a history", reads, (r) => r.many / r.few);

  const writes = await interleave({
    few: () => few.burst("ingest", BURST / 4, 1),
    many: () => many.burst("ingest", BURST / 4, 1),
  });
  const cpu = (burst) => burst.serviceCpu + burst.postgresCpu;
  showSpread("Ten times the rows, CPU to store and index", writes, (r) => cpu(r.many) / cpu(r.few));
}

async function hosts(_, newDatabase) {
  const connect = (job, count) => () =>
    withScope(async (scope) => {
      const site = await served(scope, newDatabase);
      return { cpu: await site.host(job, count), memory: megabytes(site.pid, "VmHWM") };
    });
  const rounds = await interleave(
    {
      idle: connect("idle-hosts", 1000),
      few: connect("busy-hosts", 100),
      many: connect("busy-hosts", 1000),
    },
    3,
  );
  showSpread("Peak memory, 1,000 idle hosts, MB", rounds, (r) => r.idle.memory);
  showSpread("Peak memory, 100 busy hosts, MB", rounds, (r) => r.few.memory);
  showSpread("Peak memory, 1,000 busy hosts, MB", rounds, (r) => r.many.memory);
  showSpread("CPU for each of 1,000 hosts, µs/s", rounds, (r) => r.many.cpu * 1e6);
  showSpread("Ten times the hosts, CPU for each", rounds, (r) => r.many.cpu / r.few.cpu);
}

const PARTS = { ingest, stream, lone, history, hosts };
const chosen = process.env.WHYTAP_BENCH_PARTS?.split(",") ?? Object.keys(PARTS);
assert.ok(
  chosen.every((name) => name in PARTS),
  `WHYTAP_BENCH_PARTS may name ${Object.keys(PARTS).join(", ")}`,
);
show("A decision, bytes", meanBytes);
for (const name of chosen) {
  await withScope(async (scope) => PARTS[name](scope, await startPostgres(scope)));
}
