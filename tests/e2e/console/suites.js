// A suite's runs, its cases over time, and the way from a failure to its step.
import assert from "node:assert/strict";
import test from "node:test";
import { startPhone } from "../support/phone.js";
import { assertExit, file } from "../support/programs.js";
import { counts, press, reads, shows } from "./console.js";
import { finished, flowRun, suiteRun } from "./history.js";
import { newProject } from "./project.js";
import { go } from "./tour.js";

/** Three runs of Shop, in the last of which Pay fails. Its tasks' ids start with `prefix`. */
async function runShop(project, prefix) {
  const [good, bad] = [`${prefix}-good`, `${prefix}-bad`];
  const unchecked = finished(`${prefix}-unchecked`, "SUCCEEDED");
  await project.report([...flowRun(good), ...flowRun(bad, "it shows Declined"), unchecked]);
  const failure = { task_id: bad, failed_step: 2, file: "checkout.yaml", line: 12 };
  for (const [id, cases] of Object.entries({
    first: [
      ["Pay", "PASSED", { healed: true }],
      ["Removed", "ERROR"],
    ],
    second: [
      ["Browse", "PASSED", { flaky: true, task_id: `${prefix}-unchecked` }],
      ["Pay", "PASSED", { task_id: good }],
    ],
    third: [
      ["Browse", "PASSED", { task_id: good }],
      ["Pay", "FAILED", failure],
    ],
  })) {
    await project.call("SuiteService/PutSuiteRun", suiteRun(id, "Shop / ..", cases), "host");
  }
}

test("a suite's grid marks flaky and healed, and a failure opens its step beside the last pass", async (t) => {
  const project = await newProject(t);
  await runShop(project, "grid");
  const page = await project.open("/suites");
  await reads(page.locator(".run-row"), /Failed\s+Shop \/ \.\.\s+1 of 2 passed.*1 failed/s);
  await page.locator(".run-row").click();
  await counts(page.locator(".run-row"), 3);
  const grid = await page
    .locator(".case-grid tbody tr")
    .evaluateAll((rows) =>
      rows.map((row) => [
        row.querySelector("bdi").textContent,
        ...[...row.querySelectorAll("td:not(.filler)")].map(
          (cell) => cell.firstChild?.title.split(":")[0] ?? "",
        ),
      ]),
    );
  assert.deepEqual(grid, [
    ["Browse", "Passed", "Flaky, Claimed", ""],
    ["Pay", "Failed", "Passed", "Healed"],
    ["Removed", "", "", "Error"],
  ]);

  await page.getByRole("link", { name: /^Failed:/ }).click();
  const sides = page.locator(".pair.chosen .side");
  await reads(sides.first(), /checkout\.yaml, line 12.*The check failed\.\s+it shows Declined/s);
  await reads(sides.last(), /Check: the screen shows "Thank you"/);
  assert.match(page.url(), /\/compare\/grid-bad\/grid-good\?step=2$/);

  await project.call("TaskService/DeleteTask", { task_id: "grid-good" });
  await page.reload();
  await reads(page.locator("#step-2.chosen"), /checkout\.yaml, line 12/);
});

test("a run lists its failures first, says which passes are verified, and can be deleted", async (t) => {
  const project = await newProject(t);
  await runShop(project, "listed");
  const page = await project.open("/suites/runs/third");
  const [failed, passed] = await counts(page.locator(".case-row"), 2);
  await reads(failed, /^Failed\s+Pay\s+checkout\.yaml, line 12/);
  await reads(passed, /^Passed\s+Verified\s+Browse/);

  await press(page, "Delete the run");
  await press(page, "Delete");
  await reads(page.locator(".run-row"), /^Passed.*2 of 2 passed.*1 flaky/s);
  await go(page, "/suites/runs/third", ".empty");
  await shows(page, "There is no such run");
});

test("a real suite's failed case leads to the check and its line, beside the run that passed", async (t) => {
  const project = await newProject(t);
  const phone = await startPhone(t);
  const suite = file(
    "counter.yaml",
    `name: Counter
cases:
- name: Adds one
  steps:
  - tap: More
  - check: {shows: Count 1, timeout: 0}
`,
  );
  // The phone keeps its count, so the second run shows 2.
  for (const code of [0, 1])
    assertExit(await project.hostAgent("suite", suite, ...phone.flags), code);

  const page = await project.open("/suites?name=Counter");
  await page.getByRole("link", { name: /^Failed:/ }).click();
  await reads(
    page.locator(".compare > .notice"),
    /first part at step 2\..*in the left run the check failed/,
  );
  await reads(page.locator(".chosen .side").first(), /counter\.yaml, line 6.*The check failed/s);
  await reads(page.locator(".run-label").last(), /^Succeeded\s+Verified/);
});
