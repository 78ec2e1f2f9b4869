// Where two runs part, why a task waits, what failed yesterday, and what a repair changed.
import assert from "node:assert/strict";
import test from "node:test";
import { finish, inTurn, tap } from "../support/model.js";
import { startPhone } from "../support/phone.js";
import { assertExit } from "../support/programs.js";
import { knowSettings, startSettings } from "../support/settings.js";
import { counts, press, reads, shows } from "./console.js";
import { decided, finished, flowRun, fullStep, promptOf, run, started } from "./history.js";
import { newProject } from "./project.js";
import { go } from "./tour.js";

const BERLIN = { timezoneId: "Europe/Berlin", locale: "en-GB" };
const finding = (page) => page.locator(".compare > .notice");
const range = (count) => Array.from({ length: count }, (_, i) => i + 1);

test("runs part at the first step whose result, incident or verdict differs", async (t) => {
  const project = await newProject(t);
  const CASES = {
    refused: [{ result: { success: false, error: "No." } }, "the action failed"],
    idle: [{ result: { screen_changed: false } }, "the screen did not change"],
    crashed: [{ result: { incident: "It crashed." } }, "something happened to the app"],
    unmet: [{ outcome: "NOT_MET" }, "the expected outcome was not met"],
  };
  await project.report([
    ...run("passing", "Pay", ["Cart", "Pay", "Close"]),
    ...Object.entries(CASES).flatMap(([id, [changes]]) => [
      ...fullStep(id, 1, "Cart"),
      ...fullStep(id, 2, "Pay", changes),
      ...fullStep(id, 3, "Help"),
      finished(id, "FAILED"),
    ]),
  ]);
  const page = await project.open("/");
  for (const [id, [, words]] of Object.entries(CASES)) {
    await go(page, `/compare/passing/${id}`, "#parting");
    await reads(
      finding(page),
      `The runs first part at step 2. They take the same action, but in the right run ${words}.`,
    );
  }
});

test("taps on different buttons of one name differ, in Compare and in Ask again", async (t) => {
  const project = await newProject(t);
  const phone = await startPhone(t);
  const item = (name, top) => `
    <android.widget.TextView package="shop" text="${name}" bounds="[0,${top}][500,${top + 100}]"/>
    <android.widget.Button package="shop" text="Add to cart" enabled="true" clickable="true"
      bounds="[500,${top}][1000,${top + 100}]"/>`;
  const value = `<hierarchy width="1000" height="2000">
    <android.widget.FrameLayout package="shop" bounds="[0,0][1000,2000]">
    ${item("Milk", 100)}${item("Eggs", 200)}</android.widget.FrameLayout></hierarchy>`;
  phone.intercept = ({ path }) => (path.endsWith("/source") ? { json: { value } } : undefined);
  const add = (nth) => (view) => tap(view.all("button", "Add to cart")[nth]);
  for (const [nth, id] of ["milk", "eggs"].entries()) {
    project.script(inTurn(add(nth), finish()));
    const flags = [...phone.flags, "--task-id", id, "--no-skills"];
    assertExit(await project.hostAgent("run", "Buy something", ...flags), 0);
  }
  const { results } = await project.call("TaskService/ListDecisions", { task_id: "eggs" });
  assert.equal(results[0].targetBeside, "Eggs");

  const page = await project.open("/compare/milk/eggs");
  await reads(finding(page), "The runs first part at step 1. They take different actions.");
  await reads(
    page.locator("#parting"),
    /“Add to cart” beside “Milk”.*“Add to cart” beside “Eggs”/s,
  );

  await go(page, "/tasks/milk", "article");
  await press(page, "Ask again");
  project.script(inTurn(add(1), add(0)));
  const now = page.getByRole("region", { name: "The new decision" });
  await press(page, "Ask");
  await reads(now, /Different action.*beside “Eggs”/s);
  await press(page, "Ask");
  await reads(now, /Same action.*beside “Milk”/s);
});

