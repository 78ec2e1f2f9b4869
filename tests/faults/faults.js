// The faults. Each waits for a moment at which work is in flight, and gives true only if it struck.
// `random` is its own, so one that misses does not change those after it.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../e2e/support/clients.js";
import { withScope } from "../e2e/support/scope.js";
import { report } from "./client.js";
import { readJournal } from "./evidence.js";
import { fillDisk } from "./machine.js";
import { restoreBackup, rotateToken } from "./operations.js";

const PATIENCE_MS = 2500;
// In a request to the cloud or the database: a decision, or a prompt that quotes one.
const A_DECISION = /act\.[nc]\d/;

export const happens = (emitter, name, patience = PATIENCE_MS) =>
  once(emitter, name, { signal: AbortSignal.timeout(patience) }).then(
    () => true,
    () => false,
  );

async function comesTrue(probe) {
  for (const limit = Date.now() + PATIENCE_MS; Date.now() < limit; await sleep(50))
    if (await probe()) return true;
  return false;
}

/** A few milliseconds after a decision has passed the link, which is about when it is committed. */
async function recordPasses(link, random, isWanted = () => true) {
  let connection;
  const moment = { pattern: A_DECISION, patience: PATIENCE_MS };
  const passed = await link.trap(moment, (each) => {
    connection = each;
  });
  await sleep(random.between(0, 8));
  return passed && isWanted(connection);
}

async function killAgent({ agents }, random) {
  const agent = random.pick(agents);
  if (!(await happens(agent, random.pick(["asking", "deciding", "acting"])))) return false;
  const delay = random.pick([0, random.between(1, 15)]);
  if (delay > 0) await sleep(delay);
  return agent.kill();
}

/** The replica that is working on the record. */
async function killService({ replicas, cloudLink }, random) {
  let replica;
  const findReplica = ({ sockets }) => {
    replica = replicas.find((each) => each.address() === `127.0.0.1:${sockets.server.remotePort}`);
    return replica;
  };
  return (await recordPasses(cloudLink, random, findReplica)) && replica.kill();
}

const killDatabase =
  (recovery) =>
  async ({ database }, random) => {
    if (!(await recordPasses(database.link, random))) return false;
    await database.kill();
    await database[recovery]();
    return true;
  };

const LINKS = {
  "the cloud": (site) => [site.cloudLink, A_DECISION],
  "the database": (site, random) => [site.database.link, random.pick([A_DECISION, /whytap_/])],
  Appium: (site, random) => [random.pick(site.appiumLinks), random.pick([/activateApp/, /source/])],
  "the provider": (site) => [site.providerLink, /Goal/],
};

/** Most are brief. The others outlast the timeouts of queries and of gRPC's keepalive. */
const outage = (random, { longestOutageMs }) =>
  random.between(1, 6) > 1 ? random.between(200, 1500) : longestOutageMs;

const HARMS = {
  cut: (connection) => connection.cut(),
  stalled: (connection, random, site) => connection.stall(outage(random, site)),
  "half-open": (connection, random, site) =>
    connection.halfOpen(random.pick(["client", "server"]), outage(random, site)),
};

const harmLink = (find, harm) => (site, random) => {
  const [link, pattern] = find(site, random);
  const moment = { pattern, onReply: random.pick([false, true]), patience: PATIENCE_MS };
  return link.trap(moment, (connection) => harm(connection, random, site));
};

async function fill(path, random) {
  const disk = fillDisk(path);
  const struck = await comesTrue(disk.hasRefused);
  await sleep(random.between(0, 600));
  disk.free();
  return struck;
}

async function fillJournal({ agents }, random) {
  const agent = random.pick(agents);
  const moment = random.pick(["deciding", "acting"]);
  return (await happens(agent, moment)) && fill(agent.env.WHYTAP_STATE_DIR, random);
}

const fillSqlite = async ({ cloudLink, database }, random) =>
  (await recordPasses(cloudLink, random)) && fill(database.home, random);

/** Forward or back, and later right again. `readSeconds` gives a time that its owner has written. */
async function jump(clock, random, readSeconds) {
  const seconds = random.pick([-1, 1]) * random.pick([600, 3600, 400 * 86400]);
  clock.shift(seconds);
  const isOff = async () => Math.abs((await readSeconds()) - Date.now() / 1000 - seconds) < 60;
  const struck = await comesTrue(isOff);
  await sleep(random.between(0, 1200));
  clock.shift(0);
  return struck;
}

async function jumpAgent({ agents }, random) {
  const agent = random.pick(agents);
  const lastDecided = async () =>
    (await readJournal(agent.env.WHYTAP_STATE_DIR, 20)).find(({ decision }) =>
      decision?.user_prompt.startsWith(`Goal: Work as ${agent.name}`),
    )?.decision.decided_at.seconds;
  return (await happens(agent, "asking")) && jump(agent.machine, random, lastDecided);
}

/** A replica dates a task that it first hears of in a report. */
async function jumpService({ replicas, cloudLink, database, tokens }, random) {
  const replica = random.pick(replicas);
  const dateNewTask = async (scope) => {
    const [address, task_id] = [replica.address(), `clock-${performance.now()}`];
    if (!address) return;
    const decision = { task_id, step_index: 1, tool_name: "wait", arguments_json: "{}" };
    await report(connect(scope, { address, tokens }, "client"), [decision]).catch(() => {});
    const [task] = await database.query(`SELECT created_at FROM task WHERE task_id = '${task_id}'`);
    return task?.created_at / 1e6;
  };
  return (
    (await recordPasses(cloudLink, random)) &&
    jump(replica.machine, random, () => withScope(dateNewTask))
  );
}

async function jumpDatabase({ database }, random) {
  const now = async () => (await database.query("SELECT whytap_now() AS now"))[0].now / 1e6;
  return (await recordPasses(database.link, random)) && jump(database.clock, random, now);
}

/** A row with an `engine` is for that one alone. */
export const FAULTS = [
  { name: "kill -9 of an agent", strike: killAgent, weight: 4 },
  { name: "kill -9 of the service", strike: killService, weight: 3 },
  { name: "kill -9 of PostgreSQL", strike: killDatabase("restart"), engine: "postgresql" },
  { name: "failover to the standby", strike: killDatabase("failOver"), engine: "postgresql" },
  ...Object.entries(LINKS).flatMap(([peer, find]) =>
    Object.entries(HARMS).map(([kind, harm]) => ({
      name: `${kind} connection to ${peer}`,
      strike: harmLink(find, harm),
      engine: peer === "the database" ? "postgresql" : undefined,
    })),
  ),
  { name: "full disk under a journal", strike: fillJournal, weight: 2 },
  { name: "full disk under SQLite", strike: fillSqlite, engine: "sqlite", weight: 2 },
  { name: "clock jump on an agent", strike: jumpAgent },
  { name: "clock jump on the service", strike: jumpService },
  { name: "clock jump on PostgreSQL", strike: jumpDatabase, engine: "postgresql" },
  { name: "restore of a backup", strike: restoreBackup },
  { name: "rotation of a host's token", strike: rotateToken },
];

export const faultsFor = (engine) => FAULTS.filter((each) => (each.engine ?? engine) === engine);
