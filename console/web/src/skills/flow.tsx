// A skill's steps.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { FlowStep, Sign, Skill } from "../../gen/whytap/v1/skill_pb";
import { Words } from "../task/decision-fields";
import { Fact } from "../ui/controls";
import { isReturning } from "../ui/place";
import { Template } from "../ui/text";
import { describeFlowStep, describeSign } from "./describe";

const signsOf = (signs: Sign[]): ComponentChildren =>
  signs.length > 0 && (
    <ul class="signs">
      {signs.map((sign, i) => (
        <li key={i}>
          <Words phrase={describeSign(sign)} limit={200} Quoted={Template} />
        </li>
      ))}
    </ul>
  );

const template = (text?: string): ComponentChildren => text && <Template text={text} />;

function FlowCard(props: { step: FlowStep; number: number; isChosen: boolean }): VNode {
  const { step, number, isChosen } = props;
  const card = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isChosen && !isReturning()) card.current?.scrollIntoView({ block: "center" });
  }, [isChosen]);
  return (
    <li ref={card} class="panel" aria-current={isChosen ? "step" : undefined}>
      <span class="flow-number">{number}</span>
      <h3>
        <Words phrase={describeFlowStep(step)} Quoted={Template} />
      </h3>
      <dl class="reasons">
        <Fact name="Decided by">{step.judged && "The model, in every replay"}</Fact>
        <Fact name="Marked as">{step.irreversible && "Irreversible"}</Fact>
        <Fact name="On the page">{template(step.nullablePage.value)}</Fact>
        <Fact name="Purpose">{template(step.nullablePurpose.value)}</Fact>
        <Fact name="Expected outcome">{template(step.nullableExpectedOutcome.value)}</Fact>
        <Fact name="Checks that">{signsOf(step.signs)}</Fact>
      </dl>
    </li>
  );
}

export function Flow({ skill, chosen }: { skill: Skill; chosen: number }): VNode {
  const { steps, finalSigns, answer } = skill;
  return (
    <ol class="flow">
      {steps.map((step, i) => (
        <FlowCard key={i} step={step} number={i + 1} isChosen={i + 1 === chosen} />
      ))}
      {(finalSigns.length > 0 || answer) && (
        <li class="panel">
          <span class="flow-number end" />
          <h3>At the end</h3>
          <dl class="reasons">
            <Fact name="Checks that">{signsOf(finalSigns)}</Fact>
            <Fact name="Reads the answer">
              {answer && (template(answer.nullablePattern.value) || "by asking the model")}
            </Fact>
          </dl>
        </li>
      )}
    </ol>
  );
}
