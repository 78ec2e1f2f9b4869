// A real Arize Phoenix on loopback, which calls nobody. need_phoenix installs it.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { closedAddress } from "./http.js";
import { folder, launch } from "./programs.js";

// This is `phoenix serve`, but for its gRPC port, which no setting keeps off the other interfaces.
const SERVE = `
import grpc.aio._server as grpc_server
from phoenix.server.main import main
add_port = grpc_server.Server.add_insecure_port
grpc_server.Server.add_insecure_port = lambda server, _: add_port(server, "127.0.0.1:0")
main()`;

/**
 * Runs Phoenix until `scope` ends, on SQLite or on the PostgreSQL URL `database`. Gives its `url`,
 * its `pid`, and `spans()`, which reads all the spans of a project.
 */
export async function startPhoenix(scope, { database, env = {} } = {}) {
  const python = process.env.WHYTAP_PHOENIX;
  assert.ok(python, "WHYTAP_PHOENIX is not set; run: source scripts/lib/install.sh; need_phoenix");
  const url = new URL(`http://${await closedAddress()}`);
  const running = launch(python, ["-c", SERVE, "serve"], {
    input: "",
    env: {
      HOME: folder(),
      PHOENIX_HOST: url.hostname,
      PHOENIX_PORT: url.port,
      PHOENIX_TELEMETRY_ENABLED: "false",
      PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false",
      PHOENIX_ALLOWED_SANDBOX_PROVIDERS: "NONE",
      PHOENIX_DISABLE_AGENT_ASSISTANT: "true",
      ...(database && { PHOENIX_SQL_DATABASE_URL: database }),
      ...env,
    },
  });
  scope.after(() => running.child.kill("SIGKILL") && running.ended);
  // On a busy machine it takes longer to start than `until` waits.
  const limit = Date.now() + 900_000;
  const health = () =>
    fetch(`${url}healthz`).then(
      (reply) => reply.text(),
      () => "",
    );
  while ((await health()) !== "OK") {
    assert.ok(!running.over && Date.now() < limit, `Phoenix did not start: ${running.stderr}`);
    await sleep(250);
  }

  async function spans(project = "default") {
    const all = [];
    for (let cursor = ""; cursor !== null; ) {
      const query = new URLSearchParams({ limit: 1000, ...(cursor && { cursor }) });
      const response = await fetch(`${url}v1/projects/${project}/spans?${query}`);
      if (response.status === 404) break;
      assert.equal(response.status, 200);
      const { data, next_cursor } = await response.json();
      all.push(...data);
      cursor = next_cursor;
    }
    return all;
  }
  return { url: url.origin, pid: running.child.pid, spans };
}
