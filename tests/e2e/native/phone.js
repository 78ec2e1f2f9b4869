// A scripted phone of 390 by 844 points: touches, a keyboard, dialogs and the life of its apps.
import { setTimeout as sleep } from "node:timers/promises";
import { HOME, NOTES, startApp } from "./app.js";
import { CONTROLS } from "./controls.js";

export const SCREEN = [0, 0, 390, 844];
export const KEYBOARD = [0, 520, 390, 324];
export const PIXELS_PER_POINT = 3;

const LONG_PRESS_MS = 500;
const DOUBLE_TAP_MS = { least: 40, most: 300 };
const MOMENTUM = 2;
const APP_STATE = { missing: 0, stopped: 1, background: 3, foreground: 4 };

const holds = ([left, top, width, height], { x, y }) =>
  x >= left && x < left + width && y >= top && y < top + height;

export class Phone {
  running = new Map();
  keyboard = false;
  permissions = { "android.permission.CAMERA": false };

  // What has happened to it, in words; where each touch began; what its server was asked; and the
  // commands that no stand-in knows.
  effects = [];
  touches = [];
  requests = [];
  unscriptedCommands = [];

  // How slow it is. Only the benchmarks change these.
  isNeverIdle = false;
  sourceMs = 0;
  screenshotMs = 0;
  takesTimeToTouch = false;

  constructor(platformName, udid) {
    Object.assign(this, { platformName, udid, isAndroid: platformName === "Android" });
    this.show(HOME);
  }

  get views() {
    const modal = this.prompt ?? this.dialog;
    return modal?.children ?? [...this.app.views, ...(this.popup ? [this.popup] : [])];
  }

  /** With their children, in the order in which they are drawn. */
  get allViews() {
    return this.views.flatMap((view) => [view, ...(view.children ?? [])]);
  }

  note(effect) {
    this.effects.push(effect);
  }

  unscripted(command) {
    this.unscriptedCommands.push(command);
    return new Error(`${command} is not scripted`);
  }

  log(texts, isCrash = false) {
    this.onLog?.(texts.map((text) => ({ text, isCrash })));
  }

  /** A web view says that it has the focus while a field in it does. */
  hasFocus(view) {
    return view === this.focus || Boolean(view.isWebView && view.children.includes(this.focus));
  }

  show(id) {
    const app = this.running.get(id) ?? startApp(id, this);
    if (!app) throw new Error(`${id} is not installed`);
    this.running.set(id, app);
    this.app = app;
    this.blur();
  }

  activate(id) {
    this.show(id);
    this.note(`activate ${id}`);
  }

  terminate(id) {
    this.note(`terminate ${id}`);
    if (this.app.id === id) this.show(HOME);
    return this.running.delete(id);
  }

  clear(id) {
    this.note(`clear ${id}`);
    this.running.delete(id);
    if (this.app.id === id) this.show(HOME);
  }

  /** The system logs much after a crash. */
  crash(reason) {
    const chatter = (text) => Array.from({ length: 150 }, (_, at) => `${text} ${at + 1}`);
    const uncaught = "*** Terminating app due to uncaught exception";
    this.log(chatter("synced item"));
    this.log([`${this.isAndroid ? "FATAL EXCEPTION" : uncaught}: ${reason}`], true);
    this.log(chatter("released resource"));
    // The log reaches Appium by a connection of its own, so replies wait for it to get ahead.
    this.stall = sleep(3000);
    this.running.delete(this.app.id);
    this.show(HOME);
  }

  stateOf(id) {
    if (this.app.id === id) return APP_STATE.foreground;
    if (this.running.has(id)) return APP_STATE.background;
    return startApp(id, this) ? APP_STATE.stopped : APP_STATE.missing;
  }

  openUrl(url) {
    const id = { "notes:": NOTES, "controls:": CONTROLS }[/^\w+:/.exec(url)];
    if (!id) throw new Error(`no app opens ${url}`);
    this.note(`open ${url}`);
    this.show(id);
    this.app.open(url);
  }

