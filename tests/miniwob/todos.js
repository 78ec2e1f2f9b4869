// Episodes on TodoMVC in MiniWoB++'s manner: a seed deals the goal, and the page's list judges it.
import { isDeepStrictEqual } from "node:util";
import { watchBrowser } from "../e2e/support/browser.js";
import { finish, tap, type } from "../e2e/support/model.js";
import { hostAgent } from "../e2e/support/programs.js";

const ITEMS =
  `milk|eggs|oat bread|call Ana|2 lemons|Käse|牛乳|pay rent|tea|C++ book|rice 🍚|olive oil|
walk the dog|stamps|O'Brien's key|batteries|1.5 l water|soap|plum jam|tax form|apples|Zucchini|nuts`
    .split("|")
    .map((item) => item.trim());
const item = (number) => ITEMS[number % ITEMS.length];

export const READ_TODOS = `return [...document.querySelectorAll("#todo-list li")]
  .map((row) => [row.querySelector("label").textContent, row.className === "completed"]);`;

/** `wanted` is the list at the end, as `[text, completed]`. The script works towards it. */
function episode(scope, browser, goal, wanted) {
  const script = (view) => {
    const box = (text) => view.all("checkbox", text)[0];
    const [missing] = wanted.find(([text]) => !box(text)) ?? [];
    if (missing) return type(view.find("field"), missing, { submit: true });
    const [open] =
      wanted.find(([text, done]) => done && !box(text).state.includes("checked")) ?? [];
    return open ? tap(box(open)) : finish();
  };
  const play = async (env) => {
    const page = await watchBrowser(scope, browser, { atEnd: READ_TODOS });
    const run = await hostAgent(["run", goal, ...page.flags, "--app", browser.app, "--json"], env);
    return { won: isDeepStrictEqual(page.found, wanted), ...run };
  };
  return { script, play };
}

export const TODO_TASKS = {
  "todo-add": (scope, browser, seed) =>
    episode(scope, browser, `Add ${item(seed - 1)} to the list`, [[item(seed - 1), false]]),
  "todo-complete": (scope, browser, seed) => {
    const [first, second] = [item(seed), item(seed + 7)];
    return episode(scope, browser, `Add "${first}" and "${second}", then complete "${second}"`, [
      [first, false],
      [second, true],
    ]);
  },
};
