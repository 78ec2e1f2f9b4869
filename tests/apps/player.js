// The test bed's scripted model. It follows a job's plan with the values in the prompt's goal, and
// knows the application only by the prompt. It never checks its work: once the plan is through, it
// claims success, so that a planted bug is left for the case's checks to catch.
import { finish } from "../e2e/support/model.js";

const ORDINALS =
  "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(" ");

function readValues(template, goal) {
  const pattern = template
    .replace(/[.*+?^$()|[\]\\]/g, "\\$&")
    .replace(/\{\{(\w+)\}\}/g, "(?<$1>.+)")
    .replace(/[{}]/g, "\\$&");
  const match = new RegExp(`^${pattern}$`).exec(goal);
  if (!match) throw new Error(`the goal is not this job's: ${goal}`);
  return { ...match.groups };
}

/**
 * Each call's purpose and expected outcome name its move. A replay that hands over quotes them, so
 * the prompt says how far the plan has come.
 */
function movesDoneIn({ prompt, failed }) {
  const number = (pattern) => ORDINALS.indexOf(pattern.exec(prompt)?.[1]);
  const begun = number(/purpose\W+Make the (\w+) move/);
  const nearer = number(/^The previous action expected\W+The (\w+) move/m);
  const completed = number(/^The previous action expected\W+The (\w+) move is made/m);
  return Math.max(0, begun, nearer, failed ? 0 : completed + 1);
}

function signed({ tool, args, completes, judged }, move, view) {
  const mayJudge = judged && view.tools[tool]?.properties?.judged;
  return {
    tool,
    args: {
      ...args,
      purpose: `Make the ${ORDINALS[move]} move`,
      expected_outcome: `The ${ORDINALS[move]} move is ${completes ? "made" : "nearer"}`,
      ...(mayJudge && { judged: true }),
    },
  };
}

/** A script for `startModel`. A move that fails is begun again once, and then it gives up. */
export function play(job) {
  let move = 0;
  let calls; // of the move in hand
  let previous; // `{call, steps}`, with the length of the history when it was made
  let retried;

  function decide(view) {
    const plan = job.plan(readValues(job.goal, view.goal));
    if (view.prompt.includes("has done all its steps")) return finish();
    const failure = /^It failed: (.*)/m.exec(view.prompt)?.[1];
    const replayHasActed = view.history.length > (previous ? previous.steps + 1 : 0);
    if (replayHasActed) {
      move = Math.max(move, movesDoneIn({ prompt: view.prompt, failed: failure }));
      calls = undefined;
    } else if (failure && !previous.call.mayFail) {
      if (retried === move) throw new Error(`${previous.call.tool} failed: ${failure}`);
      retried = move;
      calls = undefined;
    }
    for (; move < plan.length; move++) {
      calls ??= plan[move](view);
      const { value: call, done } = calls.next(view);
      if (!done) {
        previous = { call, steps: view.history.length };
        return signed(call, move, view);
      }
      calls = undefined;
    }
    return finish();
  }

  return (view) => {
    try {
      return decide(view);
    } catch (fault) {
      return finish({ success: false, summary: `At the ${ORDINALS[move]} move, ${fault.message}` });
    }
  };
}
