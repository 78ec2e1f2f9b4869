// A step with all that is known of it, and that in words. Pure.
import type { Approval } from "../../gen/whytap/v1/approval_pb";
import { type PlannerDecisionRecord, Source } from "../../gen/whytap/v1/decision_pb";
import { Outcome, type StepResult, type StepVerdict } from "../../gen/whytap/v1/step_pb";
import { shorten } from "../ui/format";

export interface Step {
  index: number;
  decision: PlannerDecisionRecord;
  result?: StepResult;
  verdict?: StepVerdict;
  hasScreenshot: boolean;
  approval?: Approval;
}

interface Page {
  decisions: PlannerDecisionRecord[];
  results: StepResult[];
  verdicts: StepVerdict[];
  screenshotSteps?: number[];
}

export function stepsOf(page: Page, approvals: Approval[] = []): Step[] {
  return page.decisions.map((decision) => {
    const isIts = (record: { taskId: string; stepIndex: number }): boolean =>
      record.stepIndex === decision.stepIndex && record.taskId === decision.taskId;
    return {
      index: decision.stepIndex,
      decision,
      result: page.results.find(isIts),
      verdict: page.verdicts.find(isIts),
      hasScreenshot: page.screenshotSteps?.includes(decision.stepIndex) ?? false,
      approval: approvals.find(isIts),
    };
  });
}

export type Arguments = Record<string, unknown>;

/** Any agent may report, so the text may be anything. */
export function parseArguments(json: string): Arguments {
  try {
    return { ...(json.trimStart().startsWith("{") ? JSON.parse(json) : {}) };
  } catch {
    return {};
  }
}

export const isUnmet = (step: Step): boolean => step.verdict?.outcome === Outcome.NOT_MET;

export const hasFailed = (step: Step): boolean => step.result?.success === false;

export const hasIncident = (step: Step): boolean =>
  step.result?.nullableIncident.case !== undefined;

export const wentWrong = (step: Step): boolean =>
  isUnmet(step) || hasFailed(step) || hasIncident(step);

/** Tools after which the same screen is no news. */
const STILL_TOOLS = ["finish", "remember", "use_skill"];

/** The steps of a flow that are no tool. */
const FLOW_KEYWORDS = ["check", "read", "if", "repeat", "run", "do", "scroll_to", "screenshot"];

export const isFlowKeyword = ({ decision }: Step): boolean =>
  decision.source === Source.FLOW && FLOW_KEYWORDS.includes(decision.toolName);

/** A flow's tool that was not called, since its target was not there. */
export function missedTarget(step: Step): boolean {
  if (step.decision.source !== Source.FLOW || isFlowKeyword(step)) return false;
  const args = parseArguments(step.decision.argumentsJson);
  return args.skipped === true || (hasFailed(step) && Object.keys(args).length === 0);
}

export function didNothing(step: Step): boolean {
  if (!step.result?.success || step.result.screenChanged) return false;
  return (
    !STILL_TOOLS.includes(step.decision.toolName) && !isFlowKeyword(step) && !missedTarget(step)
  );
}

/** For a step of a flow that made no call, its purpose is all that says what it was. */
export const titleInFlow = (step: Step): string | undefined =>
  isFlowKeyword(step) || missedTarget(step) ? step.decision.nullablePurpose.value : undefined;

/** The screen's list within a prompt, or nothing for a prompt of another form. */
export function screenOf(prompt: string): string | undefined {
  const start = prompt.lastIndexOf("<screen>\n");
  const end = prompt.lastIndexOf("</screen>");
  return start >= 0 && end > start ? prompt.slice(start + "<screen>\n".length, end) : undefined;
}

/** Words of ours, and between them texts from elsewhere. */
export type Phrase = (string | { quoted: string; hasNoMarks?: boolean })[];

/** `button "Save"` becomes its label, and one with no label its role. */
function nameElement(line: string): Phrase {
  const [, role, quoted] = /^(\w+)(?:$| "((?:[^"\\]|\\.)*)| )/.exec(line.slice(0, 1000)) ?? [];
  if (!role) return [{ quoted: line }];
  if (!quoted) return [`the ${shorten(role, 30)}`];
  return [{ quoted: `${parseArguments(`{"label":"${quoted}"}`).label ?? quoted}` }];
}

