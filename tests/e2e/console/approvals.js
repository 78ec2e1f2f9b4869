// Answering the actions that hosts hold.
import assert from "node:assert/strict";
import test from "node:test";
import { finish, inTurn, tap } from "../support/model.js";
import { startPhone } from "../support/phone.js";
import { assertExit } from "../support/programs.js";
import { counts, loseReply, PHONE, press, reads, shows } from "./console.js";
import { held, SCREEN, TARGET } from "./history.js";
import { newProject } from "./project.js";
import { go } from "./tour.js";

test("on a phone, an operator refuses one held action and approves the next", async (t) => {
  const project = await newProject(t);
  const phone = await startPhone(t);
  const add = (view) => tap(view.all("button", "More")[0]);
  project.script(inTurn(add, add, finish()));
  const flags = [...phone.flags, "--task-id", "asks", "--no-skills", "--confirm", "tap"];
  const running = project.hostAgent("run", "Add one", ...flags, "--check", "shows: Count 1");

  const page = await project.open("/approvals", { viewport: PHONE });
  const [first, second] = [0, 1].map((nth) => page.locator(".approval").nth(nth));
  await reads(first, /Add one.*step 1.*tap on button "More"/s);
  await first.getByLabel("Note").fill("Not yet");
  await press(first, "Refuse");
  await reads(first.locator(".ruling"), /^Refused by team-\d+-operator\. .*not done\.\s+Not yet$/);
  await loseReply(page, "AnswerApproval");
  await press(second, "Approve");
  await reads(second.locator(".ruling"), /^Approved by/);
  await counts(page.getByRole("alert"), 0);
  assertExit(await running, 0);

  await go(page, "/tasks/asks", "#step-3");
  await reads(page.locator("#step-1 .ruling"), /^Refused by/);
  await reads(page.locator("#step-2 .ruling"), /^Approved by/);
});

test("a request shows its marked target, and stays in place when another operator answers", async (t) => {
  const project = await newProject(t);
  await Promise.all([project.addToken("operator", "other"), project.addToken("reader")]);
  await project.report(held("held-1", "Pay the gas"));
  await project.report(held("held-2", "Pay the rent"));
  const page = await project.open("/tasks/held-1");
  await reads(page.locator(".nav-count"), "2");
  await page
    .getByRole("link", { name: /Step 1 waits for approval/ })
    .first()
    .click();
  await page.getByRole("link", { name: "See all" }).click();

  const [first, second] = await counts(page.locator(".approval"), 2);
  await reads(first, /Pay the gas.*matches "Pay\*".*Pay the bill.*A receipt shows/s);
  const picture = await first.locator("img").boundingBox();
  const mark = await first.locator(".mark").boundingBox();
  assert.ok(Math.abs(mark.y - picture.y - (picture.height * TARGET.y) / SCREEN.height) < 2);

  const topOfSecond = () => second.evaluate((card) => card.offsetTop);
  const top = await topOfSecond();
  const refusal = { task_id: "held-1", step_index: 1, approve: false };
  await page.route("**/AnswerApproval", async (route) => {
    await project.call("TaskService/AnswerApproval", refusal, "other");
    await route.continue();
  });
  await press(first, "Approve");
  await reads(first.locator(".ruling"), /^Refused by team-\d+-other/);
  await reads(first.getByRole("alert"), /already refused.*the first answer stands/);
  assert.equal(await topOfSecond(), top);

  const reader = await project.open("/approvals", { as: "reader" });
  await shows(reader, "Only an operator can answer.");
  await counts(reader.getByRole("button", { name: "Approve" }), 0);
});

test("Run again keeps the checks that a task was submitted with", async (t) => {
  const project = await newProject(t);
  const options = { checks: ["shows: Paid"] };
  await project.call("TaskService/SubmitTask", { task_id: "checked", goal: "Pay", options });
  await project.call("TaskService/CancelTask", { task_id: "checked" });
  const page = await project.open("/tasks/checked");
  await press(page, "Run again");
  await press(page, "Submit");
  await shows(page, "Queued, and waiting");
  await reads(page.locator(".facts"), /Checks\s+shows: Paid/);
});
