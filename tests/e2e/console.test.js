// The Console's pages in Chromium, on the real binaries. The model and the phone are scripted.
import assert from "node:assert/strict";
import test, { after } from "node:test";
import {
  counts,
  newTab,
  press,
  shows,
  signIn,
  startChromium,
  startConsole,
  visit,
} from "./console/console.js";
import {
  decided,
  finished,
  fullStep,
  promptOf,
  run,
  SKILL,
  SYSTEM_PROMPT,
  started,
} from "./console/history.js";
import { go } from "./console/tour.js";
import { startCloud } from "./support/cloud.js";
import { startHost } from "./support/fleet.js";
import { act, finish, inTurn, startModel, tap } from "./support/model.js";
import { startPhone } from "./support/phone.js";
import { assertExit, cloudService, hostAgent, until } from "./support/programs.js";

const file = { after };
let script;
const model = await startModel(file, (view) => script(view));
const browser = await startChromium(file);
const cloud = await startCloud(file, { env: { ...model.env, AI_PLANNER_ALLOWED_MODELS: "other" } });
const site = await startConsole(file, cloud);
await Promise.all([cloud.createToken("operator"), cloud.createToken("host", "stranger")]);

async function report(events, to = cloud) {
  assert.deepEqual((await to.report(events)).rejections, []);
}

async function call(method, request, holder) {
  const { status, message } = await cloud.attempt(method, request, holder);
  assert.equal(status, "OK", message);
}

const open = (t, path, options) => visit(t, browser, site, path, options);
const cards = (page, count) => counts(page.locator("article"), count);
const pathOf = (page) => new URL(page.url()).pathname;

await report([
  ...run("good", "Tidy the settings", ["Wi-Fi", "Dark theme", "Sound"]),
  ...run("bad", "Tidy the settings", ["Wi-Fi", "Large text!", "Sound", "Haptics"]),
]);

test("a real run's steps are in order, each with its whole prompt and its call", async (t) => {
  const phone = await startPhone(t);
  script = inTurn(
    (view) => ({ ...tap(view.find("button", "More")), text: "One more.", thinking: "Hmm, more." }),
    (view) => tap(view.find("button", "Less"), { previous_outcome: "met" }),
    finish({ previous_outcome: "not_met" }),
  );
  const args = ["run", "Count up", ...phone.flags, "--task-id", "real.1:a", "--no-skills"];
  assertExit(await hostAgent(args, cloud.hostEnv), 0);

  const page = await open(t, "/tasks/real.1:a");
  const steps = await cards(page, 3);
  assert.equal(await page.locator("h1").innerText(), "Count up");
  assert.deepEqual(await page.locator("article h2").allInnerTexts(), [
    "Tap “More”",
    "Tap “Less”",
    "Finish: the goal is reached",
  ]);
  for (const [i, { prompt, system }] of model.requests.slice(-3).entries()) {
    const texts = await steps[i].locator("details pre").allTextContents();
    assert.deepEqual(texts.slice(-2), [prompt, system]);
  }
  assert.match(
    await steps[0].innerText(),
    /One more\..*Met.*tap\s+\{"element":2\}.*100 tokens in/s,
  );
  assert.match(await steps[1].innerText(), /Not met/);
  assert.doesNotMatch(await steps[0].innerText(), /Hmm, more\./);
  await steps[0].getByText("Thinking", { exact: true }).click();
  await shows(steps[0], "Hmm, more.");
});

test("each of the model's texts shows where it is, and leaves no trace where it is null", async (t) => {
  const FIELDS = {
    rationale: "Rationale",
    thinking: "Thinking",
    purpose: "Purpose",
    expected_outcome: "Expected outcome",
  };
  const names = Object.keys(FIELDS);
  const has = (step, bit) => Boolean((step - 1) & (1 << bit));
  const textsOf = (step) =>
    names
      .filter((_, bit) => has(step, bit))
      .map((name) => [name, `text ${names.indexOf(name)} of ${step}.`]);
  await report([
    ...Array.from({ length: 16 }, (_, i) =>
      decided("fields", i + 1, Object.fromEntries(textsOf(i + 1))),
    ),
    decided("fields", 17, { rationale: "" }),
  ]);

  const steps = await cards(await open(t, "/tasks/fields"), 17);
  for (let step = 1; step <= 16; step++) {
    const text = await steps[step - 1].textContent();
    for (const [bit, name] of names.entries()) {
      assert.equal(text.includes(`text ${bit} of ${step}.`), has(step, bit), `${name}: ${text}`);
      assert.equal(new RegExp(FIELDS[name], "i").test(text), has(step, bit), `${name}: ${text}`);
    }
  }
  assert.equal((await steps[0].textContent()).trim(), "Step 1TapTool calltap");
  assert.equal(await steps[0].locator("details, img").count(), 0);
  assert.match(await steps[16].innerText(), /Rationale\s+empty/);
});

