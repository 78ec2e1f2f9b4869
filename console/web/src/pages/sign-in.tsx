import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useMutation } from "../api/mutation";
import { signIn, signInProblem } from "../api/session";
import { useWatched } from "../api/watched";
import icon from "../icon.svg";
import { useTitle } from "../ui/browser";
import { SubmitButton } from "../ui/controls";
import { Problem } from "../ui/states";

/** It shows at whatever address was asked for, so that is where signing in leads. */
export function SignInPage(): VNode {
  useTitle("Sign in");
  const problem = useWatched(signInProblem);
  const mutation = useMutation();
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    mutation.run(() => signIn(field.current?.value ?? ""));
  };
  return (
    <main class="entrance">
      <form class="form" onSubmit={submit}>
        <img src={icon} alt="" width={44} height={44} />
        <div>
          <h1>Whytap</h1>
          <p class="quiet">See why the agent did it.</p>
        </div>
        <label>
          Token
          <input
            ref={field}
            type="password"
            name="token"
            required
            autocomplete="current-password"
            placeholder="whytap_…"
          />
        </label>
        <Problem>{problem}</Problem>
        <SubmitButton busyText="Signing in…" mutation={mutation}>
          Sign in
        </SubmitButton>
      </form>
      <p class="quiet">
        To make a token, run this beside the service:
        <code>cloud-service token create --role operator --name NAME</code>
      </p>
    </main>
  );
}
