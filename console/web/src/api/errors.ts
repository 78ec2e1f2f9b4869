// What a failed call means, and how to say it.
import { Code, ConnectError } from "@connectrpc/connect";
import { forgetSession } from "./session";

export const hasCode = (error: unknown, ...codes: Code[]): boolean =>
  error instanceof ConnectError && codes.includes(error.code);

/** An HTTP status is from something between the page and the service, such as a proxy. */
const httpStatusOf = (error: unknown): string | undefined =>
  /^HTTP (\d+)$/.exec(ConnectError.from(error).rawMessage)?.[1];

/** A browser's own failure to fetch arrives as Unknown, and a stream that is cut as either. */
export const isOutage = (error: unknown): boolean =>
  hasCode(error, Code.Unavailable, Code.DeadlineExceeded, Code.Canceled) ||
  (error instanceof Error && (error.cause instanceof TypeError || error instanceof TypeError));

/** The service has said no, so nothing was changed, and asking again would get the same answer. */
export function isRefusal(error: unknown): boolean {
  if (hasCode(error, Code.Unauthenticated)) return true;
  if (httpStatusOf(error)) return false;
  return hasCode(
    error,
    Code.NotFound,
    Code.AlreadyExists,
    Code.InvalidArgument,
    Code.PermissionDenied,
    Code.FailedPrecondition,
  );
}

/** The API's names for what a person has typed or chosen, and the page's own. */
const PLAIN_NAMES: [RegExp, string][] = [
  [/^query:? /, "the search "],
  [/^app must/, "the app or address must"],
  [/^note must/, "the note must"],
  [/\b(task|skill)_id\b/g, "the $1's id"],
  [/\b(user|system)_prompt\b/g, "$1 prompt"],
];

/** An error as a person should read it. It also ends a session whose token is no longer good. */
export function explain(error: unknown): string {
  if (isOutage(error)) return "The cloud did not answer. Check the connection, and try again.";
  const message = ConnectError.from(error).rawMessage;
  if (hasCode(error, Code.Unauthenticated)) forgetSession(`your session has ended: ${message}`);
  const status = httpStatusOf(error);
  if (status) return `The server answered with error ${status}.`;
  return PLAIN_NAMES.reduce((text, [name, plain]) => text.replace(name, plain), message);
}
