// The real Appium server with its real UiAutomator2 and XCUITest drivers, and scripted phones for them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, openSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { file, folder, ROOT, until } from "../support/programs.js";
import { Phone } from "./phone.js";
import { reservePort } from "./sockets.js";
import { connectAndroid } from "./uiautomator2.js";
import { startUsbmuxd } from "./usbmuxd.js";
import { connectIphone } from "./webdriveragent.js";

const HERE = join(ROOT, "tests/e2e/native");
const BASE_PATH = "/wd/hub";

/** A folder in which Appium finds both drivers, and the Android driver finds the stand-in for adb. */
function makeHome() {
  const home = folder();
  const manifest = readFileSync(join(HERE, "package.json"), "utf8");
  writeFileSync(join(home, "package.json"), manifest);
  for (const name of ["node_modules", "platform-tools"]) mkdirSync(join(home, name));
  for (const name of Object.keys(JSON.parse(manifest).dependencies))
    symlinkSync(join(HERE, "node_modules", name), join(home, "node_modules", name));
  symlinkSync(join(HERE, "adb"), join(home, "platform-tools/adb"));
  return home;
}

/** Gives `{origin, url, log, newPhone}`; `url` ends in the base path. It stops when `scope` ends. */
export async function startAppium(scope) {
  const [home, phones, port] = [makeHome(), [], await reservePort(scope)];
  const logFile = join(home, "appium.log");
  const output = openSync(logFile, "a");
  const program = join(HERE, "node_modules/appium/index.js");
  const flags = ["--address", "127.0.0.1", "--port", port, "--base-path", BASE_PATH];
  const server = spawn(process.execPath, [program, ...flags, "--log-no-colors"], {
    cwd: home,
    detached: true,
    stdio: ["ignore", output, output],
    env: {
      HOME: home,
      APPIUM_HOME: home,
      ANDROID_HOME: home,
      TMPDIR: home,
      USBMUXD_SOCKET_ADDRESS: await startUsbmuxd(scope, phones),
      // With no other programs, the drivers' clean-up cannot find or end another's processes.
      PATH: join(ROOT, "scripts/device/shims"),
    },
  });
  const ended = once(server, "exit");
  const isRunning = () => server.exitCode === null && server.signalCode === null;
  const kill = () => isRunning() && process.kill(-server.pid, "SIGKILL");
  scope.after(() => kill() && ended);
  // In a process group of its own, the server does not get the terminal's Ctrl-C.
  process.on("exit", kill);
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

  const log = () => readFileSync(logFile, "utf8");
  await until(() => {
    assert.ok(isRunning(), log());
    return log().includes("listener started");
  }, "Appium");

  const origin = `http://127.0.0.1:${port}`;
  const url = origin + BASE_PATH;

  /** A scripted phone, with the `flags` that point host-agent at it. */
  async function newPhone(phoneScope, platformName, moreCapabilities) {
    const phone = new Phone(platformName, `scripted-${phones.length}`);
    phones.push(phone);
    const connect = phone.isAndroid ? connectAndroid : connectIphone;
    const capabilities = { ...(await connect(phoneScope, phone)), ...moreCapabilities };
    phone.capabilities = file("capabilities.json", JSON.stringify(capabilities));
    phone.flags = ["--appium", url, "--capabilities", phone.capabilities];
    return phone;
  }
  return { origin, url, log, newPhone };
}
