// Each action in a real browser, through the real Appium server.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startBrowser, watchBrowser } from "./support/browser.js";
import { startCloud } from "./support/cloud.js";
import { serveFolder } from "./support/http.js";
import { act, finish, inTurn, startModel, tap, type } from "./support/model.js";
import { assertExit, file, folder, hostAgent, ROOT } from "./support/programs.js";

const browser = await startBrowser(test);
const pages = await serveFolder(test, join(ROOT, "tests/e2e/pages/actions"));

async function run(t, page, replies, { goal = "Try it", args = [], env, atEnd } = {}) {
  const model = await startModel(t, inTurn(...replies, finish()));
  const watcher = await watchBrowser(t, browser, { atEnd });
  const flags = [...watcher.flags, "--app", `${pages}/${page}.html`, "--json", ...args];
  const result = assertExit(await hostAgent(["run", goal, ...flags], { ...model.env, ...env }), 0);
  const errors = result.json.steps.map((step) => step.error);
  return { ...result, errors, views: model.requests, found: watcher.found };
}

const press = (tool, label, args) => (view) =>
  act(tool, { element: view.find(null, label).id, ...args });
const fill = (label, text) => (view) => type(view.find("field", label), text);
const set = (label, value) => press("set_value", label, { value });
const dragTo = (label, target) => (view) =>
  press("drag", label, { to_element: view.find(null, target).id })(view);

test("the next prompt has the answer of an app that is a second late, or shows a spinner", async (t) => {
  const { views } = await run(t, "late", [press("tap", "Silent"), press("tap", "Spinning")]);
  assert.match(views[1].screen, /First answer/);
  assert.match(views[2].screen, /Second answer/);
});

test("a popup that fades out is gone from the next prompt", async (t) => {
  const { views } = await run(t, "fade", [press("tap", "Monday")]);
  assert.match(views[1].screen, /Monday is chosen/);
  assert.doesNotMatch(views[1].screen, /Tuesday|loading/);
});

test("a dialog whose backdrop outlasts its content is gone from the next prompt", async (t) => {
  const { views } = await run(t, "sheet", [press("tap", "Cancel it")]);
  assert.match(views[0].screen, /dialog "Cancel the trip\?"/);
  assert.match(views[1].screen, /Cancelled/);
  assert.doesNotMatch(views[1].screen, /dialog|loading/);
});

test("typing replaces the content, takes any Unicode, and is read back", async (t) => {
  const [name, notes] = ['תודה 谢谢 é 🙂 👩‍👩‍👧 a&b "c"', "two\nlines\tand \uE007 no key"];
  const replies = [
    fill("Name", name),
    fill("Notes", notes),
    fill("Day", "2031-02-03"),
    fill("Framed", "inside"),
    fill("Code", "12345"),
    fill("Code", ""),
  ];
  const atEnd = `return [...["name", "notes", "day", "code"].map((id) => document.getElementById(id)),
    document.getElementById("frame").contentDocument.querySelector("input")].map((each) => each.value);`;
  const { found, errors } = await run(t, "fields", replies, { atEnd });
  assert.deepEqual(found, [name, notes, "2031-02-03", "", "inside"]);
  assert.deepEqual(errors, [
    null,
    null,
    null,
    null,
    "the field does not hold exactly what was typed",
    null,
    null,
  ]);
});

test("a secret reaches the page, and nothing else even when the page echoes it", async (t) => {
  const secret = "canary-hunter2";
  const [cloud, state] = [await startCloud(t), folder()];
  const replies = [
    fill("Password", "{{secret:PW}}"),
    fill("Name", "{{secret:PW}} {{secret:OTHER}}"),
  ];
  const { found, errors, views, stdout, stderr } = await run(t, "fields", replies, {
    goal: "Sign in with {{secret:PW}}",
    args: ["--report-decisions", "--state-dir", state],
    env: {
      ...cloud.hostEnv,
      AI_PLANNER_TRANSPORT: "direct",
      WHYTAP_SECRET_PW: secret,
      WHYTAP_SECRET_OTHER: "other",
    },
    atEnd: `return ["password", "name"].map((id) => [...document.getElementById(id).value].reverse());`,
  });
  assert.deepEqual(
    found.map((letters) => letters.reverse().join("")),
    [secret, `${secret} {{secret:OTHER}}`],
  );
  assert.deepEqual(errors, [null, null, null]);
  assert.match(views[1].screen, /You typed \{\{secret:PW\}\}/);

  await cloud.stop();
  const stored = [
    cloud.env.WHYTAP_DATABASE,
    ...readdirSync(state).map((name) => join(state, name)),
  ];
  const everything = [stdout, stderr, cloud.running.stderr, browser.log(), JSON.stringify(views)];
  for (const text of [...everything, ...stored.map((path) => readFileSync(path, "latin1"))]) {
    assert.ok(
      !text.includes(secret),
      text.slice(Math.max(text.indexOf(secret) - 200, 0)).slice(0, 400),
    );
  }
});

