import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import type { Task } from "../../gen/whytap/v1/task_pb";
import { tasks } from "../api/cloud";
import { useMutation } from "../api/hooks";
import { Dialog } from "../ui/controls";
import { PLATFORM_NAMES } from "../ui/format";
import { taskLink } from "../ui/links";
import { Problem } from "../ui/states";

/** Made here, so that sending again after a lost answer cannot run the goal twice. */
function newTaskId(): string {
  const time = new Date().toISOString().replace(/\D/g, "");
  const [random = 0] = crypto.getRandomValues(new Uint32Array(1));
  return `${time.slice(0, 8)}-${time.slice(8, 14)}-${random.toString(16).padStart(8, "0")}`;
}

function submitOnEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  (event.currentTarget as HTMLTextAreaElement).form?.requestSubmit();
}

/** The form for a new task, filled in from `like` if that is given. */
export function SubmitDialog({ like, onClose }: { like?: Task; onClose: () => void }): VNode {
  const { route } = useLocation();
  const mutation = useMutation();
  const taskId = useMemo(newTaskId, []);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const field = (name: string): string => `${form.get(name)}`.trim();
    mutation.run(async () => {
      await tasks.submitTask({
        taskId,
        goal: field("goal"),
        app: field("app"),
        platform: Number(field("platform")),
        labels: field("labels")
          .split(/[\s,]+/)
          .filter(Boolean),
      });
      route(taskLink(taskId));
    });
  };
  return (
    <Dialog title={like ? "Run again" : "New task"} onClose={onClose}>
      <form class="form" onSubmit={submit}>
        <label>
          Goal
          <textarea
            name="goal"
            rows={3}
            dir="auto"
            required
            autofocus
            placeholder="Turn on dark mode"
            defaultValue={like?.goal}
            onKeyDown={submitOnEnter}
          />
        </label>
        <label>
          <span>
            App or address to start at <small>optional</small>
          </span>
          <input
            name="app"
            placeholder="com.android.settings"
            defaultValue={like?.nullableApp.value}
          />
        </label>
        <div class="form-row">
          <label>
            Platform
            <select name="platform">
              {Object.entries(PLATFORM_NAMES).map(([value, name]) => (
                <option key={value} value={value} selected={Number(value) === like?.platform}>
                  {name || "Any"}
                </option>
              ))}
            </select>
          </label>
          <label>
            <span>
              Device labels <small>optional</small>
            </span>
            <input
              name="labels"
              placeholder="tablet, staging"
              defaultValue={like?.labels.join(", ")}
            />
          </label>
        </div>
        <Problem>{mutation.problem}</Problem>
        <div class="form-actions">
          <button type="submit" class="button primary" aria-disabled={mutation.busy}>
            Submit
          </button>
        </div>
      </form>
    </Dialog>
  );
}
