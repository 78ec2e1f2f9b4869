// Projects, the submitter's role, the audit log and spend. isolation.test.js walks every method.
import assert from "node:assert/strict";
import test from "node:test";
import { querySqlite } from "../faults/databases.js";
import { connect } from "./support/clients.js";
import { psql, sqliteDatabase, startCloud, startPostgres } from "./support/cloud.js";
import { startCollector } from "./support/collector.js";
import { finish, startModel } from "./support/model.js";
import { assertExit, BIN, cloudService, launch, programEnv, until } from "./support/programs.js";

const HOLDERS = { rack: "host", ci: "submitter", nightly: "submitter", ada: "operator" };
const SKILL = { goal: "Open the cart", steps: [{ tool_name: "wait", arguments_json: "{}" }] };

const decision = (task_id, step_index, model, usage) => ({
  decision: {
    task_id,
    step_index,
    tool_name: "finish",
    user_prompt: "PROMPT",
    purpose: "Pay",
    model,
    usage,
  },
});

async function startShop(t, engine) {
  const database = engine === "SQLite" ? sqliteDatabase() : await (await startPostgres(t))();
  const model = await startModel(t, () => finish());
  const cloud = await startCloud(t, { database, env: model.env });
  const tokens = Object.entries(HOLDERS).map(([name, role]) =>
    cloud.createToken(role, name, "shop"),
  );
  await Promise.all([...tokens, cloud.createToken("operator")]);
  const callers = Object.keys(cloud.tokens).map((name) => [name, connect(t, cloud, name).call]);
  return {
    cloud,
    ...Object.fromEntries(callers),
    sql: (text) => (engine === "SQLite" ? querySqlite : psql)(database, text),
    command: async (line, code = 0) =>
      assertExit(await cloudService(line.split(" "), cloud.env), code),
  };
}

/** Oldest first. */
async function auditLog(operator, request = {}) {
  const { events } = await operator("audit.ListAuditEvents", request);
  return events.map(({ actor, action, subject }) => `${actor} ${action} ${subject}`).reverse();
}

