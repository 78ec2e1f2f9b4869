// A cloud in which every text is one given text, and the pages that show them.
import assert from "node:assert/strict";
import { assertExit, cloudService } from "../support/programs.js";
import { finished, fullStep, held, started, suiteRun } from "./history.js";

/** As many whole characters of `text` as fit a field that takes `limit` bytes. */
const within = (text, limit) =>
  Buffer.from(text)
    .subarray(0, limit)
    .toString()
    .replace(/\uFFFD+$/, "");

export const DECISION_FIELDS = [
  "system_prompt",
  "user_prompt",
  "tool_name",
  "arguments_json",
  "rationale",
  "thinking",
  "purpose",
  "expected_outcome",
  "page",
  "model",
  "scene_summary",
];

/** Reports the task `id`, whose steps have `text` in each field in turn, and a skill and a host. */
export async function plant(cloud, id, text) {
  const [short, medium] = [within(text, 4000), within(text, 40_000)];
  const result = {
    success: false,
    error: medium,
    incident: medium,
    device_log: medium,
    target_label: medium,
  };
  const typing = {
    tool_name: "type_text",
    arguments_json: JSON.stringify({ element: 1, text }),
    flow: { file: within(text, 1000), line: 7 },
  };
  const last = DECISION_FIELDS.length + 1;
  const { rejections } = await cloud.report([
    started(id, short),
    ...DECISION_FIELDS.flatMap((field, i) =>
      fullStep(id, i + 1, "Sound", { decision: { [field]: text }, outcome: "NOT_MET" }),
    ),
    ...fullStep(id, last, "Sound", { decision: typing, result }),
    {
      model_miss: {
        task_id: id,
        step_index: last,
        attempt: 1,
        reason: medium,
        reply: medium,
        model: medium,
      },
    },
    finished(id, "FAILED", { summary: medium, answer: medium }),
    ...held(`${id}-held`, short, {
      action: short,
      reason: short,
      purpose: short,
      expected_outcome: short,
      page: short,
      screen: medium,
    }),
  ]);
  assert.deepEqual(rejections, []);

  const target = { role: "button", label: short, beside: short };
  const step = {
    tool_name: "tap",
    arguments_json: "{}",
    purpose: short,
    expected_outcome: short,
    page: short,
    target,
    signs: [{ kind: "SIGN_KIND_SHOWS", text: short }],
  };
  const name = within(text, 120);
  const failure = {
    task_id: id,
    failed_step: last,
    variant: "W".repeat(128),
    file: name,
    line: 7,
  };
  const cases = [
    [name, "FAILED", failure],
    ["Flaky", "PASSED", { flaky: true }],
    ["Healed", "PASSED", { healed: true }],
  ];
  for (const [method, request] of [
    ["SuiteService/PutSuiteRun", suiteRun(id, name, cases)],
    ["SuiteService/PutSuiteRun", suiteRun(`${id}-other`, id, cases)],
    [
      "SkillService/PutSkill",
      { skill: { skill_id: id, goal: short, app: within(text, 200), steps: [step] } },
    ],
    ["SkillService/RecordReplay", { skill_id: id, version: 1, task_id: id, failure: short }],
    [
      "HostService/Heartbeat",
      { host: { version: within(text, 60), devices: [{ name: "phone", problem: short }] } },
    ],
  ]) {
    const { status, message } = await cloud.attempt(method, request, "host");
    assert.equal(status, "OK", `${method}: ${message}`);
  }
  for (const command of [
    ["price", "set", within(text, 150), "--input", "1", "--output", "2"],
    ["budget", "set", "default", "--daily-tokens", "50000"],
  ]) {
    assertExit(await cloudService(command, cloud.env), 0);
  }
}

/** Each page's path, and something that is there once it has loaded. */
export const pagesOf = (id, other) => ({
  "/": ".task-row",
  [`/tasks/${id}`]: `#step-${DECISION_FIELDS.length + 1}`,
  "/search?verdict=not-met": ".match-row",
  [`/compare/${other}`]: ".task-row",
  [`/compare/${id}/${other}`]: "#parting",
  "/suites": ".run-row",
  [`/suites?name=${id}`]: ".cell",
  [`/suites/runs/${id}`]: ".case-row",
  "/approvals": ".approval img",
  "/overview": ".worst li",
  "/spend": ".spend",
  "/audit": ".audit-row",
  "/hosts": ".device",
  "/skills": ".skill-row",
  [`/skills/${id}`]: ".last-failure",
});

/** Goes there as a link would, without loading the script again. */
export async function go(page, path, landmark) {
  await page.evaluate((to) => {
    history.pushState(null, "", to);
    dispatchEvent(new PopStateEvent("popstate"));
    return new Promise(requestAnimationFrame);
  }, path);
  await page.locator(landmark).first().waitFor();
}