test("a direct host's task says that its history is not reported", async (t) => {
  const phone = await startPhone(t);
  script = inTurn(finish());
  const env = { ...cloud.hostEnv, ...model.env, AI_PLANNER_TRANSPORT: "direct" };
  assertExit(await hostAgent(["run", "Keep it", ...phone.flags, "--task-id", "direct"], env), 0);

  const page = await open(t, "/tasks/direct");
  await shows(page, "No model history is available");
  await shows(page, "The host does not report it");
  await cards(page, 0);
});

test("every other empty page says why it is empty", async (t) => {
  await cloud.order("SubmitTask", { task_id: "waiting", goal: "Wait", labels: ["nobody"] });
  await report([
    started("fresh", "Begin"),
    started("broken", "Begin"),
    finished("broken", "ERROR"),
  ]);
  const page = await open(t, "/");
  for (const [path, text] of Object.entries({
    "/tasks/waiting": "Queued, and waiting",
    "/tasks/fresh": "Nothing has been decided yet",
    "/tasks/broken": "It ended before its first decision",
    "/tasks/absent": "There is no such task",
    "/tasks/%E0%20!": "There is no such task",
    "/tasks/good/steps/9": "This task has no step 9",
    "/?q=zebra": "No task matches",
    "/search?q=zebra": "No decision matches",
    "/hosts": "No host has offered a device",
    "/skills/absent": "There is no such skill",
    "/nowhere": "There is no such page",
  })) {
    await go(page, path, "main");
    await shows(page, text);
  }
});

test("signing in leads to the page that was asked for, and no script can read the token", async (t) => {
  const page = await newTab(t, browser, site);
  await page.goto("/tasks/bad/steps/2");
  await signIn(page, "whytap_wrong");
  await shows(page, "The token is unknown or revoked");
  assert.deepEqual(await page.context().cookies(), []);

  await signIn(page, ` ${cloud.tokens.reader} `);
  await page.locator("#step-2:focus").waitFor();
  const [cookie] = await page.context().cookies();
  assert.deepEqual([cookie.httpOnly, cookie.sameSite], [true, "Strict"]);
  const kept = await page.evaluate(() =>
    JSON.stringify([document.cookie, localStorage, sessionStorage]),
  );
  assert.ok(
    ![kept, cookie.value, page.url(), site.running.stderr].join().includes(cloud.tokens.reader),
  );

  await press(page, "Sign out");
  await page.locator("input[type=password]").waitFor();
  assert.deepEqual(await page.context().cookies(), []);
});

test("a token that is revoked ends its session, and the form says so", async (t) => {
  await cloud.createToken("reader", "leaver");
  const page = await open(t, "/", { as: "leaver" });
  await shows(page, "Tidy the settings");
  assertExit(await cloudService(["token", "revoke", "leaver"], cloud.env), 0);
  await shows(page, "Your session has ended");
});

test("the single-use link signs in one browser, and leaves the address clean", async (t) => {
  const env = { WHYTAP_CONSOLE_LINK_TOKEN: cloud.tokens.reader };
  const linked = await startConsole(t, cloud, { flags: ["--link-to", "/tasks/good"], env });
  const link = await until(() => linked.running.stdout.trim());
  assert.ok(!`${link}${linked.running.stderr}`.includes(cloud.tokens.reader));
  assert.ok(!linked.running.stderr.includes(link.split("=")[1]));

  const [guess, first, second] = await Promise.all([1, 2, 3].map(() => newTab(t, browser, linked)));
  await guess.goto(`${link}x`);
  await shows(guess, "That link has been used, or is not this Console's");
  await first.goto(link);
  await cards(first, 3);
  assert.equal(first.url(), `${linked.url}/tasks/good`);
  await second.goto(link);
  await shows(second, "That link has been used");
});

