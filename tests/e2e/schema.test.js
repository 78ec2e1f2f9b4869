// Keeps schemas/suite.schema.json in step with the parser, which names its keys when it refuses one.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import Ajv from "ajv";
import { assertExit, file, hostAgent, ROOT } from "./support/programs.js";

const schema = JSON.parse(readFileSync(join(ROOT, "schemas/suite.schema.json"), "utf8"));
const { definitions } = schema;
const fitsSchema = new Ajv({ strictTypes: false }).compile(schema);
const ACTIONS = definitions.action.properties;
const UNKNOWN = { qqqqqqqq: 1 };

function validate(suite) {
  const path = file("suite.yaml", JSON.stringify(suite));
  writeFileSync(join(dirname(path), "part.yaml"), "- tap: A");
  return hostAgent(["suite", path, "--validate"]);
}

async function assertSameWords(suite, expected) {
  const { stderr } = assertExit(await validate(suite), 2);
  const [, list] = /(?:there can be|is one of|must be one of) (.*)/.exec(stderr) ?? [];
  assert.deepEqual(list?.split(", ").sort(), [...expected].sort(), stderr);
}

const keysOf = (definition) => Object.keys(definition.properties);
const step = (value) => ({ steps: [value] });

test("the schema has the parser's keys, steps and roles, and no others", async () => {
  const places = [
    [UNKNOWN, keysOf(definitions.suite)],
    [{ cases: [UNKNOWN] }, keysOf(definitions.case)],
    [{ steps: ["wait"], interruptions: [UNKNOWN] }, keysOf(definitions.interruption)],
    [step(UNKNOWN), [...Object.keys(ACTIONS), "if", "repeat"]],
    [step({ if: 1, ...UNKNOWN }), keysOf(definitions.if)],
    [step({ repeat: 1, ...UNKNOWN }), keysOf(definitions.repeat)],
    [step({ repeat: UNKNOWN, steps: [] }), keysOf(definitions.repeat.properties.repeat.anyOf[0])],
    [step({ check: UNKNOWN }), keysOf(definitions.check)],
    [step({ tap: { target: UNKNOWN } }), keysOf(definitions.targetKeys)],
    [step({ tap: { role: "qqqqqqqq" } }), definitions.role.enum],
  ];
  for (const [name, { anyOf }] of Object.entries(ACTIONS))
    if (anyOf?.[0].properties) places.push([step({ [name]: UNKNOWN }), keysOf(anyOf[0])]);
  for (const [suite, keys] of places) await assertSameWords(suite, keys);
});

test("the parser takes each step that the schema allows, with each of its choices", async () => {
  const resolve = (part) => (part.$ref ? definitions[part.$ref.split("/")[2]] : part);
  const samplesOf = (key, part) => {
    const [first] = resolve(part).anyOf ?? [];
    if (key === "pattern") return ["Order {{number}}"];
    if (first?.enum) return first.enum;
    return [{ boolean: true, integer: 1, number: 1.5 }[first?.type] ?? "part.yaml"];
  };
  const steps = [
    ...definitions.bareStep.enum,
    ...definitions.state.enum.map((state) => ({ check: { state, target: "A" } })),
  ];
  for (const [name, { anyOf }] of Object.entries(ACTIONS)) {
    const { properties, required = [] } = anyOf?.[0] ?? {};
    if (!properties) continue;
    const keys = properties.target ? ["target", ...required] : required;
    const samples = keys.map((key) => [key, samplesOf(key, properties[key])]);
    const base = Object.fromEntries(samples.map(([key, values]) => [key, values[0]]));
    for (const [key, values] of samples)
      steps.push(...values.map((value) => ({ [name]: { ...base, [key]: value } })));
  }
  const suite = { files: { "part.yaml": "part.yaml" }, steps };
  assert.ok(fitsSchema(suite), JSON.stringify(fitsSchema.errors));
  assertExit(await validate(suite), 0);
});

test("the schema and the parser agree on short forms and on limits", async () => {
  const samples = [
    [
      true,
      step({ tap: { role: "button", within: { test_id: "row" }, index: 999, timeout: 3600 } }),
    ],
    [true, { steps: [{ press_key: "enter" }, { run: "part.yaml" }, { wait: 3 }, { tap: 7 }] }],
    // biome-ignore lint/suspicious/noThenProperty: it is a key of the language
    [true, step({ if: { platform: ["ios"] }, then: ["restart_app"], else: [{ do: "Go" }] })],
    [true, { retries: 10, cases: { goal: "Go", checks: [{ shows: "A" }], tags: "a, b" } }],
    [true, step({ repeat: { while: { shows: "A" }, max: 1000 }, steps: [{ scroll: "down" }] })],
    [false, step({ tap: { label: "A", timeout: 3601 } })],
    [false, step({ tap: { label: "A", index: 1000 } })],
    [false, step({ repeat: 1001, steps: ["wait"] })],
    [false, step({ type_text: "A" })],
    [false, step({ tap: "A", timeout: 1 })],
    [false, step({ press_key: "shift" })],
    [false, step("tap")],
    [false, { retries: 11, steps: ["wait"] }],
    [false, { cases: [{ goal: "Go", steps: ["wait"] }] }],
    [false, { variables: { Name: "A" }, steps: ["wait"] }],
  ];
  for (const [isValid, suite] of samples) {
    assert.equal(fitsSchema(suite), isValid, JSON.stringify(suite));
    assertExit(await validate(suite), isValid ? 0 : 2);
  }
});
