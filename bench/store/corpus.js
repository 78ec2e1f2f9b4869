// Seeded decisions of about 8 KB, laid out as the agent's are. Words follow Zipf's law over 12,000.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { file, ROOT } from "../../tests/e2e/support/programs.js";

export const TASK_STEPS = 50;
const [TASKS, VOCABULARY, RECENT_STEPS] = [40, 12_000, 20];
const SYSTEM_PROMPT = readFileSync(
  join(ROOT, "host-agent/decide/planner/system_prompt.txt"),
  "utf8",
);
const ROLES = ["button", "row", "row", "text", "link", "field", "switch", "heading"];
const STATES = ["", "", "", "", " checked", " selected", " disabled"];

let state = 1;
function random() {
  state = (state * 48271) % 0x7fffffff;
  return state / 0x7fffffff;
}
const between = (least, most) => least + Math.floor(random() * (most - least + 1));
const pick = (items) => items[between(0, items.length - 1)];
const several = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const syllable = () =>
  pick("tnsrhldcmpfgbvwk") + pick("eeaaoiu") + pick(["", "", "", "n", "r", "s"]);
const words = several(VOCABULARY, (rank) =>
  several(rank < 40 ? 1 : between(2, rank < 1000 ? 3 : 4), syllable).join(""),
);
const word = () => words[Math.floor(VOCABULARY ** random()) - 1];
const phrase = (least, most) => several(between(least, most), word).join(" ");

function element(index) {
  const detail = random() < 0.4 ? ` | ${phrase(1, 5)} ${between(1, 9999)}` : "";
  return `${index + 1} ${pick(ROLES)} "${phrase(1, 4)}${detail}"${pick(STATES)}`;
}

function task() {
  const goal = phrase(8, 20);
  const history = [];
  return several(TASK_STEPS, (index) => {
    const [page, rationale] = [phrase(1, 3), phrase(10, 24)];
    const screen = several(between(30, 95), element);
    const target = between(1, screen.length);
    const past = history.slice(-RECENT_STEPS).join("\n");
    const action = `tap ${screen[target - 1]}`;
    history.push(JSON.stringify({ page, rationale, action, success: random() < 0.95 }));
    return {
      step_index: index + 1,
      system_prompt: SYSTEM_PROMPT,
      user_prompt: `Goal: ${goal}\n\nHistory:\n${past}\n\n<screen>\npage "${page}"\n${screen.join("\n")}\n</screen>\n`,
      tool_name: pick(["tap", "tap", "tap", "long_press", "scroll"]),
      arguments_json: JSON.stringify({ element: target }),
      rationale,
      ...(random() < 0.5 && { thinking: phrase(40, 140) }),
      purpose: phrase(4, 10),
      expected_outcome: phrase(5, 12),
      page,
      scene_summary: phrase(8, 16),
      model: "scripted",
      usage: {
        input_tokens: between(2000, 4000),
        output_tokens: between(60, 400),
        cached_input_tokens: between(0, 1500),
      },
      latency_ms: between(600, 4000),
      decided_at: { seconds: 1_790_000_000 + index * 3, nanos: between(0, 999_999) * 1000 },
      source: "SOURCE_MODEL",
    };
  });
}

/** Each task is a list of decisions with no task_id. */
export const tasks = several(TASKS, task);

const { loadSync } = createRequire(join(ROOT, "tests/"))("@grpc/proto-loader");
const { requestSerialize } = loadSync("whytap/v1/host_service.proto", {
  includeDirs: [join(ROOT, "proto")],
  keepCase: true,
})["whytap.v1.HostService"].Report;

function frame(decision) {
  const bytes = requestSerialize({ decision });
  const size = Buffer.alloc(4);
  size.writeUInt32BE(bytes.length);
  return Buffer.concat([size, bytes]);
}

const framed = Buffer.concat(tasks.flat().map(frame));
export const corpusFile = file("corpus", framed);
export const meanBytes = framed.length / (TASKS * TASK_STEPS);
