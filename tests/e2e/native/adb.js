// What the stand-in for adb answers: the commands that the UiAutomator2 driver runs.
import { readFileSync } from "node:fs";
import { INSTALLED } from "./app.js";
import { PERMISSION_CONTROLLER } from "./prompts.js";
import { ANY_PORT, serveSockets } from "./sockets.js";

const KEYS = { 4: "back", 111: "escape" };
const SERVER_LOG_LINES = 120;
const PROPERTIES = { "ro.build.version.sdk": "34", "ro.build.version.release": "14" };

/** Commands that the driver needs no output from, and that do nothing to the scripted phone. */
const QUIET = new RegExp(
  "^(start-server|push|wait-for-device|shell (settings|appops|mkdir|ime|ps|pgrep|pidof|\\[ -e|" +
    "am force-stop io\\.appium))",
);

/** adb joins its arguments for the phone's shell, so this is what a command gets for `word`. */
function throughShell(phone, word) {
  if (!/[\s;|<>()$`'"&\\]/.test(word.replace(/\\./g, ""))) return word.replace(/\\(.)/g, "$1");
  phone.note(`the shell misreads ${word}`);
  throw new Error("/system/bin/sh: syntax error");
}

function describePermissions({ permissions }) {
  const lines = Object.entries(permissions).map(([name, is]) => `    ${name}: granted=${is}`);
  return ["  runtime permissions:", ...lines].join("\n");
}

function changePermissions(phone, command) {
  for (const [, verb, app, name] of command.matchAll(/pm (grant|revoke) (\S+) ([\w.]+)/g)) {
    const isLost = phone.permissions[name] && verb === "revoke";
    phone.permissions[name] = verb === "grant";
    phone.note(`${verb} ${name}`);
    if (isLost) phone.terminate(app);
  }
}

/** Each is a pattern for the command, and a function of its groups that returns the output. */
const commandsOf = (phone, server) => [
  [/^devices/, () => `List of devices attached\n${phone.udid}\tdevice`],
  [/^forward tcp:(\d+) tcp:6790$/, (port) => server.listen(Number(port))],
  [/^forward --remove /, () => server.close()],
  [
    /^push (\S+) (\/sdcard\/.+)$/,
    (from, to) => phone.note(`push ${to} = ${readFileSync(from, "utf8")}`),
  ],
  [/^shell getprop (\S+)$/, (name) => PROPERTIES[name]],
  [/^shell echo (.*)$/, (text) => text],
  [/^shell dumpsys activity services/, () => "isForeground=true"],
  [/^shell am broadcast /, () => "Broadcast completed: result=-1"],
  [/^shell cmd package list packages/, () => INSTALLED.map((id) => `package:${id}`).join("\n")],
  [
    /^shell cmd package resolve-activity --brief (.+)$/,
    (id) => (INSTALLED.includes(throughShell(phone, id)) ? `${id}/.Main` : "No activity found"),
  ],
  [/^shell am start-activity .* -n (\S+)\/\.Main$/, (id) => phone.activate(id)],
  [/^shell am start -W -a \S+\.VIEW -d (.+)$/, (url) => phone.openUrl(throughShell(phone, url))],
  [/^shell am force-stop (test\..+)$/, (id) => void phone.terminate(throughShell(phone, id))],
  [/^shell pm clear (.+)$/, (id) => phone.clear(throughShell(phone, id))],
  [/^shell (pm (?:grant|revoke) .+)$/, (command) => changePermissions(phone, command)],
  [/^shell dumpsys package /, () => describePermissions(phone)],
  [
    /^shell am start-foreground-service -e longitude (\S+) -e latitude (\S+) /,
    (longitude, latitude) => phone.note(`location ${latitude}, ${longitude}`),
  ],
  [
    /^shell dumpsys activity processes$/,
    () => [...phone.running.keys()].map((id) => `ProcessRecord{a 4321:${id}/u0a1}`).join("\n"),
  ],
  [
    /^shell dumpsys window/,
    () => `mCurrentFocus=Window{1 u0 ${phone.prompt ? PERMISSION_CONTROLLER : phone.app.id}/.Main}`,
  ],
  [
    /^shell dumpsys input_method$/,
    () => `mInputShown=${phone.keyboard} mIsInputViewShown=${phone.keyboard}`,
  ],
  [/^shell input keyevent (\d+)$/, (keycode) => phone.press(KEYS[keycode])],
  [
    /^shell input text ''(.*)''$/,
    (text) => phone.write(phone.focus, phone.focus.value + throughShell(phone, text)),
  ],
  [QUIET, () => ""],
];

const logLine = (level, tag, message) =>
  `01-02 03:04:05.678  4321  4321 ${level} ${tag.padEnd(8)}: ${message}\n`;

/** The driver's server on the phone logs every request, also those that follow a crash. */
function streamLog(phone, socket) {
  socket.write(logLine("I", "logd", "ready"));
  phone.onLog = (lines) => {
    for (const { text, isCrash } of lines)
      socket.write(isCrash ? logLine("E", "AndroidRuntime", text) : logLine("I", "Notes", text));
    socket.write(logLine("I", "appium", "channel read: GET /source").repeat(SERVER_LOG_LINES));
  };
}

async function run(phone, server, command, socket) {
  if (/^logcat |^shell am instrument /.test(command)) {
    socket.write("0\n");
    if (command.startsWith("logcat")) streamLog(phone, socket);
    return;
  }
  const [pattern, play] = commandsOf(phone, server).find(([each]) => each.test(command)) ?? [];
  try {
    if (!play) throw phone.unscripted(`adb ${command}`);
    socket.end(`0\n${(await play(...pattern.exec(command).slice(1))) ?? ""}\n`);
  } catch (error) {
    socket.end(`1\n${error.message}\n`);
  }
}

/** Gives the port for `appium:adbPort`. `server` is the one that `adb forward` leads to. */
export async function startAdb(scope, phone, server) {
  const listener = await serveSockets(scope, ANY_PORT, (socket) => {
    let received = "";
    socket.setEncoding("utf8").on("data", (text) => {
      received += text;
      const [count, ...args] = received.split("\0").slice(0, -1);
      if (args.length === Number(count))
        run(phone, server, args.join(" ").replace(/^-s \S+ /, ""), socket);
    });
  });
  return listener.address().port;
}
