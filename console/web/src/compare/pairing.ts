// Two runs, step beside step. Pure.
import { diffArrays } from "diff";
import {
  didNothing,
  hasFailed,
  hasIncident,
  isFlowKeyword,
  isUnmet,
  missedTarget,
  type Step,
} from "../task/step";
import { type Action, actionOf, isSameAction } from "./action";

/** Runs that differ by more steps than this are paired by position alone. */
const MOST_DIFFERENCES = 400;
/** These leave the device alone, so one more or less of them does not part two runs. */
const PASSIVE_TOOLS = ["remember", "use_skill", "wait"];

export interface Run {
  steps: Step[];
  /** More steps may follow: it is still going, or they are still to be read. */
  isOpen: boolean;
}

/**
 * - `same`: the same action, with the same result.
 * - `result`: the same action, with another result, incident or verdict.
 * - `action`: another action, or one that only one run has.
 * - `passive`: a step that leaves the device alone.
 * - `pending`: the other run has not come this far yet.
 */
export type Likeness = "same" | "result" | "action" | "passive" | "pending";

export interface Pairing {
  left?: Step;
  right?: Step;
  likeness: Likeness;
}

export const differs = ({ likeness }: Pairing): boolean =>
  likeness === "result" || likeness === "action";

const actions = new WeakMap<Step, Action>();

export function actionOfStep(step: Step): Action {
  const { toolName, argumentsJson, userPrompt } = step.decision;
  const action = actions.get(step) ?? actionOf(toolName, argumentsJson, userPrompt, step.result);
  actions.set(step, action);
  return action;
}

function doSame(one: Step, other: Step): boolean {
  const [a, b] = [one.decision, other.decision];
  if (a.toolName !== b.toolName) return false;
  // These have no call to compare. Their purpose has what the flow asked for.
  if (isFlowKeyword(one) || missedTarget(one) || missedTarget(other)) {
    return a.nullablePurpose.value === b.nullablePurpose.value;
  }
  return isSameAction(actionOfStep(one), actionOfStep(other));
}

const isPassive = (step: Step): boolean =>
  PASSIVE_TOOLS.includes(step.decision.toolName) && !hasIncident(step);

/** What happened at one step and not at the other, such as "the action failed". */
export function differenceInResult(one: Step, other: Step): [Step, string] | undefined {
  const tests: [(step: Step) => boolean, string, keyof Step][] = [
    [hasIncident, "something happened to the app", "result"],
    [hasFailed, `the ${one.decision.toolName === "check" ? "check" : "action"} failed`, "result"],
    [missedTarget, "its target was not there", "result"],
    [didNothing, "the screen did not change", "result"],
    [isUnmet, "the expected outcome was not met", "verdict"],
  ];
  for (const [test, words, record] of tests) {
    const isKnown = one[record] !== undefined && other[record] !== undefined;
    if (isKnown && test(one) !== test(other)) return [test(one) ? one : other, words];
  }
  return undefined;
}

function likenessOf(left?: Step, right?: Step): Likeness {
  if (!left || !right || !doSame(left, right)) return "action";
  return differenceInResult(left, right) ? "result" : "same";
}

function byPosition(lefts: Step[], rights: Step[], judge = likenessOf): Pairing[] {
  return Array.from({ length: Math.max(lefts.length, rights.length) }, (_, i) => {
    const [left, right] = [lefts[i], rights[i]];
    return { left, right, likeness: judge(left, right) };
  });
}

/** Steps that do the same stand side by side, so runs meet again after one of them takes a detour. */
function align(left: Step[], right: Step[]): Pairing[] {
  const options = { maxEditLength: MOST_DIFFERENCES, comparator: doSame };
  const [lefts, rights] = [[...left], [...right]];
  const pairings: Pairing[] = [];
  let [onlyLeft, onlyRight] = [0, 0];
  for (const { added, removed, count } of diffArrays(left, right, options) ?? []) {
    if (removed) onlyLeft += count;
    if (added) onlyRight += count;
    if (added || removed) continue;
    pairings.push(...byPosition(lefts.splice(0, onlyLeft), rights.splice(0, onlyRight)));
    pairings.push(...byPosition(lefts.splice(0, count), rights.splice(0, count)));
    [onlyLeft, onlyRight] = [0, 0];
  }
  return [...pairings, ...byPosition(lefts, rights)];
}

function markPending(pairings: Pairing[], openSide: "left" | "right"): void {
  const reached = pairings.findLastIndex((pairing) => pairing[openSide]);
  for (const pairing of pairings.slice(reached + 1)) pairing.likeness = "pending";
}

/** Takes from `steps` those that come before `next`. */
function takeBefore(steps: Step[], next?: Step): Step[] {
  return steps.splice(0, steps.filter((step) => next && step.index < next.index).length);
}

function insertPassive(pairings: Pairing[], lefts: Step[], rights: Step[]): Pairing[] {
  const passive = (): Likeness => "passive";
  const merged = pairings.flatMap((pairing) => [
    ...byPosition(takeBefore(lefts, pairing.left), takeBefore(rights, pairing.right), passive),
    pairing,
  ]);
  return [...merged, ...byPosition(lefts, rights, passive)];
}

export function pairUp(left: Run, right: Run): Pairing[] {
  const activeOf = ({ steps }: Run): Step[] => steps.filter((step) => !isPassive(step));
  const pairings = align(activeOf(left), activeOf(right));
  if (left.isOpen) markPending(pairings, "left");
  if (right.isOpen) markPending(pairings, "right");
  return insertPassive(pairings, left.steps.filter(isPassive), right.steps.filter(isPassive));
}
