// The page's half of a session: the key to a cookie that it cannot read. See request/session.h.
import { Watched } from "./watched";

const STORED = "session-key";

export const sessionKey = new Watched(localStorage.getItem(STORED));

/** Why the sign-in form is showing, if it is not simply the first visit. */
export const signInProblem = new Watched("");

addEventListener("storage", () => {
  sessionKey.value = localStorage.getItem(STORED);
});

async function post(path: string, body: object): Promise<string> {
  const response = await fetch(`/api/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error("the Console did not answer; check that it is running");
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return (await response.json()).key;
}

async function enter(path: string, body: object): Promise<void> {
  signInProblem.value = "";
  try {
    const key = await post(path, body);
    localStorage.setItem(STORED, key);
    sessionKey.value = key;
  } catch (error) {
    signInProblem.value = (error as Error).message;
  }
}

export const signIn = (token: string): Promise<void> => enter("sign-in", { token });

/** Signs in by the single-use code in the address, if it has one, and takes the code out of it. */
export async function signInByLink(): Promise<void> {
  const code = /^#once=(.+)/.exec(location.hash)?.[1];
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  await enter("use-link", { code });
}

/** Without its key the cookie is of no use, so this holds even if the Console cannot be reached. */
export function forgetSession(problem = ""): void {
  localStorage.removeItem(STORED);
  signInProblem.value = problem;
  sessionKey.value = null;
}

export async function signOut(): Promise<void> {
  await post("sign-out", {}).catch(() => "");
  forgetSession();
}
