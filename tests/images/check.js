// Runs the containers that scripts/images has made, with the commands of compose.yaml, and carries
// out the task of docs/deployment.md. They share this machine's network, so every address is a free
// loopback port. The model is scripted.
import assert from "node:assert/strict";
import { chownSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readDockerfile } from "../e2e/deploy/files.js";
import { assertConsoleServes, operator } from "../e2e/deploy/tasks.js";
import { startPostgres } from "../e2e/support/cloud.js";
import { closedAddress } from "../e2e/support/http.js";
import { finish, startModel, type } from "../e2e/support/model.js";
import { assertExit, folder, launch, ROOT, until } from "../e2e/support/programs.js";
import { withScope } from "../e2e/support/scope.js";

const USER = 10001;
const endings = [];
const volume = folder();
chownSync(volume, USER, USER);

function run(container, command, env = {}) {
  const settings = Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${value}`]);
  const flags = ["--cap-drop", "ALL", "--volume", `${volume}:/var/lib/whytap`, ...settings];
  return launch("buildah", ["run", ...flags, container, "--", ...command], { input: "" });
}

/** The process that buildah has started, under helpers of its own. */
function programUnder(pid) {
  if (!readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("buildah")) return pid;
  const [child] = readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [],
  );
  return programUnder(Number(child));
}

/** Waits until `isHealthy`. At the scope's end it gets SIGTERM, and its result goes to `endings`. */
async function serve(scope, container, command, env, isHealthy) {
  const running = run(container, command, env);
  scope.after(async () => {
    if (!running.over) process.kill(programUnder(running.child.pid), "SIGTERM");
    endings.push(await running.ended);
  });
  await until(() => {
    assert.ok(!running.over, running.stderr);
    return isHealthy();
  }, `${command[0]} to be healthy`);
  console.log(`healthy: ${command.slice(0, 2).join(" ")}`);
}

const passes = (container, command, env) => async () =>
  (await run(container, command, env).ended).code === 0;

async function startBrowser(scope) {
  const address = await closedAddress();
  const port = address.split(":")[1];
  const image = readDockerfile("deploy/chromium.Dockerfile");
  const onLoopback = (words) =>
    words.map((word) => word.replace("0.0.0.0", "127.0.0.1").replace("4723", port));
  const isHealthy = passes("chromium", onLoopback(image.healthcheck));
  await serve(scope, "chromium", onLoopback(image.command), {}, isHealthy);

  const { devices } = JSON.parse(readFileSync(join(ROOT, "deploy/devices.json"), "utf8"));
  const device = devices.find(({ name }) => name === "chromium");
  device.appium = `http://${address}`;
  device.capabilities["appium:chromedriverPort"] = Number((await closedAddress()).split(":")[1]);
  device.capabilities["goog:chromeOptions"].args.push(
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  );
  return device;
}

await withScope(async (scope) => {
  const model = await startModel(scope, (view) =>
    view.all("checkbox", "Buy milk").length > 0
      ? finish()
      : type(view.find("field"), "Buy milk", { submit: true }),
  );
  const WHYTAP_DATABASE = await (await startPostgres(scope))();
  const [WHYTAP_CLOUD, page] = [await closedAddress(), await closedAddress()];
  const isCloudWell = passes("whytap", readDockerfile("deploy/Dockerfile").healthcheck, {
    WHYTAP_CLOUD,
  });
  console.log(assertExit(await run("whytap", ["host-agent", "--version"]).ended, 0).stdout.trim());

  const provision = ["provision", "tokens", "host-token", "operator-token"];
  assertExit(await run("whytap", provision, { WHYTAP_DATABASE }).ended, 0);
  const token = readFileSync(join(volume, "operator-token"), "utf8").trim();
  const serviceEnv = { ...model.env, WHYTAP_DATABASE, WHYTAP_LISTEN: WHYTAP_CLOUD };
  await serve(scope, "whytap", ["cloud-service", "serve"], serviceEnv, isCloudWell);

  const consoleEnv = { WHYTAP_CLOUD, WHYTAP_CONSOLE_LISTEN: page };
  const isConsoleWell = passes("whytap", ["cloud-console", "health", "--url", `http://${page}`]);
  await serve(scope, "whytap", ["cloud-console"], consoleEnv, isConsoleWell);
  await assertConsoleServes(page, token);

  const devices = [await startBrowser(scope)];
  writeFileSync(join(volume, "devices.json"), JSON.stringify({ devices }), { mode: 0o644 });
  const hostEnv = {
    WHYTAP_CLOUD,
    WHYTAP_TOKEN_FILE: "/var/lib/whytap/host-token",
    WHYTAP_DEVICES: "/var/lib/whytap/devices.json",
    WHYTAP_STATE_DIR: "/var/lib/whytap",
  };
  await serve(scope, "whytap", ["host-agent", "serve"], hostEnv, isCloudWell);

  const order = { goal: 'Add "Buy milk" to the todo list', labels: ["chromium"] };
  assert.deepEqual(await operator(WHYTAP_CLOUD, token).carryOut(order), {
    status: "TASK_STATUS_SUCCEEDED",
    tools: ["type_text", "finish"],
  });
});
for (const ending of endings) assertExit(ending, 0);
console.log("The task succeeded, and SIGTERM stopped each program.");
