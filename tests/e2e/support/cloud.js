// The real cloud-service, on either engine, and grpcurl as its client.
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  assertExit,
  awaitOutput,
  cloudService,
  folder,
  launch,
  ROOT,
  start,
  until,
} from "./programs.js";

export async function psql(url, query) {
  const args = [url, "--no-psqlrc", "--tuples-only", "--no-align", "--command", query];
  return assertExit(await launch("psql", args).ended, 0).stdout.trim();
}

/** Starts a PostgreSQL server, and returns a function that makes an empty database on it. */
export async function startPostgres(scope) {
  const script = 'echo "$WHYTAP_TEST_POSTGRES"; cat';
  const running = launch(join(ROOT, "tests/with-postgres"), ["sh", "-c", script]);
  scope.after(() => running.child.stdin.end() && running.ended);
  const [, url] = await awaitOutput(running, "stdout", /(.+)\n/);
  let count = 0;
  return async () => {
    const name = `test_${++count}`;
    await psql(url, `CREATE DATABASE ${name}`);
    return url.replace(/postgres$/, name);
  };
}

export const sqliteDatabase = () => join(folder(), "cloud.db");

export const grpcurl = (args, input = "") =>
  launch("grpcurl", ["-plaintext", ...args], { input }).ended;

class Cloud {
  tokens = {};

  constructor(database, env) {
    this.env = { WHYTAP_DATABASE: database, ...env };
    this.address = "127.0.0.1:0";
  }

  /** Serves again at the same address, if it has served before. */
  async start() {
    this.running = start("cloud-service", ["serve", "--listen", this.address], this.env);
    [, this.address] = await awaitOutput(this.running, "stderr", /listening on ([\d.:]+)["\n]/);
  }

  async stop(signal = "SIGTERM") {
    if (!this.running.child.kill(signal)) return;
    const result = await this.running.ended;
    if (signal === "SIGTERM") assertExit(result, 0);
  }

  async createToken(role, name = role, project = undefined) {
    const args = ["token", "create", "--role", role, "--name", name];
    if (project) args.push("--project", project);
    this.tokens[name] = assertExit(await cloudService(args, this.env), 0).stdout.trim();
  }

  /** What host-agent needs in order to use it. */
  get hostEnv() {
    return { WHYTAP_CLOUD: this.address, WHYTAP_TOKEN: this.tokens.host };
  }

  /** Sends the requests as the holder of a token, and gives `{status, message, responses}`. */
  async attempt(method, requests, holder) {
    const header = holder ? ["-H", `authorization: Bearer ${this.tokens[holder] ?? holder}`] : [];
    const { stdout, stderr, code } = await grpcurl(
      [...header, "-d", "@", this.address, method.includes(".") ? method : `whytap.v1.${method}`],
      [requests]
        .flat()
        .map((request) => JSON.stringify(request))
        .join("\n"),
    );
    const [, status = code ? stderr : "OK", message] =
      /Code: (\w+)\s+Message: (.*)/.exec(stderr) ?? [];
    return { status, message, responses: JSON.parse(`[${stdout.replaceAll("}\n{", "},{")}]`) };
  }

  async read(method, request, holder = "reader") {
    const { status, message, responses } = await this.attempt(
      `TaskService/${method}`,
      request,
      holder,
    );
    assert.equal(status, "OK", message);
    return responses[0];
  }

  /** A call as the operator, whose token is made when it is first needed. */
  async order(method, request) {
    this.tokens.operator ?? (await this.createToken("operator"));
    return this.read(method, request, "operator");
  }

  /** Waits until the task has this status, and gives it. */
  reaches(task_id, status) {
    return until(async () => {
      const { responses } = await this.attempt("TaskService/GetTask", { task_id }, "reader");
      return responses[0]?.task.status === `TASK_STATUS_${status}` && responses[0].task;
    }, `${task_id} to be ${status}`);
  }

  /** Another service on the same database, with the same tokens. */
  async replicate(scope) {
    const replica = new Cloud(this.env.WHYTAP_DATABASE, this.env);
    replica.tokens = this.tokens;
    await replica.start();
    scope.after(() => replica.stop());
    return replica;
  }

  /** Gives the final count and all rejections. */
  async report(events, holder = "host") {
    const { status, message, responses } = await this.attempt("HostService/Report", events, holder);
    assert.equal(status, "OK", message);
    const rejections = responses.flatMap((response) => response.rejections ?? []);
    return {
      settled: responses.at(-1).settled,
      rejections: rejections.map(({ index = 0, reason }) => ({ index, reason })),
    };
  }
}

/** A running service that has the tokens "host" and "reader". */
export async function startCloud(scope, { database = sqliteDatabase(), env = {} } = {}) {
  const cloud = new Cloud(database, env);
  await Promise.all([cloud.createToken("host"), cloud.createToken("reader"), cloud.start()]);
  scope.after(() => cloud.stop());
  return cloud;
}
