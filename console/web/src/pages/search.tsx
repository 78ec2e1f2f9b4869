import { Search, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { tasks } from "../api/cloud";
import { usePages } from "../api/hooks";
import { Words } from "../task/decision-fields";
import { describeStep, type Step, stepsOf } from "../task/step";
import { useTitle } from "../ui/browser";
import { ChoiceFilter, TextFilter } from "../ui/controls";
import { shorten } from "../ui/format";
import { taskLink, useQuery } from "../ui/links";
import { Empty, MoreButton, Pending } from "../ui/states";
import { choicesOf, VERDICTS, VerdictBadge, valueNamed } from "../ui/status";
import { Age, Snippet } from "../ui/text";
import { TasksHead } from "./tasks";

const BEFORE_MATCH = 60;
const EXCERPT = 240;

/** The part of `text` around its first match, with each match marked. */
function Excerpt({ text, pattern }: { text: string; pattern?: RegExp }): VNode {
  const start = Math.max(0, (pattern ? text.search(pattern) : 0) - BEFORE_MATCH);
  const rest = text.slice(start).replace(/^[\uDC00-\uDFFF]/, "");
  const excerpt = `${start > 0 ? "…" : ""}${shorten(rest, EXCERPT)}`;
  const parts = pattern ? excerpt.split(pattern) : [excerpt];
  return <bdi>{parts.map((part, i) => (i % 2 ? <mark key={i}>{part}</mark> : part))}</bdi>;
}

function Match({ step, pattern }: { step: Step; pattern?: RegExp }): VNode {
  const { decision, verdict } = step;
  const texts = Object.entries({
    Rationale: decision.nullableRationale.value ?? "",
    "Expected outcome": decision.nullableExpectedOutcome.value ?? "",
    Purpose: decision.nullablePurpose.value ?? "",
    Thinking: decision.nullableThinking.value ?? "",
  }).filter(([, text]) => text);
  const matching = texts.filter(([, text]) => pattern?.test(text));
  return (
    <a class="match-row" href={taskLink(decision.taskId, step.index)}>
      <span class="match-head">
        <b>
          <Words phrase={describeStep(step)} />
        </b>
        {verdict && <VerdictBadge verdict={verdict} />}
      </span>
      {(matching.length > 0 ? matching : texts).slice(0, 2).map(([name, text]) => (
        <span key={name} class="match-text">
          <small>{name}</small> <Excerpt text={text} pattern={pattern} />
        </span>
      ))}
      <span class="dotted">
        <code>{decision.taskId}</code>
        <span>step {step.index}</span>
        {decision.nullablePage.value && <Snippet text={decision.nullablePage.value} limit={60} />}
        {decision.decidedAt && <Age time={decision.decidedAt} />}
      </span>
    </a>
  );
}

export function SearchPage(): VNode {
  useTitle("Decisions");
  const [{ q = "", tool, page, verdict }, change] = useQuery();
  const outcome = valueNamed(VERDICTS, verdict);
  const query = q.trim();
  const isAsked = !!(query || tool || page || outcome);
  const pages = usePages(
    async (pageToken, options) => {
      if (!isAsked) return { nextPageToken: "", steps: undefined };
      const request = { pageToken, pageSize: 25, query, toolName: tool, page, outcome };
      const found = await tasks.searchDecisions(request, options);
      return { nextPageToken: found.nextPageToken, steps: stepsOf(found) };
    },
    [query, tool, page, outcome],
  );
  const steps = pages.value?.[0]?.steps && pages.value.flatMap((each) => each.steps ?? []);
  const words = query.match(/[\p{L}\p{N}]+/gu);
  const pattern = words ? new RegExp(`(${words.join("|")})`, "iu") : undefined;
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
      </search>
      {!isAsked && (
        <Empty title="Search what the model said" Icon={Search}>
          Type words from a rationale, the thinking, a purpose or an expected outcome, in any task.
          Or see <a href="/search?verdict=not-met">every expectation that was not met</a>.
        </Empty>
      )}
      {isAsked && !steps && <Pending {...pages} />}
      {isAsked && steps?.length === 0 && (
        <Empty title="No decision matches" Icon={SearchX}>
          Every word must be there, and whole: “tap” does not find “tapped”. A tool and a page must
          be given exactly.
        </Empty>
      )}
      {isAsked && !!steps?.length && (
        <ul class="rows">
          {steps.map((step) => (
            <li key={`${step.index} ${step.decision.taskId}`}>
              <Match step={step} pattern={pattern} />
            </li>
          ))}
        </ul>
      )}
      <MoreButton more={pages.more} />
    </>
  );
}
