// A scripted phone of 390 by 844 points: touches, a keyboard, dialogs and the life of its apps.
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
  log = [];
  keyboard = false;

  /** `note` is told, in words, of all that happens to the phone. */
  constructor(note, platformName) {
    this.isAndroid = platformName === "Android";
    this.note = note;
    this.show(HOME);
  }

  get views() {
    return this.dialog?.children ?? this.app.views;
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

  crash(reason) {
    for (let count = 1; count <= 150; count++) this.log.push(`synced item ${count}`);
    this.log.push(`FATAL EXCEPTION: ${reason}`);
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
    const answer = (label, x) => ({ kind: "button", label, rect: [x, 340, 120, 40] });
    const children = [field, answer("Cancel", 60), answer("OK", 210)];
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
    this.note(`key ${key}`);
    const { focus } = this;
    const fields = this.views.filter((view) => view.kind === "field");
    if (key === "home") this.show(HOME);
    else if (key === "back" && this.keyboard) this.keyboard = false;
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
  touch(strokes) {
    const [first, second] = strokes;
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
    return this.views
      .flatMap((each) => [each, ...(each.children ?? [])])
      .findLast((each) => holds(each.rect, point));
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
