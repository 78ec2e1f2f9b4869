// The pieces of a decision, wherever one is shown.
import { ChevronRight, CircleAlert, MessageSquareWarning, Siren } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { ModelMiss, PlannerDecisionRecord, Usage } from "../../gen/whytap/v1/decision_pb";
import { Outcome, type StepResult, type StepVerdict } from "../../gen/whytap/v1/step_pb";
import { Fact } from "../ui/controls";
import { formatDuration, formatNumber } from "../ui/format";
import { VerdictBadge } from "../ui/status";
import { Listing, Prose, Snippet } from "../ui/text";
import { isFlowKeyword, type Phrase, type Step, titleInFlow } from "./step";

interface WordsProps {
  phrase: Phrase;
  limit?: number;
  /** How to show each quoted text. */
  Quoted?: typeof Snippet;
}

export function Words({ phrase, limit = 80, Quoted = Snippet }: WordsProps): VNode {
  return (
    <>
      {phrase.map((part, i) =>
        typeof part === "string" ? (
          part
        ) : (
          <span key={i}>
            {!part.hasNoMarks && "“"}
            <Quoted text={part.quoted} limit={part.hasNoMarks ? 2 * limit : limit} />
            {!part.hasNoMarks && "”"}
          </span>
        ),
      )}
    </>
  );
}

interface FoldProps {
  title: string;
  /** A function is called only while the fold is open. */
  children: ComponentChildren | (() => VNode);
}

export function Fold({ title, children }: FoldProps): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight />
        {title}
      </summary>
      <div class="fold-body">
        {typeof children === "function" ? isOpen && children() : children}
      </div>
    </details>
  );
}

/** What a stored decision and a fresh answer have in common. */
export type Choice = Pick<
  PlannerDecisionRecord,
  | "toolName"
  | "argumentsJson"
  | "nullableRationale"
  | "nullableThinking"
  | "nullablePurpose"
  | "nullableExpectedOutcome"
  | "nullableModel"
  | "usage"
  | "latencyMs"
  | "forced"
>;

const prose = (text?: string): VNode | undefined =>
  text === undefined ? undefined : <Prose text={text} />;

/** What the model said of its call. What it did not say leaves no trace. */
export function Reasons({ choice, verdict }: { choice: Choice; verdict?: StepVerdict }): VNode {
  const expected = prose(choice.nullableExpectedOutcome.value);
  const badge = verdict && verdict.outcome !== Outcome.UNKNOWN && (
    <VerdictBadge verdict={verdict} />
  );
  return (
    <dl class="reasons">
      <Fact name="Rationale">{prose(choice.nullableRationale.value)}</Fact>
      <Fact name="Purpose">{prose(choice.nullablePurpose.value)}</Fact>
      <Fact name="Expected outcome">
        {expected && (
          <div class="judged">
            <div>{expected}</div>
            {verdict && <VerdictBadge verdict={verdict} />}
          </div>
        )}
      </Fact>
      <Fact name="Verdict">{!expected && badge}</Fact>
      <Fact name="Tool call">
        <code class="call">
          <b>
            <Prose text={choice.toolName} limit={200} />
          </b>{" "}
          {choice.argumentsJson && <Prose text={choice.argumentsJson} />}
        </code>
      </Fact>
    </dl>
  );
}

/** A title has room for this much of a flow's step. */
const LONGEST_TITLE = 160;

/** The same for a stored step. One of a flow that made no call may have said all in its title. */
export function StepReasons({ step }: { step: Step }): VNode | null {
  const title = titleInFlow(step);
  const isAllSaid = title && title.length <= LONGEST_TITLE && step.decision.argumentsJson === "{}";
  return isAllSaid ? null : <Reasons choice={step.decision} verdict={step.verdict} />;
}

export function Thinking({ choice }: { choice: Choice }): VNode | null {
  const thinking = choice.nullableThinking.value;
  if (thinking === undefined) return null;
  return (
    <Fold title="Thinking">
      <Listing title="Model's thinking" text={thinking} />
    </Fold>
  );
}

interface CostProps {
  of: { nullableModel: { value?: string }; usage?: Usage; latencyMs: number; forced?: boolean };
  result?: StepResult;
}

/** The model, tokens and time, as far as they were reported. */
export function Cost({
  of: { nullableModel, usage, latencyMs, forced },
  result,
}: CostProps): VNode {
  const { inputTokens = 0, outputTokens = 0, cachedInputTokens = 0 } = usage ?? {};
  const cached = cachedInputTokens > 0 ? ` (${formatNumber(cachedInputTokens)} cached)` : "";
  return (
    <p class="dotted">
      {nullableModel.value && <Snippet text={nullableModel.value} limit={60} />}
      {inputTokens + outputTokens > 0 && (
        <span>
          {formatNumber(inputTokens)} tokens in{cached}, {formatNumber(outputTokens)} out
        </span>
      )}
      {latencyMs > 0 && <span>{formatDuration(latencyMs)} to decide</span>}
      {result && result.durationMs > 0 && <span>{formatDuration(result.durationMs)} to act</span>}
      {forced && <span>called a tool only when told to</span>}
    </p>
  );
}

/** A step's error and incident. */
export function Troubles({ step }: { step: Step }): VNode | null {
  const { result, decision } = step;
  if (!result) return null;
  const subject = isFlowKeyword(step)
    ? `The ${decision.toolName === "check" ? "check" : "step"}`
    : "The action";
  const [error, incident] = [result.nullableError.value, result.nullableIncident.value];
  const log = result.nullableDeviceLog.value;
  return (
    <>
      {(!result.success || error !== undefined) && (
        <div class="notice bad">
          <CircleAlert />
          <div>
            <b>
              {subject} {result.success ? "reported an error." : "failed."}
            </b>
            {error !== undefined && <Prose text={error} hasCode />}
          </div>
        </div>
      )}
      {(incident !== undefined || log !== undefined) && (
        <div class="notice warn">
          <Siren />
          <div>
            <b>Something happened to the app.</b>
            {prose(incident)}
            {log !== undefined && (
              <Fold title="Device log">
                <Listing title="End of the log" text={log} />
              </Fold>
            )}
          </div>
        </div>
      )}
    </>
  );
}

export function Miss({ miss }: { miss: ModelMiss }): VNode {
  const reply = miss.nullableReply.value;
  return (
    <div class="notice warn">
      <MessageSquareWarning />
      <div>
        <b>
          Attempt {miss.attempt} at step {miss.stepIndex} gave no decision.
        </b>
        <Prose text={miss.reason} />
        <Cost of={miss} />
        {reply !== undefined && (
          <Fold title="What the model wrote">
            <Listing title="Reply" text={reply} />
          </Fold>
        )}
      </div>
    </div>
  );
}
