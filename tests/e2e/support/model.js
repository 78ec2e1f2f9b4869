// A scripted model. It knows only what the request tells it, as a real one would.
import assert from "node:assert/strict";
import { serve } from "./http.js";

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const ELEMENT = new RegExp(
  String.raw`^(\d+) (\w+)(?: (${QUOTED}))?(?: value=(${QUOTED}))?(?: options=\[(.*)\])?(.*)$`,
);
const unquote = (quoted) => quoted && JSON.parse(quoted);

/** What a prompt says: its goal, history and elements. `find` takes a role and a label, or either. */
export function readPrompt(prompt) {
  const screen = /<screen>\n(.*)<\/screen>/s.exec(prompt)?.[1] ?? "";
  const elements = screen.split("\n").flatMap((line) => {
    const [, id, role, label, value, options, state] = ELEMENT.exec(line) ?? [];
    if (!id) return [];
    return {
      id: Number(id),
      role,
      label: unquote(label),
      value: unquote(value),
      options: options?.match(new RegExp(QUOTED, "g")).map(unquote),
      state: state.trim().split(" "),
    };
  });
  const fits = (wanted, text = "") =>
    !wanted || (wanted instanceof RegExp ? wanted.test(text) : wanted === text);
  const all = (role, label) =>
    elements.filter((each) => fits(role, each.role) && fits(label, each.label));
  return {
    prompt,
    screen,
    elements,
    all,
    goal: /^Goal: (.*)/.exec(prompt)?.[1],
    history: (prompt.match(/^\{"page".*/gm) ?? []).map((line) => JSON.parse(line)),
    find: (role, label) => all(role, label)[0] ?? assert.fail(`no ${role} ${label} in ${screen}`),
  };
}

/** A reply that calls a device tool. */
export const act = (tool, args = {}, more = {}) => ({
  tool,
  args: { purpose: `to ${tool}`, expected_outcome: `${tool} has worked`, ...args },
  ...more,
});
export const tap = (element, args) => act("tap", { element: element.id ?? element, ...args });
export const type = (field, text, args) =>
  act("type_text", { element: field.id ?? field, text, ...args });
export const finish = (args = {}, more = {}) => ({
  tool: "finish",
  args: { success: true, summary: "It is done.", ...args },
  ...more,
});

/** A script that gives these replies in turn. A reply may be a function of the prompt. */
export function inTurn(...replies) {
  return (view) => {
    const reply = replies.shift() ?? assert.fail(`one request too many: ${view.prompt}`);
    return typeof reply === "function" ? reply(view) : reply;
  };
}

const PROVIDERS = {
  openai: {
    env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "scripted-provider-key" }),
    reply: ({ tool, args, text, thinking }) => ({
      model: "scripted",
      usage: { prompt_tokens: 100, completion_tokens: 10 },
      choices: [
        {
          finish_reason: tool ? "tool_calls" : "stop",
          message: {
            content: text ?? null,
            reasoning_content: thinking,
            tool_calls: tool && [{ function: { name: tool, arguments: JSON.stringify(args) } }],
          },
        },
      ],
    }),
  },
  anthropic: {
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "scripted-provider-key" }),
    reply: ({ tool, args, text, thinking }) => ({
      model: "scripted",
      usage: { input_tokens: 100, output_tokens: 10 },
      stop_reason: tool ? "tool_use" : "end_turn",
      content: [
        thinking && { type: "thinking", thinking },
        text && { type: "text", text },
        tool && { type: "tool_use", id: "1", name: tool, input: args },
      ].filter(Boolean),
    }),
  },
};

const textOf = (content) =>
  typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");

/**
 * Serves `script(view)`, which returns `{tool, args, text, thinking}`. `env` points a program at
 * it, and `requests` has each view, with the request's `body` and its `tools` by name.
 */
export async function startModel(scope, script, provider = "openai") {
  const requests = [];
  const url = await serve(scope, async ({ body, headers }) => {
    const user = body.messages.find((message) => message.role === "user");
    const tools = Object.fromEntries(
      body.tools.map((tool) => [
        tool.name ?? tool.function.name,
        tool.input_schema ?? tool.function.parameters,
      ]),
    );
    // A serving host sends this after the model has failed, to learn whether it works again.
    if (tools.ready) return { json: PROVIDERS[provider].reply({ tool: "ready", args: {} }) };
    const system = textOf(body.system ?? body.messages[0].content);
    const view = { ...readPrompt(textOf(user.content)), system, tools, body, headers };
    requests.push(view);
    return { json: PROVIDERS[provider].reply(await script(view)) };
  });
  return { requests, env: { ...PROVIDERS[provider].env(url), AI_PLANNER_MODEL: "scripted" } };
}
