// A stand-in for WebDriverAgent on an iPhone, which behaves as the source of 16.12.9 reads.
import { setTimeout as sleep } from "node:timers/promises";
import { commonRoutes, newServer, readStrokes, referenceTo, refusal } from "./server.js";
import { reservePort } from "./sockets.js";
import { IOS_TYPES, iosSource } from "./sources.js";

const DEFAULT_SETTINGS = {
  waitForIdleTimeout: 10,
  animationCoolOffTimeout: 2,
  respectSystemAlerts: false,
  snapshotMaxDepth: 50,
};

/**
 * A slider takes a fraction of its track, and a wheel one of its options. Any other text is typed,
 * so a line break is the return key, and keys follow the focus.
 */
function setValue(phone, view, text) {
  if (view.kind === "slider") return phone.write(view, Math.round(100 * text));
  if (view.kind === "wheel" && !view.options.includes(text))
    throw new Error(`no such value; the possible values are ${view.options.join(", ")}`);
  if (view.kind === "wheel") return phone.write(view, text);
  const [typed, ...rest] = text.split("\n");
  if (view.onInput) for (const key of typed) phone.write(phone.focus, key);
  else if (typed) phone.write(view, (view.value ?? "") + typed);
  if (rest.length > 0) phone.press("enter");
}

/** An iPhone's keyboard has no key that only closes it. */
function dismissKeyboard(phone, keyNames) {
  if (!phone.keyboard) return;
  if (!keyNames.includes(phone.focus.returnKey ?? "return"))
    throw refusal("invalid element state", "Did not know how to dismiss the keyboard");
  phone.press("enter");
}

function openAlert(phone) {
  const alert = phone.prompt ?? phone.dialog;
  if (!alert) throw refusal("no such alert", "No alert is open");
  return alert;
}

const alertButtons = (phone) => openAlert(phone).children.filter((view) => view.kind === "button");

/** With no name, it goes by the position alone. */
function answerAlert(phone, name, position) {
  const buttons = alertButtons(phone);
  const button = name ? buttons.find((each) => each.label === name) : buttons.at(position);
  if (!button) throw refusal("invalid element state", `Failed to find button '${name}'`);
  button.onTap();
}

function routesOf(phone) {
  // The app that the session's `bundleId` names.
  let tested = {};
  const coolOff = () => phone.isNeverIdle && sleep(phone.settings.animationCoolOffTimeout * 1000);
  const idle = () => phone.isNeverIdle && sleep(phone.settings.waitForIdleTimeout * 1000);
  const needApp = () => {
    if (!tested.isExpectedToRun || phone.running.has(tested.id)) return;
    const app = `The application under test with bundle id '${tested.id}'`;
    throw refusal("invalid element state", `${app} is not running, possibly crashed`);
  };
  return {
    ...commonRoutes(phone, 1),
    "GET /status": () => ({ ready: true, build: { version: "16.12.9" } }),
    "POST /session"({ capabilities }) {
      const { bundleId, waitForIdleTimeout = 10 } = capabilities.firstMatch[0];
      phone.settings = { ...DEFAULT_SETTINGS, waitForIdleTimeout };
      tested = { id: bundleId, isExpectedToRun: Boolean(bundleId) };
      if (bundleId) phone.show(bundleId);
    },
    async "GET /source"() {
      needApp();
      await coolOff();
      phone.app.onRead?.();
      const showsPrompt = tested.id !== phone.app.id || phone.settings.respectSystemAlerts;
      return sleep(phone.sourceMs, iosSource(phone, showsPrompt));
    },
    async "POST /actions"({ actions }) {
      needApp();
      await idle();
      await phone.touch(readStrokes(actions, { unitsPerPoint: 1 }));
      await coolOff();
    },
    "GET /element/active"() {
      if (!phone.focus) throw refusal("no such element");
      return referenceTo(phone.focus);
    },
    "POST /elements": ({ value }) =>
      phone.views
        .filter(({ kind, isCustom }) => !isCustom && value === `XCUIElementType${IOS_TYPES[kind]}`)
        .map(referenceTo),
    async "POST /element/E/value"({ value }, view) {
      await idle();
      setValue(phone, view, value.join(""));
    },
    "POST /wda/keyboard/dismiss": ({ keyNames }) => dismissKeyboard(phone, keyNames),
    "POST /wda/pressButton": ({ name }) => phone.press(name),
    "POST /wda/apps/activate": ({ bundleId }) => phone.activate(bundleId),
    "POST /wda/apps/state": ({ bundleId }) => phone.stateOf(bundleId),
    "POST /wda/apps/terminate"({ bundleId }) {
      if (bundleId === tested.id) tested.isExpectedToRun = false;
      return phone.running.has(bundleId) && phone.terminate(bundleId);
    },
    "POST /url": ({ url }) => phone.openUrl(url),
    "POST /wda/simulatedLocation": ({ latitude, longitude }) =>
      phone.note(`location ${latitude}, ${longitude}`),
    "GET /alert/text": () => openAlert(phone).label,
    "POST /alert/text": ({ value }) => phone.write(openAlert(phone).field, value),
    "GET /wda/alert/buttons": () => alertButtons(phone).map((button) => button.label),
    "POST /alert/accept": ({ name }) => answerAlert(phone, name, -1),
    "POST /alert/dismiss": ({ name }) => answerAlert(phone, name, 0),
  };
}

/** Gives the capabilities with which the real driver reaches `phone`. */
export async function connectIphone(scope, phone) {
  const port = await newServer(scope, phone, routesOf(phone)).listen(0);
  return {
    platformName: "iOS",
    "appium:automationName": "XCUITest",
    "appium:udid": phone.udid,
    // From 18, the driver looks for a tunnel to the phone in place of usbmuxd.
    "appium:platformVersion": "17.5",
    "appium:webDriverAgentUrl": `http://127.0.0.1:${port}`,
    // The driver would otherwise try the fixed port 9100.
    "appium:mjpegServerPort": await reservePort(scope),
    "appium:noReset": true,
  };
}
