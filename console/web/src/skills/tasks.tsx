// The tasks that taught, repaired, replayed and failed a skill.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type SkillTask, SkillTaskKind } from "../../gen/whytap/v1/skill_service_pb";
import { tasks } from "../api/cloud";
import { useRead } from "../api/hooks";
import { Badge, type Tone } from "../ui/controls";
import { taskLink } from "../ui/links";
import { MoreButton } from "../ui/states";
import { Age, Prose, Snippet } from "../ui/text";

const FIRST_REPLAYS = 5;

const KINDS: Record<SkillTaskKind, [string, Tone]> = {
  [SkillTaskKind.UNSPECIFIED]: ["Used", "plain"],
  [SkillTaskKind.TAUGHT]: ["Taught", "busy"],
  [SkillTaskKind.REPAIRED]: ["Repaired", "warn"],
  [SkillTaskKind.REPLAYED]: ["Replayed", "good"],
  [SkillTaskKind.FAILED]: ["Failed", "bad"],
};

function Row({ entry, goal }: { entry: SkillTask; goal?: string }): VNode {
  const [name, tone] = KINDS[entry.kind] ?? KINDS[SkillTaskKind.UNSPECIFIED];
  const failure = entry.nullableFailure.value;
  return (
    <li>
      <p class="version-head">
        <Badge tone={tone}>{name}</Badge>
        <span class="dotted">
          <span>version {entry.version}</span>
          {entry.at && <Age time={entry.at} />}
        </span>
      </p>
      <a href={taskLink(entry.taskId)}>
        <Snippet text={goal || entry.taskId} limit={120} />
      </a>
      {failure && (
        <div class="quiet">
          <Prose text={failure} limit={200} hasCode />
        </div>
      )}
    </li>
  );
}

export function SkillTasks({ entries }: { entries: SkillTask[] }): VNode | null {
  const [isWhole, setWhole] = useState(false);
  // Clean replays are many and alike, and must not push out the rest.
  const replays = entries.filter(({ kind }) => kind === SkillTaskKind.REPLAYED);
  const hidden = new Set(isWhole ? [] : replays.slice(FIRST_REPLAYS));
  const shown = entries.filter((entry) => !hidden.has(entry));

  const taskIds = shown.map((entry) => entry.taskId);
  const { value: listed } = useRead(
    async (options) =>
      taskIds.length ? tasks.listTasks({ taskIds, pageSize: 1000 }, options) : undefined,
    [taskIds.join()],
  );
  if (entries.length === 0) return null;
  const goals = new Map(listed?.tasks.map((task) => [task.taskId, task.goal]));
  return (
    <section aria-labelledby="its-tasks">
      <h2 id="its-tasks" class="section">
        Its tasks
      </h2>
      <ol class="rows skill-tasks">
        {shown.map((entry) => (
          <Row
            key={`${entry.kind} ${entry.version} ${entry.taskId}`}
            entry={entry}
            goal={goals.get(entry.taskId)}
          />
        ))}
      </ol>
      <MoreButton more={hidden.size > 0 ? () => setWhole(true) : undefined} />
    </section>
  );
}
