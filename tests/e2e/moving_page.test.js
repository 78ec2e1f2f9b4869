// A page that changes between the read that finds a target and the action on it, in a real browser.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startBrowser, watchBrowser } from "./support/browser.js";
import { connect } from "./support/clients.js";
import { startCloud } from "./support/cloud.js";
import { serveFolder } from "./support/http.js";
import { finish, inTurn, startModel, tap } from "./support/model.js";
import { assertExit, file, folder, hostAgent, ROOT, until } from "./support/programs.js";

const browser = await startBrowser(test);
const pages = await serveFolder(test, join(ROOT, "tests/e2e/pages/actions"));

const DELETE_JAM = { tap: { target: { label: "Delete", within: "Jam" }, timeout: 1 } };
const ONLY_JAM = ["touched Jam", "deleted Jam"];
const ADD_ROW = 'list.prepend(row("Rye"))';
const MOMENTS = { "its screenshot": "/screenshot", "the touch is sent": "/actions" };

/** Runs the script before the first request for that command. */
function once(command, script) {
  const scripts = [script];
  return ({ path }) => (path.endsWith(command) ? scripts.pop() : undefined);
}

async function runStep(t, step, hooks, query = "") {
  const page = await watchBrowser(t, browser, { atEnd: "return seen", ...hooks });
  const suite = { cases: [{ name: "It", app: `${pages}/moving.html${query}`, steps: [step] }] };
  const flags = [...page.flags, "--keep-session", "never"];
  const run = await hostAgent(["suite", file("suite.yaml", JSON.stringify(suite)), ...flags]);
  return { run, seen: page.found };
}

for (const [moment, command] of Object.entries(MOMENTS)) {
  test(`a written tap follows a row that moves just before ${moment}`, async (t) => {
    const { run, seen } = await runStep(t, DELETE_JAM, { before: once(command, ADD_ROW) });
    assertExit(run, 0);
    assert.deepEqual(seen, ONLY_JAM);
  });

  test(`a row that takes the place of the only one before ${moment} is not touched`, async (t) => {
    const before = once(command, 'list.replaceChildren(row("Rye"))');
    const { run, seen } = await runStep(t, DELETE_JAM, { before }, "?rows=Jam");
    assertExit(run, 1);
    assert.match(run.stdout, /no element "Delete" within "Jam"/);
    assert.deepEqual(seen, []);
  });
}

test("after a model's answer, a tap reads the page once, with its guard", async (t) => {
  const page = await watchBrowser(t, browser, { atEnd: "return seen" });
  let answeredAt;
  const tapLate = async (view) => {
    await sleep(1500); // so that the screen is stale, and its screenshot taken
    await until(() => page.requests.some(({ path }) => path.endsWith("/screenshot")));
    answeredAt = page.requests.length;
    return tap(view.find("button", "Delete"));
  };
  const model = await startModel(t, inTurn(tapLate, finish()));
  const flags = [...page.flags, "--app", `${pages}/moving.html?rows=Jam`];
  assertExit(await hostAgent(["run", "Delete it", ...flags], model.env), 0);
  assert.deepEqual(page.found, ONLY_JAM);
  const commands = page.requests.slice(answeredAt).map(({ path }) => path.split("/").at(-1));
  assert.deepEqual(commands.slice(0, 2), ["sync", "actions"]);
});

test("a frame that comes under the finger gets no touch", async (t) => {
  const afterOpening = `
    window.frame = document.body.appendChild(document.createElement("iframe"));
    frame.style.cssText = "position: fixed; top: 600px; width: 390px; height: 200px";
    frame.contentWindow.onclick = () => seen.push("frame");`;
  const cover = 'frame.style.top = 0; setTimeout(() => { frame.style.top = "600px" }, 700)';
  const { run, seen } = await runStep(t, DELETE_JAM, {
    afterOpening,
    before: once("/actions", cover),
  });
  assertExit(run, 0);
  assert.deepEqual(seen, ONLY_JAM);
});

