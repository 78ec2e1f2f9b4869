// Whether two calls do the same. Pure.
import type { StepResult } from "../../gen/whytap/v1/step_pb";
import { parseArguments, screenOf } from "../task/step";

/** Arguments in which two calls may differ and still do the same. */
const COMMENTARY = ["summary", "note", "previous_outcome", "judged", "irreversible"];
const ELEMENT_ARGUMENTS = ["element", "to_element"];
/** Their labels name an action or an input, and never the record that they belong to. */
const ROLES_OF_NO_RECORD = ["button", "field", "list", "dialog"];
/** Between the parts of a row's label. */
const PART_MARK = " | ";

interface Named {
  role: string;
  label: string;
}

/** What a prompt's list says of an element, besides its name. */
interface Listed {
  /** No other element of its role starts with the first part of its label. */
  isKnownByFirstPart: boolean;
  /** Other elements have its role and its whole label. */
  hasTwins: boolean;
  /** The nearest label before it that may name its record. */
  after: string;
  /** How many of its twins come before it, and after the same label. */
  twinsBefore: number;
}

interface Element extends Named {
  /** The neighbour by which the host told it from its twins. */
  beside?: string;
  listed?: Listed;
}

export interface Action {
  /** The tool and its plain arguments. */
  call: string;
  elements: Element[];
}

/** Leaves out the differences that a target ignores too. */
const fold = (text: string): string =>
  text
    .normalize("NFKC")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\p{Pd}/gu, "-")
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim();

/** From `button "Save" disabled`. */
function parseName(line: string): Named {
  const [, role, quoted] = /^(\w+)(?: ("(?:[^"\\]|\\.)*"))?/.exec(line.slice(0, 2000)) ?? [];
  if (!role) return { role: "", label: line };
  return { role, label: fold(`${parseArguments(`{"label":${quoted}}`).label ?? quoted ?? ""}`) };
}

const firstPart = ({ label }: Named): string | undefined => label.split(PART_MARK)[0];

/** The elements of a prompt's screen, by their numbers. */
function parseScreen(prompt: string): Map<number, Named> {
  const lines = (screenOf(prompt) ?? "").matchAll(/^(\d+) (.*)/gm);
  return new Map([...lines].map(([, number, line = ""]) => [Number(number), parseName(line)]));
}

function describeListed(screen: Named[], element: Named): Listed {
  const alike = screen.filter((other) => other.role === element.role);
  const twins = alike.filter((other) => other.label === element.label);
  const uses = new Map<string, number>();
  for (const { label } of screen) uses.set(label, (uses.get(label) ?? 0) + 1);

  // A text that other records repeat, such as a price, names none of them.
  const labelBefore = (twin: Named): string => {
    const start = screen.indexOf(twins[twins.indexOf(twin) - 1] as Named) + 1;
    const names = screen
      .slice(start, screen.indexOf(twin))
      .filter(({ role, label }) => label && !ROLES_OF_NO_RECORD.includes(role));
    return (names.findLast(({ label }) => uses.get(label) === 1) ?? names.at(-1))?.label ?? "";
  };
  const after = labelBefore(element);
  const earlierTwins = twins.slice(0, twins.indexOf(element));
  return {
    isKnownByFirstPart: alike.filter((it) => firstPart(it) === firstPart(element)).length === 1,
    hasTwins: twins.length > 1,
    after,
    twinsBefore: earlierTwins.filter((twin) => labelBefore(twin) === after).length,
  };
}

function findElement(
  screen: Map<number, Named>,
  number: unknown,
  result?: StepResult,
): Element | undefined {
  const onScreen = screen.get(number as number);
  const touched = result?.nullableTargetLabel.value;
  const name = touched ? parseName(touched) : onScreen;
  if (!name) return undefined;
  const beside = result?.nullableTargetBeside.value;
  const isListed = onScreen?.role === name.role && onScreen.label === name.label;
  return {
    ...name,
    beside: beside === undefined ? undefined : fold(beside),
    listed: isListed ? describeListed([...screen.values()], onScreen) : undefined,
  };
}

/** An element is known by what it is, since numbers move. Only one with no name keeps its number. */
export function actionOf(tool: string, json: string, prompt: string, result?: StepResult): Action {
  const args = parseArguments(json);
  const screen = parseScreen(prompt);
  const elements: Element[] = [];
  for (const name of ELEMENT_ARGUMENTS) {
    const element = findElement(screen, args[name], name === "element" ? result : undefined);
    if (!element) continue;
    elements.push(element);
    args[name] = "named";
  }
  if (args.submit === false) delete args.submit;
  const kept = Object.entries(args).filter(([name]) => !COMMENTARY.includes(name));
  return { call: JSON.stringify([tool, kept.sort(([a], [b]) => (a < b ? -1 : 1))]), elements };
}

function isSameTwin(one: Element, other: Element): boolean {
  const hasBesides = one.beside !== undefined && other.beside !== undefined;
  if (hasBesides && one.beside !== other.beside) return false;
  if (!one.listed || !other.listed) return true;
  if (!one.listed.hasTwins && !other.listed.hasTwins) return true;
  if (one.listed.twinsBefore !== other.listed.twinsBefore) return false;
  return hasBesides || one.listed.after === other.listed.after;
}

function isSameElement(one: Element, other?: Element): boolean {
  if (one.role !== other?.role) return false;
  if (one.label === other.label) return isSameTwin(one, other);
  // The rest of a row's label, such as a time or a count, may change from run to run.
  if (!one.listed?.isKnownByFirstPart || !other.listed?.isKnownByFirstPart) return false;
  return firstPart(one) === firstPart(other);
}

export const isSameAction = (one: Action, other: Action): boolean =>
  one.call === other.call &&
  one.elements.every((element, i) => isSameElement(element, other.elements[i]));

/** For an element that has twins: the label that tells it from them. */
export function neighbourOf({ elements: [element] }: Action): string | undefined {
  return element?.beside ?? (element?.listed?.hasTwins ? element.listed.after : undefined);
}
