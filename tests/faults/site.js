// A whole installation that is kept at work: a database, two replicas, three agents with scripted
// phones, a scripted model, and a client that reports records itself. Links join them.
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { act, finish, startModel } from "../e2e/support/model.js";
import { startPhone } from "../e2e/support/phone.js";
import { assertExit, cloudService, file, folder, start, until } from "../e2e/support/programs.js";
import { CONFIRM_FLAGS, isHeld, startOperator } from "./approvals.js";
import { startClient } from "./client.js";
import { readJournal } from "./evidence.js";
import { startLink, targetOf } from "./link.js";
import { newMachine, tidyAfter } from "./machine.js";
import { nextReplayableGoal, replyToReplayableGoal } from "./skills.js";

const STEPS = 6;
const MODEL_MS = 40;
const FLAGS = ["--settle-ms", "100", ...CONFIRM_FLAGS];

/** A program that is started again whenever it ends, as a service manager would. */
class Member extends EventEmitter {
  machine = newMachine();

  constructor(site, name, env) {
    super();
    Object.assign(this, { site, name, env });
  }

  /** Runs it once. Any end but SIGKILL and these exit codes is a finding. */
  async run(program, args, codes) {
    this.running = start(program, args, { ...this.env, ...this.machine.env });
    this.running.child.on("exit", () => tidyAfter(this.running.child));
    try {
      const result = await this.running.ended;
      if (!result.signal && !codes.includes(result.code)) assertExit(result, codes[0]);
      return result;
    } catch (fault) {
      this.site.seen.crashes.push(`${this.name}: ${fault.message.slice(-3000)}`);
      return {};
    }
  }

  keep(round) {
    this.isStopping = false;
    this.ended = (async () => {
      while (!this.isStopping) await round().then(() => sleep(100));
    })();
  }

  async kill() {
    const { child, ended } = this.running;
    return child.kill("SIGKILL") && (await ended.catch(() => ({}))).signal === "SIGKILL";
  }

  async stop() {
    this.isStopping = true;
    await this.kill();
    await this.ended;
  }
}

/**
 * Each reply opens an app of its own name, so a phone can tell which decision reached it. It is
 * judged, so a skill asks for it again.
 */
async function startPlanner(scope, site) {
  let count = 0;
  const { env, requests } = await startModel(scope, async (view) => {
    const { goal, history } = view;
    const agent = site.agents.find(({ name }) => goal.endsWith(name));
    requests.length = 0;
    if (!goal.startsWith("Work as")) return replyToReplayableGoal(view);
    agent.emit("asking");
    await sleep(MODEL_MS);
    if (history.length >= STEPS) {
      agent.emit("finishing");
      return finish();
    }
    agent.emit("deciding");
    const app = `act.n${++count}`;
    return act(
      "open_app",
      { app, judged: true, irreversible: isHeld(app) },
      { text: `Reason ${count}.` },
    );
  });
  site.providerLink = await startLink(scope, () => targetOf(env.OPENAI_BASE_URL));
  return { ...env, OPENAI_BASE_URL: `http://${site.providerLink.address}/v1` };
}

async function startDevice(scope, site, agent) {
  const record = (name) => {
    phone.title = name;
    site.seen.actions.push(name);
    agent.emit("acting");
  };
  const phone = await startPhone(scope, {
    buttons: [],
    buttonsMade: 0,
    onTap: record,
    intercept({ body }) {
      phone.requests.length = 0;
      if (body.script === "mobile: activateApp") record(body.args[0].appId);
    },
  });
  const link = await startLink(scope, () => targetOf(phone.url));
  site.appiumLinks.push(link);
  return { phone, appium: `http://${link.address}`, capabilities: phone.capabilities };
}

async function startReplica(scope, site, name, env) {
  const replica = new Member(site, name, env);
  const args = ["serve", "--listen", "127.0.0.1:0", "--lease-seconds", "6"];
  replica.address = () =>
    !replica.running.child.killed &&
    !replica.running.over &&
    /listening on ([\d.:]+)\n/.exec(replica.running.stderr)?.[1];
  replica.start = () => {
    replica.keep(() => replica.run("cloud-service", args, [3]));
    return until(() => replica.address() || site.seen.crashes.length > 0, `${name} to listen`);
  };
  scope.after(() => replica.stop());
  await replica.start();
  return replica;
}

