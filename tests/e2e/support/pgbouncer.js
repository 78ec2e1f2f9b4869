// A real PgBouncer in front of a test's PostgreSQL.
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { closedAddress } from "./http.js";
import { awaitOutput, launch } from "./programs.js";

/** Gives the URL that reaches `database` through it. It has only two server connections. */
export async function startPgBouncer(scope, database, mode) {
  const url = new URL(database);
  const address = await closedAddress();
  // It refuses to run as root, and its user may not be able to enter $TMPDIR.
  const dir = mkdtempSync("/tmp/whytap-pgbouncer.");
  chmodSync(dir, 0o755);
  const server = `host=${url.hostname} port=${url.port} user=${url.username} password=${url.password}`;
  const settings = `[databases]
* = ${server}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${address.split(":")[1]}
unix_socket_dir =
auth_type = any
pool_mode = ${mode}
default_pool_size = 2
server_round_robin = 1
`;
  writeFileSync(`${dir}/pgbouncer.ini`, settings, { mode: 0o644 });
  const user = process.getuid() === 0 ? ["--user", "nobody"] : [];
  const running = launch("pgbouncer", [...user, `${dir}/pgbouncer.ini`], { input: "" });
  scope.after(async () => {
    running.child.kill("SIGKILL");
    await running.ended;
    rmSync(dir, { recursive: true });
  });
  await awaitOutput(running, "stderr", /process up/);
  url.host = address;
  return url.href;
}