test("a reader is offered no change, and the cloud would refuse one", async (t) => {
  const page = await open(t, "/tasks/good");
  await cards(page, 3);
  const changes = page.getByRole("button", { name: /New task|Run again|Cancel|Delete|Ask again/ });
  assert.equal(await changes.count(), 0);
  await page.goto("/");
  await shows(page, "Tidy the settings");
  assert.equal(await changes.count(), 0);

  const answer = await page.evaluate(async () => {
    const headers = {
      "content-type": "application/grpc-web+proto",
      "whytap-session-key": localStorage["session-key"],
    };
    const body = new Uint8Array([0, 0, 0, 0, 3, 10, 1, 120]); // The goal "x".
    return (
      await fetch("/api/whytap.v1.TaskService/SubmitTask", { method: "POST", headers, body })
    ).text();
  });
  assert.match(answer, /grpc-status: 7\r\n.*operator/);
});

test("a host's token is told what it may not see, and shown no error", async (t) => {
  const page = await open(t, "/", { as: "stranger" });
  for (const [path, text] of Object.entries({
    "/": "may read only its own tasks",
    "/tasks/good": "This is not one of your tasks",
    "/hosts": "A host's token cannot see the other hosts",
    "/overview": "A host's token cannot see the overview",
  })) {
    await go(page, path, "main");
    await shows(page, text);
    assert.equal(await page.getByRole("alert").count(), 0);
  }
  await cards(await open(t, "/tasks/good", { as: "host" }), 3);
});

test("links and keys lead through a task, and the touched element is marked", async (t) => {
  const page = await open(t, "/tasks/bad");
  const reaches = async (step) => {
    await page.locator(`#step-${step}:focus`).waitFor();
    assert.equal(pathOf(page), `/tasks/bad/steps/${step}`);
    const { y } = await page.locator(`#step-${step}`).boundingBox();
    assert.ok(y >= 0 && y < 600, `step ${step} is at ${y}`);
  };
  await page.getByRole("link", { name: /First unmet expectation.*Large text is on/ }).click();
  await reaches(2);
  await page.getByRole("navigation", { name: "Steps" }).getByText("Haptics").click();
  await reaches(4);
  for (const [key, step] of [
    ["k", 3],
    ["u", 2],
    ["k", 1],
    ["j", 2],
  ]) {
    await page.keyboard.press(key);
    await reaches(step);
  }

  const [mark, image] = await Promise.all(
    [".mark", "img"].map((part) => page.locator(`#step-2 ${part}`).boundingBox()),
  );
  const percent = (length, whole) => Math.round((100 * length) / whole);
  assert.deepEqual(
    [
      percent(mark.x - image.x, image.width),
      percent(mark.y - image.y, image.height),
      percent(mark.width, image.width),
      percent(mark.height, image.height),
    ],
    [10, 25, 50, 25],
  );
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await counts(page.getByRole("dialog").locator("img"), 2);
  await page.keyboard.press("Escape");
  await page.locator("#step-2 .step-screen:focus").waitFor();
});

test("what changed is a diff that ignores renumbering, and a prompt can be copied", async (t) => {
  const prompts = [
    ['button "Save"', 'text "Draft"'],
    ['heading "Sent"', 'button "Save"'],
  ].map((lines) => promptOf("Send", lines));
  await report(prompts.map((user_prompt, i) => decided("diff", i + 1, { user_prompt })));
  const page = await open(t, "/tasks/diff", { permissions: ["clipboard-read", "clipboard-write"] });
  const [first, second] = await cards(page, 2);
  await first.getByText("What this step changed").click();
  await shows(first, "No change");
  assert.deepEqual(await first.locator("ins").allInnerTexts(), ['1 heading "Sent"']);
  assert.deepEqual(await first.locator("del").allInnerTexts(), ['2 text "Draft"']);

  await second.getByText("Prompt", { exact: true }).click();
  await press(second, "Copy the user prompt");
  await second.getByRole("button", { name: "Copied" }).waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), prompts[1]);
});

test("a step that an MCP client chose says so", async (t) => {
  await report([decided("client", 1, { source: "SOURCE_CLIENT" })]);
  await shows(await open(t, "/tasks/client"), "Chosen by an MCP client");
});

