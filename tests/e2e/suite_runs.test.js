// What the service knows of suite runs, through its API.
import assert from "node:assert/strict";
import test from "node:test";
import { querySqlite } from "../faults/databases.js";
import { connect } from "./support/clients.js";
import { psql, sqliteDatabase, startCloud, startPostgres } from "./support/cloud.js";
import { until } from "./support/programs.js";
import { startReceiver } from "./support/webhook.js";

const FINISHED = { finished_at: { seconds: 1800000000 } };
const result = (position, name, outcome, more) => ({
  position,
  name,
  outcome: `CASE_OUTCOME_${outcome}`,
  ...more,
});

for (const engine of ["SQLite", "PostgreSQL"]) {
  test(`suite runs on ${engine}`, async (t) => {
    const database = engine === "SQLite" ? sqliteDatabase() : await (await startPostgres(t))();
    const receiver = await startReceiver(t);
    const env = { ...receiver.env, WHYTAP_RETENTION_DAYS: "30", WHYTAP_LEASE_SECONDS: "3" };
    const cloud = await startCloud(t, { database, env });
    await Promise.all([cloud.createToken("submitter", "ci"), cloud.createToken("operator")]);
    const [ci, operator] = ["ci", "operator"].map((name) => connect(t, cloud, name));
    const put = (run_id, cases, more = FINISHED, client = ci) =>
      client.call("suites.PutSuiteRun", { run: { run_id, suite: "Shop", ...more }, cases });
    const cases = async (request) => (await ci.call("suites.ListCaseResults", request)).cases;
    const runIds = async (request) =>
      (await ci.call("suites.ListSuiteRuns", request)).runs.map((run) => run.run_id);

    await cloud.report({
      task_finished: { task_id: "c", status: "TASK_STATUS_FAILED", summary: "No Pay button" },
    });
    await put("one", [result(1, "Pay", "PASSED", { task_id: "a" }), result(2, "Find", "ERROR")]);
    await put("two", [
      result(1, "Pay", "PASSED", { task_id: "b", flaky: true, earlier_task_ids: ["b0"] }),
    ]);
    await put("other", [result(1, "Pay", "PASSED", { task_id: "x" })], {
      ...FINISHED,
      suite: "Bank",
    });
    const failure = result(1, "Pay", "FAILED", {
      task_id: "c",
      failed_step: 3,
      file: "shop.yaml",
      line: 12,
    });

    await t.test("a run may come in parts, and again, but only from its own token", async () => {
      await put("three", [failure], {});
      await assert.rejects(put("three", [], FINISHED, operator), /another run's/);
      const rest = [
        failure,
        result(2, "Find", "PASSED", { healed: true }),
        result(3, "Sort", "SKIPPED"),
      ];
      await put("three", rest);
      await put("three", [result(4, "Late", "PASSED")]);
      const counts = { passed: 1, failed: 1, errors: 0, skipped: 1, flaky: 0, healed: 1 };
      const sender = { project: "default", run_id: "three", suite: "Shop", submitted_by: "ci" };
      assert.deepEqual(await receiver.dataOf("suite.finished", "three"), {
        ...sender,
        fleet: false,
        interrupted: false,
        ...counts,
      });
      assert.deepEqual(
        (await cases({ run_id: "three" })).map(({ name }) => name),
        ["Pay", "Find", "Sort"],
      );
      await assert.rejects(
        put("bad", [result(1, "", "PASSED")]),
        /cases\[0\].name must be 1 to 512/,
      );
      await assert.rejects(ci.call("suites.GetSuiteRun", { run_id: "bad" }), /no suite run bad/);
    });

    await t.test("a case has its history, its failing step and its last pass", async () => {
      const [third, second, first] = await cases({ suite: "Shop", name: "Pay" });
      assert.deepEqual(
        [third.summary, third.failed_step, third.file, third.line, third.last_passed_task_id],
        ["No Pay button", 3, "shop.yaml", 12, "b"],
      );
      assert.deepEqual(
        [second.flaky, second.earlier_task_ids, second.last_passed_run_id],
        [true, ["b0"], "one"],
      );
      assert.equal(first.last_passed_run_id, "");
      const paged = [];
      let page = {};
      do {
        page = await ci.call("suites.ListCaseResults", {
          suite: "Shop",
          page_size: 2,
          page_token: page.next_page_token,
        });
        paged.push(...page.cases.map(({ run_id }) => run_id));
      } while (page.next_page_token);
      assert.deepEqual(paged, ["three", "three", "three", "two", "one", "one"]);
      assert.deepEqual(await runIds({ suite: "Shop" }), ["three", "two", "one"]);
      assert.deepEqual(await runIds({ newest_only: true }), ["three", "other"]);
    });

    await t.test(
      "deleting a task erases its summary, and runs are deleted by hand and by age",
      async () => {
        await operator.call("tasks.DeleteTask", { task_id: "c" });
        assert.equal((await cases({ run_id: "three" }))[0].summary, "");
        await operator.call("suites.DeleteSuiteRun", { run_id: "two" });
        await (engine === "SQLite" ? querySqlite : psql)(
          database,
          "UPDATE suite_run SET created_at = 1 WHERE run_id = 'one'",
        );
        await until(async () => (await runIds({ suite: "Shop" })).length === 1);
        assert.equal((await cases({ suite: "Shop" })).length, 3);
        const { events } = await operator.call("audit.ListAuditEvents", {
          action: "suite_run.delete",
        });
        assert.deepEqual(
          events.map(({ actor, subject }) => `${actor} ${subject}`),
          ["(service) one", "operator two"],
        );
        assert.equal(receiver.about("suite.finished", "three").length, 1);
      },
    );
  });
}
