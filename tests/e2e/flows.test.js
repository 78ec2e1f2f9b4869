// `host-agent suite` with flows, on a scripted phone. tests/unit/agent/flows has the language's rules.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { startCloud } from "./support/cloud.js";
import { readJunit } from "./support/junit.js";
import { startModel } from "./support/model.js";
import { assertExit, file, folder, hostAgent } from "./support/programs.js";
import { knowSettings, startSettings } from "./support/settings.js";

async function setUp(t, text) {
  const app = await startSettings(t);
  const path = file("suite.yaml", text);
  const report = join(folder(), "report.xml");
  const run = (args = [], env = {}) => {
    app.reset();
    return hostAgent(["suite", path, ...app.flags, "--junit", report, ...args], env);
  };
  return { app, path, report, run };
}

const DARK = `# Ours
setup:
- press_key: back
cases:
- name: Dark
  steps:
  - do: Turn on dark mode
  - check: {state: on, target: Dark theme}
- name: Version
  steps:
  - tap: About
  - read: Version {{number}}
  - check: {shows: "Version {{number}}"}
`;

test("a sentence without a recording is an error for its case alone, and is learned once", async (t) => {
  const { app, path, report, run } = await setUp(t, DARK);
  const [dark, version] = assertExit(await run(["--json"]), 3).json.cases;
  assert.deepEqual([dark.result, version.result, version.verified], ["error", "passed", true]);
  assert.match(dark.summary, /line 7: this sentence has no recording for android yet.*a model/);
  assert.equal((await readJunit(report)).errors, "1");

  const model = await startModel(t, knowSettings);
  assertExit(
    await run(["--case", "dark"], model.env),
    0,
    /saved .*dark--turn-on-dark-mode\.android/,
  );
  const [replayed] = assertExit(await run(["--json", "--case", "Dark"]), 0).json.cases;
  assert.deepEqual([replayed.task.model_calls, replayed.healed], [0, false]);
  assertExit(await run(["--case", "Drak"]), 2, /no case has the name "Drak"; did you mean "Dark"/);

  app.pages = { ...app.pages, Settings: ["Screen"], Screen: ["Dark theme"] };
  const healed = assertExit(await run(["--heal", "--case", "Dark"], model.env), 0);
  assert.match(
    healed.stderr,
    /, healed\n +saved .*\n(.*\n)* +- +label: Display\n(.*\n)* +\+ +label: Screen/,
  );
  assert.match(readFileSync(report, "utf8"), /name="healed" value="true"/);
  assert.equal(readFileSync(path, "utf8"), DARK);
});

test("an edited sentence does not overwrite the checks written into its old recording", async (t) => {
  const { path, run } = await setUp(t, DARK);
  const { env } = await startModel(t, knowSettings);
  assertExit(await run(["--case", "Dark"], env), 0);
  const skills = join(dirname(path), "suite.skills");
  const recording = join(skills, readdirSync(skills)[0]);
  const written = readFileSync(recording, "utf8").replace(
    /^finally:.*|$(?!.)/ms,
    "finally:\n- shows: Dark theme\n",
  );
  writeFileSync(recording, written);
  assertExit(await run(["--case", "Dark"]), 0);

  writeFileSync(path, DARK.replace("Turn on dark mode", "Turn on dark mode?"));
  assertExit(await run(["--case", "Dark"], env), 0, /saved /);
  assert.equal(readFileSync(recording, "utf8"), written);
});

test("a failure has its line, the nearest labels, a screenshot and the whole screen", async (t) => {
  const { app, path, report, run } = await setUp(
    t,
    "steps:\n- run: open.yaml\nteardown:\n- press_key: back",
  );
  writeFileSync(join(dirname(path), "open.yaml"), "\n- tap: {label: Dispaly, timeout: 0}");
  const rows = Array.from({ length: 18 }, (_, i) => `Row ${i}`);
  app.pages = { Settings: ["Display", ...rows] };

  const { stdout } = assertExit(await run(), 1);
  assert.match(stdout, /open\.yaml, line 2: .*"Dispaly".*"Display"/);
  assert.equal(readFileSync(/screenshot: (.*)/.exec(stdout)[1]).toString("latin1", 8, 12), "WEBP");
  const [junit] = (await readJunit(report)).cases;
  assert.match(
    junit.failure.text,
    /At step 2\n +flow +open\.yaml, line 2\n.*whole screen.*"Row 17"/s,
  );
  assert.match(junit["system-out"].text, /step-2\.webp/);
  const { failure } = assertExit(await run(["--json"]), 1).json.cases[0];
  assert.deepEqual([failure.file, failure.line], [join(dirname(path), "open.yaml"), 2]);
});