test("misses, errors and incidents show at their steps", async (t) => {
  const miss = (step_index, reason) => ({
    model_miss: {
      task_id: "trouble",
      step_index,
      attempt: 1,
      reason,
      reply: "I would rather not.",
    },
  });
  const result = {
    success: false,
    error: "The element is gone.",
    incident: "The app crashed.",
    device_log: "FATAL EXCEPTION",
  };
  await report([
    miss(1, "It called no tool."),
    ...fullStep("trouble", 1, "Sync", { result }),
    miss(2, "It refused."),
    finished("trouble", "ERROR"),
  ]);
  const page = await open(t, "/tasks/trouble");
  const [card] = await cards(page, 1);
  for (const text of ["It called no tool.", result.error, result.incident]) await shows(card, text);
  await card.getByText("Device log").click();
  await shows(card, result.device_log);
  await shows(page, "Attempt 1 at step 2 gave no decision.");
});

test("an ordinary task is whole without scrolling, and a longer one's last step has its address", async (t) => {
  const step = (i) =>
    decided("long", i + 1, { user_prompt: `Prompt ${i + 1}.`, thinking: `Thought ${i + 1}.` });
  await report([...Array.from({ length: 450 }, (_, i) => step(i)), finished("long", "SUCCEEDED")]);
  const page = await open(t, "/tasks/long");
  assert.match(await page.locator("#step-200").textContent(), /Thought 200\..*Prompt 200\./);
  assert.match(await page.locator("#step-200").innerText(), /Step 200/);
  await until(async () => {
    await page.keyboard.press("End");
    return (await page.locator("article").count()) === 450;
  });
  const ids = await page.locator("article").evaluateAll((all) => all.map((card) => card.id));
  assert.deepEqual(
    ids,
    Array.from({ length: 450 }, (_, i) => `step-${i + 1}`),
  );

  await page.goto("/tasks/long/steps/430");
  await page.locator("#step-430:focus").waitFor();
  await page.locator(".film [aria-current]").getByText("430").waitFor();
});

test("a running task is followed live, across a restart of the cloud and of the Console", async (t) => {
  const ownCloud = await startCloud(t);
  const ownSite = await startConsole(t, ownCloud);
  await report([started("live", "Go on")], ownCloud);
  const page = await visit(t, browser, ownSite, "/tasks/live");
  await shows(page, "Nothing has been decided yet");

  const [decision, ...rest] = fullStep("live", 1, "Wi-Fi", { outcome: "NOT_MET" });
  await report([decision], ownCloud);
  const [first] = await cards(page, 1);
  await report(rest, ownCloud);
  await Promise.all([shows(first, "Not met"), first.locator("img").waitFor()]);

  for (const [i, part] of [ownCloud, ownSite].entries()) {
    await part.stop();
    await shows(page, "Connection lost");
    await part.start();
    await report(fullStep("live", 3 - i, "Sound"), ownCloud);
    await cards(page, 2 + i);
    await page.getByText("Connection lost").waitFor({ state: "detached" });
  }
  await report([finished("live", "SUCCEEDED", { answer: "Forty-two" })], ownCloud);
  await shows(page, "Forty-two");
  assert.deepEqual(await page.locator(".step-number").allInnerTexts(), [
    "Step 1",
    "Step 2",
    "Step 3",
  ]);
});

test("two runs are compared, and the first step where they part is named", async (t) => {
  const page = await open(t, "/tasks/bad");
  await page.getByRole("link", { name: "Compare" }).click();
  await shows(page, "Runs of the same goal");
  await (await counts(page.locator(".task-row"), 1))[0].click();
  await shows(page, "The runs first part at step 2.");
  assert.match(await page.locator("#parting").innerText(), /Tap “Large text”.*Tap “Dark theme”/s);
  assert.deepEqual(await page.locator(".pair h3 span").allInnerTexts(), [
    "same action",
    "the runs part here",
    "same action",
    "different",
  ]);
  await page.locator("#parting summary").click();
  await shows(page.locator("#parting ins"), '1 switch "Dark theme" unchecked');

  const moved = { decision: { arguments_json: '{"element": 7}' } };
  await report(
    ["Wi-Fi", "Dark theme", "Sound"]
      .flatMap((label, i) => fullStep("moved", i + 1, label, moved))
      .concat(finished("moved", "SUCCEEDED")),
  );
  await page.goto("/compare/good/moved");
  await shows(page, "The runs do the same in all 3 steps.");

  await report(run("detour", "Wander", ["Wi-Fi", "Help", "Back", "Dark theme", "Sound"]));
  await go(page, "/compare/good/detour", "#parting");
  assert.deepEqual(await page.locator(".pair h3").allTextContents(), [
    "Step 1same action",
    "Step 2the runs part here",
    "Step 3different",
    "Steps 2 and 4same action",
    "Steps 3 and 5same action",
  ]);
});

