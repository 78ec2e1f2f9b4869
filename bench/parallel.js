// 200 cases on one scripted phone and on eight, locally and with --fleet.
import { setTimeout as sleep } from "node:timers/promises";
import { startCloud, startPostgres } from "../tests/e2e/support/cloud.js";
import { startPhone } from "../tests/e2e/support/phone.js";
import { assertExit, file, hostAgent } from "../tests/e2e/support/programs.js";
import { deviceFlags, startRacks } from "../tests/e2e/support/racks.js";
import { withScope } from "../tests/e2e/support/scope.js";

const [CASES, DEVICES, TARGET] = [200, 8, 7];
/** How long a scripted phone takes for each request. Real ones are slower. */
const DELAYS_MS = { session: 200, source: 100, screenshot: 60, actions: 50 };

const oneCase = (_, index) => `
- name: Case ${index + 1}
  steps:
  - tap: More
  - check: {shows: Count 1}`;
const suite = file("suite.yaml", `cases:${Array.from({ length: CASES }, oneCase).join("")}`);

async function intercept({ path }) {
  const request = path.split("/").at(-1);
  if (request === "session") Object.assign(this, { taps: [], title: "Count 0" });
  if (request in DELAYS_MS) await sleep(DELAYS_MS[request]);
}

const startPhones = (scope, length) =>
  Promise.all(Array.from({ length }, () => startPhone(scope, { intercept })));

async function secondsOf(flags, env) {
  const start = performance.now();
  assertExit(await hostAgent(["suite", suite, ...flags], env), 0);
  return (performance.now() - start) / 1000;
}

const runLocally = (devices) =>
  withScope(async (scope) => secondsOf(deviceFlags(await startPhones(scope, devices))));

/** Four devices to a host. */
const runOnFleet = (devices) =>
  withScope(async (scope) => {
    const cloud = await startCloud(scope, { database: await (await startPostgres(scope))() });
    const phones = await startPhones(scope, devices);
    const racks = [phones.slice(0, 4), phones.slice(4)].filter((rack) => rack.length > 0);
    return secondsOf(["--fleet"], (await startRacks(scope, cloud, racks)).env);
  });

// The runs on one device mostly wait, so they share the machine. Those on eight have it alone.
const [localOne, fleetOne] = await Promise.all([runLocally(1), runOnFleet(1)]);
const rows = {
  Locally: [localOne, await runLocally(DEVICES)],
  "With --fleet": [fleetOne, await runOnFleet(DEVICES)],
};
console.table(
  Object.entries(rows).map(([where, [one, many]]) => ({
    where,
    "1 device": `${one.toFixed(1)} s`,
    [`${DEVICES} devices`]: `${many.toFixed(1)} s`,
    "times as fast": (one / many).toFixed(2),
    [`at least ${TARGET}`]: one / many >= TARGET ? "met" : "missed",
  })),
);
