import { Repeat2, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import type { Skill } from "../../gen/whytap/v1/skill_pb";
import { type ReadOptions, skills } from "../api/cloud";
import { usePages } from "../api/hooks";
import { useTitle } from "../ui/browser";
import { Badge, TextFilter } from "../ui/controls";
import { counted, PLATFORM_NAMES } from "../ui/format";
import { skillLink, useQuery } from "../ui/links";
import { Empty, MoreButton, Pending } from "../ui/states";
import { Message, Snippet, Template } from "../ui/text";
import { describeReplays, StateBadge, TrustBadge } from "./badges";

/** A search ranks every skill. Below this score, one shares little but words such as "the". */
const LEAST_SCORE = 1 / 3;

interface Found {
  matches: { skill?: Skill; sameWording?: boolean }[];
  nextPageToken: string;
  /** Why a search could not go by meaning. */
  wordsOnly?: string;
}

async function find(query: string, pageToken: string, options: ReadOptions): Promise<Found> {
  if (!query) {
    const page = await skills.listSkills({ pageToken, pageSize: 50 }, options);
    return { matches: page.skills.map((skill) => ({ skill })), nextPageToken: page.nextPageToken };
  }
  const request = { query, limit: 20, offset: Number(pageToken), includeInactive: true };
  const found = await skills.searchSkills(request, options);
  const matches = found.matches.filter(({ score }) => score >= LEAST_SCORE);
  const hasMore = found.nextOffset > 0 && matches.length === found.matches.length;
  return {
    matches,
    nextPageToken: hasMore ? `${found.nextOffset}` : "",
    wordsOnly: found.nullableWordsOnly.value,
  };
}

function SkillRow({ skill, sameWording }: { skill: Skill; sameWording?: boolean }): VNode {
  return (
    <a class="skill-row" href={skillLink(skill.skillId)}>
      <span class="row-status">
        <StateBadge record={skill.record} />
      </span>
      <span class="row-main">
        <b>
          <Template text={skill.wording || skill.goal} limit={200} />
        </b>
        <span class="dotted">
          {PLATFORM_NAMES[skill.platform] && <span>{PLATFORM_NAMES[skill.platform]}</span>}
          {skill.app && <Snippet text={skill.app} limit={60} />}
          <span>{counted(skill.steps.length, "step")}</span>
          <span>version {skill.record?.version}</span>
        </span>
      </span>
      {sameWording && <Badge tone="good">Same wording</Badge>}
      <span class="row-figure">{describeReplays(skill.record)}</span>
      <span class="row-trust">
        <TrustBadge record={skill.record} />
      </span>
    </a>
  );
}

export function SkillsPage(): VNode {
  useTitle("Skills");
  const [{ q }, change] = useQuery();
  const query = q?.trim() ?? "";
  const pages = usePages((pageToken, options) => find(query, pageToken, options), [query]);
  const matches = pages.value?.flatMap((page) => page.matches);
  const wordsOnly = pages.value?.[0]?.wordsOnly;
  return (
    <>
      <div class="page-head">
        <h1>Skills</h1>
      </div>
      <p class="lead">Jobs that were done once with the model, and now replay with none.</p>
      <search class="filters">
        <TextFilter isMain label="Search by goal" value={q} onChange={(q) => change({ q })} />
      </search>
      {wordsOnly && (
        <p class="lead">
          Searched by words alone. <Message text={wordsOnly} />
        </p>
      )}
      {!matches && <Pending {...pages} />}
      {matches?.length === 0 && !query && (
        <Empty title="No skills yet" Icon={Repeat2}>
          A task that succeeds becomes a skill. A host that does not report its decisions keeps its
          skills to itself.
        </Empty>
      )}
      {matches?.length === 0 && query && (
        <Empty title="No skill matches" Icon={SearchX}>
          Try the goal in other words, or <a href="/skills">see all skills</a>.
        </Empty>
      )}
      {!!matches?.length && (
        <ul class="rows">
          {matches.map(
            ({ skill, sameWording }) =>
              skill && (
                <li key={skill.skillId}>
                  <SkillRow skill={skill} sameWording={sameWording} />
                </li>
              ),
          )}
        </ul>
      )}
      <MoreButton more={pages.more} />
    </>
  );
}
