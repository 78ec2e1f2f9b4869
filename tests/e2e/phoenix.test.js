// A task from the real host and cloud, as a real Phoenix shows it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startCloud } from "./support/cloud.js";
import { act, finish, inTurn, startModel } from "./support/model.js";
import { startPhoenix } from "./support/phoenix.js";
import { startPhone } from "./support/phone.js";
import { assertExit, hostAgent, until } from "./support/programs.js";

test("a task appears in Phoenix with its model calls, tool calls and token counts", async (t) => {
  const phoenix = await startPhoenix(t);
  const phone = await startPhone(t);
  const words = { text: "More counts up.", thinking: "It shows 0." };
  const model = await startModel(
    t,
    inTurn(
      { text: "Let me think." },
      (view) => act("tap", { element: view.find("button", "More").id }, words),
      finish(),
    ),
  );
  const env = {
    ...model.env,
    OTEL_EXPORTER_OTLP_ENDPOINT: phoenix.url,
    OTEL_RESOURCE_ATTRIBUTES: "openinference.project.name=phones",
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true",
    OTEL_BSP_SCHEDULE_DELAY: "100",
  };
  const cloud = await startCloud(t, { env });
  const run = ["run", "Count up once", "--task-id", "count", "--no-skills", ...phone.flags];
  assertExit(await hostAgent(run, cloud.hostEnv), 0);

  const spans = await until(async () => {
    const all = await phoenix.spans("phones");
    return all.length >= 6 && all.sort((a, b) => a.id.localeCompare(b.id));
  }, "six spans");
  const ofKind = (kind) => spans.filter((span) => span.span_kind === kind);
  const [[root], calls, tools] = ["AGENT", "LLM", "TOOL"].map(ofKind);
  assert.deepEqual([spans.length, calls.length, root.parent_id], [6, 3, null]);
  assert.equal(root.attributes["session.id"], "count");
  assert.deepEqual(tools.map((span) => span.attributes["tool.name"]).sort(), ["finish", "tap"]);
  for (const child of [...calls, ...tools]) {
    assert.equal(child.parent_id, root.context.span_id);
    assert.equal(child.context.trace_id, root.context.trace_id);
    assert.ok(Date.parse(root.start_time) <= Date.parse(child.start_time));
    assert.ok(Date.parse(child.end_time) <= Date.parse(root.end_time));
  }
  for (const { attributes } of calls) {
    const counts = ["prompt", "completion"].map((name) => attributes[`llm.token_count.${name}`]);
    assert.deepEqual([attributes["llm.model_name"], ...counts], ["scripted", 100, 10]);
  }
  assert.equal(calls.filter((span) => span.status_code === "ERROR").length, 1);

  const output = "llm.output_messages.0.message";
  const { attributes } = calls.find(
    (span) => span.attributes[`${output}.tool_calls.0.tool_call.function.name`] === "tap",
  );
  assert.equal(attributes["llm.input_messages.0.message.role"], "system");
  assert.match(attributes["llm.input_messages.1.message.content"], /Count up once/);
  assert.equal(attributes[`${output}.contents.0.message_content.text`], words.thinking);

  const query = `{ getTraceByOtelId(traceId: "${root.context.trace_id}")
    { rootSpan { cumulativeTokenCountTotal } } }`;
  const response = await fetch(`${phoenix.url}/graphql`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ query }),
  });
  assert.deepEqual(await response.json(), {
    data: { getTraceByOtelId: { rootSpan: { cumulativeTokenCountTotal: 330 } } },
  });
});
