// A stand-in for UiAutomator2's server on the phone, which behaves as the source of 10.6.2 reads.
import { setTimeout as sleep } from "node:timers/promises";
import { startAdb } from "./adb.js";
import { KEYBOARD, PIXELS_PER_POINT, SCREEN } from "./phone.js";
import { commonRoutes, newServer, readStrokes, referenceTo, refusal } from "./server.js";
import { reservePort } from "./sockets.js";
import { ANDROID_CLASSES, androidSource, shownValue } from "./sources.js";

const DEFAULT_SETTINGS = { waitForIdleTimeout: 10_000, enableMultiWindows: false };
const WINDOW_TYPES = { application: 1, inputMethod: 2 };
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

function inPixels(rect) {
  const [x, y, width, height] = rect.map((points) => points * PIXELS_PER_POINT);
  return { x, y, width, height };
}

/** Knows the two tests that the agent's XPaths make: of the focus, and of a part of the class. */
function matchesXpath(phone, view, xpath) {
  const parts = [...xpath.matchAll(/contains\(@class, '(\w+)'\)/g)].map((match) => match[1]);
  if (xpath.includes("@focused='true'") && !phone.hasFocus(view)) return false;
  return !view.isCustom && parts.some((part) => ANDROID_CLASSES[view.kind].includes(part));
}

/** A number is a SeekBar's progress. A text joins what the field shows, even bullets. */
function setValue(phone, view, text) {
  if (view.kind === "slider") return phone.write(view, Number(text));
  if (view.kind !== "field") throw refusal("invalid element state", "Cannot set the element");
  phone.write(view, shownValue(view) + text);
  if (text.endsWith("\\n")) phone.press("enter");
}

function alertButtons(phone) {
  const alert = phone.prompt ?? phone.dialog;
  if (!alert) throw refusal("no such alert");
  return alert.children.filter((view) => view.kind === "button");
}

/** Goes by a word in a button's id, and failing that by its position. */
function answerAlert(phone, accept) {
  const buttons = alertButtons(phone);
  const id = accept ? /_allow_|button1/ : /_deny_|button2/;
  (buttons.find((button) => id.test(button.id)) ?? buttons[accept ? 1 : 0] ?? buttons[0]).onTap();
}

function routesOf(phone) {
  const idle = () => phone.isNeverIdle && sleep(phone.settings.waitForIdleTimeout);
  const { width, height } = inPixels(SCREEN);
  return {
    ...commonRoutes(phone, PIXELS_PER_POINT),
    "GET /status": () => ({ ready: true }),
    "GET /sessions": () => [],
    "POST /session"() {
      phone.settings = { ...DEFAULT_SETTINGS };
    },
    "GET /appium/device/pixel_ratio": () => PIXELS_PER_POINT,
    "GET /appium/device/system_bars": () => ({ statusBar: 141 }),
    "GET /appium/device/info": () => ({ apiVersion: "34", platformVersion: "14" }),
    "GET /window/current/size": () => ({ width, height }),
    async "GET /source"() {
      await idle();
      phone.app.onRead?.();
      return sleep(phone.sourceMs, androidSource(phone));
    },
    "POST /appium/list_windows": () => [
      ...(phone.keyboard ? [{ type: WINDOW_TYPES.inputMethod, rect: inPixels(KEYBOARD) }] : []),
      { type: WINDOW_TYPES.application, rect: inPixels(SCREEN) },
    ],
    "POST /actions": ({ actions }) =>
      phone.touch(readStrokes(actions, { unitsPerPoint: PIXELS_PER_POINT, pausesAreSilent: true })),
    // The first view that has the focus, which may be a container.
    async "GET /element/active"() {
      await idle();
      const view = phone.allViews.find((each) => phone.hasFocus(each));
      if (!view) throw refusal("no such element");
      return referenceTo(view);
    },
    async "POST /elements"({ selector }) {
      await idle();
      return phone.allViews.filter((view) => matchesXpath(phone, view, selector)).map(referenceTo);
    },
    "GET /element/E/attribute/class": (_, view) => ANDROID_CLASSES[view.kind],
    "POST /element/E/value": ({ text }, view) => setValue(phone, view, text),
    "POST /appium/device/press_keycode": ({ keycode }) => phone.press(KEYCODES[keycode]),
    "GET /alert/text": () => alertButtons(phone) && (phone.prompt ?? phone.dialog).label,
    "POST /alert/accept": () => answerAlert(phone, true),
    "POST /alert/dismiss": () => answerAlert(phone, false),
  };
}

/** Gives the capabilities with which the real driver reaches `phone`. */
export async function connectAndroid(scope, phone) {
  return {
    platformName: "Android",
    "appium:automationName": "UiAutomator2",
    "appium:udid": phone.udid,
    "appium:adbPort": await startAdb(scope, phone, newServer(scope, phone, routesOf(phone))),
    "appium:systemPort": await reservePort(scope),
    "appium:skipServerInstallation": true,
    "appium:skipDeviceInitialization": true,
    "appium:skipUnlock": true,
    "appium:noReset": true,
  };
}
