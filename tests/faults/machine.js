// What a program takes for its disk and its clock. The real ones are never touched.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, folder, ROOT } from "../e2e/support/programs.js";

const DISK_LIBRARY = join(folder(), "disk.so");
execFileSync("cc", ["-shared", "-fPIC", "-o", DISK_LIBRARY, join(ROOT, "tests/faults/disk.c")]);

const CLOCK_LIBRARY = ["", ...readdirSync("/usr/lib")]
  .map((name) => join("/usr/lib", name, "faketime/libfaketimeMT.so.1"))
  .find(existsSync);

const preload = (...libraries) => ({
  LD_PRELOAD: libraries.join(" "),
  ASAN_OPTIONS: "verify_asan_link_order=0",
});

/** The environment of a program whose disk can fill. */
export const FILLABLE_DISK = preload(DISK_LIBRARY);

/** The environment of a program that is to die in its Nth write to SQLite's log. */
export const killAtWrite = (number) => ({ ...FILLABLE_DISK, KILL_AT_WRITE: `${number}` });

/** Removes what libfaketime leaves behind when its process is killed. */
export function tidyAfter({ pid }) {
  for (const name of ["faketime_shm", "sem.faketime_sem"])
    rmSync(`/dev/shm/${name}_${pid}`, { force: true });
}

/** Fails all writes to the folder, until `free`. */
export function fillDisk(path) {
  const flag = join(path, "full");
  writeFileSync(flag, "");
  return { hasRefused: () => statSync(flag).size > 0, free: () => rmSync(flag) };
}

/** A time of day, for the programs that have its `env`. Their monotonic clocks stay true. */
export function newClock(path, otherLibraries = []) {
  assert.ok(CLOCK_LIBRARY, "libfaketime is not installed");
  const shift = (seconds) => {
    writeFileSync(`${path}.new`, `${seconds < 0 ? "" : "+"}${seconds}\n`);
    renameSync(`${path}.new`, path);
  };
  shift(0);
  const env = {
    ...preload(...otherLibraries, CLOCK_LIBRARY),
    FAKETIME_TIMESTAMP_FILE: path,
    FAKETIME_NO_CACHE: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
    FAKETIME_FORCE_MONOTONIC_FIX: "0",
    NO_FAKE_STAT: "1",
  };
  return { shift, env };
}

// ThreadSanitizer must come before libfaketime, or it misses that a timed wait frees its lock.
const LINKED = execFileSync("ldd", [join(BIN, "host-agent")], { encoding: "utf8" });
const TSAN = LINKED.match(/\/\S+libtsan\S+/) ?? [];

/** A clock whose programs also have a disk that can fill. */
export const newMachine = () => newClock(join(folder(), "clock"), [...TSAN, DISK_LIBRARY]);
