// A skill's steps.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import {
  type FlowStep,
  type Sign,
  SignKind,
  type Skill,
  type Target,
} from "../../gen/whytap/v1/skill_pb";
import { Words } from "../task/decision-fields";
import { describeCall, type Phrase, parseArguments } from "../task/step";
import { Fact } from "../ui/controls";
import { shorten } from "../ui/format";
import { Template } from "../ui/text";

function describeTarget(target: Target): Phrase {
  const { role, nullableLabel, nullableBeside, nullableState } = target;
  const phrase: Phrase = [`the ${shorten(role, 30) || "element"}`];
  if (nullableLabel.case) phrase.push(" ", { quoted: nullableLabel.value });
  if (nullableBeside.case) phrase.push(" beside ", { quoted: nullableBeside.value });
  if (target.nullableTestId.case)
    phrase.push(" with the id ", { quoted: target.nullableTestId.value });
  if (target.nullableWithin.case) phrase.push(" within ", { quoted: target.nullableWithin.value });
  if (nullableState.case) phrase.push(` that is ${shorten(nullableState.value, 30)}`);
  return phrase;
}

function describeSign({ kind, text, target }: Sign): Phrase {
  const element = target ? describeTarget(target) : ["its element"];
  const phrases: Record<SignKind, Phrase> = {
    [SignKind.UNSPECIFIED]: [{ quoted: text }],
    [SignKind.SHOWS]: ["the screen shows ", { quoted: text }],
    [SignKind.HIDES]: ["the screen no longer shows ", { quoted: text }],
    [SignKind.PAGE]: ["the page is ", { quoted: text }],
    [SignKind.VALUE]: [...element, ...(text ? [" holds ", { quoted: text }] : [" is empty"])],
    [SignKind.STATE]: [...element, ` is ${shorten(text, 30)}`],
    [SignKind.CHANGED]: ["the screen changes"],
  };
  return phrases[kind] ?? phrases[SignKind.UNSPECIFIED];
}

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
    if (isChosen) card.current?.scrollIntoView({ block: "center" });
  }, [isChosen]);
  // A replay finds the element by its target, and never by the recorded number.
  const { element: _, ...args } = {
    ...parseArguments(step.argumentsJson),
    ...parseArguments(step.nullableTemplateJson.value ?? ""),
  };
  const phrase = describeCall(step.toolName, args, step.target && describeTarget(step.target));
  return (
    <li ref={card} class="panel" aria-current={isChosen ? "step" : undefined}>
      <span class="flow-number">{number}</span>
      <h3>
        <Words phrase={phrase} Quoted={Template} />
      </h3>
      <dl class="reasons">
        <Fact name="Decided by">{step.judged && "The model, in every replay"}</Fact>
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
