// Interleaved rounds, and what processes use.
import { readFileSync } from "node:fs";
import { spread } from "../lib/figures.js";

const ROUNDS = Number(process.env.WHYTAP_BENCH_ROUNDS ?? 5);
const TICKS_PER_SECOND = 100;

/** Runs each contender once in a round, in an order that rotates. Gives each round's results. */
export async function interleave(contenders, most = ROUNDS) {
  const names = Object.keys(contenders);
  const rounds = [];
  for (let round = 0; round < Math.min(ROUNDS, most); round++) {
    rounds.push({});
    for (const index of names.keys()) {
      const name = names[(index + round) % names.length];
      rounds[round][name] = await contenders[name]();
    }
  }
  return rounds;
}

export const show = (name, number) => console.log(`${name}: ${Number(number.toPrecision(3))}`);

/** Prints the spread of what `figure` makes of each round. */
export const showSpread = (name, rounds, figure) =>
  console.log(`${name}: ${spread(rounds.map(figure))}`);

const proc = (pid, name) => readFileSync(`/proc/${pid}/${name}`, "utf8");

/** The CPU time of a process and all its descendants, living or not. */
export function cpuSeconds(pid) {
  try {
    const ticks = proc(pid, "stat").split(") ")[1].split(" ").slice(11, 15);
    const children = proc(pid, `task/${pid}/children`).split(" ").filter(Boolean);
    const times = [...ticks.map((count) => count / TICKS_PER_SECOND), ...children.map(cpuSeconds)];
    return times.reduce((sum, time) => sum + time);
  } catch (error) {
    if (["ENOENT", "ESRCH"].includes(error.code)) return 0;
    throw error;
  }
}

/** `field` is VmRSS for now, or VmHWM for the peak. */
export const megabytes = (pid, field) =>
  (new RegExp(`${field}:\\s+(\\d+)`).exec(proc(pid, "status"))[1] * 1024) / 1e6;