test("a note, a run that is still going and a late parting give the step that matters", async (t) => {
  const project = await newProject(t);
  const key = (id, step, key) =>
    decided(id, step, {
      tool_name: "press_key",
      arguments_json: JSON.stringify({ key }),
      purpose: `to press ${key}`,
    });
  const long = (id, odd) => [
    started(id, "Press on"),
    ...range(410).map((step) => key(id, step, step === 400 ? odd : `k${step}`)),
    finished(id, "SUCCEEDED"),
  ];
  await project.report([
    ...run("plain", "Tidy", ["A", "B", "C"]),
    started("noting", "Tidy"),
    ...fullStep("noting", 1, "A"),
    decided("noting", 2, { tool_name: "remember", arguments_json: '{"note":"A is on"}' }),
    ...fullStep("noting", 3, "B"),
    ...fullStep("noting", 4, "C"),
    finished("noting", "SUCCEEDED"),
    started("going", "Tidy"),
    ...fullStep("going", 1, "A"),
    started("longer-goal", "Tidy the garage"),
    ...long("long-a", "back"),
    ...long("long-b", "enter"),
  ]);

  const page = await project.open("/compare/plain");
  await shows(page, "Runs of the same goal");
  const rows = await counts(page.locator(".task-row"), 2);
  const ids = await Promise.all(rows.map((row) => row.getAttribute("title")));
  assert.deepEqual(ids.sort(), ["going", "noting"]);

  await go(page, "/compare/plain/noting", ".pair");
  await reads(finding(page), "The runs do the same in all 3 steps.");
  await go(page, "/compare/plain/going", ".pair");
  await reads(finding(page), "The runs do the same in 1 step so far, and one is still going.");
  await go(page, "/compare/long-a/long-b", "#parting");
  await reads(finding(page), /first part at step 400\./);
  await reads(page.locator("#parting"), /to press back.*to press enter/s);
});

test("a queued task says why it waits, and the form offers labels and warns", async (t) => {
  const project = await newProject(t);
  const page = await project.open("/");
  await press(page, "New task");
  await page.getByRole("textbox", { name: "Goal" }).fill("Wait");
  await page.getByLabel("Device labels").fill("tablett");
  await shows(page, "No host is online, so the task will wait in the queue.");
  await press(page, "Submit");
  await reads(page.locator(".reason"), "No host is online.");

  const host = { devices: [{ name: "pad", labels: ["tablet"], healthy: true }] };
  const beat = () => project.call("HostService/Heartbeat", { host }, "host");
  await beat();
  await go(page, "/", ".task-row");
  await reads(page.locator(".task-row"), /Waits: no device has the label tablett/);
  await beat();
  await press(page, "New task");
  await page.getByLabel("Device labels").fill("tablett");
  await shows(page, "No online device has the label “tablett”");
  await page.getByLabel("Device labels").fill("");
  await press(page.getByRole("group", { name: "Known labels" }), "tablet");
  assert.equal(await page.getByLabel("Device labels").inputValue(), "tablet");
  await counts(page.getByText("will wait in the queue"), 0);
});

test("yesterday's failures on one host have a count, and a link that keeps its dates", async (t) => {
  const project = await newProject(t);
  await project.addToken("host", "other");
  const ended = (id, status) => [started(id, "Check out"), finished(id, status)];
  await project.report([
    ...ended("day-failed", "FAILED"),
    ...ended("day-error", "ERROR"),
    ...ended("day-passed", "SUCCEEDED"),
    ...ended("earlier", "FAILED"),
    ...ended("later", "FAILED"),
  ]);
  await project.report(ended("day-elsewhere", "FAILED"), "other");
  // In Berlin, 25 October 2020 had 25 hours.
  await project.backdate({
    "day-%": "2020-10-24T22:00Z",
    "day-error": "2020-10-25T22:59Z",
    earlier: "2020-10-24T21:59Z",
    later: "2020-10-25T23:00Z",
  });

  const page = await project.open("/", BERLIN);
  await page.clock.setFixedTime("2020-10-26T09:00Z");
  await reads(page.locator(".count"), "6 tasks");
  const suggested = page.locator("datalist option");
  assert.deepEqual(await suggested.evaluateAll((all) => all.map((option) => option.value)), [
    project.nameOf("host"),
    project.nameOf("other"),
  ]);
  await page.getByRole("combobox", { name: "Time" }).selectOption("Yesterday");
  await page.getByRole("combobox", { name: "Status" }).selectOption("Failed, error or lost");
  await reads(page.locator(".count"), "3 tasks");
  await page.getByLabel("Host", { exact: true }).fill(project.nameOf("host"));
  await reads(page.locator(".count"), "2 tasks");
  assert.match(page.url(), /from=2020-10-24T22:00Z&to=2020-10-25T23:00Z/);

  await page.clock.setFixedTime("2020-11-09T09:00Z");
  await page.reload();
  await reads(page.locator(".count"), "2 tasks");
  assert.equal(await page.getByLabel("From").inputValue(), "2020-10-25T00:00");
  await page.getByLabel("From").fill("2020-10-24T23:59");
  await reads(page.locator(".count"), "3 tasks");
  await page.getByRole("searchbox", { name: "Search goals and ids" }).fill("Y-ERR");
  await reads(page.locator(".count"), "1 task");

  await go(page, "/?from=2020-02-30", ".task-row");
  await shows(page, "A time in the address is ignored");
});

