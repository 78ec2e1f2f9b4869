// Two runs, step beside step. Pure.
import { diffArrays } from "diff";
import { essenceOf, type Step } from "../task/step";

/** Runs that differ by more steps than this are paired by position alone. */
const MOST_DIFFERENCES = 400;

export interface Pairing {
  left?: Step;
  right?: Step;
  isSame: boolean;
}

const essence = ({ decision, result }: Step): string =>
  essenceOf(decision.toolName, decision.argumentsJson, decision.userPrompt, result);

function byPosition(left: Step[], right: Step[]): Pairing[] {
  return Array.from({ length: Math.max(left.length, right.length) }, (_, i) => {
    const [one, other] = [left[i], right[i]];
    return { left: one, right: other, isSame: !!one && !!other && essence(one) === essence(other) };
  });
}

/** Steps that do the same stand side by side, so runs meet again after one of them takes a detour. */
export function pairUp(left: Step[], right: Step[]): Pairing[] {
  const options = { maxEditLength: MOST_DIFFERENCES };
  const changes = diffArrays(left.map(essence), right.map(essence), options) ?? [];
  const [lefts, rights] = [[...left], [...right]];
  let [onlyLeft, onlyRight] = [0, 0];
  const pairings = changes.flatMap(({ added, removed, count }) => {
    if (removed) onlyLeft += count;
    if (added) onlyRight += count;
    if (added || removed) return [];
    const apart = byPosition(lefts.splice(0, onlyLeft), rights.splice(0, onlyRight));
    [onlyLeft, onlyRight] = [0, 0];
    return [...apart, ...byPosition(lefts.splice(0, count), rights.splice(0, count))];
  });
  return [...pairings, ...byPosition(lefts, rights)];
}
