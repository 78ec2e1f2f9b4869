// What every page does: keeping its place, surviving failures, and making a change once.
import assert from "node:assert/strict";
import test from "node:test";
import { png } from "../support/png.js";
import { until } from "../support/programs.js";
import { counts, DESKTOP, loseReply, PHONE, press, reads, shows } from "./console.js";
import { decided, finished, fullStep, run, SKILL, started } from "./history.js";
import { newProject } from "./project.js";
import { go } from "./tour.js";

const scrollOf = (page) => page.evaluate(() => Math.round(scrollY));
const scrollsTo = (page, top) => page.waitForFunction((y) => Math.round(scrollY) === y, top);

test("Back and reload keep the rows and the scroll position", async (t) => {
  const project = await newProject(t);
  await project.report([
    ...run("tall", "The oldest", ["A", "B", "C", "D", "E"]),
    ...Array.from({ length: 70 }, (_, i) => started(`row-${i}`, "One of many")),
  ]);
  const page = await project.open("/");
  const rows = page.locator(".task-row");
  await press(page, "Show more");
  await counts(rows, 71);
  const oldest = page.locator(".task-row[title=tall]");
  await oldest.scrollIntoViewIfNeeded();
  const top = await scrollOf(page);
  assert.ok(top > 3000, `${top}`);

  await oldest.click();
  await counts(page.locator("article"), 5);
  assert.equal(await scrollOf(page), 0);
  await page.goBack();
  await counts(rows, 71);
  await scrollsTo(page, top);
  await page.reload();
  await counts(rows, 71);
  await scrollsTo(page, top);

  // Where the reader was counts for more than the step in the address.
  await oldest.click();
  await page.locator("#step-1 .step-number").click();
  await page.locator("#step-1:focus").waitFor();
  await page.evaluate(() => scrollTo(0, 900));
  await page.reload();
  await page.locator("#step-1:focus").waitFor();
  await scrollsTo(page, 900);
});

test("a read that fails keeps what is shown, and is tried again", async (t) => {
  const project = await newProject(t);
  await project.report([started("flaky", "Go on"), ...fullStep("flaky", 1, "A")]);
  const page = await project.open("/");
  for (const [path, method, shown, news, count] of [
    ["/", "ListTasks", ".task-row", [started("flaky-too", "Go on")], 2],
    ["/tasks/flaky", "GetTask", "article", fullStep("flaky", 2, "B"), 2],
  ]) {
    await go(page, path, shown);
    await page.route(`**/${method}`, (route) => route.fulfill({ status: 500, body: "Oops" }));
    await project.report(news);
    await shows(page, "The server answered with error 500. Trying again…");
    assert.ok((await page.locator(shown).count()) > 0);
    await page.unroute(`**/${method}`);
    await counts(page.locator(shown), count);
    await counts(page.locator(".connection"), 0);
  }
});

test("a change shows its progress, and a double click makes it once", async (t) => {
  const project = await newProject(t);
  await project.call("SkillService/PutSkill", { skill: SKILL });
  const page = await project.open(`/skills/${SKILL.skill_id}`);
  let calls = 0;
  let isHeld = true;
  await page.route("**/SwitchSkill", async (route) => {
    calls++;
    await until(() => !isHeld);
    await route.continue();
  });
  const button = page.locator(".page-head .button");
  await button.dblclick();
  await reads(button, "Disabling…");
  await button.dispatchEvent("click");
  isHeld = false;
  await reads(button, "Enable");

  // The second half of a double click, which a quick reply has come before.
  await button.dispatchEvent("click", { detail: 2 });
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.deepEqual([calls, (await button.innerText()).trim()], [1, "Enable"]);
  await shows(page, "Disabled");
});

test("when a change's reply is lost, the page finds out what happened", async (t) => {
  const project = await newProject(t);
  const page = await project.open("/");
  const total = async () => (await project.call("TaskService/ListTasks", {})).tasks?.length ?? 0;
  await press(page, "New task");
  await page.getByRole("textbox", { name: "Goal" }).fill("Only once");
  await loseReply(page, "SubmitTask");
  await press(page, "Submit");
  await shows(page, "Queued, and waiting");
  assert.equal(await total(), 1);

  await loseReply(page, "CancelTask");
  await press(page, "Cancel");
  await shows(page, "Cancelled");
  await counts(page.getByRole("alert"), 0);
  await loseReply(page, "DeleteTask");
  await press(page, "Delete the task");
  await press(page, "Delete");
  await shows(page, "No tasks yet");

  // A request that is held up on its way, and arrives after the page has given up on it.
  let late;
  const holdUp = async (route) => {
    const request = route.request();
    late = [request.url(), { headers: await request.allHeaders(), data: request.postDataBuffer() }];
    await route.abort();
  };
  await page.route("**/SubmitTask", holdUp, { times: 1 });
  await press(page, "New task");
  await page.getByRole("textbox", { name: "Goal" }).fill("First wording");
  await press(page, "Submit");
  await reads(page.getByRole("alert"), /^Nothing was changed\./);
  await page.request.post(...late);
  await page.getByRole("textbox", { name: "Goal" }).fill("Second wording");
  await press(page, "Submit");
  await reads(page.getByRole("alert"), /^Your earlier try arrived after all/);
  assert.equal(await total(), 1);
  await press(page, "Submit");
  await reads(page.locator("h1"), "Second wording");
});

