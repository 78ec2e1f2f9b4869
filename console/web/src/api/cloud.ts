// cloud-service, as the backend relays it.
import { Code, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { InsightService } from "../../gen/whytap/v1/insight_service_pb";
import { SkillService } from "../../gen/whytap/v1/skill_service_pb";
import { TaskService } from "../../gen/whytap/v1/task_service_pb";
import { forgetSession, sessionKey } from "./session";
import { Watched } from "./watched";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
const READ_TIMEOUT_MS = 30_000;

export const hasCode = (error: unknown, ...codes: Code[]): boolean =>
  error instanceof ConnectError && codes.includes(error.code);

const withSession: Interceptor = (next) => (request) => {
  request.header.set("whytap-session-key", sessionKey.value ?? "");
  return next(request);
};

const transport = createGrpcWebTransport({ baseUrl: "/api", interceptors: [withSession] });

export const tasks = createClient(TaskService, transport);
export const insights = createClient(InsightService, transport);
export const skills = createClient(SkillService, transport);

/** How many reads are waiting for the connection to come back. */
export const stalledReads = new Watched(0);

/** A browser's own failure to fetch arrives as Unknown, and a stream that is cut as either. */
const isOutage = (error: unknown): boolean =>
  hasCode(error, Code.Unavailable, Code.DeadlineExceeded, Code.Canceled) ||
  (error instanceof Error && (error.cause instanceof TypeError || error instanceof TypeError));

/** An error as a person should read it. It also ends a session whose token is no longer good. */
export function explain(error: unknown): string {
  if (isOutage(error)) return "The cloud did not answer. Check the connection, and try again.";
  const message = ConnectError.from(error).rawMessage;
  if (hasCode(error, Code.Unauthenticated)) forgetSession(`your session has ended: ${message}`);
  return message;
}

/** Ends early, and quietly, if `signal` is aborted. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", end);
  });
}

export interface ReadOptions {
  signal: AbortSignal;
}

/** Repeats a call that changes nothing until the cloud answers it. Once aborted, it makes none. */
export async function read<T>(
  call: (options: ReadOptions) => Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  let wait = 0;
  try {
    for (;;) {
      signal.throwIfAborted();
      try {
        const answer = await call({
          signal: AbortSignal.any([signal, AbortSignal.timeout(READ_TIMEOUT_MS)]),
        });
        signal.throwIfAborted();
        return answer;
      } catch (error) {
        if (signal.aborted || !isOutage(error)) throw error;
      }
      if (wait === 0) stalledReads.value++;
      wait = Math.min(wait * 2 || FIRST_RETRY_MS, LONGEST_RETRY_MS);
      await pause(wait, signal);
    }
  } finally {
    if (wait > 0) stalledReads.value--;
  }
}
