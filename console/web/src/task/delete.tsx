import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { type SkillTask, SkillTaskKind } from "../../gen/whytap/v1/skill_service_pb";
import type { Task } from "../../gen/whytap/v1/task_pb";
import { skills, tasks } from "../api/cloud";
import { useRead } from "../api/hooks";
import { change, deletion, useMutation } from "../api/mutation";
import { ConfirmDialog, Dialog } from "../ui/dialog";
import { Pending } from "../ui/states";
import { isFinal } from "../ui/status";
import { Template } from "../ui/text";

const holdsItsValues = ({ kind }: SkillTask): boolean =>
  kind === SkillTaskKind.TAUGHT || kind === SkillTaskKind.REPAIRED;

export function DeleteDialog({ task, onClose }: { task: Task; onClose: () => void }): VNode {
  const { taskId } = task;
  const { route } = useLocation();
  const mutation = useMutation();
  const [chosen, setChosen] = useState<string[]>([]);
  const loaded = useRead((options) => skills.listSkillTasks({ taskId }, options), []);
  const title = "Delete this task?";
  if (!loaded.value) {
    return (
      <Dialog title={title} onClose={onClose}>
        <Pending {...loaded} />
      </Dialog>
    );
  }

  const taught = loaded.value.skillTasks.filter(holdsItsValues);
  const wordings = new Map(taught.map(({ skillId, wording }) => [skillId, wording]));
  const choose = (skillId: string, isChosen: boolean): void =>
    setChosen(isChosen ? [...chosen, skillId] : chosen.filter((id) => id !== skillId));
  // The skills go first: if that fails, the task is still there to lead to them.
  const erase = async (signal: AbortSignal): Promise<void> => {
    for (const skillId of chosen) {
      const ofSkill = deletion(
        (options) => skills.deleteSkill({ skillId }, options),
        (options) => skills.getSkill({ skillId }, options),
      );
      await change(ofSkill, signal);
    }
    const ofTask = deletion(
      (options) => tasks.deleteTask({ taskId }, options),
      (options) => tasks.getTask({ taskId }, options),
    );
    await change(ofTask, signal);
    if (!signal.aborted) route("/", true);
  };
  return (
    <ConfirmDialog
      title={title}
      action={["Delete", "Deleting…"]}
      isDangerous
      mutation={mutation}
      job={erase}
      onClose={onClose}
    >
      <p>
        Its goal, decisions and screenshots are erased from the service for good
        {isFinal(task) ? "" : ", and it is stopped"}.{" "}
        {task.host && "Its host's own journal keeps a copy."}
      </p>
      {wordings.size > 0 && <p>Its goal and what it typed stay in the skill that it taught.</p>}
      {[...wordings].map(([skillId, wording]) => (
        <label key={skillId} class="choice">
          <input
            type="checkbox"
            checked={chosen.includes(skillId)}
            onChange={(event) => choose(skillId, event.currentTarget.checked)}
          />
          <span>
            Also delete the skill “<Template text={wording} limit={100} />
            ”, with all its versions
          </span>
        </label>
      ))}
    </ConfirmDialog>
  );
}
