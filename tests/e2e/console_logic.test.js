// Unit tests of the page's pure modules. Vite, which the build installs, compiles them.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import test from "node:test";
import { promptOf } from "./console/history.js";
import { ROOT } from "./support/programs.js";

const WEB = join(ROOT, "console/web");
const { runnerImport } = await import(createRequire(`${WEB}/`).resolve("vite"));
const load = async (path) => (await runnerImport(join(WEB, "src", path), { root: WEB })).module;
const { pairUp } = await load("compare/pairing.ts");
const calendar = await load("ui/calendar.ts");
const { formatShare } = await load("ui/format.ts");
const { excerptOf, findWords, wordsOf } = await load("pages/highlight.ts");

const [MET, NOT_MET, UNKNOWN] = [1, 2, 3];
const nullable = (value) => (value === undefined ? {} : { case: "set", value });

/** A call on a screen of `lines`, as the page holds it. */
function call(toolName, args = {}, more = {}) {
  const { lines, label, beside, incident, outcome = MET, ...result } = more;
  return {
    decision: {
      toolName,
      argumentsJson: JSON.stringify(args),
      userPrompt: lines ? promptOf("Go", lines) : "",
    },
    result: {
      success: true,
      screenChanged: true,
      nullableTargetLabel: nullable(label),
      nullableTargetBeside: nullable(beside),
      nullableIncident: nullable(incident),
      ...result,
    },
    verdict: { outcome },
  };
}

const tap = (name, more) => call("tap", { element: 1 }, { label: `button "${name}"`, ...more });
const tapOn = (lines, element, more) => call("tap", { element }, { lines, ...more });
const note = call("remember", { note: "Hm" });

/** Each pairing as "1=1 same", with "-" for a side that has no step. A text stands for a tap. */
function pair(left, right, open = "") {
  const runOf = (steps, side) => ({
    steps: steps.map((it, i) => ({ ...(typeof it === "string" ? tap(it) : it), index: i + 1 })),
    isOpen: open === side,
  });
  return pairUp(runOf(left, "left"), runOf(right, "right")).map(
    ({ left, right, likeness }) => `${left?.index ?? "-"}=${right?.index ?? "-"} ${likeness}`,
  );
}

const likeness = (left, right) => pair([left], [right])[0].split(" ")[1];

test("runs meet again after a detour", () => {
  assert.deepEqual(pair(["A", "B"], ["A", "X", "Y", "B"]), [
    "1=1 same",
    "-=2 action",
    "-=3 action",
    "2=4 same",
  ]);
  assert.deepEqual(pair(["A", "B"], ["A"]), ["1=1 same", "2=- action"]);
});

test("a step that leaves the device alone parts nothing, unless the app crashed in it", () => {
  assert.deepEqual(pair(["A", note, "B"], ["A", "B", call("wait")]), [
    "1=1 same",
    "2=- passive",
    "3=2 same",
    "-=3 passive",
  ]);
  assert.deepEqual(pair(["A", call("wait", {}, { incident: "Crash" })], ["A"]), [
    "1=1 same",
    "2=- action",
  ]);
});

test("what an open run has not reached is no difference, but what it has done is", () => {
  assert.deepEqual(pair(["A", "B"], ["A"], "right"), ["1=1 same", "2=- pending"]);
  assert.deepEqual(pair(["X"], ["A", "B"], "left"), ["1=1 action", "-=2 pending"]);
  assert.deepEqual(pair(["A"], ["A", "B"], "right"), ["1=1 same", "-=2 action"]);
  const unanswered = { ...tap("A"), result: undefined, verdict: undefined };
  const onScreen = { ...unanswered, decision: tapOn(['button "A"'], 1).decision };
  assert.deepEqual(pair([tap("A", { outcome: NOT_MET })], [onScreen], "right"), ["1=1 same"]);
});

test("the same action differs by its result, its incident or an unmet expectation", () => {
  for (const more of [
    { success: false },
    { screenChanged: false },
    { incident: "Crash" },
    { outcome: NOT_MET },
  ]) {
    assert.equal(likeness(tap("A"), tap("A", more)), "result");
    assert.equal(likeness(tap("A", more), tap("A", more)), "same");
  }
  assert.equal(likeness(tap("A"), tap("A", { outcome: UNKNOWN })), "same");
});

test("elements are compared as targets are matched", () => {
  const add = 'button "Add"';
  const shop = (...names) => names.flatMap((name) => [`text "${name}"`, 'text "$1"', add]);
  const rows = (...labels) => labels.map((label) => `row "${label}"`);
  for (const [expected, left, right] of [
    ["same", tapOn([add], 1), tapOn(['text "New"', add], 2)],
    ["same", tap("Don’t  save"), tap("Don't save")],
    ["action", tap("Save"), tap("save")],
    ["action", tapOn(shop("Milk", "Eggs"), 3), tapOn(shop("Milk", "Eggs"), 6)],
    ["action", tapOn(shop("Milk", "Eggs"), 3), tapOn(shop("Eggs", "Milk"), 3)],
    ["same", tapOn(shop("Milk", "Eggs"), 3), tapOn(shop("Eggs", "Milk"), 6)],
    ["action", tapOn(shop("Milk", "Milk"), 3), tapOn(shop("Milk", "Milk"), 6)],
    ["action", tapOn([add, add], 1), tapOn([add, add], 2)],
    ["action", tap("Add", { beside: "Milk" }), tapOn(shop("Eggs"), 3, { beside: "Eggs" })],
    ["same", tap("Add", { beside: "Milk" }), tapOn(shop("Eggs", "Milk"), 6, { beside: "Milk" })],
    ["same", tapOn(rows("Inbox | 3 new", "Sent"), 1), tapOn(rows("Inbox | 4 new", "Sent"), 1)],
    ["action", tapOn(rows("Order | 12", "Order | 13"), 1), tapOn(rows("Order | 13"), 1)],
  ]) {
    assert.equal(likeness(left, right), expected, JSON.stringify([left, right]));
  }
});

