import { Code } from "@connectrpc/connect";
import { TriangleAlert } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { type Host, Platform } from "../../gen/whytap/v1/host_pb";
import type { Task, TaskOptions } from "../../gen/whytap/v1/task_pb";
import { tasks } from "../api/cloud";
import { hasCode } from "../api/errors";
import { useHosts } from "../api/hosts";
import { change, exists, useMutation } from "../api/mutation";
import { SubmitButton } from "../ui/controls";
import { Dialog } from "../ui/dialog";
import { PLATFORM_NAMES } from "../ui/format";
import { taskLink } from "../ui/links";
import { Problem } from "../ui/states";
import { Snippet } from "../ui/text";

const LABEL = /^[A-Za-z0-9][\w.:-]{0,127}$/;
const MOST_OFFERED_LABELS = 24;

/** Made here, so that sending again after a lost answer cannot run the goal twice. */
function newTaskId(): string {
  const time = new Date().toISOString().replace(/\D/g, "");
  const [random = 0] = crypto.getRandomValues(new Uint32Array(1));
  return `${time.slice(0, 8)}-${time.slice(8, 14)}-${random.toString(16).padStart(8, "0")}`;
}

function submitOnControlEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  (event.currentTarget as HTMLTextAreaElement).form?.requestSubmit();
}

interface Draft {
  goal: string;
  app: string;
  platform: Platform;
  labels: string;
  /** The checks and limits of the task that is run again. */
  options?: TaskOptions;
}

const draftOf = (task?: Task): Draft => ({
  goal: task?.goal ?? "",
  app: task?.nullableApp.value ?? "",
  platform: task?.platform ?? Platform.UNSPECIFIED,
  labels: task?.labels.join(", ") ?? "",
  options: task?.options,
});

export const checksOf = (options?: TaskOptions): string[] =>
  options ? [...options.until, ...options.checks] : [];

const labelsOf = (draft: Draft): string[] => draft.labels.split(/[\s,]+/).filter(Boolean);

/** Why no device could take the task now, apart from being busy. */
function findObstacle(hosts: Host[], draft: Draft): string | undefined {
  const devices = hosts.filter((host) => host.online).flatMap((host) => host.devices);
  if (devices.length === 0) return "No host is online";
  const labels = labelsOf(draft);
  const unknown = labels.find((label) => !devices.some((it) => it.labels.includes(label)));
  if (unknown) return `No online device has the label “${unknown}”`;
  const suitable = devices.filter(
    (device) =>
      (!draft.platform || !device.platform || device.platform === draft.platform) &&
      labels.every((label) => device.labels.includes(label)),
  );
  if (suitable.length === 0) return "No online device has that platform and all of those labels";
  if (!suitable.some((device) => device.healthy)) return "The devices that suit it are unhealthy";
  return undefined;
}

function KnownLabels(props: {
  hosts: Host[];
  chosen: string[];
  onChange: (labels: string[]) => void;
}): VNode | null {
  const { hosts, chosen, onChange } = props;
  const known = new Set(hosts.flatMap((host) => host.devices).flatMap((device) => device.labels));
  if (known.size === 0) return null;
  const toggle = (label: string): void =>
    onChange(chosen.includes(label) ? chosen.filter((it) => it !== label) : [...chosen, label]);
  const offered = [...known].sort().slice(0, MOST_OFFERED_LABELS);
  return (
    <fieldset class="chips" aria-label="Known labels">
      {offered.map((label) => (
        <button
          key={label}
          type="button"
          aria-pressed={chosen.includes(label)}
          onClick={() => toggle(label)}
        >
          <Snippet text={label} limit={40} />
        </button>
      ))}
    </fieldset>
  );
}

