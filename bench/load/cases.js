// Each case starts a service of its own, puts one load on it, and gives its figures.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../../tests/e2e/support/clients.js";
import { psql, sqliteDatabase, startCloud } from "../../tests/e2e/support/cloud.js";
import { startPgBouncer } from "../../tests/e2e/support/pgbouncer.js";
import { assertExit, cloudService, until } from "../../tests/e2e/support/programs.js";
import { querySqlite } from "../../tests/faults/databases.js";
import { frameOf, Sender } from "./sender.js";
import { measure, peakMib } from "./usage.js";

/** RESOURCE_EXHAUSTED and UNAVAILABLE. */
const PASSING_CODES = [8, 14];
/** The most that fits in one event. */
const LARGE = (3 << 20) - 1000;
const OWN_CONNECTION = {
  "grpc.use_local_subchannel_pool": 1,
  "grpc-node.max_session_memory": 4096,
};

const times = (count, make) => Array.from({ length: Math.round(count) }, (_, index) => make(index));
const decision = (task_id, step_index, more) => ({
  decision: { task_id, step_index, tool_name: "tap", ...more },
});
const ms = (seconds) => Math.round(seconds * 1000);

/** The tests' setting for GLib's allocator is not the default, so it is taken out. */
const serve = (scope, { database }) => startCloud(scope, { database, env: { G_SLICE: undefined } });

/** Writes each event when the last has gone, so that this process holds few of them at once. */
function sendAll(stream, events) {
  Readable.from(events, { highWaterMark: 1 }).pipe(stream);
  return stream.toArray();
}

/** Sends the events as a host does: again after a failure, with a growing pause. Gives the number of failures. */
async function deliver({ host, metadata }, events) {
  for (let failures = 0; ; failures++) {
    try {
      const responses = await sendAll(host.Report(metadata), events);
      if (responses.every(({ rejections }) => rejections.length === 0)) return failures;
    } catch (fault) {
      if (!PASSING_CODES.includes(fault.code) || failures === 100) throw fault;
      await sleep(Math.min(50 * 2 ** failures, 1000));
      continue;
    }
    throw new Error("an event was rejected");
  }
}

/** Renews a lease ten times a second until `stop`, which gives the slowest renewal's time. */
async function keepLease(scope, cloud) {
  await cloud.createToken("host", "bystander");
  const client = connect(scope, cloud, "bystander", OWN_CONNECTION);
  await deliver(client, [decision("bystander", 1)]);
  let [isStopping, slowest, failures] = [false, 0, 0];
  const ended = (async () => {
    while (!isStopping) {
      const start = performance.now();
      await client.call("host.RenewLease", { task_id: "bystander" }).catch(() => failures++);
      slowest = Math.max(slowest, performance.now() - start);
      await sleep(100);
    }
  })();
  return async () => {
    isStopping = true;
    await ended;
    return {
      "another host's slowest renewal, ms": Math.round(slowest),
      "its failed renewals": failures,
    };
  };
}

/**
 * The rows are written straight to the database, and have only a few words each. The oldest task is
 * the only one with its tool, page, outcome, host, time and rare word.
 */
const fillHistory = (count) => `
  WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < ${count / 50 - 1})
  INSERT INTO task (task_id, host, status, created_at)
  SELECT 't' || (1000000 + i), CASE i WHEN 0 THEN 'host' ELSE 'rack' END, 'succeeded', i FROM n;
  WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < ${count - 1})
  INSERT INTO planner_decision_log (task_id, step_index, tool_name, page, rationale)
  SELECT 't' || (1000000 + i / 50), i % 50 + 1, CASE WHEN i < 50 THEN 'drag' ELSE 'tap' END,
    CASE WHEN i < 50 THEN 'Welcome' ELSE 'Home' END,
    CASE WHEN i < 50 THEN 'slider' ELSE 'the' END || ' button w' || (i % 997) FROM n;
  INSERT INTO step_verdict (task_id, step_index, outcome, judge)
  SELECT task_id, step_index, CASE tool_name WHEN 'drag' THEN 'not_met' ELSE 'met' END, 'host'
  FROM planner_decision_log;
  INSERT INTO decision_search (task_id, step_index, words)
  SELECT task_id, step_index, rationale FROM planner_decision_log ORDER BY task_id, step_index`;

const SEARCHES = {
  "a common word": { query: "button" },
  "a word in 1 of 1,000": { query: "w7" },
  "a rare word": { query: "slider" },
  "a common tool": { tool_name: "tap" },
  "a rare tool": { tool_name: "drag" },
  "a rare outcome": { outcome: "OUTCOME_NOT_MET" },
  "a common word on a rare page": { query: "button", page: "Welcome" },
  "a common word in a short time": { query: "button", task_created_before: { nanos: 1000 } },
  "a common word of a rare host": { query: "button", holder: "host" },
};

