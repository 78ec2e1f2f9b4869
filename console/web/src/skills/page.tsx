import { Code } from "@connectrpc/connect";
import { Ban, History, Power, SearchX, TriangleAlert } from "lucide-preact";
import type { VNode } from "preact";
import {
  type Skill,
  SkillOrigin,
  type SkillRecord,
  SkillState,
} from "../../gen/whytap/v1/skill_pb";
import type { SkillTask } from "../../gen/whytap/v1/skill_service_pb";
import { skills } from "../api/cloud";
import { hasCode } from "../api/errors";
import { useCaller, useIsOperator, useRead } from "../api/hooks";
import { change, useMutation } from "../api/mutation";
import { useTitle } from "../ui/browser";
import { Badge, ChangeButton, Fact } from "../ui/controls";
import { PLATFORM_NAMES } from "../ui/format";
import { skillLink, taskLink, useQuery } from "../ui/links";
import { Empty, Pending, Problem } from "../ui/states";
import { Age, CopyButton, Prose, Snippet, Template } from "../ui/text";
import { describeReplays, StateBadge, TrustBadge } from "./badges";
import { RevertButton, VersionChanges } from "./changes";
import { Flow } from "./flow";
import { SkillTasks } from "./tasks";

const REFRESH_MS = 10_000;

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
          <b>Last failure</b> <Prose text={failure} limit={300} hasCode />
        </div>
      )}
    </li>
  );
}

function SkillHead({ skill, reload }: { skill: Skill; reload: () => Promise<void> }): VNode {
  const { skillId, record } = skill;
  const isActive = record?.state === SkillState.ACTIVE;
  const mutation = useMutation();
  const flip = async (signal: AbortSignal): Promise<void> => {
    const wanted = isActive ? SkillState.DISABLED : SkillState.ACTIVE;
    await change(
      {
        call: (options) => skills.switchSkill({ skillId, active: !isActive }, options),
        isDone: async (options) =>
          (await skills.getSkill({ skillId }, options)).skill?.record?.state === wanted,
      },
      signal,
    );
    await reload();
  };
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
          <ChangeButton
            busyText={isActive ? "Disabling…" : "Enabling…"}
            mutation={mutation}
            job={flip}
          >
            {isActive ? <Ban /> : <Power />} {isActive ? "Disable" : "Enable"}
          </ChangeButton>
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

function Parameters({ skill: { parameters } }: { skill: Skill }): VNode | null {
  if (parameters.length === 0) return null;
  return (
    <section aria-labelledby="parameters">
      <h2 id="parameters" class="section">
        Parameters
      </h2>
      <ul class="rows parameters">
        {parameters.map(({ name, example }) => (
          <li key={name}>
            <var>{name}</var>
            {example && (
              <span>
                for example “<Snippet text={example} limit={120} />”
              </span>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

/** A repair follows the version whose replay failed, which need not be the one before it. */
function versionBefore({ version, nullableTaskId }: SkillRecord, entries: SkillTask[]): number {
  const replayed = entries.find((it) => it.taskId === nullableTaskId.value && it.version < version);
  return replayed?.version ?? version - 1;
}

export function SkillPage({ skillId }: { skillId: string }): VNode {
  const [query] = useQuery();
  const version = Number(/^\d{1,9}$/.exec(query.version ?? "")?.[0] ?? 0);
  const isOperator = useIsOperator();
  const isHost = useCaller().role === "host";
  const loaded = useRead(
    async (options) => {
      const [found, { skillTasks }] = await Promise.all([
        skills.getSkill({ skillId, version }, options),
        isHost ? { skillTasks: [] } : skills.listSkillTasks({ skillId }, options),
      ]);
      return { ...found, skillTasks };
    },
    [version],
    REFRESH_MS,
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
  if (!loaded.value || !skill?.record) return <Pending {...loaded} />;

  const { versions, currentVersion, skillTasks } = loaded.value;
  const isCurrent = skill.record.version === currentVersion;
  const before = versionBefore(skill.record, skillTasks);
  const wayBack = (to: Skill): VNode | false =>
    isOperator && (
      <RevertButton to={to} newestVersion={versions[0]?.version ?? 0} reload={loaded.reload} />
    );
  return (
    <>
      <SkillHead skill={skill} reload={loaded.reload} />
      <div class="skill">
        <div>
          {!isCurrent && (
            <div class="notice plain">
              <History />
              <div>
                Hosts now use <a href={skillLink(skillId)}>version {currentVersion}</a>.
              </div>
              {wayBack(skill)}
            </div>
          )}
          {before > 0 && (
            <VersionChanges
              skill={skill}
              version={before}
              wayBack={(earlier) => isCurrent && wayBack(earlier)}
            />
          )}
          <section aria-labelledby="flow">
            <h2 id="flow" class="section">
              Steps of version {skill.record.version}
            </h2>
            <Flow skill={skill} chosen={Number(query.step)} />
          </section>
        </div>
        <div>
          <Parameters skill={skill} />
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
          <SkillTasks entries={skillTasks} />
        </div>
      </div>
    </>
  );
}
