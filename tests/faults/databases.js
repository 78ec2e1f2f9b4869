// The cloud's database: SQLite, or PostgreSQL with a synchronous standby.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { psql } from "../e2e/support/cloud.js";
import { assertExit, folder, launch, until } from "../e2e/support/programs.js";
import { startLink } from "./link.js";
import { newClock, tidyAfter } from "./machine.js";

export async function querySqlite(path, query) {
  const args = ["-json", "-cmd", ".timeout 20000", path, query];
  return JSON.parse(assertExit(await launch("sqlite3", args).ended, 0).stdout || "[]");
}

export function sqlite() {
  const home = folder();
  const url = join(home, "cloud.db");
  const query = (text) => querySqlite(url, text);
  return {
    home,
    url,
    query,
    execute: query,
    async backUp() {
      const backup = join(folder(), "whytap.db");
      await query(`VACUUM INTO '${backup}'`);
      return backup;
    },
    endSessions() {},
    restore(backup) {
      fs.copyFileSync(backup, url);
      for (const ending of ["-wal", "-shm"]) fs.rmSync(url + ending, { force: true });
    },
  };
}

// A killed process loses nothing that the kernel has, so fsync would only slow the restarts.
const SETTINGS = `
listen_addresses = ''
fsync = off
shared_buffers = 16MB
shared_memory_type = mmap
dynamic_shared_memory_type = mmap
wal_keep_size = 256MB
wal_retrieve_retry_interval = 50ms
cluster_name = 'whytap'
synchronous_standby_names = 'whytap'
`;

// PostgreSQL refuses to run as root.
const USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

function findPrograms() {
  const own = execFileSync("pg_config", ["--bindir"], { encoding: "utf8" }).trim();
  if (fs.existsSync(join(own, "initdb"))) return own;
  const newest = Math.max(...fs.readdirSync("/usr/lib/postgresql").map(Number));
  return `/usr/lib/postgresql/${newest}/bin`;
}

const runClient = async (program, ...args) =>
  assertExit(await launch(join(findPrograms(), program), args).ended, 0);

/** It listens on a socket in `home`, whose name holds the `port`. */
class Server {
  constructor(home, port, clock) {
    Object.assign(this, { home, port, clock, data: join(home, `data-${port}`) });
    this.url = `postgresql://whytap@/postgres?host=${home}&port=${port}`;
    this.socket = join(home, `.s.PGSQL.${port}`);
  }

  spawn(program, args, env = {}) {
    const log = fs.openSync(join(this.home, "log"), "a");
    const options = { ...USER, env, cwd: this.home, stdio: ["ignore", log, log] };
    const child = spawn(join(findPrograms(), program), args, options);
    fs.closeSync(log);
    return child.on("exit", () => tidyAfter(child));
  }

  async run(program, ...args) {
    const [code] = await once(this.spawn(program, ["--pgdata", this.data, ...args]), "exit");
    if (code !== 0) throw new Error(fs.readFileSync(join(this.home, "log"), "utf8").slice(-2000));
  }

  get isRunning() {
    return this.child?.exitCode === null && !this.child.signalCode;
  }

  /** It refuses to start while any process of a killed server is left, so it is tried again. */
  async start() {
    await until(async () => {
      const args = ["-D", this.data, "-k", this.home, "-p", this.port];
      if (!this.isRunning) this.child = this.spawn("postgres", args, this.clock.env);
      return (await launch("psql", [this.url, "-c", ""]).ended).code === 0;
    }, "PostgreSQL to start");
  }

  /** The server and all its processes at once. */
  async kill() {
    if (!this.isRunning) return;
    const { pid } = this.child;
    this.child.kill("SIGSTOP"); // so that it reaps none, and their ids stay theirs
    const others = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g);
    for (const other of others ?? []) process.kill(Number(other), "SIGKILL");
    this.child.kill("SIGKILL");
    await once(this.child, "exit");
  }

  /** An orderly end, which leaves no shared memory behind. */
  async stop() {
    if (this.isRunning && this.child.kill("SIGQUIT")) await once(this.child, "exit");
  }

  async follow(primary) {
    const source = ["--dbname", primary.url, "--checkpoint=fast", "--wal-method=fetch"];
    await this.run("pg_basebackup", ...source, "--write-recovery-conf", "--no-sync");
    await this.start();
  }
}

export async function startPostgresPair(scope) {
  // Not under $TMPDIR, which the server's user may not be able to enter.
  const home = fs.mkdtempSync("/tmp/whytap-postgres.");
  if (USER.uid) fs.chownSync(home, USER.uid, USER.gid);
  const clock = newClock(join(home, "clock"));
  const servers = ["1", "2"].map((port) => new Server(home, port, clock));
  let [primary, standby] = servers;
  scope.after(async () => {
    await Promise.all(servers.map((server) => server.stop()));
    fs.rmSync(home, { recursive: true });
  });

  const locale = ["--encoding=UTF8", "--locale=C"];
  await primary.run("initdb", "-U", "whytap", "-A", "trust", "-N", "--wal-segsize=1", ...locale);
  fs.appendFileSync(join(primary.data, "postgresql.conf"), SETTINGS);
  await primary.start();
  await standby.follow(primary);

  const links = await Promise.all(
    servers.map((server) => startLink(scope, () => ({ path: server.socket }))),
  );
  const hosts = links.map((link) => link.address);
  return {
    clock,
    url: `postgresql://whytap@${hosts}/postgres?target_session_attrs=read-write&sslmode=disable`,
    get link() {
      return links[servers.indexOf(primary)];
    },
    execute: (text) => psql(primary.url, text),
    query: async (text) =>
      JSON.parse((await psql(primary.url, `SELECT json_agg(found) FROM (${text}) found`)) || "[]"),
    async backUp() {
      const backup = join(folder(), "whytap.dump");
      await runClient("pg_dump", "--format", "custom", "--file", backup, primary.url);
      return backup;
    },
    /** A stalled link keeps the session of a killed replica open. */
    endSessions: () =>
      psql(
        primary.url,
        `SELECT pg_terminate_backend(pid, 20000) FROM pg_stat_activity
         WHERE application_name = 'whytap' AND backend_type = 'client backend'`,
      ),
    async restore(backup) {
      await psql(primary.url, "DROP SCHEMA public CASCADE; CREATE SCHEMA public");
      const flags = ["--no-owner", "--single-transaction", "--dbname", primary.url];
      await runClient("pg_restore", ...flags, backup);
    },
    kill: () => primary.kill(),
    restart: () => primary.start(),
    /** After `kill`. The old primary's data is thrown away, and it becomes the standby. */
    async failOver() {
      await psql(standby.url, "SELECT pg_promote()");
      [primary, standby] = [standby, primary];
      fs.rmSync(standby.data, { recursive: true });
      await standby.follow(primary);
    },
  };
}
