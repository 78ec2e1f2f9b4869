// cloud-service, as the backend relays it.
import { createClient, type Interceptor } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { AuditService } from "../../gen/whytap/v1/audit_service_pb";
import { InsightService } from "../../gen/whytap/v1/insight_service_pb";
import { SkillService } from "../../gen/whytap/v1/skill_service_pb";
import { SuiteService } from "../../gen/whytap/v1/suite_service_pb";
import { TaskService } from "../../gen/whytap/v1/task_service_pb";
import { explain, isOutage, isRefusal } from "./errors";
import { sessionKey } from "./session";
import { Watched } from "./watched";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
const READ_TIMEOUT_MS = 30_000;

const withSession: Interceptor = (next) => (request) => {
  request.header.set("whytap-session-key", sessionKey.value ?? "");
  return next(request);
};

const transport = createGrpcWebTransport({ baseUrl: "/api", interceptors: [withSession] });

export const tasks = createClient(TaskService, transport);
export const insights = createClient(InsightService, transport);
export const audit = createClient(AuditService, transport);
export const suites = createClient(SuiteService, transport);
export const skills = createClient(SkillService, transport);

/** Why each read that is being tried again has failed. The text is empty for a lost connection. */
export const stalledReads = new Watched<{ cause: string }[]>([]);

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

/** Repeats a call that changes nothing until it is answered or refused. Once aborted, it makes none. */
export async function read<T>(
  call: (options: ReadOptions) => Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  let wait = 0;
  const stall = { cause: "" };
  const others = (): { cause: string }[] => stalledReads.value.filter((each) => each !== stall);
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
        if (signal.aborted || isRefusal(error)) throw error;
        stall.cause = isOutage(error) ? "" : explain(error);
      }
      stalledReads.value = [...others(), stall];
      wait = Math.min(wait * 2 || FIRST_RETRY_MS, LONGEST_RETRY_MS);
      await pause(wait, signal);
    }
  } finally {
    if (wait > 0) stalledReads.value = others();
  }
}