test("presses, swipes and scrolls reach the page as such", async (t) => {
  const replies = [
    press("long_press", "Pad"),
    press("double_tap", "Pad"),
    press("swipe", "Pad", { direction: "left" }),
    act("scroll", { direction: "down" }),
  ];
  const { views } = await run(t, "gestures", replies);
  assert.match(views[3].screen, /Seen: long short short left/);
  assert.doesNotMatch(views[3].screen, /The end/);
  assert.match(views[4].screen, /The end/);
});

test("a browser's dialog is shown alone, and only an answer gets past it", async (t) => {
  const replies = [
    press("tap", "Ask"),
    tap(1),
    act("answer_dialog", { accept: true, text: "Zoë" }),
    press("tap", "Ask"),
    act("answer_dialog", { accept: false }),
  ];
  const { views, errors } = await run(t, "gestures", replies);
  assert.deepEqual(
    views[1].elements.map(({ role, label }) => [role, label]),
    [["dialog", "Your name?"]],
  );
  assert.deepEqual(errors.filter(Boolean), ["a dialog is open; use answer_dialog"]);
  assert.match(views[5].screen, /Seen: Zoë dismissed/);
});

test("with --vision the model gets a picture, and can tap a point of it", async (t) => {
  const { views } = await run(t, "gestures", [act("tap_point", { x: 120, y: 350 })], {
    args: ["--vision", "auto"],
  });
  assert.match(views[0].prompt, /The picture of it is 390 by 844 pixels/);
  assert.match(JSON.stringify(views[0].body), /data:image\/png;base64,iVBOR/);
  assert.match(views[1].screen, /Seen: 120,50/);
});

