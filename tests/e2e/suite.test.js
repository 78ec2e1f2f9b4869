// `host-agent suite` on scripted phones, with a scripted model.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { closedAddress } from "./support/http.js";
import { readJunit } from "./support/junit.js";
import { finish, startModel } from "./support/model.js";
import { assertExit, file, folder, hostAgent, start, until } from "./support/programs.js";
import { knowSettings, startSettings } from "./support/settings.js";

const DARK = `
cases:
- name: Dark
  goal: Turn on dark mode
  checks: {state: on, target: Dark theme}
`;

async function setUp(t, text, script = knowSettings) {
  const [app, model] = await Promise.all([startSettings(t), startModel(t, script)]);
  const path = file("suite.yaml", text);
  const report = join(folder(), "out", "report.xml");
  const run = (args = [], env = model.env, changes = {}) => {
    app.reset(changes);
    return hostAgent(["suite", path, ...app.flags, "--junit", report, "--json", ...args], env);
  };
  return { app, model, path, report, run, skills: join(dirname(path), "suite.skills") };
}

test("a skill that needs repair fails its case, unless --heal is given", async (t) => {
  const { app, model, run, skills } = await setUp(t, DARK);
  assertExit(await run([], {}), 2, /line 3: this goal has no skill yet, so it needs a model/);
  assertExit(await run(), 0, /1\/1 passed +Dark.*\n +saved .*dark\.android\.yaml/);
  const learned = readFileSync(join(skills, "dark.android.yaml"), "utf8");

  app.pages = { ...app.pages, Settings: ["Screen"], Screen: ["Dark theme"] };
  const [broken] = assertExit(await run(), 1).json.cases;
  assert.match(broken.summary, /step 1.*the screen has no button "Display"/);
  assert.equal(model.requests.length, 3);
  assert.equal(readFileSync(join(skills, "dark.android.yaml"), "utf8"), learned);

  assertExit(await run(["--heal"], {}), 2, /--heal needs a model/);
  assertExit(await run(["--heal"]), 0);
  assert.match(readFileSync(join(skills, "dark.android.yaml"), "utf8"), /label: Screen/);
  assert.equal(assertExit(await run([], {}), 0).json.cases[0].task.model_calls, 0);
});

test("--heal leaves a skill file that a person wrote as it is", async (t) => {
  const { app, path, run } = await setUp(t, "cases: [{skill: dark.yaml}]");
  const skill = join(dirname(path), "dark.yaml");
  const text =
    "# Ours\ngoal: Turn on dark mode\nsteps: [{tool: tap, target: Old}, {tool: tap, target: Dark theme}]";
  writeFileSync(skill, text);
  assert.equal(assertExit(await run(["--heal"]), 0).json.cases[0].task.model_calls, 1);
  assert.deepEqual([app.taps, readFileSync(skill, "utf8")], [["Display", "Dark theme"], text]);
  assert.match(readFileSync(`${skill}.repaired`, "utf8"), /label: Display/);
});

test("a check overrules the model, nothing is learned, and the report tells the story as text", async (t) => {
  const words = "<b>&\u001b[2J]]>\uffff 🐕";
  const { run, report, skills } = await setUp(
    t,
    DARK.replace("Dark\n", '"A <&> \\"case\\""\n'),
    (view) => (view.history.length ? finish({}, { text: `Surely ${words}` }) : knowSettings(view)),
  );
  const { json } = assertExit(await run(), 1);
  assert.deepEqual([json.failed, json.cases[0].task.status], [1, "failed"]);
  assert.ok(!existsSync(skills));

  const { failures, cases } = await readJunit(report);
  assert.deepEqual([failures, cases[0].name], ["1", 'A <&> "case"']);
  assert.equal(cases[0].failure.message, 'a check failed: element "Dark theme" is off');
  assert.match(
    cases[0].failure.text,
    /At step 2\n.*rationale +Surely <b>&.*\]\]>.*🐕.*Step 1\n.*Open the display/s,
  );
  const [, picture] = /\[\[ATTACHMENT\|(.*)\]\]/.exec(cases[0]["system-out"].text);
  assert.equal(readFileSync(picture).toString("latin1", 8, 12), "WEBP");
});

test("tags choose cases, --set changes variables, and labels choose devices", async (t) => {
  const text = `
variables: {page: About}
cases:
- {name: one, skill: open.yaml, parameters: {page: "{{page}}"}, tags: "smoke, slow", labels: new}
- {name: two, skill: open.yaml, tags: [smoke]}
- {name: three, skill: open.yaml}`;
  const { app, path, report } = await setUp(t, text);
  const other = await startSettings(t);
  writeFileSync(
    join(dirname(path), "open.yaml"),
    "goal: Open {{page}}\nparameters: {page: Display}\nsteps: {tool: tap, target: '{{page}}'}",
  );
  const device = (name, { phone }, labels) => ({
    name,
    appium: phone.url,
    capabilities: phone.capabilities,
    labels,
  });
  const devices = file(
    "devices.json",
    JSON.stringify([device("old", app, []), device("new", other, ["new"])]),
  );
  for (const each of [app, other]) each.pages = { Settings: each.pages.Settings };
  const run = async (...args) => {
    const flags = ["--devices", devices, "--settle-ms", "100", "--json", "--junit", report];
    const { json } = assertExit(await hostAgent(["suite", path, ...flags, ...args]), 0);
    return json.cases.map((each) => `${each.name} ${each.device} ${each.task.goal}`);
  };

  assert.deepEqual(await run("--tags", "slow", "--set", "page=Network"), ["one new Open Network"]);
  assert.deepEqual([app.taps, other.taps], [[], ["Network"]]);
  assert.deepEqual(await run("--tags", "smoke", "--skip-tags", "slow", "--every-device"), [
    "two old Open Display",
    "two new Open Display",
  ]);
  assert.deepEqual(
    (await readJunit(report)).cases.map((each) => each.name),
    ["two [old]", "two [new]"],
  );
  assert.equal((await run()).length, 3);
  assertExit(
    await hostAgent(["suite", path, ...app.flags]),
    2,
    /line 4: no device has this case's labels/,
  );
  assertExit(await hostAgent(["suite", path, ...app.flags, "--tags", "none"]), 2, /leave no case/);
});

