// Runs the real binaries, from WHYTAP_BIN, in an environment that holds only what a test gives it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const BIN = resolve(process.env.WHYTAP_BIN ?? join(ROOT, "build/asan/bin"));
const SANITIZER_EXIT = 99;

const scratch = mkdtempSync(join(tmpdir(), "whytap-e2e-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder, removed when the test file ends. */
export const folder = () => mkdtempSync(join(scratch, "folder-"));

export function file(name, content) {
  const path = join(folder(), name);
  writeFileSync(path, content);
  return path;
}

/** Starts any command. `ended` gives its code and output; `stderr` is what it has logged so far. */
export function launch(command, args, { env = process.env, input } = {}) {
  const child = spawn(command, args, { env });
  const running = { child, stdout: "", stderr: "", over: false };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      running[stream] += text;
    });
  }
  child.stdin.on("error", () => {});
  if (input !== undefined) child.stdin.end(input);
  running.ended = new Promise((done, fail) => {
    child.on("error", fail).on("close", (code, signal) => {
      running.over = true;
      done({ code, signal, stdout: running.stdout, stderr: running.stderr });
    });
  });
  return running;
}

/** The environment of one of our programs: a home of its own, the sanitizers' settings, and `env`. */
export function programEnv(env) {
  const sanitizer = `exitcode=${SANITIZER_EXIT}:print_stacktrace=1`;
  return {
    HOME: folder(),
    G_SLICE: "always-malloc",
    ASAN_OPTIONS: sanitizer,
    UBSAN_OPTIONS: sanitizer,
    TSAN_OPTIONS: `${sanitizer}:ignore_noninstrumented_modules=1:report_thread_leaks=0`,
    ...env,
  };
}

/** Starts one of our programs. `ended` fails if a sanitizer has found anything. */
export function start(program, args, env = {}) {
  const running = launch(join(BIN, program), args, {
    input: "",
    env: programEnv(env),
  });
  running.ended = running.ended.then((result) => {
    assert.notEqual(result.code, SANITIZER_EXIT, result.stderr);
    assert.ok([null, "SIGKILL"].includes(result.signal), `${result.signal}: ${result.stderr}`);
    assert.doesNotMatch(result.stderr, /assertion .* failed/);
    const json = args.includes("--json") && result.stdout ? JSON.parse(result.stdout) : undefined;
    return { ...result, json };
  });
  return running;
}

export const hostAgent = (args, env) => start("host-agent", args, env).ended;
export const cloudService = (args, env) => start("cloud-service", args, env).ended;

export function assertExit(result, code, message) {
  assert.equal(result.code, code, `${result.stderr}${result.stdout}`);
  if (message) assert.match(result.stderr, message);
  return result;
}

/** Polls until `probe` gives something. The limit only keeps a broken test from hanging. */
export async function until(probe, what = "the condition") {
  for (const limit = Date.now() + 180_000; Date.now() < limit; await sleep(20)) {
    const found = await probe();
    if (found) return found;
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** Waits until a running program has written something that matches. */
export const awaitOutput = (running, stream, pattern) =>
  until(() => {
    const match = pattern.exec(running[stream]);
    assert.ok(match || !running.over, `it ended early: ${running.stderr}`);
    return match;
  }, pattern);
