// Skills on the real Appium server and Chromium. The model that teaches them is scripted.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { servePages } from "../miniwob/episode.js";
import { TAUGHT_TASKS, teachAndReplay } from "../miniwob/taught.js";
import { TODO_TASKS } from "../miniwob/todos.js";
import { startBrowser, watchBrowser } from "./support/browser.js";
import { serveFolder } from "./support/http.js";
import { act, finish, inTurn, startModel, tap, type } from "./support/model.js";
import { assertExit, file, folder, hostAgent, ROOT } from "./support/programs.js";

test("skills in a browser", async (t) => {
  const [browser, pages, own] = await Promise.all([
    startBrowser(t),
    servePages(t),
    serveFolder(t, join(ROOT, "tests/e2e/pages/skills")),
  ]);

  for (const task of TAUGHT_TASKS) {
    const skip = !TODO_TASKS[task] && !process.env.WHYTAP_MINIWOB && "MiniWoB++ is not there";
    if (task === "click-dialog") {
      // Its goal quotes "x", and the button is named "Close".
      await t.test(`${task} leaves no skill, and the model wins again`, { skip }, async (t) => {
        const [lesson, again] = await teachAndReplay(t, browser, pages, task, 1);
        assert.match(lesson.stderr, /none of its steps uses or checks "x"/);
        assert.deepEqual([lesson.won, again.won, again.calls], [true, true, lesson.calls]);
      });
      continue;
    }
    await t.test(
      `${task} is taught once, and another seed wins with no model`,
      { skip },
      async (t) => {
        const [lesson, replay] = await teachAndReplay(t, browser, pages, task, 1);
        assert.ok(lesson.won && lesson.calls > 0, lesson.stderr);
        assert.deepEqual([replay.won, replay.calls], [true, 0], replay.stderr);
      },
    );
  }

  await t.test(
    "a file opens its page, types a secret, and scrolls to its own row's button",
    async (t) => {
      const { env } = await startModel(
        t,
        inTurn(
          (view) => type(view.find("field"), "{{secret:PIN}}"),
          (view) => tap(view.all("button", "Buy")[1]),
          act("answer_dialog", { accept: true }),
          finish(),
        ),
      );
      const host = { WHYTAP_STATE_DIR: folder(), WHYTAP_SECRET_PIN: "canary-7391" };
      const goal = "Buy one pear with {{secret:PIN}}";
      assertExit(
        await hostAgent(["run", goal, ...browser.flags, "--app", `${own}/shop.html`], {
          ...env,
          ...host,
        }),
        0,
      );
      const [{ skill_id }] = (await hostAgent(["skill", "list", "--json"], host)).json.skills;
      const { stdout } = await hostAgent(["skill", "export", skill_id], host);

      const page = await watchBrowser(t, browser, { atEnd: "return window.bought" });
      const path = file("buy.yaml", stdout.replace("shop.html", "shop.html?reversed"));
      const run = assertExit(
        await hostAgent(
          ["replay", path, ...page.flags, "--set", "item=plum", "--max-steps", "5", "--json"],
          host,
        ),
        0,
      );
      assert.deepEqual(page.found, ["plum", "canary-7391"]);
      assert.match(
        run.json.steps.map((step) => step.action).join(" "),
        /^open_url type_text (scroll )+tap answer_dialog finish$/,
      );
      const stored = readdirSync(host.WHYTAP_STATE_DIR, { withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
      assert.doesNotMatch([stdout, run.stdout, run.stderr, ...stored].join(), /canary-7391/);
    },
  );
});