test("a repaired skill shows what changed and its tasks, and goes back", async (t) => {
  const project = await newProject(t);
  const app = await startSettings(t);
  project.script(knowSettings);
  const runAs = async (id) => {
    app.reset({ switches: { "Dark theme": false, "Night look": false } });
    const flags = [...app.flags, "--task-id", id];
    assertExit(await project.hostAgent("run", "Turn on dark mode", ...flags), 0);
  };
  await runAs("lesson");
  await runAs("replay");
  app.pages.Display = app.pages.Display.map((row) => row.replace("Dark theme", "Night look"));
  await runAs("repair");

  const page = await project.open("/tasks/lesson");
  const links = page.getByRole("list", { name: "Its skills" });
  await reads(links, "Taught version 1 of “Turn on dark mode”");
  await go(page, "/tasks/repair", ".skill-links");
  await reads(links, /Could not finish replaying version 1.*Dark theme/s);
  await links.getByRole("link", { name: /version 2/ }).click();

  const changes = page.getByRole("region", { name: "What changed from version 1" });
  await reads(changes.locator("del").first(), /2 Tap .*“Dark theme”/);
  await reads(changes.locator("ins").first(), /2 Tap .*“Night look”/);
  const kinds = await counts(page.locator(".skill-tasks .badge"), 4);
  assert.deepEqual(await Promise.all(kinds.map((kind) => kind.innerText())), [
    "Failed",
    "Repaired",
    "Replayed",
    "Taught",
  ]);

  await press(page, "Go back to version 1");
  await press(page, "Go back");
  await shows(page, "Steps of version 3");
  await reads(page.locator(".flow"), /Dark theme/);
  await page.locator(".skill-tasks li", { hasText: "Taught" }).getByRole("link").click();
  await page.waitForURL("/tasks/lesson");
});

test("the overview agrees with its lists, on the reader's own days", async (t) => {
  const project = await newProject(t);
  await project.report([
    ...range(499).flatMap((i) => [
      decided(`ok-${i}`, 1),
      decided(`ok-${i}`, 2),
      finished(`ok-${i}`, "SUCCEEDED", { verified: i <= 9 }),
    ]),
    ...run("ok-not", "Tidy", ["A", "B!"]),
    ...run("too-old", "Tidy", ["A!"]),
  ]);
  await Promise.all(
    range(3).map((i) => project.call("TaskService/SubmitTask", { task_id: `q-${i}`, goal: "Go" })),
  );
  // The first two are 00:30 on the 20th and 23:30 on the 25th, on either side of a clock change.
  await project.backdate({
    "ok-%": "2020-10-19T22:30Z",
    "q-%": "2020-10-25T22:30Z",
    "too-old": "2020-08-01T12:00Z",
  });

  const page = await project.open("/", BERLIN);
  await page.clock.setFixedTime("2020-10-26T09:00Z");
  await go(page, "/overview?span=month", ".figure");
  const figures = await page.locator(".figure").allInnerTexts();
  assert.deepEqual(figures.slice(0, 3), ["503", "99.8%", "2"]);
  await shows(page, "9 verified, 490 claimed");

  const days = page.getByRole("slider", { name: "Tasks" });
  await days.focus();
  for (const day of [
    "25 Oct: 3",
    "24 Oct: 0",
    "23 Oct: 0",
    "22 Oct: 0",
    "21 Oct: 0",
    "20 Oct: 500",
  ]) {
    await page.keyboard.press("ArrowLeft");
    await days.and(page.locator(`[aria-valuetext="${day}"]`)).waitFor();
  }

  for (const [name, count] of [
    ["503 in all", "503 tasks"],
    ["499 succeeded", "499 tasks"],
    [/^1 failed/, "1 task"],
    [/Settings.*1 of 2 not met/, "1 decision"],
  ]) {
    await page.getByRole("link", { name }).click();
    await reads(page.locator(".count"), count);
    await page.goBack();
  }
});