/** Runs one task after another, and resumes each that was cut off. Every third can be replayed. */
function keepRunning(agent, { phone, appium, capabilities }) {
  const flags = [...FLAGS, "--appium", appium, "--capabilities", capabilities];
  if (agent.env.AI_PLANNER_TRANSPORT) flags.push("--report-decisions");
  let [count, isCutOff] = [0, false];
  agent.keep(async () => {
    const id = `${agent.name}-${isCutOff ? count : ++count}`;
    const goal = () =>
      count % 3 === 1 ? nextReplayableGoal(phone, agent.name) : `Work as ${agent.name}`;
    const command = isCutOff ? ["resume", id] : ["run", goal(), "--task-id", id];
    // A task that never reached the journal, or that has its end there, is refused with 2.
    const result = await agent.run("host-agent", [...command, ...flags], [0, 3, isCutOff && 2]);
    if (isCutOff && result.code === 0) agent.site.seen.resumed++;
    isCutOff = Boolean(result.signal) || /the journal/.test(result.code === 3 && result.stderr);
  });
}

/** The tasks that its journal has lately begun and not ended. */
async function unfinishedTasks(agent) {
  const events = await readJournal(agent.env.WHYTAP_STATE_DIR, 100);
  const idsOf = (kind) => events.flatMap((event) => event[kind]?.task_id ?? []);
  return idsOf("task_started").filter((id) => !idsOf("task_finished").includes(id));
}

/** Serves the queue. After a kill it first tries to resume its tasks, which must be refused. */
function keepServing(agent, devices) {
  const listed = devices.map(({ appium, capabilities }) => ({ appium, capabilities }));
  const list = file("devices.json", JSON.stringify({ devices: listed }));
  const device = ["--appium", listed[0].appium, "--capabilities", listed[0].capabilities];
  agent.keep(async () => {
    const { signal } = await agent.run("host-agent", ["serve", "--devices", list, ...FLAGS], [3]);
    if (!signal) return;
    for (const id of await unfinishedTasks(agent)) {
      if (agent.isStopping) return;
      const { code } = await agent.run("host-agent", ["resume", id, ...device, ...FLAGS], [2, 3]);
      if (code === 2) agent.site.seen.resumesRefused++;
    }
  });
}

export async function startSite(scope, database, seen) {
  const site = { database, seen, appiumLinks: [] };
  const modelEnv = await startPlanner(scope, site);
  const cloudEnv = { ...modelEnv, WHYTAP_DATABASE: database.url };
  site.tokens = {};
  for (const name of ["server", "runner", "direct", "client", "operator"]) {
    const role = name === "operator" ? name : "host";
    const created = await cloudService(
      ["token", "create", "--role", role, "--name", name],
      cloudEnv,
    );
    site.tokens[name] = assertExit(created, 0).stdout.trim();
  }
  site.replicas = await Promise.all(
    ["replica-1", "replica-2"].map((name) => startReplica(scope, site, name, cloudEnv)),
  );
  let turn = 0;
  site.cloudLink = await startLink(scope, () => {
    const live = site.replicas.map((replica) => replica.address()).filter(Boolean);
    return live.length > 0 && targetOf(live[turn++ % live.length]);
  });

  const newAgent = (name, WHYTAP_STATE_DIR, env) => {
    const WHYTAP_TOKEN_FILE = file("token", site.tokens[name]);
    const cloud = { WHYTAP_CLOUD: site.cloudLink.address, WHYTAP_TOKEN_FILE };
    return new Member(site, name, { ...cloud, WHYTAP_STATE_DIR, ...env });
  };
  const shared = folder();
  site.agents = [
    newAgent("server", folder()),
    newAgent("runner", shared),
    newAgent("direct", shared, { ...modelEnv, AI_PLANNER_TRANSPORT: "direct" }),
  ];
  const [server, ...runners] = site.agents;
  const devices = [await startDevice(scope, site, server), await startDevice(scope, site, server)];
  keepServing(server, devices);
  for (const runner of runners) keepRunning(runner, await startDevice(scope, site, runner));

  site.client = startClient(site);
  const operator = startOperator(site);
  site.stopWork = () =>
    Promise.all([site.client, operator, ...site.agents].map((each) => each.stop()));
  scope.after(site.stopWork);
  return site;
}