test("a bad suite is refused with its line, before anything runs or is written", async (t) => {
  const { app, path, report, run } = await setUp(t, DARK);
  const cases = [
    ["- {goal: A, skill: b.yaml}", /line 6: a case has either a goal or a skill/],
    ["- {skill: missing.yaml}", /line 6: cannot read .*missing\.yaml/],
    ["- {goal: A, check: {shows: B}}", /line 6: unknown key "check"/],
    ["- goal: Open {{Page}}", /line 6: \{\{Page\}\} is not among the variables/],
    ["- {goal: A, checks: {hides: '{{ x }}'}}", /line 6: \{\{ x \}\} is not among the variables/],
    ["- {goal: A, checks: {changed: true}}", /line 6: changed is a sign of a step/],
    ["- {goal: A, variables: {x: }}", /line 6: x has no value; .*--set x=VALUE/],
    ["- {goal: A, variables: {x: a, y: '{{x}}'}}", /line 6: y cannot use another variable/],
    ["skills: ''", /line 6: skills is empty/],
    ["- {goal: A, tags: [a b]}", /line 6: each of the tags must be/],
    ["- goal: Use {{secret:PIN}}", /line 6: the goal mentions the secret PIN/],
    ["  goal: Again", /line 6: this key is there twice/],
  ];
  for (const [line, message] of cases) {
    writeFileSync(path, DARK + line);
    assertExit(await run(), 2, message);
  }
  writeFileSync(path, DARK);
  assertExit(await run(["--set", "x=1"]), 2, /--set gives x/);
  assertExit(await run(["--junit", join(path, "report.xml")]), 2, /--junit: cannot write/);
  assert.deepEqual(
    [app.phone.requests, existsSync(report), readdirSync(dirname(path))],
    [[], false, ["suite.yaml"]],
  );
});

test("a device that cannot be used is an error, and an interrupted suite still reports", async (t) => {
  const { app, model, path, report, run } = await setUp(
    t,
    `${DARK}- goal: Wait`,
    () => new Promise(() => {}),
  );
  assertExit(await run(["--appium", `http://${await closedAddress()}`]), 3);
  assert.equal((await readJunit(report)).errors, "2");

  const suite = start("host-agent", ["suite", path, ...app.flags, "--junit", report], model.env);
  await until(() => model.requests.length > 0);
  suite.child.kill("SIGINT");
  assertExit(await suite.ended, 130);
  const { errors, skipped } = await readJunit(report);
  assert.deepEqual([errors, skipped], ["1", "1"]);
});

test("a case goes to a device of its skill's platform, and not to one that is down", async (t) => {
  const text = `cases:\n- goal: Open Display\n${"- skill: open.yaml\n".repeat(4)}`;
  const { app, path, skills } = await setUp(t, text);
  const skill = "goal: Open Display\nplatform: android\nsteps: {tool: tap, target: Display}";
  mkdirSync(skills);
  writeFileSync(join(skills, "open-display.android.yaml"), skill);
  writeFileSync(join(dirname(path), "open.yaml"), skill);
  app.pages = { Settings: app.pages.Settings };
  const down = `http://${await closedAddress()}`;
  const run = (platformName, ...args) => {
    const devices = [
      { name: "down", appium: down, capabilities: { platformName } },
      { name: "up", appium: app.phone.url, capabilities: app.phone.capabilities },
    ];
    const flags = ["--devices", file("devices.json", JSON.stringify(devices))];
    return hostAgent(["suite", path, ...flags, "--settle-ms", "100", "--json", ...args]);
  };

  assert.equal(assertExit(await run("iOS"), 0).json.passed, 5);
  const every = assertExit(await run("iOS", "--every-device"), 3).json;
  assert.deepEqual([every.passed, every.error, every.cases[0].device], [5, 1, "down"]);
  assert.match(every.cases[0].summary, /line 2: this goal has no skill yet, so it needs a model/);
  const { json } = assertExit(await run("Android"), 3);
  assert.deepEqual([json.passed, json.error], [4, 1]);
});

test("a check finds a text that the screen writes with another kind of space or accent", async (t) => {
  const text = `
cases:
- {goal: Look, checks: {shows: "Caf\u00e9 at 8:30 AM"}}
- {goal: Look, checks: {hides: "8:30 AM"}}`;
  const { app, run } = await setUp(t, text, () => finish());
  app.pages = { Settings: ["Cafe\u0301 at 8:30\u202fAM™"] };
  const { cases } = assertExit(await run(), 1).json;
  assert.deepEqual(
    cases.map((each) => each.result),
    ["passed", "failed"],
  );
});
