// Calls that change something. None is ever repeated unasked.
import { Code } from "@connectrpc/connect";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { type ReadOptions, read } from "./cloud";
import { explain, hasCode, isRefusal } from "./errors";

const CHANGE_TIMEOUT_MS = 30_000;

export interface Mutation {
  busy: boolean;
  problem: string;
  /** Does nothing while an earlier job runs. The signal is aborted when the component goes. */
  run: (job: (signal: AbortSignal) => Promise<unknown>) => Promise<void>;
}

export function useMutation(): Mutation {
  const [state, setState] = useState({ busy: false, problem: "" });
  // State changes only at the next render, which a second click may come before.
  const isRunning = useRef(false);
  const stop = useMemo(() => new AbortController(), []);
  useEffect(() => () => stop.abort(), [stop]);

  const run: Mutation["run"] = async (job) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ busy: true, problem: "" });
    const problem = await job(stop.signal).then(() => "", explain);
    isRunning.current = false;
    setState({ busy: false, problem });
  };
  return { ...state, run };
}

interface Change {
  call: (options: { timeoutMs: number }) => Promise<unknown>;
  /** A read that tells whether the call has had its effect. */
  isDone: (options: ReadOptions) => Promise<boolean>;
}

/** Makes the call once. If its reply is lost, finds out what happened, and fails only if nothing did. */
export async function change({ call, isDone }: Change, signal: AbortSignal): Promise<void> {
  try {
    await call({ timeoutMs: CHANGE_TIMEOUT_MS });
  } catch (error) {
    if (isRefusal(error)) throw error;
    if (await read(isDone, signal)) return;
    const cause = explain(error).replace(/[^.]$/, "$&.");
    throw new Error(`Nothing was changed. ${cause.charAt(0).toUpperCase()}${cause.slice(1)}`);
  }
}

/** Whether a read finds what it asks for. */
export async function exists(reading: Promise<unknown>): Promise<boolean> {
  try {
    await reading;
    return true;
  } catch (error) {
    if (hasCode(error, Code.NotFound)) return false;
    throw error;
  }
}

/** A change that deletes what `find` reads. What is gone already counts as deleted. */
export function deletion(
  call: Change["call"],
  find: (options: ReadOptions) => Promise<unknown>,
): Change {
  return {
    call: (options) => exists(call(options)),
    isDone: async (options) => !(await exists(find(options))),
  };
}
