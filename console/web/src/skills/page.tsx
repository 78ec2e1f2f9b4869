import { Code } from "@connectrpc/connect";
import { Ban, History, Power, SearchX, TriangleAlert } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  type Skill,
  SkillOrigin,
  type SkillRecord,
  SkillState,
} from "../../gen/whytap/v1/skill_pb";
import { hasCode, skills } from "../api/cloud";
import { useIsOperator, useMutation, useRead } from "../api/hooks";
import { useTitle } from "../ui/browser";
import { Badge, Fact } from "../ui/controls";
import { PLATFORM_NAMES } from "../ui/format";
import { skillLink, taskLink, useQuery } from "../ui/links";
import { Empty, Pending, Problem } from "../ui/states";
import { Age, CopyButton, Prose, Snippet, Template } from "../ui/text";
import { describeReplays, StateBadge, TrustBadge } from "./badges";
import { Flow } from "./flow";

const ORIGINS: Record<SkillOrigin, string> = {
  [SkillOrigin.UNSPECIFIED]: "Stored",
  [SkillOrigin.LEARNED]: "Learned",
  [SkillOrigin.REPAIRED]: "Repaired",
  [SkillOrigin.WRITTEN]: "Written",
};

function Version(props: { skill: Skill; record: SkillRecord; isCurrent: boolean }): VNode {
  const { skill, record, isCurrent } = props;
  const [taskId, failure] = [record.nullableTaskId.value, record.nullableLastFailure.value];
  const isShown = record.version === skill.record?.version;
  return (
    <li class={isShown ? "shown" : undefined}>
      <p class="version-head">
        <a
          href={skillLink(skill.skillId, record.version)}
          aria-current={isShown ? "page" : undefined}
        >
          Version {record.version}
        </a>
        {isCurrent && <Badge tone="good">Current</Badge>}
        <TrustBadge record={record} />
      </p>
      <p class="quiet">
        {ORIGINS[record.origin] ?? "Stored"} by {record.author}
        {taskId && (
          <>
            {" "}
            in <a href={taskLink(taskId)}>this task</a>
          </>
        )}
        , {record.createdAt && <Age time={record.createdAt} />}. {describeReplays(record)}.
      </p>
      {failure && (
        <div class="last-failure">
          <b>Last failure</b> <Prose text={failure} limit={300} />
        </div>
      )}
    </li>
  );
}

function SkillHead({ skill, onChange }: { skill: Skill; onChange: () => void }): VNode {
  const { skillId, record } = skill;
  const isActive = record?.state === SkillState.ACTIVE;
  const mutation = useMutation();
  const flip = (): Promise<void> =>
    skills.switchSkill({ skillId, active: !isActive }).then(onChange);
  return (
    <header class="task-head">
      <p class="crumbs">
        <a href="/skills">Skills</a> / <code>{skillId}</code>
        <CopyButton text={skillId} what="the skill's id" />
      </p>
      <div class="page-head">
        <h1>
          <Template text={skill.wording || skill.goal} limit={300} />
        </h1>
        {useIsOperator() && (
          <button type="button" class="button" onClick={() => mutation.run(flip)}>
            {isActive ? <Ban /> : <Power />} {isActive ? "Disable" : "Enable"}
          </button>
        )}
      </div>
      <Problem>{mutation.problem}</Problem>
      <dl class="facts">
        <Fact name="State">
          <span role="status">
            <StateBadge record={record} />
          </span>
        </Fact>
        <Fact name="Record">{describeReplays(record)}</Fact>
        <Fact name="Platform">{PLATFORM_NAMES[skill.platform]}</Fact>
        <Fact name="App">{skill.app && <Snippet text={skill.app} limit={60} />}</Fact>
        <Fact name="Starts at">{skill.start && <Snippet text={skill.start} limit={60} />}</Fact>
        <Fact name="Taught with">
          {skill.parameters.length > 0 && <Snippet text={skill.goal} limit={100} />}
        </Fact>
      </dl>
      {record?.state === SkillState.SET_ASIDE && (
        <p class="notice warn">
          <TriangleAlert /> Three replays in a row failed, so hosts no longer use it. An operator
          can enable it again.
        </p>
      )}
    </header>
  );
}

export function SkillPage({ skillId }: { skillId: string }): VNode {
  const [query] = useQuery();
  const version = Number(/^\d{1,9}$/.exec(query.version ?? "")?.[0] ?? 0);
  const [changes, setChanges] = useState(0);
  const loaded = useRead(
    (options) => skills.getSkill({ skillId, version }, options),
    [version, changes],
  );
  const skill = loaded.value?.skill;
  useTitle(skill?.goal ?? "Skill");
  if (hasCode(loaded.failure?.error, Code.NotFound, Code.InvalidArgument)) {
    return (
      <Empty
        title={version ? "There is no such skill or version" : "There is no such skill"}
        Icon={SearchX}
        isPage
      >
        It may have been deleted, or be one that its host keeps to itself.{" "}
        <a href="/skills">See all skills</a>.
      </Empty>
    );
  }
  if (!loaded.value || !skill) return <Pending {...loaded} />;

  const { versions, currentVersion } = loaded.value;
  return (
    <>
      <SkillHead skill={skill} onChange={() => setChanges(changes + 1)} />
      <div class="skill">
        <section aria-labelledby="flow">
          <h2 id="flow" class="section">
            Steps of version {skill.record?.version}
          </h2>
          {skill.record?.version !== currentVersion && (
            <p class="notice plain">
              <History />
              <span>
                Hosts now use <a href={skillLink(skillId)}>version {currentVersion}</a>.
              </span>
            </p>
          )}
          <Flow skill={skill} chosen={Number(query.step)} />
        </section>
        <section aria-labelledby="versions">
          <h2 id="versions" class="section">
            Versions
          </h2>
          <ol class="rows versions">
            {versions.map((record) => (
              <Version
                key={record.version}
                skill={skill}
                record={record}
                isCurrent={record.version === currentVersion}
              />
            ))}
          </ol>
        </section>
      </div>
    </>
  );
}
