// The scripted phone's screen, as UiAutomator2 and XCUITest describe one, and as a picture.
import { png } from "../support/png.js";
import { KEYBOARD, PIXELS_PER_POINT, SCREEN } from "./phone.js";

const PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>\n';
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

/** Holds the window that has the focus, and so neither the keyboard nor what a dialog hides. */
export function androidSource({ app, dialog, focus }) {
  const node = (view, index) => {
    const { kind, label = "", id, children = [] } = view;
    const [x, y, width, height] = view.rect.map((points) => points * PIXELS_PER_POINT);
    const isControl = kind === "field" || kind === "button";
    const isValued = kind === "slider" || kind === "wheel";
    const attributes = {
      index,
      package: app.id,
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
      focused: view === focus,
      "long-clickable": kind === "field",
      password: Boolean(view.secure),
      scrollable: kind === "list",
      selected: false,
      bounds: `[${x},${y}][${x + width},${y + height}]`,
      displayed: true,
      hint: kind === "field" ? label : undefined,
      "showing-hint": kind === "field" && !view.value,
    };
    return tag(ANDROID_CLASSES[kind], attributes, children.map(node));
  };
  const title = { kind: "text", label: app.page, rect: TITLE };
  const bar = { kind: "frame", id: `${app.id}:id/toolbar`, rect: BAR, children: [title] };
  const window = dialog
    ? { kind: "frame", rect: dialog.rect, children: [androidPanel(dialog)] }
    : { kind: "frame", rect: SCREEN, children: [bar, ...app.views] };
  const [, , width, height] = SCREEN.map((points) => points * PIXELS_PER_POINT);
  const root = { index: 0, class: "hierarchy", rotation: 0, width, height };
  const toast = { class: "android.widget.Toast", package: "com.android.settings", text: app.toast };
  return (
    PROLOGUE + tag("hierarchy", root, [node(window, 0), app.toast ? tag(toast.class, toast) : ""])
  );
}

function androidPanel({ label, rect, children }) {
  const title = { kind: "text", id: "android:id/alertTitle", label, rect: [60, 235, 270, 30] };
  return { kind: "dialog", id: "android:id/parentPanel", rect, children: [title, ...children] };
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

/** Says nothing of the focus, and gives an empty field its placeholder as a value. */
export function iosSource({ app, dialog, focus, keyboard }) {
  const node = (view, index) => {
    const { kind, label, name = label, bundleId, children = [] } = view;
    const [x, y, width, height] = view.rect;
    const type = `XCUIElementType${view.secure ? "SecureTextField" : (IOS_TYPES[kind] ?? kind)}`;
    const texts =
      kind === "field"
        ? { value: shownValue(view) || label, label: "", placeholderValue: label }
        : { value: { text: label, slider: `${view.value}%` }[kind] ?? view.value, name, label };
    const state = { enabled: true, visible: true, accessible: children.length === 0 };
    const attributes = { type, ...texts, ...state, x, y, width, height, index, bundleId };
    return tag(type, attributes, children.map(node));
  };
  const title = { kind: "text", label: app.page, rect: TITLE };
  const bar = { kind: "NavigationBar", name: app.page, rect: BAR, children: [title] };
  const keys = [
    ...[..."qwertyuiop"].map((label, at) => ({ kind: "Key", label, rect: [at * 39, 530, 39, 54] })),
    { kind: "button", label: focus?.returnKey ?? "return", rect: [290, 700, 100, 54] },
  ];
  const windows = [
    [bar, ...app.views],
    dialog && [dialog],
    keyboard && [{ kind: "Keyboard", rect: KEYBOARD, children: keys }],
  ];
  const application = {
    kind: "Application",
    label: app.id.split(".").at(-1),
    bundleId: app.id,
    rect: SCREEN,
    children: windows
      .filter(Boolean)
      .map((children) => ({ kind: "Window", rect: SCREEN, children })),
  };
  return PROLOGUE + tag("AppiumAUT", {}, [node(application, 0)]);
}

/** A grey PNG of the screen's size in pixels, in base64. */
export function screenshot() {
  const [, , width, height] = SCREEN.map((points) => points * PIXELS_PER_POINT);
  const row = Buffer.alloc(width, 0xcc);
  return png(width, height, () => row).toString("base64");
}
