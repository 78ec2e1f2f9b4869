// A step with all that is known of it, and that in words. Pure.
import type { PlannerDecisionRecord } from "../../gen/whytap/v1/decision_pb";
import { Outcome, type StepResult, type StepVerdict } from "../../gen/whytap/v1/step_pb";
import { shorten } from "../ui/format";

export interface Step {
  index: number;
  decision: PlannerDecisionRecord;
  result?: StepResult;
  verdict?: StepVerdict;
  hasScreenshot: boolean;
}

interface Page {
  decisions: PlannerDecisionRecord[];
  results: StepResult[];
  verdicts: StepVerdict[];
  screenshotSteps?: number[];
}

export function stepsOf(page: Page): Step[] {
  return page.decisions.map((decision) => {
    const isIts = (record: { taskId: string; stepIndex: number }): boolean =>
      record.stepIndex === decision.stepIndex && record.taskId === decision.taskId;
    return {
      index: decision.stepIndex,
      decision,
      result: page.results.find(isIts),
      verdict: page.verdicts.find(isIts),
      hasScreenshot: page.screenshotSteps?.includes(decision.stepIndex) ?? false,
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

export const wentWrong = (step: Step): boolean =>
  isUnmet(step) ||
  step.result?.success === false ||
  step.result?.nullableIncident.case !== undefined;

/** The screen's list within a prompt, or nothing for a prompt of another form. */
export function screenOf(prompt: string): string | undefined {
  const start = prompt.lastIndexOf("<screen>\n");
  const end = prompt.lastIndexOf("</screen>");
  return start >= 0 && end > start ? prompt.slice(start + "<screen>\n".length, end) : undefined;
}

/** Words of ours, and between them texts from elsewhere. */
export type Phrase = (string | { quoted: string })[];

/** `button "Save"` becomes its label, and one with no label its role. */
function nameElement(line: string): Phrase {
  const [, role, quoted] = /^(\w+)(?:$| "((?:[^"\\]|\\.)*)| )/.exec(line.slice(0, 1000)) ?? [];
  if (!role) return [{ quoted: line }];
  if (!quoted) return [`the ${shorten(role, 30)}`];
  return [{ quoted: `${parseArguments(`{"label":"${quoted}"}`).label ?? quoted}` }];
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
  use_skill: () => ["Use a skill"],
  finish: ({ success }) => [
    success === undefined ? "Finish" : success ? "Finish: the goal is reached" : "Give up",
  ],
};

/** "Tap “Dark theme”". `element` is a line of the screen's list, without its number, or its name. */
export function describeCall(tool: string, args: Arguments, element?: string | Phrase): Phrase {
  const number = args.element === undefined ? [] : [`element ${word(args.element)}`];
  const name = typeof element === "string" ? nameElement(element) : (element ?? number);
  const on = (joint = ""): Phrase => (name.length > 0 ? [` ${joint}`, ...name] : []);
  const wording = Object.hasOwn(WORDINGS, tool) ? WORDINGS[tool] : undefined;
  return wording?.(args, on) ?? ["Call ", { quoted: tool }, ...on("on ")];
}

export function describeStep({ decision, result }: Step): Phrase {
  const args = parseArguments(decision.argumentsJson);
  return describeCall(decision.toolName, args, elementOf(args, decision.userPrompt, result));
}

/** Texts in which two runs may differ and still have done the same. */
const COMMENTARY = ["summary", "note", "previous_outcome"];

/** Equal for calls that do the same. An element is known by its name, since numbers move. */
export function essenceOf(tool: string, json: string, prompt: string, result?: StepResult): string {
  const args = parseArguments(json);
  const element = elementOf(args, prompt, result);
  if (element)
    args.element = /^\w+(?: "(?:[^"\\]|\\.)*")?/.exec(element.slice(0, 2000))?.[0] ?? element;
  const kept = Object.entries(args).filter(([name]) => !COMMENTARY.includes(name));
  return JSON.stringify([tool, kept.sort(([a], [b]) => (a < b ? -1 : 1))]);
}