  ask(title, field) {
    const answer = (label, x, accept) => ({
      kind: "button",
      label,
      id: `android:id/button${accept ? 1 : 2}`,
      rect: [x, 340, 120, 40],
      onTap: () => this.answer(accept),
    });
    const children = [field, answer("Cancel", 60, false), answer("OK", 210, true)];
    this.dialog = { kind: "dialog", label: title, rect: [40, 220, 310, 180], field, children };
    this.blur();
  }

  answer(accept) {
    this.note(accept ? `accept ${this.dialog.field.value}` : "dismiss");
    this.dialog = undefined;
    this.blur();
  }

  blur() {
    this.focus = undefined;
    this.keyboard = false;
  }

  write(field, value) {
    field.value = field.mangle?.(value) ?? value;
    this.note(`${field.label} = ${field.value}`);
    field.onInput?.();
  }

  press(key) {
    if (key === "back" && this.keyboard) {
      this.keyboard = false;
      return this.note("hide the keyboard");
    }
    this.note(`key ${key}`);
    const { focus } = this;
    const fields = this.views.filter((view) => view.kind === "field");
    if (key === "home") this.show(HOME);
    else if (key === "escape" && this.dialog) this.answer(false);
    else if (key === "back") this.app.back?.();
    else if (key === "tab") this.focus = fields[fields.indexOf(focus) + 1];
    else if (key === "backspace" && focus) this.write(focus, focus.value.slice(0, -1));
    else if (key === "enter" && focus) {
      this.app.submit(focus);
      this.blur();
    }
  }

  /**
   * Each stroke is `{from, to, downMs, upMs, holdMs, restMs}`. The last two are how long the finger
   * was still after it pressed, and before it lifted.
   */
  async touch(strokes) {
    const [first, second] = strokes;
    this.touches.push([first.from.x, first.from.y]);
    if (this.takesTimeToTouch) await sleep(strokes.at(-1).upMs);
    if (strokes.some(({ from, to }) => !holds(SCREEN, from) || !holds(SCREEN, to)))
      return this.note("touch off the screen");
    if (this.keyboard && strokes.some(({ from }) => holds(KEYBOARD, from)))
      return this.note("touch on the keyboard");
    if (first.from.x !== first.to.x || first.from.y !== first.to.y) return this.drag(first);
    const gapMs = second && second.downMs - first.upMs;
    if (gapMs >= DOUBLE_TAP_MS.least && gapMs <= DOUBLE_TAP_MS.most)
      return this.tap("double tap", first.from);
    for (const { from, downMs, upMs } of strokes)
      this.tap(upMs - downMs >= LONG_PRESS_MS ? "long press" : "tap", from);
  }

  /** The view that is drawn last at a point takes the touch. */
  viewAt(point) {
    return this.allViews.findLast((each) => holds(each.rect, point));
  }

  tap(gesture, point) {
    const view = this.viewAt(point);
    this.note(`${gesture} ${view?.label ?? "nothing"}`);
    view?.onTap?.(gesture);
    if (view?.kind !== "field" || view.refusesFocus) return;
    this.focus = view;
    this.keyboard = true;
  }

  drag({ from, to, holdMs, restMs }) {
    const touched = this.viewAt(from);
    if (touched?.isCover) return this.note(`drag on ${touched.label}`);
    if (touched?.onDrop && holdMs >= LONG_PRESS_MS) return touched.onDrop(this.viewAt(to));
    if (touched?.onSlide) return touched.onSlide(to);
    const [right, down] = [to.x - from.x, to.y - from.y];
    const direction = down ? ["up", "down"][+(down > 0)] : ["left", "right"][+(right > 0)];
    this.note(`${restMs > 0 ? "drag" : "fling"} ${direction}`);
    const list = this.views.find((view) => view.onDrag && holds(view.rect, from));
    list?.onDrag(restMs > 0 ? down : down * MOMENTUM);
  }
}