/** Each of 40 clients asks for a page of 50, twice. */
const search =
  (isSqlite) =>
  async (scope, { newDatabase, scale }) => {
    const [CLIENTS, PAGES, count] = [40, 2, 100_000 * scale];
    const database = isSqlite ? sqliteDatabase() : await newDatabase();
    assertExit(await cloudService(["migrate"], { WHYTAP_DATABASE: database }), 0);
    await (isSqlite ? querySqlite : psql)(database, fillHistory(count));
    if (!isSqlite) await psql(database, "VACUUM ANALYZE");
    const cloud = await serve(scope, { database });
    const stop = await keepLease(scope, cloud);
    const figures = { decisions: count };
    for (const [name, { holder = "reader", ...request }] of Object.entries(SEARCHES)) {
      const { call } = connect(scope, cloud, holder);
      const ask = async () => {
        for (let page = 0; page < PAGES; page++) {
          const { decisions } = await call("tasks.SearchDecisions", { ...request, page_size: 50 });
          assert.equal(decisions.length, 50, name);
        }
      };
      const { cpu } = await measure(cloud, () => Promise.all(times(CLIENTS, ask)));
      figures[`CPU for a page of ${name}, ms`] = ms(cpu / (CLIENTS * PAGES));
    }
    return { ...figures, ...(await stop()) };
  };

const screenshotsOf = (task_id, image) =>
  times(3, (step) =>
    frameOf({ step_screenshot: { task_id, step_index: step + 1, image } }, image.data),
  );

/** With `areIdleFirst`, each stream is open and waiting before any sends its screenshots. */
const screenshots =
  ({ areIdleFirst, haveOwnTokens }) =>
  async (scope, { newDatabase, scale }) => {
    const cloud = await serve(scope, { database: await newDatabase() });
    const image = { media_type: "image/png", data: randomBytes(LARGE) };
    const holders = times(150 * scale, (index) => (haveOwnTokens ? `host${index}` : "host"));
    if (haveOwnTokens) for (const holder of holders) await cloud.createToken("host", holder);
    const senders = holders.map((holder) => new Sender(scope, cloud.address, cloud.tokens[holder]));
    const frames = senders.map((_, index) => screenshotsOf(`t${index}`, image));
    if (areIdleFirst)
      for (const [index, sender] of senders.entries())
        await sender.begin(frameOf(decision(`t${index}`, 1)));
    const stop = await keepLease(scope, cloud);
    let failures;
    const { seconds } = await measure(cloud, async () => {
      failures = await Promise.all(senders.map((sender, index) => sender.deliver(frames[index])));
    });
    return {
      streams: senders.length,
      "screenshots stored": Number(
        await psql(cloud.env.WHYTAP_DATABASE, "SELECT count(*) FROM step_screenshot"),
      ),
      "streams that had to send again": failures.filter(Boolean).length,
      "peak memory, MiB": peakMib(cloud),
      seconds: Math.round(seconds),
      ...(await stop()),
    };
  };

async function indexing(scope, { newDatabase, scale }) {
  const cloud = await serve(scope, { database: await newDatabase() });
  const client = connect(scope, cloud, "host", OWN_CONNECTION);
  const words = () =>
    randomBytes(LARGE / 2)
      .toString("hex")
      .replace(/(.{8})./g, "$1 ");
  const huge = times(64 * scale, (index) => decision("huge", index + 1, { thinking: words() }));
  await deliver(client, [...huge, decision("small", 1, { purpose: "findable" })]);
  const isFound = async () =>
    (await client.call("tasks.SearchDecisions", { query: "findable" })).decisions.length > 0;
  const { seconds } = await measure(cloud, () => until(isFound));
  return { "decisions of 3 MiB": huge.length, "until a later one is found, ms": ms(seconds) };
}