for (const engine of ["SQLite", "PostgreSQL"]) {
  test(`teams on ${engine}`, async (t) => {
    const { cloud, rack, ci, nightly, ada, host, operator, sql, command } = await startShop(
      t,
      engine,
    );
    const device = { name: "phone" };

    await t.test("a submitter cancels its own tasks, and each act is logged once", async () => {
      const caller = await ci("insight.GetCaller", {});
      assert.deepEqual(
        [caller.project, caller.role, caller.queue_paused],
        ["shop", "submitter", false],
      );
      const order = { task_id: "first", goal: "GOAL" };
      await ci("tasks.SubmitTask", order);
      const { task } = await ci("tasks.SubmitTask", order);
      assert.deepEqual([task.project, task.submitted_by], ["shop", "ci"]);
      await assert.rejects(operator("tasks.SubmitTask", order), /ALREADY_EXISTS/);
      await assert.rejects(
        nightly("tasks.CancelTask", order),
        /PERMISSION_DENIED: nightly did not/,
      );
      await ci("tasks.CancelTask", order);
      await ci("tasks.CancelTask", order);
      await ada("tasks.DeleteTask", order);
      assert.deepEqual(await auditLog(ada, { subject: "first" }), [
        "ci task.submit first",
        "ci task.cancel first",
        "ada task.delete first",
      ]);
      assert.deepEqual(await auditLog(operator, { subject: "first" }), []);
    });

    await t.test("an act whose entry cannot be written does not happen", async () => {
      await ci("tasks.SubmitTask", { task_id: "kept", goal: "GOAL" });
      await sql("ALTER TABLE audit_event RENAME TO away");
      await assert.rejects(ci("tasks.SubmitTask", { task_id: "unlogged", goal: "GOAL" }));
      await assert.rejects(ci("tasks.CancelTask", { task_id: "kept" }));
      await assert.rejects(ada("tasks.DeleteTask", { task_id: "kept" }));
      await assert.rejects(ada("skills.PutSkill", { skill: SKILL }));
      for (const line of ["queue pause", "token revoke ada"])
        assert.notEqual((await cloudService(line.split(" "), cloud.env)).code, 0);
      await sql("ALTER TABLE away RENAME TO audit_event");
      const { tasks } = await ada("tasks.ListTasks", {});
      assert.deepEqual(
        tasks.map((task) => [task.task_id, task.status, task.waiting_reason]),
        [["kept", "TASK_STATUS_QUEUED", "no host is online"]],
      );
      assert.deepEqual((await ada("skills.ListSkills", {})).skills, []);
    });

    await t.test("two projects each have their own skill of one id", async () => {
      const { skill_id } = (await rack("skills.PutSkill", { skill: SKILL })).skill;
      await rack("skills.PutSkill", { skill: SKILL });
      assert.equal((await host("skills.PutSkill", { skill: SKILL })).skill.skill_id, skill_id);
      const { matches } = await ci("skills.SearchSkills", { query: SKILL.goal });
      assert.deepEqual(
        matches.map(({ skill }) => skill.record.author),
        ["rack"],
      );
      await ada("skills.SwitchSkill", { skill_id, active: false });
      await ada("skills.DeleteSkill", { skill_id });
      const { record } = (await operator("skills.GetSkill", { skill_id })).skill;
      assert.deepEqual([record.author, record.state], ["host", "SKILL_STATE_ACTIVE"]);
      assert.deepEqual(
        await auditLog(ada, { subject: skill_id }),
        ["rack skill.put", "ada skill.disable", "ada skill.delete"].map(
          (act) => `${act} ${skill_id}`,
        ),
      );
    });

    await t.test("a host can be removed once it is offline", async () => {
      await rack("host.Heartbeat", { host: { devices: [device] } });
      await assert.rejects(
        ada("tasks.RemoveHost", { name: "rack" }),
        /FAILED_PRECONDITION.*online/,
      );
      assert.equal((await ada("tasks.ListHosts", {})).hosts.length, 1);
      await sql("UPDATE host SET seen_at = 0");
      await ada("tasks.RemoveHost", { name: "rack" });
      await assert.rejects(ada("tasks.RemoveHost", { name: "rack" }), /NOT_FOUND/);
      assert.deepEqual(await auditLog(ada, { action: "host.remove" }), ["ada host.remove rack"]);
    });

    await t.test("spend is counted once, priced where there is a price, and kept", async () => {
      const { claim_id } = await rack("host.ClaimTask", { device });
      await rack("host.StartTask", { task_id: "kept", claim_id });
      const events = [
        decision("kept", 1, "big", {
          input_tokens: 1e6,
          cached_input_tokens: 5e5,
          output_tokens: 1e5,
        }),
        {
          model_miss: {
            task_id: "kept",
            step_index: 1,
            attempt: 1,
            reason: "none",
            model: "big",
            usage: { input_tokens: 1e6 },
          },
        },
        decision("local", 1, "small", { input_tokens: 900, output_tokens: 100 }),
      ];
      await cloud.report([...events, ...events], "rack");
      await ada("tasks.DeleteTask", { task_id: "kept" });
      await command("price set big --input 3 --output 15 --cached-input 0.30");
      const { rows, budget } = await ci("insight.GetSpend", {});
      assert.deepEqual(
        rows.map((row) => [
          row.submitter,
          row.model,
          Number(row.input_tokens),
          Number(row.output_tokens),
          row.cost,
        ]),
        [
          ["ci", "big", 2e6, 1e5, 1.5 * 3 + 0.15 + 1.5],
          ["rack", "small", 900, 100, undefined],
        ],
      );
      assert.equal(budget, null);
      assert.deepEqual((await operator("insight.GetSpend", {})).rows, []);
      assert.match(
        (await command("spend --project shop")).stdout,
        / 6\.15 +big\n.* unknown +small\n/,
      );
      assert.equal((await command("spend --json")).json.projects.shop.rows[1].cost, null);
      assert.match((await command("price list")).stdout, /3\.00 +0\.30 +15\.00 +big/);
      assert.match(
        (await command("price set big --input $3 --output 1,5", 2)).stderr,
        /--input must be a number/,
      );
    });

    await t.test("past its daily budget, a project's tasks wait and say why", async () => {
      await ci("tasks.SubmitTask", { task_id: "waits", goal: "GOAL" });
      await operator("tasks.SubmitTask", { task_id: "elsewhere", goal: "GOAL" });
      const reason = async () =>
        (await ci("tasks.GetTask", { task_id: "waits" })).task.waiting_reason;
      for (const limit of ["--daily-tokens 2101000", "--daily-cost 6.15"]) {
        await command(`budget set shop ${limit}`);
        assert.match(await reason(), /budget is spent/);
        assert.equal((await rack("host.ClaimTask", { device })).task, null);
      }
      assert.equal((await host("host.ClaimTask", { device })).task.task_id, "elsewhere");
      await command("budget set shop --daily-tokens 2101001 --daily-cost 6.16");
      assert.equal(await reason(), "no host is online");
      await command("budget set shop --daily-tokens 1");
      await sql("UPDATE spend SET day = day - 1");
      assert.equal((await rack("host.ClaimTask", { device })).task.task_id, "waits");
      assert.deepEqual((await ci("insight.GetSpend", { days: 1 })).rows, []);
      await command("budget remove shop");
      assert.match(
        (await command("budget set shpo --daily-tokens 1", 2)).stderr,
        /no token belongs/,
      );
    });

    await t.test("asking again is logged, and counted against the operator", async () => {
      await ada("insight.AskAgain", { task_id: "local", step_index: 1 });
      assert.deepEqual(await auditLog(ada, { subject: "local" }), ["ada task.ask_again local"]);
      const { rows } = await ada("insight.GetSpend", { days: 1 });
      assert.deepEqual(
        rows.map(({ submitter }) => submitter),
        ["ada"],
      );
    });

    await t.test(
      "an export keeps each task's project, or goes to the one that is named",
      async () => {
        const { stdout: input } = await command("export --project shop");
        const heads = (text) =>
          text
            .match(/^{"task":.*/gm)
            .map((line) => JSON.parse(line).task)
            .map((task) => `${task.task_id} ${task.project} ${task.submitted_by}`);
        assert.deepEqual(heads(input), ["local shop ", "waits shop ci"]);
        await command("export --project shop --task elsewhere", 2);
        for (const [flags, project] of [
          [[], "shop"],
          [["--project", "archive"], "archive"],
        ]) {
          const env = { WHYTAP_DATABASE: sqliteDatabase() };
          const options = { env: programEnv(env), input };
          assertExit(await launch(`${BIN}/cloud-service`, ["import", ...flags], options).ended, 0);
          const { stdout } = await cloudService(["export"], env);
          assert.deepEqual(heads(stdout), [`local ${project} `, `waits ${project} ci`]);
        }
      },
    );

    await t.test("search finds a project's own decisions by a word that both have", async () => {
      await cloud.report([decision("theirs", 1)]);
      const found = async (call) =>
        (await call("tasks.SearchDecisions", { query: "pay" })).decisions.map(
          (each) => each.task_id,
        );
      await until(async () => (await found(operator)).length > 0);
      assert.deepEqual([await found(operator), await found(ci)], [["theirs"], ["local"]]);
    });

    await t.test(
      "tokens, the queue and refusals are logged, with no secret or prompt",
      async () => {
        await command("queue pause");
        assert.ok((await ci("insight.GetCaller", {})).queue_paused);
        await command("token rotate nightly");
        await command("token revoke nightly");
        const isRefused = () =>
          nightly("insight.GetCaller", {}).then(
            () => false,
            () => true,
          );
        await until(isRefused);
        cloud.tokens.wrong = "whytap_wrong";
        const wrong = connect(t, cloud, "wrong").call;
        for (let attempt = 0; attempt < 20; attempt++) {
          await assert.rejects(wrong("tasks.ListTasks", {}), /UNAUTHENTICATED/);
          await assert.rejects(ci("tasks.DeleteTask", { task_id: "local" }), /PERMISSION_DENIED/);
          assert.ok(await isRefused());
        }
        assert.deepEqual((await auditLog(ada)).slice(-5), [
          "(command line) queue.pause queue",
          "(command line) token.rotate nightly",
          "(command line) token.revoke nightly",
          "nightly token.refuse InsightService/GetCaller",
          "ci token.refuse TaskService/DeleteTask",
        ]);
        assert.deepEqual((await auditLog(operator)).slice(-2), [
          "(command line) queue.pause queue",
          "(unknown) token.refuse TaskService/ListTasks",
        ]);

        const whole = (await ada("audit.ListAuditEvents", {})).events;
        const paged = [];
        for (let page_token; page_token !== ""; ) {
          const page = await ada("audit.ListAuditEvents", { page_size: 7, page_token });
          paged.push(...page.events);
          page_token = page.next_page_token;
        }
        assert.deepEqual(paged, whole);
        assert.doesNotMatch(JSON.stringify(whole), /GOAL|PROMPT|whytap_/);
      },
    );
  });
}

test("only the listed projects are traced, and each span names its project", async (t) => {
  const collector = await startCollector(t);
  const env = { ...collector.env, WHYTAP_TRACE_PROJECTS: "shopping, lab" };
  const cloud = await startCloud(t, { env });
  for (const project of ["shop", "default", "lab"]) {
    await cloud.createToken("host", `${project}-rack`, project);
    const end = { task_finished: { task_id: project, status: "TASK_STATUS_FAILED" } };
    await cloud.report([decision(project, 1), end], `${project}-rack`);
  }
  await collector.trace("lab");
  const projects = collector.spans.map(({ attributes }) => attributes["whytap.project"]);
  assert.deepEqual(new Set(projects), new Set(["lab"]));
});