test("an operator asks a step again, as it is and edited, and nothing is stored", async (t) => {
  const before = await cloud.read("ListDecisions", { task_id: "good" });
  const page = await open(t, "/tasks/good", { as: "operator" });
  await press((await cards(page, 3))[1], "Ask again");
  const [then, now] = ["The stored decision", "The new decision"].map((name) =>
    page.getByRole("region", { name }),
  );

  script = inTurn(tap(1), { ...act("tap", { element: 2 }), text: "I go back now." });
  await press(page, "Ask");
  await shows(now, "Same action");
  const { prompt, system } = model.requests.at(-1);
  assert.deepEqual([prompt, system], [before.decisions[1].userPrompt, SYSTEM_PROMPT]);

  const edited = prompt.replace("Tidy up", "Go back");
  await page.getByRole("textbox", { name: "User prompt" }).fill(edited);
  await page.getByRole("combobox", { name: "Model" }).selectOption("other");
  await press(page, "Ask");
  for (const text of ["Different action", "Tap “Back”", "I go back now."]) await shows(now, text);
  await shows(then, "Tap “Dark theme”");
  assert.deepEqual(
    [model.requests.at(-1).prompt, model.requests.at(-1).body.model],
    [edited, "other"],
  );
  assert.deepEqual(await cloud.read("ListDecisions", { task_id: "good" }), before);
});

test("an operator submits, cancels, runs again on a host, and deletes", async (t) => {
  const page = await open(t, "/", { as: "operator" });
  await press(page, "New task");
  await page.getByRole("textbox", { name: "Goal" }).fill("Press it once");
  await page.getByLabel("Device labels").fill("no!good");
  await press(page, "Submit");
  await page.getByRole("alert").getByText(/label/i).waitFor();
  await page.getByLabel("Device labels").fill("desk");
  await press(page, "Submit");
  await shows(page, "Queued, and waiting");
  await press(page, "Cancel");
  await shows(page, "Cancelled");

  const phone = await startPhone(t);
  script = inTurn((view) => tap(view.find("button", "More")), finish());
  startHost(t, [...phone.flags, "--labels", "desk", "--no-skills"], cloud.hostEnv);
  await press(page, "Run again");
  await press(page, "Submit");
  await cards(page, 2);
  await shows(page, "Succeeded");
  assert.deepEqual(phone.taps, ["More"]);
  const task_id = pathOf(page).split("/")[2];

  await press(page, "Delete the task");
  await press(page, "Delete");
  await page.getByRole("link", { name: "Hosts" }).waitFor();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal(
    (await cloud.attempt("TaskService/GetTask", { task_id }, "reader")).status,
    "NotFound",
  );
  await page.getByRole("link", { name: "Hosts" }).click();
  assert.match(
    await page.getByRole("region", { name: "host" }).innerText(),
    /Online.*Last seen just now.*cloud transport.*Android.*desk/s,
  );
});

test("tasks are filtered, and decisions searched, by what the address says", async (t) => {
  const page = await open(t, "/");
  await page.locator(".task-row").first().waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("tidy THE");
  await counts(page.locator(".task-row"), 2);
  await page.getByRole("combobox", { name: "Status" }).selectOption("Failed");
  const [row] = await counts(page.locator(".task-row"), 1);
  assert.match(await row.innerText(), /Step 2 not met Large text is on/);
  assert.equal(new URL(page.url()).search, "?q=tidy+THE&status=failed");

  await page.getByRole("link", { name: "Decisions" }).click();
  await page.getByRole("searchbox", { name: "Search decisions" }).fill("weigh haptics");
  await page.locator("mark").getByText("Haptics").first().click();
  await page.locator("#step-4:focus").waitFor();
  assert.equal(pathOf(page), "/tasks/bad/steps/4");
});

