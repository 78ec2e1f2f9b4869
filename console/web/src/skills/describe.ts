// A skill in words. Pure.
import {
  type FlowStep,
  type Sign,
  SignKind,
  type Skill,
  type Target,
} from "../../gen/whytap/v1/skill_pb";
import { describeCall, type Phrase, parseArguments } from "../task/step";
import { PLATFORM_NAMES, shorten } from "../ui/format";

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

export function describeSign({ kind, text, target }: Sign): Phrase {
  const element = target ? describeTarget(target) : ["its element"];
  const phrases: Record<SignKind, Phrase> = {
    [SignKind.UNSPECIFIED]: [{ quoted: text }],
    [SignKind.SHOWS]: ["the screen shows ", { quoted: text }],
    [SignKind.HIDES]: ["the screen no longer shows ", { quoted: text }],
    [SignKind.PAGE]: ["the page is ", { quoted: text }],
    [SignKind.VALUE]: [...element, ...(text ? [" holds ", { quoted: text }] : [" is empty"])],
    [SignKind.STATE]: [...element, ` is ${shorten(text, 30)}`],
    [SignKind.CHANGED]: ["the screen changes"],
    [SignKind.ABSENT]: [{ quoted: text }, " is nowhere on the page"],
    [SignKind.MATCHES]: ["a text matches ", { quoted: text }],
    [SignKind.URL]: ["the address is ", { quoted: text }],
    [SignKind.COUNT]: [...element, ` is there ${shorten(text, 30)} times`],
    [SignKind.ASK]: ["the model says yes to ", { quoted: text }],
  };
  return phrases[kind] ?? phrases[SignKind.UNSPECIFIED];
}

export function describeFlowStep(step: FlowStep): Phrase {
  // A replay finds an element by its target, and never by the recorded number.
  const { element: _, ...args } = {
    ...parseArguments(step.argumentsJson),
    ...parseArguments(step.nullableTemplateJson.value ?? ""),
  };
  const target = step.target && describeTarget(step.target);
  if (step.toolName === "drag" && target && step.toTarget) {
    return ["Drag ", ...target, " to ", ...describeTarget(step.toTarget)];
  }
  return describeCall(step.toolName, args, target);
}

const textOf = (phrase: Phrase): string =>
  phrase.map((part) => (typeof part === "string" ? part : `“${part.quoted}”`)).join("");

const checkLines = (signs: Sign[]): string[] =>
  signs.map((sign) => `    checks that ${textOf(describeSign(sign))}`);

function stepLines(step: FlowStep, number: number): string[] {
  const { list, nullablePage, target } = step;
  const lines = [`${number} ${textOf(describeFlowStep(step))}`];
  if (step.judged) lines.push("    decided by the model");
  if (step.irreversible) lines.push("    marked as irreversible");
  if (nullablePage.case) lines.push(`    on the page “${nullablePage.value}”`);
  if (list) {
    const id = list.testId && ` with the id “${list.testId}”`;
    lines.push(`    scrolls list ${list.number}${id}${list.horizontal ? " sideways" : ""}`);
  }
  if (target?.nullableAmong.case)
    lines.push(`    picked among the items ${target.nullableAmong.value}`);
  return [...lines, ...checkLines(step.signs)];
}

/** What a replay does and checks, one thing on each line, so that two versions can be compared. */
export function outlineOf(skill: Skill): string {
  const { answer, finalSigns } = skill;
  const lines = [`Goal: ${skill.wording || skill.goal}`];
  if (skill.platform) lines.push(`Platform: ${PLATFORM_NAMES[skill.platform]}`);
  if (skill.app) lines.push(`App: ${skill.app}`);
  if (skill.start) lines.push(`Starts at: ${skill.start}`);
  lines.push(...skill.steps.flatMap((step, i) => stepLines(step, i + 1)));
  if (finalSigns.length > 0) lines.push("At the end", ...checkLines(finalSigns));
  if (answer)
    lines.push(`Reads the answer: ${answer.nullablePattern.value ?? "by asking the model"}`);
  return lines.join("\n");
}
