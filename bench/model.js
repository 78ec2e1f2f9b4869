// How often the local model reaches a simple goal on real Appium and Chromium, with each prompt.
// `node bench/model.js compact` runs one prompt alone. WHYTAP_LOCAL_MODEL picks the model.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startBrowser } from "../tests/e2e/support/browser.js";
import { folder, hostAgent, launch, ROOT, until } from "../tests/e2e/support/programs.js";
import { withScope } from "../tests/e2e/support/scope.js";

const MAX_STEPS = 2;
const PROMPTS = process.argv.length > 2 ? process.argv.slice(2) : ["compact", "full"];

const state = (value, label) => `{state: ${value}, target: {role: checkbox, label: ${label}}}`;

// Each can be reached in two actions. No prompt may be tuned on them.
const GOALS = [
  ["phone_app", 'Put "Renew passport" on my list', state("off", "Renew passport")],
  ["phone_app", 'Mark "Water the plants" as done', state("on", "Water the plants")],
  ["phone_app", "Tick off the parcel", state("on", "Post the parcel")],
  ["phone_app", 'Mark "Call the bank" as not done', state("off", "Call the bank")],
  ["phone_app", "Open the settings", "shows: Dark mode"],
  ["phone_app", "Turn on dark mode", state("on", "Dark mode")],
  ["phone_app", 'Turn on "Sort by name" in the settings', state("on", "Sort by name")],
  ["phone_app", 'Set my name to "Ana" in the settings', "{value: Ana, target: Your name}"],
  ["phone_app", "Clear the completed todos", "hides: Call the bank", "shows: Water the plants"],
  ["app", 'Add "tea", then complete it', state("on", "tea")],
];

async function startLocalModel(scope) {
  const dir = folder();
  const running = launch(join(ROOT, "scripts/local-model"), [dir]);
  scope.after(() => running.child.kill() && running.ended);
  const ready = join(dir, "model.json");
  await until(() => {
    assert.ok(!running.over, running.stderr);
    return existsSync(ready);
  }, "the local model");
  const { base_url, model, max_tokens } = JSON.parse(readFileSync(ready, "utf8"));
  return {
    OPENAI_BASE_URL: base_url,
    AI_PLANNER_MODEL: model,
    AI_PLANNER_MAX_TOKENS: max_tokens,
    AI_PLANNER_TIMEOUT_SECONDS: 900,
  };
}

async function attempt(browser, env, [app, goal, ...checks]) {
  const flags = ["--app", browser[app], "--max-steps", MAX_STEPS, "--no-skills", "--json"];
  const untils = checks.flatMap((check) => ["--until", check]);
  const { json, stderr } = await hostAgent(
    ["run", goal, ...flags, ...untils, ...browser.flags],
    env,
  );
  assert.ok(json, stderr);
  const steps = json.steps.filter((step) => step.source === "model");
  console.log(`${env.AI_PLANNER_PROMPT}: ${goal}: ${json.status}: ${json.summary}`);
  for (const step of steps) {
    console.log(`  ${step.action} ${JSON.stringify([step.arguments, step.rationale])}`);
  }
  return { reached: json.status === "succeeded", steps };
}

await withScope(async (scope) => {
  const [browser, model] = await Promise.all([startBrowser(scope), startLocalModel(scope)]);
  const table = {};
  for (const prompt of PROMPTS) {
    const results = [];
    for (const goal of GOALS) {
      results.push(await attempt(browser, { ...model, AI_PLANNER_PROMPT: prompt }, goal));
    }
    const steps = results.flatMap((result) => result.steps);
    table[prompt] = {
      "Goals reached": `${results.filter((result) => result.reached).length} of ${GOALS.length}`,
      "Steps with a rationale": `${steps.filter((step) => step.rationale).length} of ${steps.length}`,
    };
  }
  console.log(model.AI_PLANNER_MODEL);
  console.table(table);
});