test("a success is verified or claimed, and the overview counts the claims that checks refuted", async (t) => {
  const project = await newProject(t);
  const phone = await startPhone(t);
  project.script((view) => finish({ success: view.goal !== "Give up" }));
  const runs = [
    ["held", "Look", 0, "--check", "shows: Count 0"],
    ["unchecked", "Look", 0],
    ["refuted", "Look", 1, "--check", "{shows: Count 9, timeout: 0}"],
    ["gave-up", "Give up", 1, "--check", "shows: Count 0"],
  ].map(async ([id, goal, code, ...check]) => {
    const flags = [...phone.flags, "--task-id", id, "--no-skills", ...check];
    assertExit(await project.hostAgent("run", goal, ...flags), code);
  });
  await Promise.all(runs);

  const page = await project.open("/");
  for (const [id, badges] of Object.entries({
    held: /^Succeeded\s*Verified$/,
    unchecked: /^Succeeded\s*Claimed$/,
    refuted: "Failed",
  })) {
    await go(page, "/", ".task-row");
    await reads(page.locator(`.task-row[title=${id}] .badges`), badges);
    await go(page, `/tasks/${id}`, "article");
    await reads(page.locator(".facts .badges"), badges);
  }
  await go(page, "/overview", ".claims td");
  const cells = await page.locator(".claims tbody :is(th, td)").allInnerTexts();
  assert.deepEqual(cells, ["scripted", "1 of 2 (50%)", "1"]);
});

test("Run again keeps the app and the platform of a task from the command line", async (t) => {
  const project = await newProject(t);
  const phone = await startPhone(t);
  project.script(inTurn(finish()));
  const flags = [...phone.flags, "--app", phone.app, "--task-id", "from-cli", "--no-skills"];
  assertExit(await project.hostAgent("run", "Look", ...flags), 0);

  const page = await project.open("/tasks/from-cli");
  await press(page, "Run again");
  await press(page, "Submit");
  await shows(page, "Queued, and waiting");
  const { task } = await project.call("TaskService/GetTask", {
    task_id: page.url().split("/").at(-1),
  });
  assert.deepEqual([task.app, task.platform], [phone.app, "PLATFORM_ANDROID"]);
});

test("the head names the first thing that went wrong, and a step shows what it caused", async (t) => {
  const project = await newProject(t);
  const on = (line) => ({ user_prompt: promptOf("Sync", [line]) });
  await project.report([
    started("crash", "Sync"),
    ...fullStep("crash", 1, "Open"),
    ...fullStep("crash", 2, "Sync", {
      decision: on('button "Sync"'),
      result: { incident: "The app crashed." },
    }),
    ...fullStep("crash", 3, "Mail", { decision: on('text "Home screen"') }),
    ...fullStep("crash", 4, "Inbox", { outcome: "NOT_MET" }),
    finished("crash", "FAILED"),
  ]);
  const page = await project.open("/");
  await reads(page.locator(".task-row"), /Step 2 went wrong The app crashed\./);
  await page.locator(".task-row").click();
  await page.getByRole("link", { name: /First went wrong, at step 2.*The app crashed/ }).click();
  const card = page.locator("#step-2");
  await card.getByText("What this step changed").click();
  await reads(card.locator("del"), '1 button "Sync"');
  await reads(card.locator("ins"), '1 text "Home screen"');
});

test("a flow's steps and checks show with their file and line", async (t) => {
  const project = await newProject(t);
  await project.report([...flowRun("flow-ok"), ...flowRun("flow-bad", "it shows Declined")]);
  const page = await project.open("/tasks/flow-bad");
  await reads(page.locator("#step-1 header"), /Tap “Pay”\s+checkout\.yaml, line 11$/);
  await reads(
    page.locator("#step-2"),
    /Check: the screen shows "Thank you"\s+checkout\.yaml, line 12.*The check failed\.\s+it shows Declined/s,
  );
  await counts(page.getByRole("button", { name: "Run again" }), 0);
  await go(page, "/compare/flow-ok/flow-bad", "#parting");
  await reads(finding(page), /first part at step 2\..*in the right run the check failed/);
  await counts(page.getByText("The screen did not change"), 0);
});
