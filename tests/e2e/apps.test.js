// A few of the test bed's jobs, and proof that its judge sees what it is there to see.
import assert from "node:assert/strict";
import test from "node:test";
import { dealTables, dealValues, PASSWORD } from "../apps/deal.js";
import { JOBS } from "../apps/jobs.js";
import { added, changed, judge, removed } from "../apps/judge.js";
import { play } from "../apps/player.js";
import { compareWithKnown, describeRun, outcomeOf, readKnownFailures } from "../apps/scoreboard.js";
import { runCase, suitePathOf } from "../apps/suite_case.js";
import { runTrial } from "../apps/trial.js";
import { startBrowser } from "./support/browser.js";
import { readPrompt } from "./support/model.js";
import { assertExit, hostAgent } from "./support/programs.js";

const skip = !process.env.WHYTAP_APPS_PYTHON && "WHYTAP_APPS_PYTHON does not name Wagtail's Python";
const jobNamed = (id) => JOBS.find((job) => job.id === id);

test("the judge compares the whole state", () => {
  const [ann, bob] = [1, 2].map((id) => ({ id, name: id === 1 ? "Ann" : "Bob", city: "Bath" }));
  const verdict = (people, wish, passed) => {
    const states = { before: { people: [ann, bob] }, after: { people } };
    return outcomeOf(judge({ ...states, wanted: [wish], passed }));
  };
  const move = changed("people", "Ann", { city: "York" });
  const [annMoved, bobMoved] = [ann, bob].map((person) => ({ ...person, city: "York" }));
  assert.equal(verdict([annMoved, bob], move, true), "ok");
  assert.equal(verdict([annMoved, bob], move, false), "false failure");
  assert.equal(verdict([ann, bob], move, true), "false pass");
  assert.equal(verdict([ann, bob], move, false), "not done");
  assert.equal(verdict([annMoved, bobMoved], move, true), "wrong action");
  assert.equal(verdict([{ ...ann, city: "Yor" }, bob], move, false), "wrong action");
  assert.equal(verdict([ann], removed("people", "Ann"), true), "wrong action");

  const [cy, cyAgain] = [3, 4].map((id) => ({ id, name: "Cy" }));
  assert.equal(verdict([ann, bob, cy], added("people", { name: "Cy" }), true), "ok");
  assert.equal(
    verdict([ann, bob, cy, cyAgain], added("people", { name: "Cy" }), true),
    "wrong action",
  );
});

test("only a failure that is listed, as it happened, is known", () => {
  const run = { job: "a/b", variant: "data", done: false };
  const known = new Set(["a/b data: not done", "a/c data: not done"]);
  assert.deepEqual(compareWithKnown([run], known), { unlisted: [], gone: [] });
  assert.deepEqual(compareWithKnown([{ ...run, wrongAction: true }], known).unlisted, [
    "a/b data: wrong action",
  ]);
  assert.deepEqual(compareWithKnown([{ ...run, done: true }], known).gone, ["a/b data: not done"]);
  for (const line of readKnownFailures()) assert.ok(jobNamed(line.split(" ")[0]), line);
});

test("every job has other values, changed data and a planted bug", () => {
  assert.ok(JOBS.length >= 40);
  for (const job of JOBS) {
    const values = dealValues(job, 0);
    assert.notDeepEqual(dealValues(job, 1), values, job.id);
    assert.notDeepEqual(dealTables(job, values, 1), dealTables(job, values, 0), job.id);
    assert.ok(job.bug && job.checks.length > 0, job.id);
  }
});

test("each job is a case of a valid suite, whose sentences are all recorded", async () => {
  for (const path of new Set(JOBS.map((job) => suitePathOf(job)))) {
    const args = ["suite", path, "--validate", "--set", "base=http://127.0.0.1", "--json"];
    const { json } = assertExit(await hostAgent(args, { WHYTAP_SECRET_PASSWORD: PASSWORD }), 0);
    const names = JOBS.filter((job) => suitePathOf(job) === path).map((job) => job.name);
    assert.deepEqual([json.cases, json.unrecorded], [names, []]);
  }
});

test("the scripted model takes over at the move that the prompt names", () => {
  const job = jobNamed("ionic/segment");
  const answerTo = (...lines) => {
    const screen = '<screen>\n1 button "Edit profile"\n2 tab "Aisle"\n3 button "Save"\n</screen>';
    const prompt = ['Goal: Set my seat to "Aisle"', '{"page":"Profile"}', ...lines, screen];
    return play(job)({ ...readPrompt(prompt.join("\n")), tools: {} }).args.element;
  };
  const stopped = `That step's purpose: "Make the second move"`;
  const made = (move) => `The previous action expected: "The ${move} move is made"`;
  assert.equal(answerTo(made("first"), stopped), 2);
  assert.equal(answerTo(made("second"), stopped), 3);
  assert.equal(answerTo(made("second"), 'It failed: "covered"', stopped), 2);
});

test("jobs on real applications", { skip }, async (t) => {
  const browser = await startBrowser(t);
  const deviceFor = async (job) => ({ browser, url: await job.app.start(t) });
  const assertOk = (run) => assert.equal(outcomeOf(run), "ok", describeRun(run));
  const edit = jobNamed("django/search-and-edit");
  const admin = await deviceFor(edit);
  let lesson;

  await t.test("a job is taught, and replays with other values and no model", async () => {
    lesson = await runTrial(edit, admin, { variant: "taught", seed: 0 });
    assertOk(lesson);
    const run = { variant: "values", seed: 1, lesson: lesson.dir, noModel: true };
    assertOk(await runTrial(edit, admin, run));
  });
  await t.test("its case fails on the planted bug", async () => {
    assertOk(await runTrial(edit, admin, { variant: "bug", seed: 0, lesson: lesson.dir }));
  });
  await t.test("with a weak check, that is counted as a false pass", async () => {
    const weak = { ...edit, checks: [{ shows: "was changed successfully" }] };
    const run = await runTrial(weak, admin, { variant: "bug", seed: 0 });
    assert.equal(outcomeOf(run), "false pass", describeRun(run));
  });
  await t.test("a model that edits another record is counted as a wrong action", async () => {
    const script = play({ ...edit, plan: ({ city }) => edit.plan({ name: "Fox Farm", city }) });
    const run = await runTrial(edit, admin, { variant: "taught", seed: 0, script });
    assert.equal(outcomeOf(run), "wrong action", describeRun(run));
    assert.deepEqual(run.unasked, [changed("customers", "Fox Farm", { city: "Utrecht" })]);
  });
  await t.test(
    "a written case passes with no model, and --heal does not hide its bug",
    async () => {
      const job = jobNamed("django/bulk-delete");
      const run = await runCase(job, admin, { variant: "round", seed: 1 });
      assertOk(run);
      assert.equal(run.verified, true);
      const healed = await runCase(job, admin, { variant: "bug", seed: 0, heal: true });
      assertOk(healed);
      assert.ok(healed.modelCalls > 0);
    },
  );
  for (const id of [
    "wagtail/add-redirect",
    "ionic/checkbox",
    "framework7/sign-in",
    "tiddlywiki/create",
  ]) {
    await t.test(`${id} is done`, async () => {
      const job = jobNamed(id);
      const device = job.app.start === edit.app.start ? admin : await deviceFor(job);
      assertOk(await runTrial(job, device, { variant: "taught", seed: 0 }));
    });
  }
});