/** A token may have 2,000 streams, and a replica 4,096 calls, so larger sizes take more replicas. */
async function watchers(scope, { newDatabase, scale }) {
  const STEPS = 10;
  const cloud = await serve(scope, { database: await newDatabase() });
  const reporter = connect(scope, cloud);
  await deliver(reporter, [decision("t", 1)]);
  const replicas = [
    cloud,
    ...(await Promise.all(times(Math.ceil(scale) - 1, () => cloud.replicate(scope)))),
  ];
  const readers = replicas.map((replica) => connect(scope, replica, "reader", OWN_CONNECTION));
  let [received, refused, dropped] = [0, 0, 0];
  const reasons = new Set();
  const streams = times(1900 * scale, (index) => {
    const { tasks, metadata } = readers[index % readers.length];
    let count = 0;
    return tasks
      .WatchTask({ task_id: "t" }, metadata)
      .on("data", ({ decision }) => {
        if (!decision) return;
        count++;
        received++;
      })
      .on("error", ({ message }) => {
        if (count === 0) refused++;
        else dropped++;
        received -= count;
        reasons.add(message);
      });
  });
  const allHave = (steps) => until(() => received >= steps * (streams.length - refused - dropped));
  await allHave(1);
  const { cpu, seconds } = await measure(cloud, async () => {
    for (let step = 2; step <= STEPS + 1; step++) {
      await deliver(reporter, [decision("t", step, { user_prompt: "x".repeat(4000) })]);
      await allHave(step);
    }
  });
  const figures = {
    watchers: streams.length,
    "refused as they opened": refused,
    "dropped later": dropped,
    why: [...reasons].join("; "),
    "one replica's CPU for a step, with the database's, ms": ms(cpu / STEPS),
    "until all have a step, ms": ms(seconds / STEPS),
  };
  for (const stream of streams) stream.cancel();
  return figures;
}

/** Half of the tasks ask for a label of their own, and half for one that the devices have too. */
const queue =
  (isSqlite) =>
  async (scope, { newDatabase, scale }) => {
    const database = isSqlite ? sqliteDatabase() : await newDatabase();
    const cloud = await serve(scope, { database });
    const fill = `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${50_000 * scale})
      INSERT INTO task (task_id, goal, status, created_at, labels)
      SELECT 'q' || i, 'Go', 'queued', i,
        CASE i % 2 WHEN 0 THEN '["serial-' || i || '"]' ELSE '["rack","missing"]' END FROM n`;
    await (isSqlite ? querySqlite(database, fill) : psql(database, `${fill}; ANALYZE`));
    const client = connect(scope, cloud);
    const claim = (index) => {
      const device = { name: `d${index}`, labels: ["rack", `own-${index}`] };
      return client.call("host.ClaimTask", { device, wait_ms: 5000 });
    };
    let slowest = 0;
    const report = async () => {
      for (let step = 1; step <= 100; step++) {
        const start = performance.now();
        await deliver(client, [decision("t", step)]);
        slowest = Math.max(slowest, performance.now() - start);
        await sleep(100);
      }
    };
    const idle = async (index) => {
      for (let round = 0; round < 3; round++) await claim(index);
    };
    const { cpu, seconds } = await measure(cloud, () =>
      Promise.all([report(), ...times(20, idle)]),
    );
    return {
      "queued tasks": 50_000 * scale,
      "share of a core, with 100 reports": (cpu / seconds).toFixed(3),
      "slowest report, ms": Math.round(slowest),
    };
  };

async function page(scope, { newDatabase, scale }) {
  const cloud = await serve(scope, { database: await newDatabase() });
  const user_prompt = randomBytes(LARGE / 2).toString("hex");
  const events = times(32 * scale, (index) => decision("t", index + 1, { user_prompt }));
  await deliver(connect(scope, cloud, "host", OWN_CONNECTION), events);
  const fresh = await cloud.replicate(scope);
  const before = peakMib(fresh);
  const { decisions } = await connect(scope, fresh).call("tasks.ListDecisions", { task_id: "t" });
  return {
    "decisions of 3 MiB": events.length,
    returned: decisions.length,
    "growth of peak memory, MiB": peakMib(fresh) - before,
  };
}

/** Each of 30 clients submits, reads and deletes its own tasks, over two server connections. */
async function pgbouncer(scope, { newDatabase, scale }) {
  const database = await startPgBouncer(scope, await newDatabase(), "transaction");
  const cloud = await serve(scope, { database });
  await cloud.createToken("operator");
  const { call } = connect(scope, cloud, "operator");
  let [tasks, wrong] = [0, 0];
  const use = async () => {
    for (let round = 0; round < 10 * scale; round++) {
      const order = { task_id: `t${++tasks}`, goal: `Goal ${tasks}` };
      await call("tasks.SubmitTask", order);
      const { task } = await call("tasks.GetTask", order);
      if (task.goal !== order.goal) wrong++;
      await call("tasks.DeleteTask", order);
    }
  };
  const countFailure = () => wrong++;
  await Promise.all(times(30, () => use().catch(countFailure)));
  return { calls: 3 * tasks, "wrong answers and errors": wrong };
}

export const CASES = {
  search: search(false),
  "search-sqlite": search(true),
  screenshots: screenshots({}),
  "screenshots-from-idle": screenshots({ areIdleFirst: true }),
  "screenshots-own-tokens": screenshots({ areIdleFirst: true, haveOwnTokens: true }),
  indexing,
  watchers,
  queue: queue(false),
  "queue-sqlite": queue(true),
  page,
  pgbouncer,
};
