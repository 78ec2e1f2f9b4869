// The examples in other languages, run as their own headers say.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { startCloud } from "./support/cloud.js";
import { assertExit, launch, ROOT } from "./support/programs.js";

const EXAMPLES = {
  Python: [process.env.WHYTAP_EXAMPLE_PYTHON ?? "python3", "examples/python/decisions.py"],
  Node: [process.execPath, "examples/node/decisions.js"],
};

for (const [language, [program, path]] of Object.entries(EXAMPLES)) {
  test(`the ${language} example reports a decision, and reads a history of two pages`, async (t) => {
    const cloud = await startCloud(t);
    const env = { PATH: process.env.PATH, ...cloud.hostEnv };
    const run = (taskId) => launch(program, [join(ROOT, path), taskId], { env, input: "" }).ended;
    const later = Array.from({ length: 120 }, (_, i) => [i + 2, "back", i % 2 ? "" : null]);
    await cloud.report(
      later.map(([step_index, tool_name, rationale]) => ({
        decision: { task_id: "demo", step_index, tool_name, rationale: rationale ?? undefined },
      })),
    );

    const lines = assertExit(await run("demo"), 0)
      .stdout.trim()
      .split("\n");
    const reported = [1, "tap", "The switch for the dark theme is off."];
    assert.deepEqual(lines.map(JSON.parse), [reported, ...later]);
    const { decisions } = await cloud.read("ListDecisions", { task_id: "demo", page_size: 1 });
    assert.deepEqual(JSON.parse(decisions[0].argumentsJson), { element: 3 });

    assertExit(await run("not an id"), 1, /rejected: task_id must be/);
  });
}