test("a row that moves as the finger lifts does not pass its click to the next", async (t) => {
  const afterOpening = `list.ontouchend = () => ${ADD_ROW}`;
  const { run, seen } = await runStep(t, DELETE_JAM, { afterOpening });
  assertExit(run, 1);
  assert.match(run.stdout, /unknown whether the action happened: it moved while it was touched/);
  assert.deepEqual(seen, ["touched Jam"]);
});

test("a row that hides as the finger lifts does not pass its click to the next", async (t) => {
  const afterOpening = 'list.ontouchend = ({ target }) => target.parentNode.style.display = "none"';
  const { run, seen } = await runStep(t, DELETE_JAM, { afterOpening });
  assertExit(run, 0);
  assert.deepEqual(seen, ["touched Jam"]);
});

const RENAME_JAM = `const [name, size] = list.children[1].children;
  name.textContent = "Rye";
  size.ariaLabel = "Size of Rye";`;

test("a row whose elements are given to another record is not touched", async (t) => {
  const { run, seen } = await runStep(t, DELETE_JAM, { before: once("/actions", RENAME_JAM) });
  assertExit(run, 1);
  assert.deepEqual(seen, []);
});

test("a row with a stopwatch, and a text that shows on hovering, is tapped", async (t) => {
  const afterOpening = `const item = list.children[1];
    const [watch, hint] = ["i", "b"].map((tag) => item.appendChild(document.createElement(tag)));
    watch.hidden = hint.hidden = true;
    setInterval(() => { watch.textContent = Math.round(performance.now()) }, 4);
    item.onpointerover = () => { hint.textContent = "Deletes it" };
    item.onpointerout = () => { hint.textContent = "" };`;
  const { run, seen } = await runStep(t, DELETE_JAM, { afterOpening });
  assertExit(run, 0);
  assert.deepEqual(seen, ONLY_JAM);
});

const redraw = (name) => `list.ontouchend = () => list.children[1].replaceWith(row("${name}"))`;

test("a row that is drawn again as the finger lifts gets its click", async (t) => {
  const { run, seen } = await runStep(t, DELETE_JAM, { afterOpening: redraw("Jam") });
  assertExit(run, 0);
  assert.deepEqual(seen, ONLY_JAM);
});

test("a row that is replaced as the finger lifts does not pass its click on", async (t) => {
  const { run, seen } = await runStep(t, DELETE_JAM, { afterOpening: redraw("Rye") });
  assertExit(run, 1);
  assert.match(run.stdout, /unknown whether the action happened/);
  assert.deepEqual(seen, ["touched Jam"]);
});

test("the only card's button is not touched once its title has changed", async (t) => {
  const afterOpening = `list.firstChild.style.cssText = "display: grid; height: 400px";
    list.querySelector("select").remove();`;
  const before = once("/screenshot", 'list.firstChild.firstChild.textContent = "Rye"');
  const page = await watchBrowser(t, browser, { atEnd: "return seen", afterOpening, before });
  const deleteIt = async (view) => {
    await until(() => page.requests.some(({ path }) => path.endsWith("/screenshot")));
    return tap(view.find("button", "Delete"));
  };
  const model = await startModel(t, inTurn(deleteIt, finish({ success: false })));
  const flags = [...page.flags, "--app", `${pages}/moving.html?rows=Jam`, "--json"];
  const { json } = await hostAgent(["run", 'Delete "Jam"', ...flags], model.env);
  assert.match(json.steps[0].error, /the screen changed before the action/);
  assert.deepEqual(page.found, []);
});

test("an approved tap is not aimed again on a screen that says something new", async (t) => {
  const before = once("/actions", 'list.before(Object.assign(row("A fee"), { role: "note" }))');
  const page = await watchBrowser(t, browser, { atEnd: "return seen", before });
  const deleteJam = (view) => tap(view.all("button", "Delete")[1]);
  const model = await startModel(t, inTurn(deleteJam, finish({ success: false })));
  const cloud = await startCloud(t, { env: model.env });
  await cloud.createToken("operator");
  const { call } = connect(t, cloud, "operator");
  const flags = [...page.flags, "--app", `${pages}/moving.html`, "--confirm", "Delete", "--json"];
  const running = hostAgent(["run", "Delete Jam", "--task-id", "t", ...flags], cloud.hostEnv);
  await until(async () => (await call("tasks.ListApprovals", {})).approvals.length > 0);
  await call("tasks.AnswerApproval", { task_id: "t", step_index: 1, approve: true });
  assert.match((await running).json.steps[0].error, /the screen changed before the action/);
  assert.deepEqual(page.found, []);
});

