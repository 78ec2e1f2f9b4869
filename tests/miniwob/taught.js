// Teaches a task once with the scripted solver, then plays other seeds with the skill that it left.
// The solver stays at hand, so every model call that a replay needs is counted.
import { startModel } from "../e2e/support/model.js";
import { folder } from "../e2e/support/programs.js";
import { play, readGoals } from "./episode.js";
import { solve } from "./solver.js";
import { TODO_TASKS } from "./todos.js";

export const TAUGHT_TASKS = [
  ...Object.keys(TODO_TASKS),
  ...["click-button", "click-link", "click-option", "click-dialog", "choose-list"],
  ...["enter-text", "enter-password", "login-user"],
];

async function dealMiniwob(scope, browser, pages, task, seeds) {
  const episodes = await readGoals(
    browser,
    pages,
    seeds.map((seed) => ({ task, seed })),
  );
  return episodes.map((episode) => ({
    script: solve(task),
    play: (env) => play(scope, browser, pages, episode, env),
  }));
}

/** Gives the runs of seeds 1 (the lesson) to `replays + 1`, each with `won` and the agent's output. */
export async function teachAndReplay(scope, browser, pages, task, replays) {
  const seeds = Array.from({ length: replays + 1 }, (_, index) => index + 1);
  const episodes = TODO_TASKS[task]
    ? seeds.map((seed) => TODO_TASKS[task](scope, browser, seed))
    : await dealMiniwob(scope, browser, pages, task, seeds);
  const WHYTAP_STATE_DIR = folder();
  const runs = [];
  for (const episode of episodes) {
    const model = await startModel(scope, episode.script);
    const run = await episode.play({ ...model.env, WHYTAP_STATE_DIR });
    runs.push({ ...run, calls: model.requests.length, state: WHYTAP_STATE_DIR });
  }
  return runs;
}
