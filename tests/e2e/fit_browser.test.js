// A suite and an MCP client on the real Appium server, Chromium and TodoMVC. The model is scripted.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { READ_TODOS } from "../miniwob/todos.js";
import { startChromium, startConsole, visit } from "./console/console.js";
import { startBrowser, watchBrowser } from "./support/browser.js";
import { startCloud } from "./support/cloud.js";
import { readJunit } from "./support/junit.js";
import { connectMcp } from "./support/mcp.js";
import { finish, startModel, tap, type } from "./support/model.js";
import { assertExit, folder, hostAgent, ROOT } from "./support/programs.js";

/** Does what each goal of the example says, one part after another. */
function keepTodos({ goal, history, find }) {
  const items = goal.match(/(?<=")\w+(?=")|(?<=^Add )\w+/g);
  const moves = items.map((item) => () => type(find("field"), item, { submit: true }));
  if (/complete it/.test(goal)) moves.push(() => tap(find("checkbox", items[0])));
  if (/clear/.test(goal)) moves.push(() => tap(find("button", /^Clear/), { purpose: "Clear it" }));
  return moves[history.length]?.() ?? finish();
}

test("on real Appium", async (t) => {
  const browser = await startBrowser(t);

  await t.test("the quickstart's example replays on the phone app, with no model", async (t) => {
    const atEnd = `return [...document.querySelectorAll(".todos li")].map((row) => row.innerText.trim())`;
    const page = await watchBrowser(t, browser, { atEnd });
    const args = ["replay", join(ROOT, "examples/errands.yaml"), "--app", browser.phone_app];
    assertExit(await hostAgent([...args, ...page.flags]), 0);
    assert.deepEqual(page.found, ["Water the plants", "Post the parcel"]);
  });

  await t.test(
    "the example suite passes, passes with no model, and tells what broke",
    async (t) => {
      const home = folder();
      cpSync(join(ROOT, "examples/suite"), home, { recursive: true });
      const report = join(home, "report.xml");
      const args = ["suite", join(home, "todos.yaml"), "--set", `site=${browser.app}`, "--json"];
      const run = (flags, env) => hostAgent([...args, "--junit", report, ...flags], env);
      const calls = ({ json }) => json.cases.map((each) => each.task.model_calls);

      const { env } = await startModel(t, keepTodos);
      assert.deepEqual(calls(assertExit(await run(browser.flags, env), 0)), [2, 3, 3, 4, 0]);
      const again = await run([...browser.flags, "--set", "item=eggs"]);
      assert.deepEqual(calls(assertExit(again, 0)), [0, 0, 0, 0, 0]);

      const broken = await watchBrowser(t, browser, {
        afterOpening: `document.head.insertAdjacentHTML("beforeend",
        "<style>#clear-completed { display: none !important }</style>")`,
      });
      assertExit(await run(broken.flags), 1);
      const { tests, failures, cases } = await readJunit(report);
      assert.deepEqual([tests, failures, cases[3].name], ["5", "1", "Clears what is completed"]);
      assert.match(
        cases[3].failure.message,
        /step 3: the screen has no button "Clear completed.*purpose: Clear it/,
      );
      assert.match(cases[3]["system-out"].text, /ATTACHMENT/);
    },
  );

  await t.test("an MCP client completes a todo, and the Console shows its steps", async (t) => {
    const cloud = await startCloud(t);
    const page = await watchBrowser(t, browser, { atEnd: READ_TODOS });
    const { client, call, perform } = await connectMcp(t, page.flags, cloud.hostEnv);
    let view = await call("start_task", { goal: "Finish the tea", app: browser.app });
    view = await perform(type(view.find("field"), "tea", { submit: true, purpose: "Add the tea" }));
    await perform(tap(view.find("checkbox", "tea"), { expected_outcome: "The tea is ticked" }));
    const { task_id } = (await perform(finish({ previous_outcome: "met" }))).structuredContent;
    await client.close();
    assert.deepEqual(page.found, [["tea", true]]);

    await cloud.reaches(task_id, "SUCCEEDED");
    const [chromium, site] = await Promise.all([startChromium(t), startConsole(t, cloud)]);
    const steps = (await visit(t, chromium, site, `/tasks/${task_id}`)).locator("article");
    await steps.nth(2).waitFor();
    const texts = await steps.allInnerTexts();
    assert.match(texts[0], /Add the tea/);
    assert.match(texts[1], /The tea is ticked/);
  });
});
