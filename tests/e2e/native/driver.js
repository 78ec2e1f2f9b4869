// A scripted Appium driver. It refuses any command, `mobile:` method, argument or log type that the
// platform's real driver does not declare, and plays the rest on the scripted phone.
import { appendFileSync } from "node:fs";
import { BaseDriver, errors, validateExecuteMethodParams } from "appium/driver.js";
import { Phone } from "./phone.js";
import { PLATFORMS } from "./platforms.js";
import { screenshot } from "./sources.js";

const ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf";

/** Follows one finger's W3C actions, and gives its strokes in points. */
function readStrokes(actions, unitsPerPoint) {
  const strokes = [];
  let [nowMs, movedMs, at] = [0, 0, undefined];
  for (const { type, duration = 0, x, y } of actions) {
    nowMs += duration;
    if (type === "pointerMove") {
      const next = { x: x / unitsPerPoint, y: y / unitsPerPoint };
      if (next.x === at?.x && next.y === at?.y) continue;
      const stroke = strokes.at(-1);
      if (stroke) stroke.holdMs ??= nowMs - duration - stroke.downMs;
      [at, movedMs] = [next, nowMs];
    } else if (type === "pointerDown" && at) strokes.push({ from: at, downMs: nowMs });
    else if (type === "pointerUp" && strokes.length > 0)
      Object.assign(strokes.at(-1), { to: at, upMs: nowMs, restMs: nowMs - movedMs });
    else if (type !== "pause") throw new errors.InvalidArgumentError(`${type} is out of place`);
  }
  if (!strokes.at(-1)?.to) throw new errors.InvalidArgumentError("the finger must press and lift");
  return strokes;
}

export class ScriptedDriver extends BaseDriver {
  /** `record` names a file, which gets a line of JSON for each call, refusal and effect. */
  desiredCapConstraints = { record: { presence: true, isString: true } };

  async createSession(...args) {
    const session = await super.createSession(...args);
    this.platform = PLATFORMS[this.caps.platformName.toLowerCase()];
    this.phone = new Phone((effect) => this.record({ effect }), this.caps.platformName);
    return session;
  }

  record(entry) {
    appendFileSync(this.caps.record, `${JSON.stringify(entry)}\n`);
  }

  refuse(error) {
    this.record({ refusal: error.message });
    throw error;
  }

  async executeCommand(command, ...args) {
    if (this.platform) {
      this.record({ command, args });
      if (!this.platform.real[command])
        this.refuse(new errors.NotYetImplementedError(`the real driver has no ${command}`));
    }
    return await super.executeCommand(command, ...args);
  }

  async execute(script, args) {
    const method = this.platform.real.constructor.executeMethodMap[script];
    if (!method) this.refuse(new errors.UnsupportedOperationError(`there is no ${script}`));
    try {
      validateExecuteMethodParams(args, method.params);
    } catch (error) {
      this.refuse(error);
    }
    // Appium drops a surplus argument without a word, which would hide a misspelt optional one.
    const { required = [], optional = [] } = method.params ?? {};
    const [given = {}] = args;
    const surplus = Object.keys(given).find((name) => ![...required, ...optional].includes(name));
    if (surplus) this.refuse(new errors.InvalidArgumentError(`${script} takes no ${surplus}`));

    const play = this.platform.mobile[script.replace("mobile: ", "")];
    if (!play) this.refuse(new errors.NotYetImplementedError(`${script} is not scripted`));
    return play(this.phone, given);
  }

  async getLog(type) {
    if (!this.platform.real.supportedLogTypes[type])
      this.refuse(new errors.UnknownError(`there is no log of type ${type}`));
    const lines = this.platform.logs[type](this.phone.log.splice(0));
    return lines.map((message) => ({ timestamp: 0, level: "ALL", message }));
  }

  async getPageSource() {
    this.phone.app.onRead?.();
    return this.platform.source(this.phone);
  }

  async getScreenshot() {
    return screenshot();
  }

  async performActions([finger, ...others]) {
    if (others.length > 0 || finger.parameters?.pointerType !== "touch")
      this.refuse(new errors.InvalidArgumentError("only one finger is scripted"));
    this.phone.touch(readStrokes(finger.actions, this.platform.unitsPerPoint));
  }

  async active() {
    if (!this.phone.focus) throw new errors.NoSuchElementError();
    return { [ELEMENT_KEY]: this.phone.focus.label };
  }

  async findElements(strategy, selector) {
    const found = this.phone.views.filter((view) => this.platform.finds(view, strategy, selector));
    return found.map(({ label }) => ({ [ELEMENT_KEY]: label }));
  }

  field(id) {
    const field = this.phone.views.find((view) => view.kind !== "text" && view.label === id);
    if (!field) throw new errors.StaleElementReferenceError();
    return field;
  }

  async getElementRect(id) {
    const [x, y, width, height] = this.field(id).rect.map((n) => n * this.platform.unitsPerPoint);
    return { x, y, width, height };
  }

  async clear(id) {
    this.field(id).value = "";
  }

  async setValue(text, id) {
    this.platform.setValue(this.phone, this.field(id), text);
  }

  dialog() {
    if (!this.phone.dialog) throw new errors.NoAlertOpenError();
    return this.phone.dialog;
  }

  async getAlertText() {
    return this.dialog().label;
  }

  async setAlertText(text) {
    this.phone.write(this.dialog().field, text);
  }

  async postAcceptAlert() {
    this.dialog();
    this.phone.answer(true);
  }

  async postDismissAlert() {
    this.dialog();
    this.phone.answer(false);
  }
}
