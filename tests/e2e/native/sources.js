// The scripted phone's screen, as UiAutomator2 and XCUITest describe one, and as a picture.
import { png } from "../support/png.js";
import { KEYBOARD, PIXELS_PER_POINT, SCREEN } from "./phone.js";
import { PERMISSION_CONTROLLER } from "./prompts.js";

const PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>\n';
const STATUS_BAR = [0, 0, 390, 47];
const BAR = [0, 47, 390, 44];
const TITLE = [120, 57, 150, 24];

function tag(name, attributes, children = []) {
  const quote = (value) => String(value).replace(/[&<>"\n]/g, (c) => `&#${c.charCodeAt(0)};`);
  const pairs = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}="${quote(value)}"`);
  return `<${name}${pairs.join("")}>\n${children.join("")}</${name}>\n`;
}

export const shownValue = ({ value = "", secure }) => (secure ? "•".repeat(value.length) : value);

export const ANDROID_CLASSES = {
  button: "android.widget.Button",
  dialog: "android.widget.LinearLayout",
  field: "android.widget.EditText",
  frame: "android.widget.FrameLayout",
  list: "androidx.recyclerview.widget.RecyclerView",
  slider: "android.widget.SeekBar",
  text: "android.widget.TextView",
  wheel: "android.widget.NumberPicker",
};

const frame = (rect, children, id) => ({ kind: "frame", rect, children, id });
const keysOf = (kind) =>
  [..."qwertyuiop"].map((label, at) => ({ kind, label, rect: [at * 39, 530, 39, 54] }));

/** The topmost first, or without `enableMultiWindows` only the one that has the focus. */
function androidWindows({ app, dialog, prompt, popup, keyboard, settings }) {
  const title = { kind: "text", label: app.page, rect: TITLE };
  const main = frame(SCREEN, [frame(BAR, [title], `${app.id}:id/toolbar`), ...app.views]);
  const focusable = [
    prompt && {
      ...frame(prompt.rect, [androidPanel(prompt, "permission_message", "grant_dialog")]),
      package: PERMISSION_CONTROLLER,
    },
    dialog && frame(dialog.rect, [androidPanel(dialog, "alertTitle", "parentPanel")]),
    main,
  ].filter(Boolean);
  if (!settings.enableMultiWindows) return focusable.slice(0, 1);

  const clock = { kind: "text", label: "9:41", rect: [20, 10, 50, 27] };
  const statusBar = frame(STATUS_BAR, [clock], "com.android.systemui:id/status_bar");
  const keys = frame(KEYBOARD, keysOf("button"), "android:id/inputArea");
  return [
    { ...frame(STATUS_BAR, [statusBar]), package: "com.android.systemui" },
    keyboard && { ...frame(SCREEN, [keys]), package: "com.google.android.inputmethod.latin" },
    popup,
    ...focusable,
  ].filter(Boolean);
}

export function androidSource(phone) {
  const { app } = phone;
  const node = (view, index, owner = view.package ?? app.id) => {
    const { kind, label = "", id, children = [] } = view;
    const [x, y, width, height] = view.rect.map((points) => points * PIXELS_PER_POINT);
    const isControl = kind === "field" || kind === "button";
    const isValued = kind === "slider" || kind === "wheel";
    const attributes = {
      index,
      package: owner,
      class: ANDROID_CLASSES[kind],
      text:
        { slider: Number(view.value).toFixed(1), wheel: "" }[kind] ?? (shownValue(view) || label),
      "content-desc": isValued ? label : undefined,
      "resource-id": id,
      checkable: false,
      checked: false,
      clickable: isControl,
      enabled: true,
      focusable: isControl,
      focused: phone.hasFocus(view),
      "long-clickable": kind === "field",
      password: Boolean(view.secure),
      scrollable: kind === "list",
      selected: false,
      bounds: `[${x},${y}][${x + width},${y + height}]`,
      displayed: true,
      hint: kind === "field" ? label : undefined,
      "showing-hint": kind === "field" && !view.value,
    };
    return tag(
      ANDROID_CLASSES[kind],
      attributes,
      children.map((child, at) => node(child, at, owner)),
    );
  };
  const windows = androidWindows(phone).map((window, at) => node(window, at));
  const [, , width, height] = SCREEN.map((points) => points * PIXELS_PER_POINT);
  const root = { index: 0, class: "hierarchy", rotation: 0, width, height };
  const toast = { class: "android.widget.Toast", package: "com.android.settings", text: app.toast };
  return PROLOGUE + tag("hierarchy", root, [...windows, app.toast ? tag(toast.class, toast) : ""]);
}

function androidPanel({ label, rect, children }, titleId, panelId) {
  const title = { kind: "text", id: `android:id/${titleId}`, label, rect: [60, 235, 270, 30] };
  return { kind: "dialog", id: `android:id/${panelId}`, rect, children: [title, ...children] };
}

export const IOS_TYPES = {
  button: "Button",
  dialog: "Alert",
  field: "TextField",
  list: "Table",
  frame: "Other",
  slider: "Slider",
  stepper: "Stepper",
  text: "StaticText",
  wheel: "PickerWheel",
};

/**
 * Says nothing of the focus, and gives an empty field its placeholder as a value. A prompt belongs
 * to the home screen's app.
 */
export function iosSource({ app, dialog, prompt, focus, keyboard, settings }, showsPrompt) {
  const node = (view, index, depth) => {
    const { kind, label, name = label, bundleId, children = [] } = view;
    const [x, y, width, height] = view.rect;
    const type = `XCUIElementType${view.secure ? "SecureTextField" : (IOS_TYPES[kind] ?? kind)}`;
    const texts =
      kind === "field"
        ? { value: shownValue(view) || label, label: "", placeholderValue: label }
        : { value: { text: label, slider: `${view.value}%` }[kind] ?? view.value, name, label };
    const state = { enabled: true, visible: true, accessible: children.length === 0 };
    const attributes = { type, ...texts, ...state, x, y, width, height, index, bundleId };
    const shown = depth < settings.snapshotMaxDepth ? children : [];
    return tag(
      type,
      attributes,
      shown.map((child, at) => node(child, at, depth + 1)),
    );
  };
  const title = { kind: "text", label: app.page, rect: TITLE };
  const bar = { kind: "NavigationBar", name: app.page, rect: BAR, children: [title] };
  const keys = [
    ...keysOf("Key"),
    { kind: "button", label: focus?.returnKey ?? "return", rect: [290, 700, 100, 54] },
  ];
  const appWindows = [
    [bar, ...app.views],
    dialog && [dialog],
    keyboard && [{ kind: "Keyboard", rect: KEYBOARD, children: keys }],
  ];
  const [bundleId, windows] =
    prompt && showsPrompt ? ["com.apple.springboard", [[prompt]]] : [app.id, appWindows];
  const application = {
    kind: "Application",
    label: bundleId.split(".").at(-1),
    bundleId,
    rect: SCREEN,
    children: windows
      .filter(Boolean)
      .map((children) => ({ kind: "Window", rect: SCREEN, children })),
  };
  return PROLOGUE + tag("AppiumAUT", {}, [node(application, 0, 1)]);
}

let picture;

/** A grey PNG of the screen's size in pixels, in base64. */
export function screenshot() {
  const [, , width, height] = SCREEN.map((points) => points * PIXELS_PER_POINT);
  const row = Buffer.alloc(width, 0xcc);
  picture ??= png(width, height, () => row).toString("base64");
  return picture;
}
