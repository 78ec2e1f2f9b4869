// The skills that a task taught, replayed or repaired.
import { Repeat2 } from "lucide-preact";
import type { VNode } from "preact";
import { SkillTaskKind } from "../../gen/whytap/v1/skill_service_pb";
import type { Task } from "../../gen/whytap/v1/task_pb";
import { skills } from "../api/cloud";
import { useCaller, useRead } from "../api/hooks";
import { skillLink } from "../ui/links";
import { Prose, Template } from "../ui/text";

/** A host stores a skill as its task ends, so the status may arrive first. */
const REFRESH_MS = 10_000;

const VERBS: Record<SkillTaskKind, string> = {
  [SkillTaskKind.UNSPECIFIED]: "Used",
  [SkillTaskKind.TAUGHT]: "Taught",
  [SkillTaskKind.REPAIRED]: "Stored a repair as",
  [SkillTaskKind.REPLAYED]: "Replayed",
  [SkillTaskKind.FAILED]: "Could not finish replaying",
};

export function SkillLinks({ task: { taskId, status } }: { task: Task }): VNode | null {
  const mayList = useCaller().role !== "host";
  const { value } = useRead(
    async (options) => (mayList ? skills.listSkillTasks({ taskId }, options) : undefined),
    [status],
    REFRESH_MS,
  );
  if (!value?.skillTasks.length) return null;
  return (
    <ul class="skill-links" aria-label="Its skills">
      {value.skillTasks.map(({ skillId, version, kind, wording, nullableFailure }) => (
        <li key={`${kind} ${version} ${skillId}`}>
          <Repeat2 />
          <div>
            {VERBS[kind] ?? "Used"}{" "}
            <a href={skillLink(skillId, version)}>
              version {version} of “<Template text={wording} limit={100} />”
            </a>
            {nullableFailure.value && (
              <div class="quiet">
                <Prose text={nullableFailure.value} limit={300} hasCode />
              </div>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