test("a list that is filtered by time goes on to its next page", async (t) => {
  await report(Array.from({ length: 51 }, (_, i) => started(`paged-${i}`, "One of a long list")));
  const page = await open(t, "/?q=long+list&hours=1");
  await counts(page.locator(".task-row"), 50);
  await press(page, "Show more");
  await page.locator(".task-row").nth(50).or(page.getByRole("alert")).waitFor();
  assert.deepEqual(await page.getByRole("alert").allInnerTexts(), []);
});

test("a search of only spaces leaves it to the other filters", async (t) => {
  const page = await open(t, "/search?q=+&verdict=not-met");
  await page.locator(".match-row").or(page.getByRole("alert")).first().waitFor();
  assert.deepEqual(await page.getByRole("alert").allInnerTexts(), []);
});

test("the overview's figures are those of the tasks, and lead to what failed", async (t) => {
  const ownCloud = await startCloud(t);
  const page = await visit(t, browser, await startConsole(t, ownCloud), "/overview");
  await shows(page, "No task was created in the last 24 hours");
  await page.goto("/");
  await shows(page, "No tasks yet");
  await page.goto("/skills");
  await shows(page, "No skills yet");

  const runs = [["A"], ["A", "B"], ["A", "B"], ["A", "B!", "C"]];
  await report(
    runs.flatMap((labels, i) => run(`t${i}`, "Tidy", labels)),
    ownCloud,
  );
  await page.goto("/overview?span=month");
  await counts(page.locator(".figure"), 5);
  assert.deepEqual(await page.locator(".figure").allInnerTexts(), [
    "4",
    "75%",
    "2",
    "9,872",
    "1.5 s",
  ]);
  await page.getByRole("slider", { name: "Success rate" }).press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await shows(page, "No data");
  await page.getByRole("link", { name: /Settings.*1 of 8 not met/ }).click();
  assert.match(await (await counts(page.locator(".match-row"), 1))[0].innerText(), /Tap “B”/);
});

test("a replayed step leads to its skill, whose versions show, and which an operator can disable", async (t) => {
  const put = (skill) => call("SkillService/PutSkill", { skill }, "operator");
  await put(SKILL);
  await put({
    ...SKILL,
    steps: [...SKILL.steps, { tool_name: "hide_keyboard", arguments_json: "{}" }],
  });
  await put({
    goal: "Mute the phone",
    steps: [SKILL.steps[1]].map((step) => ({ ...step, signs: [] })),
  });
  const skill = { skill_id: SKILL.skill_id, version: 1, step: 2 };
  await report([decided("replay", 1, { source: "SOURCE_SKILL", skill })]);
  await call(
    "SkillService/RecordReplay",
    { skill_id: SKILL.skill_id, version: 1, task_id: "replay" },
    "host",
  );

  const page = await open(t, "/tasks/replay", { as: "operator" });
  const [card] = await cards(page, 1);
  assert.equal(await card.locator("details, button").count(), 0);
  await card.getByRole("link", { name: "Replayed from skill step 2" }).click();
  assert.match(
    await page.locator(".flow > [aria-current]").innerText(),
    /Tap the button “Add”.*shows “item”/s,
  );
  assert.match(
    await page.locator(".flow h3").first().innerText(),
    /^Type “item” into the field “New item”$/,
  );
  assert.match(
    await page.locator(".versions").innerText(),
    /Version 2.*Current.*Never replayed.*Version 1.*Trusted.*1 clean replay/s,
  );
  await page.getByRole("link", { name: "Version 2", exact: true }).click();
  await shows(page, "Hide the keyboard");

  await press(page, "Disable");
  await shows(page, "Disabled");
  await page.getByRole("link", { name: "Skills" }).first().click();
  await shows(page, "Mute the phone");
  await page.getByRole("searchbox").fill("Add eggs to the list");
  const found = page.locator(".skill-row", { hasText: "Same wording" });
  assert.match(await found.innerText(), /Disabled.*Add item to the list/s);
  await shows(page, "Searched by words alone");
  await found.click();
  await press(page, "Enable");
  await shows(page, "Active");
});
