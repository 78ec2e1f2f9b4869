// What a step costs on a slow phone, through Appium's real drivers. The phones are scripted.
import assert from "node:assert/strict";
import { startAppium } from "../tests/e2e/native/appium.js";
import { finish, inTurn, startModel, tap, type } from "../tests/e2e/support/model.js";
import { assertExit, file, hostAgent } from "../tests/e2e/support/programs.js";
import { withScope } from "../tests/e2e/support/scope.js";
import { spread } from "./lib/figures.js";

const PLATFORMS = ["Android", "iOS"];
const APP = ["--app", "controls://form"];
const [ROUNDS, STEPS] = [3, 7];
const [SOURCE_MS, SCREENSHOT_MS, TOUCH_MS] = [500, 300, 50];

/** The seconds that a tap and a typing take together, where the app never goes idle. */
async function timeBusyScreen(scope, appium, platform) {
  const phone = await appium.newPhone(scope, platform);
  Object.assign(phone, { isNeverIdle: true, takesTimeToTouch: true });
  const model = await startModel(
    scope,
    inTurn(
      (view) => tap(view.find("button", "More")),
      (view) => type(view.find("field", "First"), "Ada"),
      finish(),
    ),
  );
  const args = ["run", "Fill it in", ...phone.flags, ...APP, "--json"];
  const { json } = assertExit(await hostAgent(args, model.env), 0);
  assert.ok(json.steps.every((step) => step.success));
  const asked = phone.requests.findLast(({ route }) => route === "GET /source");
  const touched = phone.requests.find(({ route }) => route === "POST /actions");
  // From the tap's arrival to the end of the typing's last read, which waits like any other.
  return (asked.endedAt - touched.at) / 1000;
}

/** Each starts with one touch, so a step lasts from one touch to the next. */
const SKILL_STEPS = {
  tap: (at) => ({ tool: "tap", target: "More", signs: [{ shows: `Count ${at + 1}` }] }),
  typing: (at) => ({
    tool: "type_text",
    target: at % 2 ? "Last" : "First",
    arguments: { text: `Name ${"abcdefg"[at]}` },
  }),
};

/** The time and the source reads of each replayed step but the last. */
async function timeReplay(scope, appium, platform, kind, screenshots) {
  const phone = await appium.newPhone(scope, platform);
  Object.assign(phone, {
    sourceMs: SOURCE_MS,
    screenshotMs: SCREENSHOT_MS,
    takesTimeToTouch: true,
  });
  const steps = Array.from({ length: STEPS }, (_, at) => SKILL_STEPS[kind](at));
  const skill = file("skill.yaml", JSON.stringify({ goal: "Fill it in", steps }));
  const flags = [...phone.flags, ...APP, "--screenshots", screenshots];
  assertExit(await hostAgent(["replay", skill, ...flags]), 0);

  const sent = (name) => phone.requests.filter(({ route }) => route === name);
  const starts = sent("POST /actions").map(({ at }) => at);
  assert.equal(starts.length, STEPS);
  if (screenshots === "on") assert.ok(sent("GET /screenshot").length >= STEPS);
  return starts.slice(1).map((end, step) => ({
    ms: end - starts[step],
    reads: sent("GET /source").filter(({ at }) => at > starts[step] && at < end).length,
  }));
}

await withScope(async (scope) => {
  const appium = await startAppium(scope);
  for (const platform of PLATFORMS) {
    const seconds = [];
    for (let round = 0; round < ROUNDS; round++)
      seconds.push(await timeBusyScreen(scope, appium, platform));
    console.log(`${platform}, never idle, a tap and a typing: ${spread(seconds)} s; target 5`);
  }

  const floorMs = 2 * SOURCE_MS + TOUCH_MS;
  for (const platform of PLATFORMS)
    for (const kind of Object.keys(SKILL_STEPS))
      for (const screenshots of ["on", "off"]) {
        const steps = await timeReplay(scope, appium, platform, kind, screenshots);
        const withPictureMs = floorMs + (screenshots === "on" ? SCREENSHOT_MS : 0);
        console.log(
          `${platform}, a replayed ${kind}, screenshots ${screenshots}:`,
          `at most ${Math.max(...steps.map(({ reads }) => reads))} source reads,`,
          `${spread(steps.map(({ ms }) => ms))} ms,`,
          `${spread(steps.map(({ ms }) => ms / floorMs))} times two reads and a touch (target 1.2),`,
          `${spread(steps.map(({ ms }) => ms / withPictureMs))} times all that the phone does`,
        );
      }
});