test("a drag's second element is known by its name too, and commentary does not count", () => {
  const drag = (lines, element, to_element) => call("drag", { element, to_element }, { lines });
  const [card, done, later] = ['row "Card"', 'list "Done"', 'list "Later"'];
  assert.equal(likeness(drag([card, done], 1, 2), drag([later, card, done], 2, 3)), "same");
  assert.equal(likeness(drag([card, done], 1, 2), drag([card, later], 1, 2)), "action");
  const typing = (more) => call("type_text", { text: "a", ...more });
  assert.equal(likeness(typing(), typing({ submit: false, judged: true, note: "Hm" })), "same");
  assert.equal(likeness(typing(), typing({ submit: true })), "action");
});

test("runs that have nothing in common are paired by position", () => {
  const steps = (prefix) => Array.from({ length: 300 }, (_, i) => `${prefix}${i}`);
  const pairings = pair(steps("a"), steps("b"));
  assert.deepEqual([pairings.length, pairings.at(-1)], [300, "300=300 action"]);
});

/** The hours of each period. */
function lengths(zone, now, hours, count) {
  process.env.TZ = zone;
  const boundaries = calendar.periodBoundaries(new Date(now), hours, count);
  assert.ok(boundaries.at(-2) <= new Date(now) && new Date(now) < boundaries.at(-1));
  return boundaries.slice(1).map((end, i) => (end - boundaries[i]) / 3_600_000);
}

test("periods follow the reader's clock across its changes", () => {
  assert.deepEqual(lengths("Europe/Berlin", "2020-10-26T09:00Z", 24, 3), [24, 25, 24]);
  assert.deepEqual(lengths("America/New_York", "2021-03-14T20:00Z", 24, 2), [24, 23]);
  assert.deepEqual(lengths("America/New_York", "2021-03-14T17:00Z", 6, 4), [6, 5, 6, 6]);
  assert.deepEqual(lengths("Australia/Lord_Howe", "2021-04-05T01:00Z", 24, 2), [24.5, 24]);
  // That day had no midnight there, and the second of these hours came twice.
  assert.deepEqual(lengths("America/Sao_Paulo", "2018-11-05T15:00Z", 24, 3), [24, 23, 24]);
  assert.deepEqual(lengths("Europe/Berlin", "2020-10-25T01:30Z", 1, 3), [1, 1, 1]);

  process.env.TZ = "Asia/Kathmandu";
  const [hour] = calendar.periodBoundaries(new Date("2021-01-01T10:00Z"), 1, 1);
  assert.equal(calendar.toField(hour), "2021-01-01T15:00");
});

test("times in an address mean the same everywhere, and a date alone is the reader's day", () => {
  process.env.TZ = "Europe/Berlin";
  const read = (text, isEnd) => calendar.toAddress(calendar.parseTime(text, isEnd));
  assert.equal(read("2020-10-25"), "2020-10-24T22:00Z");
  assert.equal(read("2020-10-25", true), "2020-10-25T23:00Z");
  assert.equal(read("2020-07-01T12:00"), "2020-07-01T10:00Z");
  assert.equal(read("2020-07-01T12:00 05:30"), "2020-07-01T06:30Z");
  assert.equal(read("2020-07-01T12:00:07.250Z", true), "2020-07-01T12:00:07.250Z");
  for (const bad of [undefined, "", "today", "2021-02-29", "2020-13-01", "2020-01-01T25:00", "7"]) {
    assert.equal(read(bad), undefined, bad);
  }
  const { Yesterday } = Object.fromEntries(calendar.namedRanges(new Date("2021-01-01T09:00Z")));
  assert.deepEqual(Object.values(Yesterday).map(calendar.toAddress), [
    "2020-12-30T23:00Z",
    "2020-12-31T23:00Z",
  ]);
});

test("a share is 100% only for all, and 0% only for none", () => {
  assert.deepEqual([1, 499 / 500, 0.99999, 0.75, 0.00001, 0].map(formatShare), [
    "100%",
    "99.8%",
    ">99.9%",
    "75%",
    "<0.1%",
    "0%",
  ]);
});

test("a search's words are marked whole, in any case, width and script", () => {
  const marked = (query, text) =>
    excerptOf(text, findWords(text, wordsOf(query)))
      .map(({ text, isMatch }) => (isMatch ? `[${text}]` : text))
      .join("");
  assert.equal(marked("tap", "Tapped, TAP, ｔａｐ_2"), "Tapped, [TAP], [ｔａｐ]_2");
  assert.equal(marked("strasse é", "Straße café e\u0301"), "[Straße] café [e\u0301]");
  assert.equal(marked("設定", "Wi-Fiの設定を開く"), "Wi-Fiの[設定]を開く");
  assert.match(marked("a z", `a${" m".repeat(200)} z`), /^\[a\][ m]+ … [ m]+\[z\]$/);
});