test("an action of several taps that is cut short says so, and is not begun again", async (t) => {
  const afterOpening = `list.innerHTML = \`<li><span>Jars</span>
      <div><button>-</button><span>1</span><button>+</button></div></li>\`;
    const [, count, more] = list.querySelector("div").children;
    more.onclick = () => seen.push(++count.textContent);`;
  let guardedReads = 0;
  const before = ({ body }) =>
    body?.args?.[1]?.x && ++guardedReads === 2 ? 'list.querySelector("div").remove()' : undefined;
  const step = { set_value: { target: { role: "slider" }, value: 4 } };
  const { run, seen } = await runStep(t, step, { afterOpening, before });
  assertExit(run, 1);
  assert.match(run.stdout, /so only a part of it was done/);
  assert.deepEqual(seen, [2]);
});

test("a button that bobs is tapped", async (t) => {
  const afterOpening = `list.animate({ translate: ["0 0", "0 3px"] },
    { duration: 150, direction: "alternate", iterations: Infinity })`;
  const step = { tap: "Delete" };
  const { run, seen } = await runStep(t, step, { afterOpening }, "?rows=Jam");
  assertExit(run, 0);
  assert.deepEqual(seen, ONLY_JAM);
});

test("a row that moves before every touch fails the step, and nothing is touched", async (t) => {
  const swap = "list.append(list.firstChild)";
  const before = ({ path }) => (path.endsWith("/actions") ? swap : undefined);
  const { run, seen } = await runStep(t, DELETE_JAM, { before });
  assertExit(run, 1);
  assert.match(run.stdout, /the screen changed before the action/);
  assert.deepEqual(seen, []);
});

test("an option is chosen in its own list after that has moved", async (t) => {
  const step = { select_option: { target: "Size of Jam", option: "Large" } };
  const { run, seen } = await runStep(t, step, { before: once("/screenshot", ADD_ROW) });
  assertExit(run, 0);
  assert.deepEqual(seen, ["resized Jam"]);
});

/** Teaches the goal with a tap on Jam's button, and gives the skill and a function that replays it. */
async function teach(t, goal) {
  const state = { WHYTAP_STATE_DIR: folder() };
  const runGoal = async (hooks, env) => {
    const page = await watchBrowser(t, browser, { atEnd: "return seen", ...hooks });
    const flags = [...page.flags, "--app", `${pages}/moving.html`];
    assertExit(await hostAgent(["run", goal, ...flags], { ...state, ...env }), 0);
    return page.found;
  };
  const second = (view) => tap(view.all("button", "Delete")[1]);
  const model = await startModel(t, inTurn(second, finish()));
  assert.deepEqual(await runGoal({}, model.env), ONLY_JAM);
  const [{ skill_id }] = (await hostAgent(["skill", "list", "--json"], state)).json.skills;
  return { replay: runGoal, skill: (await hostAgent(["skill", "export", skill_id], state)).stdout };
}

test("a replay finds its row again after that has moved", async (t) => {
  const { replay } = await teach(t, 'Delete "Jam"');
  assert.deepEqual(await replay({ before: once("/actions", ADD_ROW) }), ONLY_JAM);
});

test("a replay waits for the rest of the items that its pick was among", async (t) => {
  const { replay, skill } = await teach(t, "Remove the sweet one");
  assert.match(skill, /among:/);
  const afterOpening = `const last = list.lastChild;
    last.remove();
    setTimeout(() => list.append(last), 1000);`;
  assert.deepEqual(await replay({ afterOpening }), ONLY_JAM);
});