test("open_url and back move between pages, but only on the web and within --allow", async (t) => {
  const replies = [
    act("open_url", { url: `${pages}/fields.html` }),
    act("press_key", { key: "back" }),
    act("open_url", { url: "javascript:alert(1)" }),
    act("open_url", { url: browser.app }),
  ];
  const { json, errors } = await run(t, "late", replies, {
    args: ["--allow", new URL(pages).host],
  });
  assert.deepEqual(
    json.steps.map((step) => step.page),
    ["Late", "Fields", "Late", "Late", "Late"],
  );
  assert.match(errors[2], /must start with http/);
  assert.match(errors[3], /outside the task's apps and sites/);
});

test("a field that cuts a secret short is emptied before the model sees it", async (t) => {
  const { views, errors } = await run(t, "fields", [fill("Code", "{{secret:PIN}}")], {
    goal: "Enter {{secret:PIN}}",
    env: { WHYTAP_SECRET_PIN: "qzx-and-more" },
  });
  assert.match(errors[0], /was emptied/);
  assert.doesNotMatch(views[1].prompt, /qzx/);
});

test("text is not typed when another field has taken the focus", async (t) => {
  const atEnd = 'return document.getElementById("greedy").value;';
  const { errors, found } = await run(t, "tricks", [fill("Password", "hush")], { atEnd });
  assert.deepEqual([errors[0], found], ["the field did not take the focus", ""]);
});

test("a link that opens a tab is followed", async (t) => {
  const { json } = await run(t, "tricks", [press("tap", "New tab"), press("tap", "Silent")]);
  assert.deepEqual(
    json.steps.map((step) => [step.page, step.screen_changed]),
    [
      ["Tricks", true],
      ["Late", true],
      ["Late", false],
    ],
  );
});

test("under --allow a dialog, whose site cannot be known, can only be dismissed", async (t) => {
  const replies = [
    press("tap", "Ask"),
    act("answer_dialog", { accept: true, text: "hush" }),
    act("answer_dialog", { accept: false }),
  ];
  const { errors, views } = await run(t, "gestures", replies, {
    args: ["--allow", new URL(pages).host],
  });
  assert.doesNotMatch(views[1].prompt, /Your name/);
  assert.match(errors[1], /outside the task's apps and sites/);
  assert.match(views[3].screen, /Seen: dismissed/);
});

test("set_value sets inputs, sliders and wheels, and refuses what they do not take", async (t) => {
  const good = {
    Volume: "75",
    Start: "2027-03-15",
    At: "18:45",
    Stars: "4",
    Size: "Large",
    Bass: "62",
    Month: "June",
  };
  const bad = [
    ["Volume", "150", /a number from 0 to 100/],
    ["Volume", "72", /in steps of 5/],
    ["Stars", "3%", /a number from 0 to 5/],
    ["Start", "15.3.2027", /as YYYY-MM-DD/],
    ["Start", "2026-12-31", /from 2027-01-01/],
    ["Month", "Smarch", /options are "January", "February"/],
    ["Send", "1", /is not a slider/],
  ];
  const replies = [...Object.entries(good), ...bad].map(([label, value]) => set(label, value));
  const { errors, found } = await run(t, "values", replies, { atEnd: "return values;" });
  assert.deepEqual(found, good);
  assert.deepEqual(errors.slice(0, 7), Array(7).fill(null));
  for (const [at, [, , message]] of bad.entries()) assert.match(errors[7 + at], message);
});

test("swipes and drags move as a finger does, across the row and clear of covers", async (t) => {
  const replies = [
    press("swipe", "Oslo", { direction: "left" }),
    press("swipe", "Albums", { direction: "left" }),
    dragTo("Card", "Done"),
    dragTo("Letter", "Bin"),
    act("drag_point", { x: 30, y: 630, to_x: 200, to_y: 680 }),
    act("press_key", { key: "down" }),
  ];
  const { errors, found } = await run(t, "drags", replies, {
    args: ["--vision", "always"],
    atEnd: "return [seen, albums.scrollLeft > 100];",
  });
  assert.deepEqual(errors.filter(Boolean), []);
  assert.deepEqual(found, [
    ["row opened", "Card on Done", "Letter on Bin", "line from 30,30 to 200,80", "ArrowDown"],
    true,
  ]);
});

test("a button that a cover reaches while the model thinks is not tapped", async (t) => {
  const late = async (view) => {
    await sleep(2000);
    return press("tap", "Pay")(view);
  };
  const { errors, found } = await run(t, "drags", [press("tap", "Remind me"), late], {
    atEnd: "return seen;",
  });
  assert.deepEqual(found, []);
  assert.match(errors[1], /screen changed before the action|drawn over it/);
});

test("typing works where a page formats the text, spreads it or echoes it", async (t) => {
  const replies = [
    (view) => type(view.find("field", "Expiry"), "1227", { submit: true }),
    fill("Price", "1250"),
    fill("Digit A", "{{secret:LONG}}"),
    fill("Digit A", "{{secret:PIN}}"),
    fill("Terminal", "ls -l"),
  ];
  const { errors, views, found } = await run(t, "formats", replies, {
    goal: "Use {{secret:PIN}} and {{secret:LONG}}",
    env: { WHYTAP_SECRET_PIN: "4821", WHYTAP_SECRET_LONG: "973056" },
    atEnd: "return seen;",
  });
  const refused = "the field does not hold exactly what was typed";
  assert.deepEqual(errors, [null, refused, `${refused}, and was emptied`, null, null, null]);
  assert.deepEqual(found, ["sent 12/27", "accepted"]);
  assert.match(views[1].prompt, /formatted the text as "12\/27"/);
  const boxes = (view) => view.all("field", /^Digit/).map((box) => box.value);
  assert.deepEqual(boxes(views[3]), Array(4).fill(undefined));
  assert.deepEqual(boxes(views[4]), Array(4).fill("{{secret:PIN}}"));
});

test("a named file is uploaded through an input or a button, and its path stays unknown", async (t) => {
  const path = file("März.txt", "naïve ✓");
  const upload = (label) => press("upload_file", label, { file: "minutes" });
  const { errors, views, found } = await run(
    t,
    "upload",
    ["Report", "Attach", "Photo", "Help"].map(upload),
    {
      args: ["--file", `minutes=${path}`],
      atEnd: "return seen;",
    },
  );
  assert.deepEqual(found, Array(2).fill("März.txt text/plain naïve ✓"));
  assert.deepEqual(errors.slice(0, 4), [
    null,
    null,
    'the input accepts only "image/*"',
    "the element was tapped, but it did not ask for a file",
  ]);
  assert.deepEqual(views[0].tools.upload_file.properties.file.enum, ["minutes"]);
  assert.ok(!JSON.stringify(views).includes(dirname(path)));
});
