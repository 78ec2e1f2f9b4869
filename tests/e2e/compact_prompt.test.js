// AI_PLANNER_PROMPT=compact, with a scripted model and phone.
import assert from "node:assert/strict";
import test from "node:test";
import { startCloud } from "./support/cloud.js";
import { finish, inTurn, startModel, tap } from "./support/model.js";
import { startPhone } from "./support/phone.js";
import { assertExit, hostAgent } from "./support/programs.js";

const HEADING = 1;
const MORE = 2;

for (const transport of ["cloud", "direct"]) {
  test(`the compact prompt narrows the tools on the ${transport} transport`, async (t) => {
    const phone = await startPhone(t, { onTap: () => phone.buttons.push("Reset") });
    const script = inTurn(
      tap(HEADING),
      { ...tap(MORE), text: "I will count." },
      finish(),
      finish(),
    );
    const model = await startModel(t, script);
    const cloud = await startCloud(t, { env: model.env });
    const env = {
      ...cloud.hostEnv,
      ...(transport === "direct" && { ...model.env, WHYTAP_REPORT_DECISIONS: "true" }),
      AI_PLANNER_TRANSPORT: transport,
      AI_PLANNER_PROMPT: "compact",
    };
    const args = ["run", "Count up", "--task-id", "t", "--no-skills", ...phone.flags];
    assertExit(await hostAgent(args, env), 0);

    const [first, retry, second] = model.requests;
    assert.deepEqual(Object.keys(first.tools), ["tap", "finish"]);
    assert.deepEqual(first.tools.tap.properties.element.enum, [2, 3]);
    assert.match(retry.prompt, /element must be one of \[2,3\]/);
    assert.deepEqual(phone.taps, ["More"]);
    assert.match(second.prompt, /Steps so far:\n- tap on button "More"\nGoal: Count up$/);

    const { decisions } = await cloud.read("ListDecisions", { task_id: "t" });
    const { systemPrompt, userPrompt, rationale, purpose } = decisions[0];
    assert.deepEqual(
      [systemPrompt, userPrompt, rationale, purpose],
      [first.system, first.prompt, "I will count.", "to tap"],
    );

    // Each step's own tools were stored, though they differ only in their elements.
    await cloud.createToken("operator");
    await cloud.attempt("InsightService/AskAgain", { task_id: "t", step_index: 2 }, "operator");
    assert.deepEqual(model.requests[3].tools.tap.properties.element.enum, [2, 3, 4]);
  });
}

test("a prompt that does not exist is refused", async () => {
  const { stderr } = assertExit(
    await hostAgent(["run", "Count"], { AI_PLANNER_PROMPT: "tiny" }),
    2,
  );
  assert.match(stderr, /AI_PLANNER_PROMPT.*full.*compact/);
});
