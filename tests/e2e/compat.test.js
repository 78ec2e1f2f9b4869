// Today's programs against what each release left in tests/compat/samples.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import {
  buf,
  GOAL,
  importAndExport,
  RESTORERS,
  restoreState,
  SAMPLES,
  serveAgain,
  showTasks,
  thisRelease,
  unpack,
} from "../compat/samples.js";
import { startCloud, startPostgres } from "./support/cloud.js";
import { finish, inTurn, startModel } from "./support/model.js";
import { startPhone } from "./support/phone.js";
import { assertExit, folder, hostAgent, ROOT, until } from "./support/programs.js";

/** `now` cut down to the keys that `then` has, since a later release may add some. */
function asOf(then, now) {
  if (Array.isArray(now)) return now.map((item, index) => asOf(then?.[index], item));
  if (!now || !then || typeof then !== "object") return now;
  return Object.fromEntries(Object.keys(then).map((key) => [key, asOf(then[key], now[key])]));
}

/** Runs a command that must tap once, and ask the model nothing. */
async function assertReplays(t, command, env) {
  const [phone, model] = await Promise.all([startPhone(t), startModel(t, inTurn())]);
  const args = [...command, "--json", ...phone.flags];
  const { json } = assertExit(await hostAgent(args, { ...model.env, ...env }), 0);
  assert.deepEqual([json.model_calls, phone.taps], [0, ["More"]]);
}

test("this release has its samples", async () => {
  assert.ok(readdirSync(SAMPLES).includes(await thisRelease()), "run: node tests/compat/make.js");
});

for (const release of readdirSync(SAMPLES)) {
  const expected = JSON.parse(unpack(release, "expected.json"));

  test(`the API breaks no client of ${release}`, async () => {
    const against = ["--against", join(SAMPLES, release, "api.binpb")];
    assertExit(await buf("breaking", join(ROOT, "proto"), ...against), 0);

    const changed = folder();
    cpSync(join(ROOT, "proto"), changed, { recursive: true });
    const path = join(changed, "whytap/v1/decision.proto");
    writeFileSync(path, readFileSync(path, "utf8").replace("string tool_name", "string tool"));
    assert.match((await buf("breaking", changed, ...against)).stdout, /changed name/);
  });

  for (const [engine, restore] of Object.entries(RESTORERS)) {
    test(`a ${engine} database of ${release} answers as it did, and takes more work`, async (t) => {
      const { token, answers } = expected[engine];
      const database = await restore(release, engine === "postgresql" && (await startPostgres(t)));
      const cloud = await serveAgain(t, database, token);
      for (const { method, request, response } of answers) {
        const [now] = (await cloud.attempt(method, request, "reader")).responses;
        assert.deepEqual(asOf(response, now), response, method);
      }
      await until(
        async () => (await cloud.read("SearchDecisions", { query: "unindexed" })).decisions,
      );

      const [decision] = (await cloud.read("ListDecisions", { task_id: "learned" })).decisions;
      const { rejections } = await cloud.report([
        { decision },
        { decision: { ...decision, taskId: "deleted" } },
      ]);
      assert.deepEqual(
        rejections.map(({ index }) => index),
        [1],
      );
      await assertReplays(t, ["run", GOAL], cloud.hostEnv);
    });
  }

  test(`a journal of ${release} shows as it did, is delivered, and is resumed`, async (t) => {
    const state = restoreState(release, "journal.db");
    assert.deepEqual(asOf(expected.timelines, await showTasks(state)), expected.timelines);
    assert.match((await hostAgent(["show", "refused"], state)).stdout, /not stored/);

    const [phone, model] = await Promise.all([startPhone(t), startModel(t, inTurn(finish()))]);
    const cloud = await startCloud(t, { env: model.env });
    const env = { ...state, ...cloud.hostEnv };
    assertExit(await hostAgent(["flush"], env), 0);
    assertExit(await hostAgent(["resume", "cut-off", ...phone.flags], env), 0);
    for (const task_id of ["waiting", "cut-off"])
      assert.equal((await cloud.reaches(task_id, "SUCCEEDED")).stepCount, 2);
    assert.deepEqual(phone.taps, []);
  });

  test(`a host's own skills of ${release} are replayed, and so is its skill file`, async (t) => {
    const state = restoreState(release, "skills.db");
    assert.ok((await hostAgent(["skill", "list"], state)).stdout.includes(expected.skillId));
    await assertReplays(t, ["run", GOAL], state);
    await assertReplays(t, ["replay", join(SAMPLES, release, "skill.yaml")]);
  });

  test(`a skill file of ${release} with every key loses none`, async () => {
    const path = join(SAMPLES, release, "every-key.yaml");
    const lines = (text) => text.split("\n").filter((line) => !line.startsWith("format:"));
    const then = lines(readFileSync(path, "utf8"));
    const now = lines(await importAndExport(path));
    assert.deepEqual(
      now.filter((line) => then.includes(line)),
      then,
    );
  });
}