/** Gives a function that queues a draft once, and gives its task's id. */
function useSubmission(): (draft: Draft, signal: AbortSignal) => Promise<string> {
  const nextId = useRef(newTaskId());
  return async (draft, signal) => {
    const labels = labelsOf(draft);
    const odd = labels.find((label) => !LABEL.test(label));
    if (odd) {
      throw new Error(
        `The label “${odd}” cannot be used. A label starts with a letter or a digit, and has up to 128 of those, dots, colons, hyphens and underscores.`,
      );
    }
    const taskId = nextId.current;
    const request = { ...draft, taskId, goal: draft.goal.trim(), app: draft.app.trim(), labels };
    try {
      await change(
        {
          call: (options) => tasks.submitTask(request, options),
          isDone: (options) => exists(tasks.getTask({ taskId }, options)),
        },
        signal,
      );
    } catch (error) {
      if (!hasCode(error, Code.AlreadyExists)) throw error;
      nextId.current = newTaskId();
      throw new Error(
        `Your earlier try arrived after all, without these edits, as the task ${taskId}. Submit again to queue this one as well.`,
      );
    }
    return taskId;
  };
}

/** The form for a new task, filled in from `like` if that is given. */
export function SubmitDialog({ like, onClose }: { like?: Task; onClose: () => void }): VNode {
  const { route } = useLocation();
  const mutation = useMutation();
  const send = useSubmission();
  const hosts = useHosts();
  const [draft, setDraft] = useState(draftOf(like));
  const edit = (changes: Partial<Draft>): void => setDraft((old) => ({ ...old, ...changes }));
  const hasEdits = JSON.stringify(draft) !== JSON.stringify(draftOf(like));
  const obstacle = hosts && findObstacle(hosts, draft);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    mutation.run(async (signal) => {
      const taskId = await send(draft, signal);
      if (!signal.aborted) route(taskLink(taskId));
    });
  };
  return (
    <Dialog title={like ? "Run again" : "New task"} hasEdits={hasEdits} onClose={onClose}>
      <form class="form" onSubmit={submit}>
        <label>
          Goal
          <textarea
            rows={3}
            dir="auto"
            required
            autofocus
            placeholder="Turn on dark mode"
            value={draft.goal}
            onInput={(event) => edit({ goal: event.currentTarget.value })}
            onKeyDown={submitOnControlEnter}
          />
        </label>
        <label>
          <span>
            App or address to start at <small>optional</small>
          </span>
          <input
            placeholder="com.android.settings"
            value={draft.app}
            onInput={(event) => edit({ app: event.currentTarget.value })}
          />
        </label>
        <div class="form-row">
          <label>
            Platform
            <select
              value={draft.platform}
              onChange={(event) => edit({ platform: Number(event.currentTarget.value) })}
            >
              {Object.entries(PLATFORM_NAMES).map(([value, name]) => (
                <option key={value} value={value}>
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
              placeholder="tablet, staging"
              value={draft.labels}
              onInput={(event) => edit({ labels: event.currentTarget.value })}
            />
          </label>
        </div>
        <KnownLabels
          hosts={hosts ?? []}
          chosen={labelsOf(draft)}
          onChange={(labels) => edit({ labels: labels.join(", ") })}
        />
        {like?.options && (
          <label class="choice">
            <input
              type="checkbox"
              checked={!!draft.options}
              onChange={(event) =>
                edit({ options: event.currentTarget.checked ? like.options : undefined })
              }
            />
            <span>
              Keep its checks and limits{" "}
              <small>
                <Snippet text={checksOf(like.options).join("; ")} />
              </small>
            </span>
          </label>
        )}
        <div role="status">
          {obstacle && (
            <p class="notice warn">
              <TriangleAlert />
              <span>
                <Snippet text={obstacle} />, so the task will wait in the queue.
              </span>
            </p>
          )}
        </div>
        <Problem>{mutation.problem}</Problem>
        <div class="form-actions">
          <SubmitButton busyText="Submitting…" mutation={mutation}>
            Submit
          </SubmitButton>
        </div>
      </form>
    </Dialog>
  );
}
