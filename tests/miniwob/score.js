// Run by scripts/miniwob: plays SEEDS seeds of each task, and prints the wins.
import { startBrowser } from "../e2e/support/browser.js";
import { startModel } from "../e2e/support/model.js";
import { folder } from "../e2e/support/programs.js";
import { withScope } from "../e2e/support/scope.js";
import { play, readGoals, servePages } from "./episode.js";
import { SOLVERS, solve } from "./solver.js";
import { teachAndReplay } from "./taught.js";
import { TODO_TASKS } from "./todos.js";

const [player, count, ...named] = process.argv.slice(2);
const seeds = Number(count);
if (!["scripted", "model", "skills"].includes(player) || !(seeds > 0)) {
  console.error("usage: scripts/miniwob scripted|model|skills SEEDS [TASK...]");
  process.exit(2);
}
const all = Object.keys(player === "skills" ? { ...TODO_TASKS, ...SOLVERS } : SOLVERS);
const tasks = named.length > 0 ? named : all;

async function playAfresh(scope, browser, pages, task) {
  const episodes = Array.from({ length: seeds }, (_, index) => ({ task, seed: index + 1 }));
  const runs = [];
  for (const episode of await readGoals(browser, pages, episodes)) {
    const env =
      player === "model"
        ? { ...process.env, WHYTAP_STATE_DIR: folder() }
        : (await startModel(scope, solve(task))).env;
    runs.push(await play(scope, browser, pages, episode, env));
  }
  return runs;
}

function printRow(name, runs) {
  const calls = runs.map((run) => run.json?.model_calls ?? 0);
  const wins = runs.filter((run) => run.won).length;
  const wrong = runs.filter((run) => run.reward < 0).length;
  console.log(
    `${name.padEnd(20)} ${wins} of ${runs.length} won, ${wrong} with a negative reward, ` +
      `${calls.filter((each) => !each).length} with no model, ` +
      `${calls.reduce((sum, each) => sum + each)} model calls`,
  );
}

await withScope(async (scope) => {
  const [browser, pages] = await Promise.all([startBrowser(scope), servePages(scope)]);
  const total = [];
  for (const task of tasks) {
    const runs =
      player === "skills"
        ? (await teachAndReplay(scope, browser, pages, task, seeds)).slice(1)
        : await playAfresh(scope, browser, pages, task);
    for (const { won, calls, stderr } of runs) {
      if (!won || calls > 0)
        console.error(`${task} ${won ? "took the model" : "was lost"}:\n${stderr}`);
    }
    printRow(task, runs);
    if (player === "scripted" && runs.some((run) => !run.won)) process.exitCode = 1;
    if (player === "skills" && runs.some((run) => run.reward < 0)) process.exitCode = 1;
    total.push(...runs);
  }
  printRow(`all (${player})`, total);
});
