// A short fault campaign, and the checker that judges it. bench/faults.js is the long one.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { countApproved } from "../faults/approvals.js";
import { check, countReplayed } from "../faults/check.js";
import { FAULTS, faultsFor } from "../faults/faults.js";
import { judgeGrowth } from "../faults/growth.js";
import { MIGRATION_FAULT } from "../faults/migration.js";
import { engineOf, runRound } from "../faults/round.js";
import { assertExit, launch, ROOT } from "./support/programs.js";

const broken = (findings) => Object.keys(findings).filter((name) => findings[name].length > 0);

test("every kind of fault strikes, and no promise is broken", async (t) => {
  const rounds = await Promise.all(
    [1, 3].map((seed) =>
      runRound({ seed, faults: faultsFor(engineOf(seed)).length, longestOutageMs: 3000 }),
    ),
  );
  for (const { findings, struck } of rounds) {
    assert.deepEqual(
      broken(findings).map((name) => `${name}: ${findings[name][0]}`),
      [],
    );
    assert.ok(struck.includes(MIGRATION_FAULT));
  }
  assert.equal(new Set(rounds.flatMap(({ struck }) => struck)).size, FAULTS.length + 1);
  assert.ok(rounds.some(({ stored }) => countReplayed(stored) > 0));

  await t.test("the checker notices each way of spoiling that evidence", () => {
    const { seen, stored } = rounds[0];
    const acted = stored.decision.find((row) =>
      seen.actions.includes(JSON.parse(row.arguments_json).app),
    );
    const others = stored.decision.filter((row) => row !== acted);
    const after = (moreSeen, moreStored) =>
      broken(check({ ...seen, ...moreSeen }, { ...stored, ...moreStored }));
    const [LOST, BARE] = ["acknowledged records lost", "device actions without a decision"];

    assert.deepEqual(after({}, { decision: others }), [LOST, BARE]);
    assert.deepEqual(after({}, { decision: [...others, { ...acted, rationale: null }] }), [LOST]);
    assert.deepEqual(after({}, { step_result: stored.step_result.slice(1) }), [LOST]);
    assert.deepEqual(after({ submitted: ["never-stored"] }), [LOST]);
    assert.ok(after({ discarded: [] }).includes(LOST));
    assert.deepEqual(after({}, { decision: [...stored.decision, { ...acted, step_index: 99 }] }), [
      "records stored twice",
    ]);
    const UNAPPROVED = "held actions without an approval";
    assert.ok(countApproved(seen, stored) > 0);
    const changed = (change) => ({ answers: seen.answers.map((each) => ({ ...each, ...change })) });
    assert.deepEqual(after(changed({ approve: false })), [UNAPPROVED]);
    assert.deepEqual(after(changed({ actionsBefore: seen.actions.length })), [UNAPPROVED]);
    assert.deepEqual(after({}, { approved_steps: [] }), [UNAPPROVED]);
    assert.deepEqual(after({ actions: [...seen.actions, "act.n0"] }), [BARE]);
    assert.deepEqual(after({ actions: [...seen.actions, seen.actions[0]] }), ["actions repeated"]);
  });
});

test("the defects that tests/faults/plant plants still fit the code", async () => {
  const defects = join(ROOT, "tests/faults/defects");
  for (const name of readdirSync(defects)) {
    const args = ["--dry-run", "--force", "-p0", "-d", ROOT, "-i", join(defects, name)];
    assertExit(await launch("patch", args, { input: "" }).ended, 0);
  }
});

test("the soak's verdict passes a warm-up and spikes, and fails a slow leak", () => {
  const isFlat = (at) => judgeGrowth(Array.from({ length: 240 }, (_, index) => at(index))).flat;
  assert.ok(isFlat((index) => Math.min(index, 50) * 100 + (index % 9 ? 0 : 5000)));
  assert.ok(!isFlat((index) => 10_000 + index * 10));
  assert.ok(!isFlat((index) => 12 + Math.floor(index / 30)));
});
