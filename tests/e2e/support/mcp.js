// The official MCP SDK's client, connected to `host-agent mcp`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { readPrompt } from "./model.js";
import { BIN, programEnv } from "./programs.js";

/** `call` gives the result with its `text`, and the screen in it as the scripted model reads one. */
export async function connectMcp(scope, flags, env) {
  const transport = new StdioClientTransport({
    command: join(BIN, "host-agent"),
    args: ["mcp", ...flags],
    env: programEnv(env),
    stderr: "pipe",
  });
  let log = "";
  transport.stderr.on("data", (text) => {
    log += text;
  });
  const client = new Client({ name: "tester", version: "1" });
  await client.connect(transport);
  scope.after(async () => {
    await client.close();
    if (!/Sanitizer|runtime error|assertion/.test(log)) return;
    // A throw would skip the hooks that stop the other servers.
    console.error(log);
    process.exitCode = 1;
  });

  async function call(name, args, options) {
    const result = await client.callTool({ name, arguments: args }, undefined, options);
    const text = result.content.map((part) => part.text).join("\n");
    return { ...result, text, ...readPrompt(text) };
  }
  /** The same for a reply of the scripted model, which must succeed. */
  async function perform({ tool, args }) {
    const result = await call(tool, args);
    assert.ok(!result.isError, result.text);
    return result;
  }
  return { client, call, perform };
}
