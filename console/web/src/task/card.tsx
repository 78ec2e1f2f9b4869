import { FileCode2, MessageCircleQuestion, Repeat2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  type ModelMiss,
  type PlannerDecisionRecord,
  Source,
} from "../../gen/whytap/v1/decision_pb";
import { useIsOperator } from "../api/hooks";
import { RulingNotice } from "../approvals/answer";
import { WaitingNotice } from "../approvals/notice";
import { Badge } from "../ui/controls";
import { Dialog } from "../ui/dialog";
import { skillLink, taskLink } from "../ui/links";
import { Listing, Prose, Snippet } from "../ui/text";
import { AskAgain } from "./ask-again";
import { Cost, Fold, Miss, StepReasons, Thinking, Troubles, Words } from "./decision-fields";
import { Changes } from "./diff";
import { Screenshot } from "./screenshot";
import { describeStep, didNothing, type Step, wentWrong } from "./step";

export const stepElementId = (index: number): string => `step-${index}`;

/** Where in a flow a step was written. */
export function FlowPlace({ place }: { place?: { file: string; line: number } }): VNode | null {
  if (!place?.file) return null;
  return (
    <span class="flow-place">
      <FileCode2 />
      <span>
        <Snippet text={place.file} limit={120} />
        {place.line > 0 && `, line ${place.line}`}
      </span>
    </span>
  );
}

/** Who chose the action, if it was not simply the model. */
export function SourceNote({ decision }: { decision: PlannerDecisionRecord }): VNode | null {
  const { skill, source } = decision;
  if (source === Source.CLIENT) return <Badge tone="plain">Chosen by an MCP client</Badge>;
  const isReplayed = source === Source.SKILL;
  if (!skill?.skillId && !isReplayed) return null;
  const badge = (text: string): VNode => (
    <Badge tone="busy" Icon={Repeat2}>
      {text}
    </Badge>
  );
  if (!skill?.skillId || skill.version === 0) return badge(isReplayed ? "Replayed" : "Skill file");
  const replayed =
    skill.step > 0 ? `Replayed from skill step ${skill.step}` : "Replayed from a skill";
  return (
    <a class="skill-note" href={skillLink(skill.skillId, skill.version, skill.step)}>
      {badge(isReplayed ? replayed : "See the skill")}
    </a>
  );
}

function Enlarged({
  step,
  next,
  onClose,
}: {
  step: Step;
  next?: Step;
  onClose: () => void;
}): VNode {
  return (
    <Dialog title={`The screen at step ${step.index}`} isWide onClose={onClose}>
      <div class="enlarged">
        <figure>
          <figcaption>Before the action</figcaption>
          <Screenshot step={step} alt="The screen before the action" />
        </figure>
        {next?.hasScreenshot && (
          <figure>
            <figcaption>After it</figcaption>
            <Screenshot step={next} alt="The screen after the action" isUnmarked />
          </figure>
        )}
      </div>
    </Dialog>
  );
}

function Folds({ step, next }: { step: Step; next?: Step }): VNode {
  const { decision } = step;
  const scene = decision.nullableSceneSummary.value;
  return (
    <div class="folds">
      <Thinking choice={decision} />
      {(decision.userPrompt || decision.systemPrompt) && (
        <Fold title="Prompt">
          {scene && (
            <div class="quiet">
              <Prose text={scene} />
            </div>
          )}
          {decision.userPrompt && <Listing title="User prompt" text={decision.userPrompt} />}
          {decision.systemPrompt && <Listing title="System prompt" text={decision.systemPrompt} />}
          {decision.sawScreenshot && <p class="quiet">The model saw the screenshot too.</p>}
        </Fold>
      )}
      {decision.userPrompt && next?.decision.userPrompt && (
        <Fold title="What this step changed">{() => <Changes from={step} to={next} />}</Fold>
      )}
    </div>
  );
}

export interface CardProps {
  step: Step;
  next?: Step;
  misses: ModelMiss[];
  isChosen: boolean;
  /** Far down a long task, where the browser may skip what is out of sight. */
  isDistant: boolean;
}

export function StepCard({ step, next, misses, isChosen, isDistant }: CardProps): VNode {
  const { decision, result, index, approval } = step;
  const [dialog, setDialog] = useState<"screen" | "ask">();
  const close = (): void => setDialog(undefined);
  const mayAsk = useIsOperator() && decision.userPrompt !== "";
  const id = stepElementId(index);
  const classes = [wentWrong(step) && "wrong", isChosen && "chosen", isDistant && "distant"];
  return (
    <article
      id={id}
      class={["step", ...classes.filter(Boolean)].join(" ")}
      tabIndex={-1}
      aria-labelledby={`${id}-title`}
    >
      {step.hasScreenshot && (
        <button
          type="button"
          class="step-screen"
          aria-label={`Enlarge the screen of step ${index}`}
          onClick={() => setDialog("screen")}
        >
          <Screenshot step={step} alt={`The screen at step ${index}`} />
        </button>
      )}
      <header class="step-head">
        <p class="dotted">
          <a class="step-number" href={taskLink(decision.taskId, index)}>
            Step {index}
          </a>
          {decision.nullablePage.value && <Snippet text={decision.nullablePage.value} limit={80} />}
        </p>
        <h2 id={`${id}-title`}>
          <Words phrase={describeStep(step)} />
        </h2>
        <div class="step-notes">
          <FlowPlace place={decision.flow} />
          <SourceNote decision={decision} />
          {didNothing(step) && <Badge tone="warn">The screen did not change</Badge>}
        </div>
      </header>
      <div class="step-body">
        {misses.map((miss) => (
          <Miss key={miss.attempt} miss={miss} />
        ))}
        <StepReasons step={step} />
        {approval?.waiting && <WaitingNotice taskId={decision.taskId} step={index} />}
        {approval && !approval.waiting && <RulingNotice approval={approval} />}
        <Troubles step={step} />
        <Folds step={step} next={next} />
        <footer>
          <Cost of={decision} result={result} />
          {mayAsk && (
            <button type="button" class="button small" onClick={() => setDialog("ask")}>
              <MessageCircleQuestion /> Ask again
            </button>
          )}
        </footer>
      </div>
      {dialog === "screen" && <Enlarged step={step} next={next} onClose={close} />}
      {dialog === "ask" && <AskAgain step={step} onClose={close} />}
    </article>
  );
}
