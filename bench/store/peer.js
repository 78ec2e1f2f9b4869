// Phoenix on the same PostgreSQL. A task is a trace, and a decision is a span that has each of its
// fields once, under OpenInference's name where there is one.
import assert from "node:assert/strict";
import { randomBytes, randomInt } from "node:crypto";
import { psql } from "../../tests/e2e/support/cloud.js";
import { startPhoenix } from "../../tests/e2e/support/phoenix.js";
import { median } from "../lib/figures.js";
import { TASK_STEPS, tasks } from "./corpus.js";

// As much of protobuf's encoding as OTLP needs.
const varint = (n) => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);
const integer = (field, value) => Buffer.from([field << 3, ...varint(value)]);
function nested(field, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([(field << 3) | 2, ...varint(body.length)]), body]);
}
function time(field, milliseconds) {
  const bytes = Buffer.alloc(9, (field << 3) | 1);
  bytes.writeBigUInt64LE(BigInt(milliseconds) * 1_000_000n, 1);
  return bytes;
}
const attribute = ([key, value]) =>
  nested(
    9,
    nested(1, key),
    nested(2, Number.isInteger(value) ? integer(3, value) : nested(1, value)),
  );

function span(trace, decision) {
  const { system_prompt, user_prompt, rationale, tool_name, arguments_json, ...others } = decision;
  const { model, usage, latency_ms, decided_at, ...metadata } = others;
  const call = "llm.output_messages.0.message.tool_calls.0.tool_call.function";
  const attributes = {
    "openinference.span.kind": "LLM",
    "llm.model_name": model,
    "llm.input_messages.0.message.role": "system",
    "llm.input_messages.0.message.content": system_prompt,
    "llm.input_messages.1.message.role": "user",
    "llm.input_messages.1.message.content": user_prompt,
    "llm.output_messages.0.message.content": rationale,
    [`${call}.name`]: tool_name,
    [`${call}.arguments`]: arguments_json,
    "llm.token_count.prompt": usage.input_tokens,
    "llm.token_count.completion": usage.output_tokens,
    "llm.token_count.prompt_details.cache_read": usage.cached_input_tokens,
    metadata: JSON.stringify(metadata),
  };
  const end = decided_at.seconds * 1000;
  return nested(
    2,
    nested(1, trace),
    nested(2, randomBytes(8)),
    nested(5, tool_name),
    time(7, end - latency_ms),
    time(8, end),
    ...Object.entries(attributes).map(attribute),
  );
}

export async function startPeer(scope, database) {
  const { url, pid } = await startPhoenix(scope, { database });
  const traces = [];
  const ask = async (path, options) => {
    const response = await fetch(`${url}${path}`, options);
    const body = Buffer.from(await response.arrayBuffer());
    assert.ok(response.ok, `${response.status} ${response.ok || body}`);
    return body;
  };

  function nextTrace() {
    const trace = randomBytes(16);
    const decisions = tasks[traces.push(trace.toString("hex")) % tasks.length];
    return nested(1, nested(2, ...decisions.map((decision) => span(trace, decision))));
  }

  return {
    database,
    pid,
    get count() {
      return traces.length * TASK_STEPS;
    },

    /** Decisions a second, until their rows can be queried. They are encoded beforehand. */
    async burst(count) {
      const bodies = Array.from({ length: count / TASK_STEPS }, nextTrace);
      const headers = { "content-type": "application/x-protobuf" };
      await psql(database, "CHECKPOINT");
      const stored = psql(
        database,
        `SET statement_timeout = '5min'; DO $$ BEGIN
          WHILE (SELECT count(*) FROM spans) < ${this.count} LOOP PERFORM pg_sleep(0.02); END LOOP;
        END $$`,
      );
      const start = performance.now();
      for (const body of bodies) await ask("/v1/traces", { method: "POST", headers, body });
      await stored;
      return (count * 1000) / (performance.now() - start);
    },

    /** The median seconds until a trace's spans have arrived, by the faster of its two APIs. */
    async timeHistory(samples) {
      const rest = (id) => ask(`/v1/projects/default/spans?trace_id=${id}`);
      const graphql = (id) =>
        ask("/graphql", {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: JSON.stringify({
            query: `{ getTraceByOtelId(traceId: "${id}") { spans(first: ${TASK_STEPS}) {
              edges { node { name startTime endTime attributes } } } } }`,
          }),
        });
      const medians = [];
      for (const read of [rest, graphql]) {
        const times = [];
        while (times.length < samples) {
          const start = performance.now();
          const body = await read(traces[randomInt(traces.length)]);
          times.push((performance.now() - start) / 1000);
          assert.equal(body.toString().split("scene_summary").length - 1, TASK_STEPS);
        }
        medians.push(median(times));
      }
      return Math.min(...medians);
    },
  };
}
