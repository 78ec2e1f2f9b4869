// The moves that a job's plan is made of. Each is a generator that takes what the prompt shows,
// yields tool calls, and is given the prompt that follows each. It throws where a person would be stuck.
import { act, tap as tapElement, type as typeInto } from "../e2e/support/model.js";
import { find } from "./find.js";

const MOST_TRIES = 15;

/** Marks a call as the one that completes its move. */
export const last = (call) => ({ ...call, completes: true });

export function needTool(view, tool) {
  if (!view.tools[tool]) throw new Error(`${tool} is not offered`);
}

const scrollingArea = (view) => view.elements.find((each) => each.state.includes("scrollable"));

function scrollCall(view, direction) {
  const pageCan = new RegExp(`^The page can scroll .*${direction}`, "m").test(view.screen);
  if (pageCan) return act("scroll", { direction });
  const area = scrollingArea(view);
  return area && act("scroll", { direction, element: area.id });
}

/** Scrolls one way, showing `look` each screen, until it gives something or the end has come. */
export function* scrollUntil(view, direction, look) {
  for (let tries = 0; tries < MOST_TRIES && !look(view); tries++) {
    const call = scrollCall(view, direction);
    if (!call) break;
    const before = view.screen;
    view = yield { ...call, mayFail: true };
    if (view.screen === before) break;
  }
  return view;
}

/** Gives `[element, view]`. It looks below, then above, and then waits once for a slow screen. */
export function* locate(view, target) {
  const look = (each) => find(each, target);
  view = yield* scrollUntil(view, "down", look);
  view = yield* scrollUntil(view, "up", look);
  if (!look(view)) view = yield act("wait", { seconds: 2 });
  if (!look(view)) throw new Error(`nothing is listed like ${describe(target)}`);
  return [look(view), view];
}

const describe = (target) =>
  JSON.stringify(target, (_, value) => (value instanceof RegExp ? String(value) : value));

/** Finds the target, and makes one call on it. */
export const on = (target, makeCall) =>
  function* (view) {
    const [element, seen] = yield* locate(view, target);
    yield last(makeCall(element, seen));
  };

export const field = (label) => ({ role: "field", label });

export const tap = (label, more) => on({ label, ...more }, (element) => tapElement(element));

export const type = (label, text, args) =>
  on(field(label), (element) => typeInto(element, text, args));

export const tick = (name) => tap(/^(?!Select all)/, { role: "checkbox", near: name });
export const typeAfter = (caption, text) =>
  on({ role: "field", after: caption }, (element) => typeInto(element, text));
export const typeNear = (name, text) =>
  on({ role: "field", near: name }, (element) => typeInto(element, text));

export const scrollTo =
  (label, direction = "down") =>
  (view) =>
    scrollUntil(view, direction, (each) => find(each, { label }));

export const search = (label, text) => type(label, text, { submit: true });

export const select = (label, option) =>
  on({ role: "select", label }, ({ id }) => act("select_option", { element: id, option }));

export const swipe = (label, direction) =>
  on({ label }, ({ id }) => act("swipe", { element: id, direction }));

export const setValue = (target, value) =>
  function* (view) {
    needTool(view, "set_value");
    yield* on(target, ({ id }) => act("set_value", { element: id, value }))(view);
  };

export const upload = (label, file) =>
  function* (view) {
    needTool(view, "upload_file");
    yield* on({ label }, ({ id }) => act("upload_file", { element: id, file }))(view);
  };

/** The handle that follows a list's item, or the item itself if none is listed. */
function handleOf(view, name) {
  const item = find(view, { label: name });
  if (!item) throw new Error(`nothing is listed like "${name}"`);
  const next = view.elements.find(({ id }) => id === item.id + 1);
  return next && /^$|reorder|sort|drag|handle/i.test(next.label ?? "") ? next : item;
}

export const dragToTop = (name, topName) =>
  function* (view) {
    needTool(view, "drag");
    const [element, to_element] = [name, topName].map((each) => handleOf(view, each).id);
    yield last(act("drag", { element, to_element }));
  };

/** Sets a wheel. With no tool for that, it taps the wheel's last entry until the wanted one shows. */
export const turnWheel = (label, entries, value) =>
  function* (view) {
    const wheel =
      find(view, { role: "picker", label }) ?? (label && find(view, { role: "slider", label }));
    if (wheel && view.tools.set_value) {
      yield last(act("set_value", { element: wheel.id, value }));
      return;
    }
    for (let tries = 0; tries < MOST_TRIES && !find(view, { label: value }); tries++) {
      const lowest = view.elements.findLast((each) => entries.includes(each.label));
      if (!lowest) throw new Error("the wheel cannot be set, and its entries are not listed");
      view = yield tapElement(lowest);
    }
    yield* tap(value)(view);
  };

export const accept = () =>
  function* () {
    yield last(act("answer_dialog", { accept: true }));
  };

/** Takes a note of the text on the screen that matches. */
export const note = (pattern) =>
  function* (view) {
    view = yield* scrollUntil(view, "down", ({ screen }) => pattern.test(screen));
    const [text] = pattern.exec(view.screen) ?? [];
    if (!text) throw new Error(`nothing is listed like ${pattern}`);
    yield last(act("remember", { note: text }));
  };

/** Types what the prompt's notes, or its earlier steps, have that matches. */
export const typeNoted = (label, pattern) =>
  on(field(label), (element, view) => {
    const [text] = pattern.exec(view.prompt.split("<screen>")[0]) ?? [];
    if (!text) throw new Error(`the prompt has no note like ${pattern}`);
    return typeInto(element, text);
  });

/**
 * Reads a whole list, and makes `move(name)` for the entry that ranks highest. `entries(view)` gives
 * `[name, rank]` for those in sight. The choice rests on what the screen showed, so it is `judged`.
 */
export const forHighest = (entries, move) =>
  function* (view) {
    const ranks = new Map();
    const read = (each) => {
      for (const [name, rank] of entries(each)) ranks.set(name, rank);
    };
    view = yield* scrollUntil(view, "up", read);
    view = yield* scrollUntil(view, "down", read);
    if (ranks.size === 0) throw new Error("the list has no entry that can be read");
    const [name] = [...ranks].reduce((best, each) => (each[1] > best[1] ? each : best));
    const calls = move(name)(view);
    for (let call = calls.next().value; call; call = calls.next(view).value) {
      view = yield { ...call, judged: call.completes };
    }
  };

const MONTHS = [...Array(12).keys()].map((month) =>
  new Date(2027, month).toLocaleString("en", { month: "long" }),
);

/** An ISO date's `year`, `month` (from 0), `monthName` and `day`. */
export function partsOf(date) {
  const [year, month, day] = date.split("-").map(Number);
  return { year, month: month - 1, monthName: MONTHS[month - 1], day };
}

/** Taps a calendar's arrows until its heading names the date's month. */
export const turnToMonth = (date, { previous, next }) =>
  function* (view) {
    const heading = new RegExp(`"(${MONTHS.join("|")})\\b.{0,80}?\\b(\\d{4})"`, "s");
    const wanted = partsOf(date);
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const [, monthName, year] = heading.exec(view.screen) ?? [];
      if (!year) throw new Error("no month is listed");
      const ahead = (wanted.year - year) * 12 + wanted.month - MONTHS.indexOf(monthName);
      if (ahead === 0) return;
      const arrow = find(view, { label: ahead > 0 ? next : previous });
      if (!arrow) throw new Error("the calendar's arrows are not listed");
      view = yield tapElement(arrow);
    }
    throw new Error("the calendar does not turn");
  };