test("a case that passes on a retry is flaky, and one that never does has failed", async (t) => {
  const { app, report, run } = await setUp(
    t,
    `retries: 1
steps:
- press_key: back
- tap: Display
- tap: Dark theme
- check: {state: on, target: Dark theme, timeout: 0}`,
  );
  // The switch works from this tap on.
  const worksFrom = (count) =>
    Object.defineProperty(app, "stuck", { get: () => app.taps.length < count, set() {} });

  worksFrom(4);
  const [flaky] = assertExit(await run(["--json"]), 0, /passed .*, flaky/).json.cases;
  assert.deepEqual([flaky.result, flaky.flaky, flaky.earlier_attempts.length], ["passed", true, 1]);
  assert.match((await readJunit(report)).cases[0].flakyFailure.message, /line 6: a check failed/);
  assert.match(assertExit(await run(["--fail-flaky"]), 1).stdout, /passed only at attempt 2/);
  assert.equal((await readJunit(report)).failures, "1");

  worksFrom(5);
  const [failed] = assertExit(await run(["--json"]), 1).json.cases;
  assert.deepEqual([failed.result, failed.flaky, app.taps.length], ["failed", false, 4]);
});

test("--validate needs no device, and finds bad recordings and steps that a device lacks", async (t) => {
  const { app, path, report, run } = await setUp(t, DARK);
  const validate = (...args) => hostAgent(["suite", path, "--validate", ...args]);
  assert.deepEqual(assertExit(await validate("--json"), 0).json, {
    suite: "suite",
    cases: ["Dark", "Version"],
    unrecorded: ["suite.yaml, line 7"],
  });
  assert.deepEqual(readdirSync(dirname(path)), ["suite.yaml"]);

  writeFileSync(path, `skills: .\n${DARK}  - select_option: {target: Size, option: L}`);
  assertExit(await validate(), 0);
  assertExit(await validate(...app.flags), 2, /line 15: there is no select_option on android/);
  assertExit(await run(), 2, /line 15: there is no select_option on android/);
  writeFileSync(join(dirname(path), "dark--turn-on-dark-mode.ios.yaml"), "gaol: Dark");
  assertExit(await validate(), 2, /ios\.yaml, line 1: unknown key "gaol"/);
  assert.deepEqual([app.phone.requests, existsSync(report)], [[], false]);
});

test("the cloud has each step with its line, and a sentence's end is not the task's", async (t) => {
  const [cloud, model] = await Promise.all([startCloud(t), startModel(t, knowSettings)]);
  const { run } = await setUp(t, DARK);
  assertExit(await run(["--case", "Dark"], model.env), 0);
  const { json } = assertExit(await run(["--case", "Dark", "--json"], cloud.hostEnv), 0);
  const task_id = json.cases[0].task.task_id;
  const { decisions } = await cloud.read("ListDecisions", { task_id });
  assert.equal(
    decisions.map(({ toolName, flow }) => `${toolName} ${flow.line}`).join(", "),
    "press_key 3, do 7, tap 7, tap 7, finish 7, check 8, finish 5",
  );
  assert.equal(json.undelivered, 0);
});

test("a flow reads the same however it was saved", async (t) => {
  const { app, path, run } = await setUp(t, "");
  const suite = "steps:\n- run: part.yaml\n- check:\n    shows: Dark theme\n";
  const part = "steps:\n- tap: Display\n";
  const forms = [
    (text) => `\ufeff${text.replaceAll("\n", " \t\r\n")}`,
    (text) => text.replaceAll(" ", "\u00a0"),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    (text) => text.replace("Dark theme", "Dark\u00a0 theme").replace("Display", "Display\u00a0"),
  ];
  for (const form of forms) {
    writeFileSync(path, form(suite));
    writeFileSync(join(dirname(path), "part.yaml"), form(part));
    assertExit(await run(), 0);
    assert.deepEqual(app.taps, ["Display"]);
  }
});
