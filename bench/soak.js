// node bench/soak.js [MINUTES]: both services under light load, on each engine, for 20 minutes.
// Fails if their memory, threads or descriptors grow.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../tests/e2e/support/clients.js";
import { sqliteDatabase, startCloud, startPostgres } from "../tests/e2e/support/cloud.js";
import { startHost } from "../tests/e2e/support/fleet.js";
import { finish, startModel, tap } from "../tests/e2e/support/model.js";
import { startPhone } from "../tests/e2e/support/phone.js";
import { file } from "../tests/e2e/support/programs.js";
import { withScope } from "../tests/e2e/support/scope.js";
import { judgeGrowth } from "../tests/faults/growth.js";

const [DEVICES, TAPS, WATCHERS, SAMPLES] = [2, 4, 5, 240];
const SEARCHES = [
  { query: "tap" },
  { query: "absent" },
  { tool_name: "finish" },
  { page: "absent" },
];
const minutes = Number(process.argv[2] ?? 20);
if (!(minutes > 0)) {
  console.error("usage: node bench/soak.js [MINUTES]");
  process.exit(2);
}

function measure({ pid }) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const field = (name) => Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1]);
  return {
    "memory, KiB": field("RssAnon"),
    threads: field("Threads"),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
  };
}

/**
 * What users do with one task, on a connection of their own. Every tenth is cancelled, and one of
 * its watchers leaves early.
 */
async function useTask(scope, cloud, number) {
  const { call, tasks, metadata } = connect(scope, cloud, "operator");
  const task_id = `soak-${number}`;
  await call("tasks.SubmitTask", { task_id, goal: `Count up ${number}` });
  if (number % 10 === 0) await call("tasks.CancelTask", { task_id });
  const watch = () => tasks.WatchTask({ task_id }, metadata);
  const leaver = watch().on("error", () => {});
  leaver.once("data", () => leaver.cancel());
  await Promise.all(Array.from({ length: WATCHERS }, () => watch().toArray()));
  const { task } = await call("tasks.GetTask", { task_id });
  if (number % 10 !== 0 && task.status !== "TASK_STATUS_SUCCEEDED")
    throw new Error(`${task_id} is ${task.status}: ${task.summary}`);
  await call("tasks.ListDecisions", { task_id });
  for (const search of SEARCHES) await call("tasks.SearchDecisions", { ...search, page_size: 10 });
  await call("tasks.ListTasks", { page_size: 10 });
}

async function soak(scope, engine, database) {
  const model = await startModel(scope, ({ history }) =>
    history.length < TAPS ? tap(2) : finish(),
  );
  const cloud = await startCloud(scope, { database, env: model.env });
  await cloud.createToken("operator");
  const phones = await Promise.all(Array.from({ length: DEVICES }, () => startPhone(scope)));
  const devices = phones.map(({ url, capabilities }) => ({ appium: url, capabilities }));
  const rack = file("rack.json", JSON.stringify({ devices }));
  const host = startHost(scope, ["--devices", rack, "--no-skills"], cloud.hostEnv);

  const programs = { "cloud-service": cloud.running.child, "host-agent": host.child };
  const samples = { "cloud-service": [], "host-agent": [] };
  let tasks = 0;
  const isOver = () => samples["host-agent"].length === SAMPLES;
  async function sample() {
    while (!isOver()) {
      await sleep((minutes * 60_000) / SAMPLES);
      for (const [name, child] of Object.entries(programs)) samples[name].push(measure(child));
      for (const peer of [model, ...phones]) peer.requests.length = 0;
    }
  }
  async function use() {
    while (!isOver())
      await Promise.all([withScope((inner) => useTask(inner, cloud, ++tasks)), sleep(1000)]);
  }
  await Promise.all([sample(), ...phones.map(use)]);

  return Object.entries(samples).flatMap(([program, list]) =>
    Object.keys(list[0]).map((what) => {
      const values = list.map((each) => each[what]);
      return { engine, tasks, program, what, ...judgeGrowth(values) };
    }),
  );
}

await withScope(async (scope) => {
  const postgresql = await (await startPostgres(scope))();
  const both = [soak(scope, "PostgreSQL", postgresql), soak(scope, "SQLite", sqliteDatabase())];
  const rows = (await Promise.all(both)).flat();
  console.table(rows);
  if (rows.some((row) => !row.flat)) process.exitCode = 1;
});
