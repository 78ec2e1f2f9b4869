import { Search, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { type ReadOptions, tasks } from "../api/cloud";
import { usePages } from "../api/hooks";
import { Words } from "../task/decision-fields";
import { describeStep, type Step, stepsOf } from "../task/step";
import { useTitle } from "../ui/browser";
import { ChoiceFilter, TextFilter } from "../ui/controls";
import { counted } from "../ui/format";
import { taskLink, useQuery } from "../ui/links";
import { Empty, MoreButton, Pending, Problem } from "../ui/states";
import { choicesOf, VERDICTS, VerdictBadge, valueNamed } from "../ui/status";
import { Age, Snippet } from "../ui/text";
import { TimeFilter, timestampOf, useTimeRange } from "../ui/time-filter";
import { excerptOf, findWords, type Match, wordsOf } from "./highlight";
import { TasksHead } from "./tasks";

interface Found {
  step: Step;
  goal?: string;
}

interface Field {
  name: string;
  text: string;
  matches: Match[];
}

/** The fields that together show every word, or the first two if there is none to show. */
function fieldsToShow({ decision }: Step, words: string[]): Field[] {
  const fields = Object.entries({
    Rationale: decision.nullableRationale.value,
    "Expected outcome": decision.nullableExpectedOutcome.value,
    Purpose: decision.nullablePurpose.value,
    Thinking: decision.nullableThinking.value,
  }).flatMap(([name, text]) => (text ? { name, text, matches: findWords(text, words) } : []));

  const missing = new Set(words);
  const shown: Field[] = [];
  for (const field of fields) {
    const hasNews = field.matches.some(({ word }) => missing.has(word));
    if (hasNews) shown.push(field);
    for (const { word } of field.matches) missing.delete(word);
  }
  return shown.length > 0 ? shown : fields.slice(0, 2);
}

function Excerpt({ field }: { field: Field }): VNode {
  const pieces = excerptOf(field.text, field.matches);
  return (
    <bdi>
      {pieces.map(({ text, isMatch }, i) => (isMatch ? <mark key={i}>{text}</mark> : text))}
    </bdi>
  );
}

function MatchRow({ found: { step, goal }, words }: { found: Found; words: string[] }): VNode {
  const { decision, verdict } = step;
  return (
    <a class="match-row" href={taskLink(decision.taskId, step.index)}>
      <span class="match-head">
        <b>
          <Words phrase={describeStep(step)} />
        </b>
        {verdict && <VerdictBadge verdict={verdict} />}
      </span>
      {fieldsToShow(step, words).map((field) => (
        <span key={field.name} class="match-text">
          <small>{field.name}</small> <Excerpt field={field} />
        </span>
      ))}
      <span class="dotted">
        {goal ? <Snippet text={goal} limit={120} /> : <code>{decision.taskId}</code>}
        <span>step {step.index}</span>
        {decision.nullablePage.value && <Snippet text={decision.nullablePage.value} limit={60} />}
        {decision.decidedAt && <Age time={decision.decidedAt} />}
      </span>
    </a>
  );
}

async function withGoals(steps: Step[], options: ReadOptions): Promise<Found[]> {
  if (steps.length === 0) return [];
  const taskIds = steps.map((step) => step.decision.taskId);
  const listed = await tasks.listTasks({ taskIds }, options);
  const goals = new Map(listed.tasks.map((task) => [task.taskId, task.goal]));
  return steps.map((step) => ({ step, goal: goals.get(step.decision.taskId) }));
}

export function SearchPage(): VNode {
  useTitle("Decisions");
  const [{ q = "", tool, page, verdict, from, to }, change] = useQuery();
  const range = useTimeRange();
  const outcome = valueNamed(VERDICTS, verdict);
  const words = wordsOf(q);
  const query = words.length > 0 ? q.trim() : "";
  const isAsked = !!(query || tool || page || outcome);
  const pages = usePages(
    async (pageToken, options) => {
      if (!isAsked) return { nextPageToken: "", rows: undefined };
      const request = {
        pageToken,
        pageSize: 25,
        query,
        toolName: tool,
        page,
        outcome,
        taskCreatedAfter: timestampOf(range.from),
        taskCreatedBefore: timestampOf(range.to),
      };
      const found = await tasks.searchDecisions(request, options);
      return { nextPageToken: found.nextPageToken, rows: await withGoals(stepsOf(found), options) };
    },
    [query, tool, page, outcome, from, to],
  );
  const rows = pages.value?.[0]?.rows && pages.value.flatMap((each) => each.rows ?? []);
  return (
    <>
      <TasksHead isSearch />
      <search class="filters">
        <TextFilter isMain label="Search decisions" value={q} onChange={(q) => change({ q })} />
        <ChoiceFilter
          label="Verdict"
          value={verdict}
          choices={choicesOf(VERDICTS, "Any verdict")}
          onChange={(verdict) => change({ verdict })}
        />
        <TextFilter label="Tool" value={tool} onChange={(tool) => change({ tool })} />
        <TextFilter label="Page" value={page} onChange={(page) => change({ page })} />
        <TimeFilter range={range} />
      </search>
      <Problem>{range.problem}</Problem>
      <p class="count" role="status">
        {isAsked &&
          !!rows?.length &&
          `${pages.more ? "The latest " : ""}${counted(rows.length, "decision")}`}
      </p>
      {!isAsked && (
        <Empty title="Search what the model said" Icon={Search}>
          Type words from a rationale, the thinking, a purpose or an expected outcome, in any task.
          Or see <a href="/search?verdict=not-met">every expectation that was not met</a>.
        </Empty>
      )}
      {isAsked && !rows && <Pending {...pages} />}
      {isAsked && rows?.length === 0 && (
        <Empty title="No decision matches" Icon={SearchX}>
          Every word must be there, and whole: “tap” does not find “tapped”. A tool and a page must
          be given exactly.
        </Empty>
      )}
      {isAsked && !!rows?.length && (
        <ul class="rows">
          {rows.map((found) => (
            <li key={`${found.step.index} ${found.step.decision.taskId}`}>
              <MatchRow found={found} words={words} />
            </li>
          ))}
        </ul>
      )}
      <MoreButton more={pages.more} />
    </>
  );
}
