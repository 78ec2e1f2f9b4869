// A page that changes between the read that finds a target and the action on it, in a real browser.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startBrowser, watchBrowser } from "./support/browser.js";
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

/** Teaches the goal with a tap on Jam's button, and gives a function that replays it with no model. */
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
  return runGoal;
}

test("a replay finds its row again after that has moved", async (t) => {
  const replay = await teach(t, 'Delete "Jam"');
  assert.deepEqual(await replay({ before: once("/actions", ADD_ROW) }), ONLY_JAM);
});

test("a replay waits for the rest of the items that its pick was among", async (t) => {
  const replay = await teach(t, "Remove the sweet one");
  const afterOpening = `const last = list.lastChild;
    last.remove();
    setTimeout(() => list.append(last), 1000);`;
  assert.deepEqual(await replay({ afterOpening }), ONLY_JAM);
});
