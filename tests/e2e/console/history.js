// Made-up histories, as events for HostService/Report.
import { png } from "../support/png.js";

export const SYSTEM_PROMPT = "You operate a phone.\n\nAnswer with exactly one tool call.";
export const SCREEN = { width: 390, height: 844 };
export const TARGET = { x: 39, y: 211, width: 195, height: 211 };

export const promptOf = (goal, lines) =>
  `Goal: ${goal}\n\n<screen>\npage "Settings"\n${lines.map((line, i) => `${i + 1} ${line}\n`).join("")}</screen>\n`;

/** A grey PNG of the screen's shape, with stripes that depend on `seed`. */
export function picture(seed) {
  const { width, height } = SCREEN;
  return png(width, height, (y) =>
    Buffer.alloc(width, (y + seed) % 211 < 30 ? 160 + (seed % 61) : 250),
  );
}

export const started = (task_id, goal, more) => ({ task_started: { task_id, goal, ...more } });

export const finished = (task_id, status, more) => ({
  task_finished: { task_id, status: `TASK_STATUS_${status}`, ...more },
});

/** A decision with only the fields that must be there, and those of `more`. */
export const decided = (task_id, step_index, more) => ({
  decision: { task_id, step_index, tool_name: "tap", ...more },
});

/** A step with everything: it taps the switch `label`. The three after it change its records. */
export function fullStep(task_id, step_index, label, { decision, result, outcome = "MET" } = {}) {
  const key = { task_id, step_index };
  const image = { media_type: "image/png", data: picture(step_index).toString("base64") };
  return [
    decided(task_id, step_index, {
      system_prompt: SYSTEM_PROMPT,
      user_prompt: promptOf("Tidy up", [`switch "${label}" unchecked`, 'button "Back"']),
      arguments_json: '{"element":1}',
      rationale: `${label} is off, so I tap it.`,
      thinking: `Let me weigh ${label}.`,
      purpose: `Switch ${label} on`,
      expected_outcome: `${label} is on`,
      page: "Settings",
      model: "scripted",
      usage: { input_tokens: 1200, output_tokens: 34 },
      latency_ms: 1500,
      ...decision,
    }),
    {
      step_screenshot: { ...key, image, screen_width: SCREEN.width, screen_height: SCREEN.height },
    },
    {
      step_result: {
        ...key,
        success: true,
        screen_changed: true,
        duration_ms: 250,
        target: TARGET,
        target_label: `switch "${label}"`,
        ...result,
      },
    },
    { step_verdict: { ...key, outcome: `OUTCOME_${outcome}`, judge: "JUDGE_MODEL" } },
  ];
}

/** A whole task that taps these switches. One that ends in "!" does not have its expected outcome. */
export function run(task_id, goal, labels) {
  const steps = labels.flatMap((label, i) =>
    fullStep(task_id, i + 1, label.replace("!", ""), {
      outcome: label.endsWith("!") ? "NOT_MET" : "MET",
    }),
  );
  const status = labels.some((label) => label.endsWith("!")) ? "FAILED" : "SUCCEEDED";
  return [started(task_id, goal), ...steps, finished(task_id, status, { summary: "It is over." })];
}

/** A flow that taps Pay and then checks for a text. It passes unless `mismatch` is given. */
export function flowRun(task_id, mismatch, file = "checkout.yaml") {
  const step = (step_index, decision, result) => [
    decided(task_id, step_index, {
      source: "SOURCE_FLOW",
      arguments_json: "{}",
      flow: { file, line: 10 + step_index },
      ...decision,
    }),
    fullStep(task_id, step_index, "")[1],
    { step_result: { task_id, step_index, success: true, ...result } },
  ];
  return [
    started(task_id, "Pay for the cart"),
    ...step(
      1,
      { arguments_json: '{"element":1}', purpose: 'Tap: button "Pay"' },
      { screen_changed: true, target: TARGET, target_label: 'button "Pay"' },
    ),
    ...step(
      2,
      { tool_name: "check", purpose: 'Check: the screen shows "Thank you"' },
      { success: !mismatch, error: mismatch },
    ),
    finished(task_id, mismatch ? "FAILED" : "SUCCEEDED", { verified: !mismatch }),
  ];
}

/** A task whose first step waits for approval. */
export const held = (task_id, goal, more) => [
  started(task_id, goal),
  ...fullStep(task_id, 1, "Pay").slice(0, 2),
  {
    approval_request: {
      task_id,
      step_index: 1,
      request_id: `request-of-${task_id}`,
      action: 'tap on button "Pay now"',
      reason: 'button "Pay now" matches "Pay*"',
      target: TARGET,
      purpose: "Pay the bill",
      expected_outcome: "A receipt shows",
      page: "Checkout",
      screen: '1 text "Total: 42.10"\n2 button "Pay now"',
      timeout_seconds: 3600,
      ...more,
    },
  },
];

/** A request for SuiteService/PutSuiteRun. Each case is its name, its outcome and any other fields. */
export const suiteRun = (run_id, suite, cases) => ({
  run: { run_id, suite, started_at: "2027-03-15T10:00:00Z", finished_at: "2027-03-15T10:01:12Z" },
  cases: cases.map(([name, outcome, more], i) => ({
    position: i + 1,
    name,
    outcome: `CASE_OUTCOME_${outcome}`,
    ...more,
  })),
});

export const SKILL = {
  skill_id: "add-item",
  goal: "Add milk to the list",
  wording: "Add {{item}} to the list",
  parameters: [{ name: "item", example: "milk" }],
  platform: "PLATFORM_WEB",
  steps: [
    {
      tool_name: "type_text",
      arguments_json: '{"element":2,"text":"milk"}',
      template_json: '{"text":"{{item}}"}',
      purpose: "Enter {{item}}",
      expected_outcome: "The field holds {{item}}",
      target: { role: "field", label: "New item" },
      signs: [{ kind: "SIGN_KIND_VALUE", text: "{{item}}" }],
    },
    {
      tool_name: "tap",
      arguments_json: '{"element":3}',
      target: { role: "button", label: "Add" },
      signs: [{ kind: "SIGN_KIND_SHOWS", text: "{{item}}" }],
    },
  ],
};