test("Enter starts a line, and Escape asks before it discards what was typed", async (t) => {
  const project = await newProject(t);
  const page = await project.open("/");
  const goal = page.getByRole("textbox", { name: "Goal" });
  await press(page, "New task");
  await page.keyboard.press("Escape");
  await counts(page.getByRole("dialog"), 0);

  await press(page, "New task");
  await goal.pressSequentially("One\nTwo");
  for (const count of [1, 0, 1]) {
    await page.keyboard.press("Escape");
    await counts(page.getByText("Discard what you typed?"), count);
  }
  await press(page, "Keep editing");
  assert.equal(await goal.inputValue(), "One\nTwo");
  await press(page, "Close");
  await press(page, "Discard");
  await counts(page.getByRole("dialog"), 0);
  assert.deepEqual(await project.call("TaskService/ListTasks", {}), {});

  await press(page, "New task");
  await goal.fill("By the keyboard");
  await goal.press("Control+Enter");
  await reads(page.locator("h1"), "By the keyboard");
});

test("deleting a task says what stays in its skill, and offers to delete that too", async (t) => {
  const project = await newProject(t);
  const page = await project.open("/");
  for (const [id, skillStatus] of [
    ["keeps-skill", "OK"],
    ["takes-skill", "NotFound"],
  ]) {
    await project.report([started(id, SKILL.goal), finished(id, "SUCCEEDED")]);
    const record = { origin: "SKILL_ORIGIN_LEARNED", task_id: id };
    const skill = { ...SKILL, skill_id: id, record };
    await project.call("SkillService/PutSkill", { skill }, "host");
    await go(page, `/skills/${id}`, ".parameters");
    await reads(page.locator(".parameters"), /item\s+for example “milk”/);

    await go(page, `/tasks/${id}`, ".skill-links");
    await press(page, "Delete the task");
    await shows(page, "Its goal and what it typed stay in the skill that it taught.");
    await page.getByLabel("Also delete the skill “Add item").setChecked(skillStatus !== "OK");
    await press(page, "Delete");
    await shows(page, "No tasks yet");
    const { status } = await project.attempt("SkillService/GetSkill", { skill_id: id });
    assert.equal(status, skillStatus);
  }
});

test("a landscape screenshot is large enough to read", async (t) => {
  const project = await newProject(t);
  const data = png(1024, 576, (y) => Buffer.alloc(1024, y % 256)).toString("base64");
  const image = { media_type: "image/png", data };
  const size = { screen_width: 1920, screen_height: 1080 };
  await project.report([
    decided("wide", 1),
    { step_screenshot: { task_id: "wide", step_index: 1, image, ...size } },
  ]);
  const page = await project.open("/tasks/wide");
  const widthOf = async (selector) => (await page.locator(selector).boundingBox()).width;
  for (const [viewport, inCard, enlarged] of [
    [DESKTOP, 390, 1000],
    [PHONE, 300, 300],
  ]) {
    await page.setViewportSize(viewport);
    assert.ok((await widthOf(".step-screen img")) >= inCard);
    await press(page, "Enlarge the screen of step 1");
    assert.ok((await widthOf("dialog img")) >= enlarged);
    await page.keyboard.press("Escape");
  }
});

test("search marks whole words, shows each match, and names the task's goal", async (t) => {
  const project = await newProject(t);
  const filler = "Nothing to see here. ".repeat(40);
  await project.report([
    started("searched", "Book a table"),
    decided("searched", 1, {
      rationale: `I tapped the tape. ${filler}Now I tap again.`,
      purpose: "Try a tap",
      expected_outcome: "The tap works",
      thinking: `${filler}A zebra.`,
    }),
  ]);
  const request = { query: "zebra" };
  await until(async () => (await project.call("TaskService/SearchDecisions", request)).decisions);
  const page = await project.open("/search?q=TAP+zebra");
  await reads(page.locator(".match-row"), /Now I tap again\..*A zebra\..*Book a table/s);
  assert.deepEqual(await page.locator("mark").allInnerTexts(), ["tap", "zebra"]);
});

test("a search of skills has pages, and leaves out those that do not match", async (t) => {
  const project = await newProject(t);
  const goals = Array.from({ length: 23 }, (_, i) => `Archive the invoice ${i}`);
  await project.putSkills(
    [...goals, "Mute the phone"].map((goal) => ({
      goal,
      steps: [{ tool_name: "hide_keyboard", arguments_json: "{}" }],
    })),
  );
  const page = await project.open("/skills?q=archive+the+invoice");
  const rows = page.locator(".skill-row b");
  await counts(rows, 20);
  await press(page, "Show more");
  await counts(rows, 23);
  assert.deepEqual((await rows.allInnerTexts()).sort(), goals.sort());
  await counts(page.getByRole("button", { name: "Show more" }), 0);
});

test("no backtick and no name of the API's reaches the page", async (t) => {
  const project = await newProject(t);
  const advice = "Appium is not running; start it with `appium`";
  await project.report([
    started("advised", "Go"),
    finished("advised", "ERROR", { summary: advice }),
  ]);
  const host = { devices: [{ name: "phone", problem: advice }] };
  await project.call("HostService/Heartbeat", { host }, "host");
  const page = await project.open("/");
  for (const [path, expected] of [
    ["/", /start it with appium/],
    ["/tasks/advised", /start it with appium/],
    ["/hosts", /start it with appium/],
    ["/search?q=!!!", /Search what the model said/],
    [`/search?q=${"a".repeat(1001)}`, /The search must be at most 1000 bytes\./],
  ]) {
    await go(page, path, "main");
    await reads(page.locator("main"), expected);
    assert.doesNotMatch(await page.locator("main").innerText(), /`|\bquery\b|[a-z]_[a-z]/);
  }
});
