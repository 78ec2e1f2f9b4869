// How the real drivers differ. `real` is an idle instance of one, whose tables say what may be
// called; `mobile` has the `mobile:` methods that the scripted phone plays.
import { AndroidUiautomator2Driver } from "appium-uiautomator2-driver";
import { XCUITestDriver } from "appium-xcuitest-driver";
import { PIXELS_PER_POINT } from "./phone.js";
import { ANDROID_CLASSES, androidSource, IOS_TYPES, iosSource, shownValue } from "./sources.js";

const KEYCODES = {
  3: "home",
  4: "back",
  19: "up",
  20: "down",
  21: "left",
  22: "right",
  61: "tab",
  66: "enter",
  67: "backspace",
};
const SERVER_LOG_LINES = 120;

/** UiAutomator2 puts these in a command for the phone's shell, and escapes only ampersands. */
function throughShell(phone, word) {
  if (!/[\s;|<>()$`'"\\]/.test(word)) return word;
  phone.note(`the shell misreads ${word}`);
  throw new Error("/system/bin/sh: syntax error");
}

const logcatLine = (tag, message) =>
  `01-02 03:04:05.678  4321  4321 I ${tag.padEnd(8)}: ${message}`;

const android = {
  real: new AndroidUiautomator2Driver(),
  unitsPerPoint: PIXELS_PER_POINT,
  source: androidSource,

  // The driver's server on the phone logs every request, also those that follow a crash.
  logs: {
    logcat: (lines) => [
      ...lines.map((line) => logcatLine("Notes", line)),
      ...Array(SERVER_LOG_LINES).fill(logcatLine("appium", "channel read: GET /source")),
    ],
  },

  finds({ kind, isCustom }, strategy, xpath) {
    const parts = [...xpath.matchAll(/contains\(@class, '(\w+)'\)/g)].map((match) => match[1]);
    return (
      strategy === "xpath" &&
      !isCustom &&
      parts.some((part) => ANDROID_CLASSES[kind].includes(part))
    );
  },

  // A number is a SeekBar's progress. A text joins what the field shows, even bullets.
  setValue(phone, field, text) {
    if (field.kind === "slider") return phone.write(field, Number(text));
    phone.write(field, shownValue(field) + text);
    if (text.endsWith("\\n")) phone.press("enter");
  },

  mobile: {
    activateApp: (phone, { appId }) => phone.activate(throughShell(phone, appId)),
    terminateApp: (phone, { appId }) => phone.terminate(throughShell(phone, appId)),
    queryAppState: (phone, { appId }) => phone.stateOf(appId),
    deepLink: (phone, { url }) => phone.openUrl(throughShell(phone, url)),
    pressKey: (phone, { keycode }) => phone.press(KEYCODES[keycode]),
    type: (phone, { text }) => phone.write(phone.focus, phone.focus.value + text),
    pushFile(phone, { remotePath, payload }) {
      phone.note(`push ${throughShell(phone, remotePath)} = ${atob(payload)}`);
    },
    isKeyboardShown: (phone) => phone.keyboard,
    hideKeyboard(phone) {
      if (!phone.keyboard) return false;
      phone.note("hide the keyboard");
      phone.keyboard = false;
      return true;
    },
  },
};

const ios = {
  real: new XCUITestDriver({}),
  unitsPerPoint: 1,
  source: iosSource,
  logs: { syslog: (lines) => lines.map((line) => `Jan  2 03:04:05 iPhone Notes[4321]: ${line}`) },

  finds: ({ kind, isCustom }, strategy, name) =>
    strategy === "class name" && !isCustom && name === `XCUIElementType${IOS_TYPES[kind]}`,

  // A slider takes a fraction of its track, and a wheel one of its options. Any other text is typed,
  // so a line break is the return key, and keys follow the focus.
  setValue(phone, field, text) {
    if (field.kind === "slider") return phone.write(field, Math.round(100 * text));
    if (field.kind === "wheel" && !field.options.includes(text))
      throw new Error(`no such value; the possible values are ${field.options.join(", ")}`);
    if (field.kind === "wheel") return phone.write(field, text);
    const [typed, ...rest] = text.split("\n");
    if (field.onInput) for (const key of typed) phone.write(phone.focus, key);
    else if (typed) phone.write(field, (field.value ?? "") + typed);
    if (rest.length > 0) phone.press("enter");
  },

  mobile: {
    activateApp: (phone, { bundleId }) => phone.activate(bundleId),
    terminateApp: (phone, { bundleId }) => phone.terminate(bundleId),
    queryAppState: (phone, { bundleId }) => phone.stateOf(bundleId),
    deepLink: (phone, { url }) => phone.openUrl(url),
    pushFile: (phone, { remotePath, payload }) =>
      phone.note(`push ${remotePath} = ${atob(payload)}`),
    pressButton: (phone, { name }) => phone.press(name),
    isKeyboardShown: (phone) => phone.keyboard,
    // An iPhone's keyboard has no key that only closes it. The driver presses "done", if it is there.
    hideKeyboard(phone, { keys = [] }) {
      if (!phone.keyboard) return;
      if (![...keys, "done"].includes(phone.focus.returnKey ?? "return"))
        throw new Error("no way to dismiss the keyboard");
      phone.press("enter");
    },
  },
};

export const PLATFORMS = { android, ios };
