// Checks and targets on the real Appium server and Chromium.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { startBrowser } from "./support/browser.js";
import { serveFolder } from "./support/http.js";
import { finish, inTurn, startModel, tap } from "./support/model.js";
import { assertExit, file, hostAgent, ROOT } from "./support/programs.js";

test("checks in a browser", async (t) => {
  const [browser, pages] = await Promise.all([
    startBrowser(t),
    serveFolder(t, join(ROOT, "tests/e2e/pages/checks")),
  ]);
  const flags = (page) => [...browser.flags, "--app", `${pages}/${page}`, "--json"];
  const replay = (page, target, checks) => {
    const skill = { goal: "Tap it", steps: [{ tool: "tap", target }], finally: checks };
    const path = file("skill.yaml", JSON.stringify(skill));
    return hostAgent(["replay", path, ...flags(page), "--settle-ms", "300"]);
  };

  await t.test("absent fails for a row that has only moved below the fold", async () => {
    const target = { role: "button", beside: "Hooli" };
    const checks = [{ hides: "Hooli" }, { absent: "Hooli", timeout: 1 }];
    const { json } = assertExit(await replay("delete.html?broken", target, checks), 1);
    assert.match(json.summary, /the page has "Hooli"/);
    assert.equal(assertExit(await replay("delete.html", target, checks), 0).json.verified, true);
  });

  await t.test("a goal is learned though its `absent` scrolls after the last step", async (t) => {
    const script = inTurn((view) => tap(view.all("button", "Delete")[0]), finish());
    const { env } = await startModel(t, script);
    const cases = [{ name: "Delete", goal: 'Delete "Hooli"', checks: { absent: "Hooli" } }];
    const suite = ["suite", file("suite.yaml", JSON.stringify({ cases })), ...flags("delete.html")];
    const [lesson] = assertExit(await hostAgent(suite, env), 0).json.cases;
    assert.equal(lesson.task.steps.at(-1).action, "scroll");
    assert.match(lesson.saved, /delete\.web\.yaml$/);
  });

  await t.test("a check waits for a late sentence, and reads it across a link", async () => {
    const checks = [{ shows: "Acme was paid", timeout: 60 }, { url: "/late.*" }];
    assertExit(await replay("late.html", "Pay", checks), 0);
  });

  await t.test("screen --targets tells each row's button from the others", async () => {
    const { json } = assertExit(
      await hostAgent(["screen", "--targets", ...flags("delete.html")]),
      0,
    );
    const targets = json.elements
      .filter(({ role }) => role === "button")
      .map(({ target }) => target);
    assert.deepEqual(targets.slice(0, 2), [
      "{label: Delete, within: Hooli}",
      "{label: Delete, within: Row 0}",
    ]);
  });
});