export function nameBeside(line: string, beside?: string): Phrase {
  if (!beside) return nameElement(line);
  return [...nameElement(line), " beside ", { quoted: beside }];
}

/** The element's line: as the host saw it when it acted, or else as the model was shown it. */
export function elementOf(
  args: Arguments,
  prompt: string,
  result?: StepResult,
): string | undefined {
  if (result?.nullableTargetLabel.value) return result.nullableTargetLabel.value;
  if (!Number.isSafeInteger(args.element)) return undefined;
  return new RegExp(`^${args.element} (.*)`, "m").exec(screenOf(prompt) ?? "")?.[1];
}

const show = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");
const word = (value: unknown): string =>
  show(value)
    .replace(/[^\w-]/g, "")
    .slice(0, 30);

/** Each gets the arguments, and `on`: the element after a word such as "into", if there is one. */
const WORDINGS: Record<string, (args: Arguments, on: (joint?: string) => Phrase) => Phrase> = {
  tap: (_, on) => ["Tap", ...on()],
  double_tap: (_, on) => ["Double-tap", ...on()],
  long_press: (_, on) => ["Press and hold", ...on()],
  tap_point: ({ x, y }) => [`Tap the point ${word(x)}, ${word(y)}`],
  type_text: ({ text, submit }, on) => [
    ...(text === "" ? ["Clear", ...on()] : ["Type ", { quoted: show(text) }, ...on("into ")]),
    submit === true ? " and press Enter" : "",
  ],
  scroll: ({ direction }, on) => [`Scroll ${word(direction)}`, ...on("in ")],
  swipe: ({ direction }, on) => [`Swipe ${word(direction)}`, ...on("on ")],
  press_key: ({ key }) => [`Press ${word(key).replace(/^./, (first) => first.toUpperCase())}`],
  select_option: ({ option }, on) => ["Choose ", { quoted: show(option) }, ...on("in ")],
  set_value: ({ value }, on) => ["Set", ...on(), " to ", { quoted: show(value) }],
  drag: ({ to_element }, on) => ["Drag", ...on(), ` to element ${word(to_element)}`],
  drag_point: ({ x, y, to_x, to_y }) => [
    `Drag from the point ${word(x)}, ${word(y)} to ${word(to_x)}, ${word(to_y)}`,
  ],
  upload_file: ({ file }, on) => ["Upload ", { quoted: show(file) }, ...on("with ")],
  answer_dialog: ({ accept }) => [accept ? "Accept the dialog" : "Dismiss the dialog"],
  hide_keyboard: () => ["Hide the keyboard"],
  open_app: ({ app }) => ["Open ", { quoted: show(app) }],
  close_app: ({ app }) => ["Close ", { quoted: show(app) }],
  open_url: ({ url }) => ["Open ", { quoted: show(url) }],
  wait: () => ["Wait for the screen to change"],
  remember: ({ note }) => ["Remember ", { quoted: show(note) }],
  restart_app: () => ["Restart the app"],
  clear_app: () => ["Clear the app's data"],
  use_skill: () => ["Use a skill"],
  finish: ({ success }) => [
    success === undefined ? "Finish" : success ? "Finish: the goal is reached" : "Give up",
  ],
};

/** "Tap “Dark theme”". `element` is its name, if that is known. */
export function describeCall(tool: string, args: Arguments, element?: Phrase | ""): Phrase {
  const number = args.element === undefined ? [] : [`element ${word(args.element)}`];
  const name = element || number;
  const on = (joint = ""): Phrase => (name.length > 0 ? [` ${joint}`, ...name] : []);
  const wording = Object.hasOwn(WORDINGS, tool) ? WORDINGS[tool] : undefined;
  return wording?.(args, on) ?? ["Call ", { quoted: tool }, ...on("on ")];
}

/** `beside` tells its element from others with the same name. */
export function describeStep(step: Step, beside = step.result?.nullableTargetBeside.value): Phrase {
  const { decision, result } = step;
  const title = titleInFlow(step);
  if (title) return [{ quoted: title, hasNoMarks: true }];
  const args = parseArguments(decision.argumentsJson);
  const element = elementOf(args, decision.userPrompt, result);
  return describeCall(decision.toolName, args, element && nameBeside(element, beside));
}
