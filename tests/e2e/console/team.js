// What a team's operator sees: spend, the audit log, the queue's state and hosts that are gone.
import assert from "node:assert/strict";
import test from "node:test";
import { assertExit } from "../support/programs.js";
import { counts, loseReply, press, reads, shows } from "./console.js";
import { decided } from "./history.js";
import { newProject } from "./project.js";
import { go } from "./tour.js";

test("spend has its project's tokens, their cost and the budget", async (t) => {
  const [project, other] = await Promise.all([newProject(t), newProject(t)]);
  const used = (id, model, input_tokens) =>
    decided(id, 1, { model, usage: { input_tokens, output_tokens: 1000 } });
  await project.report([used("spent-1", "priced", 2_000_000), used("spent-2", "local", 500)]);
  await other.report([used("spent-3", "priced", 7)]);
  assertExit(await project.service("price", "set", "priced", "--input", "3", "--output", "10"), 0);
  assertExit(await project.service("budget", "set", project.name, "--daily-cost", "5"), 0);

  const page = await project.open("/overview");
  await reads(page.locator(".caller"), new RegExp(`project ${project.name}$`));
  await page.getByRole("link", { name: "Spend" }).click();
  await reads(page.locator(".budget"), /Spent: queued tasks wait.*Cost today: 6\.01 of 5\.00/s);
  assert.deepEqual(await page.locator(".spend td").allInnerTexts(), [
    ...["2,000,000", "0", "1,000", "6.01"],
    ...["500", "0", "1,000", "No price"],
    ...["2,000,500", "0", "2,000", "At least 6.01"],
  ]);
});

test("a submitter submits and cancels its own, and the audit log says who did", async (t) => {
  const project = await newProject(t);
  await project.addToken("submitter");
  await project.call("TaskService/SubmitTask", { task_id: "not-mine", goal: "Wait" });
  const own = await project.open("/tasks/not-mine", { as: "submitter" });
  await reads(own.locator(".facts"), /Submitted by\s+team-\d+-operator/);
  await counts(own.getByRole("button", { name: "Cancel" }), 0);
  await go(own, "/", ".task-row");
  await press(own, "New task");
  await own.getByRole("textbox", { name: "Goal" }).fill("Audited");
  await press(own, "Submit");
  await press(own, "Cancel");
  await shows(own, "Cancelled");
  await go(own, "/audit", ".empty");
  await shows(own, "Only operators can read the audit log");

  const page = await project.open("/audit");
  await page.getByLabel("Who").fill(project.nameOf("submitter"));
  const rows = page.locator(".audit-row b");
  await counts(rows, 2);
  assert.deepEqual(await rows.allInnerTexts(), ["Cancelled a task", "Submitted a task"]);
  await page.getByRole("combobox", { name: "Action" }).selectOption("Cancelled a task");
  await counts(rows, 1);
  await page.locator(".audit-row a").click();
  await reads(page.locator("h1"), "Audited");
});

test("every page says when the queue is paused", async (t) => {
  const project = await newProject(t);
  assertExit(await project.service("queue", "pause"), 0);
  t.after(() => project.service("queue", "resume"));
  const page = await project.open("/");
  await page.clock.install();
  await page.reload();
  await shows(page, "The queue is paused.");
  await go(page, "/skills", ".empty");
  await shows(page, "The queue is paused.");
  assertExit(await project.service("queue", "resume"), 0);
  await page.clock.fastForward(10_000);
  await counts(page.locator(".paused"), 0);
});

test("a host can be removed once it is gone, even if the reply is lost", async (t) => {
  const project = await newProject(t);
  await project.call("HostService/Heartbeat", { host: { devices: [{ name: "phone" }] } }, "host");
  const seenAt = (time) =>
    project.sql(`UPDATE host SET seen_at = ${time}000 WHERE project = '${project.name}'`);
  await seenAt(Date.now() + 600_000);
  const page = await project.open("/hosts");
  await shows(page, "Online");
  await counts(page.getByRole("button", { name: "Remove this host" }), 0);

  await seenAt(Date.now() - 600_000);
  await page.reload();
  await press(page, "Remove this host");
  await shows(page, "Its tasks stay, and so does its token");
  await loseReply(page, "RemoveHost");
  await press(page, "Remove");
  await shows(page, "No host has offered a device");
  assert.deepEqual(await project.call("TaskService/ListHosts", {}), {});
});
