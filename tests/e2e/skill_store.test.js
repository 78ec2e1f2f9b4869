// SkillService, on both engines, with a scripted embedding endpoint.
import assert from "node:assert/strict";
import test from "node:test";
import { connect } from "./support/clients.js";
import { sqliteDatabase, startCloud, startPostgres } from "./support/cloud.js";
import { startScriptedEmbeddings } from "./support/embeddings.js";
import { assertExit, cloudService, until } from "./support/programs.js";

const ENGINES = { SQLite: sqliteDatabase, PostgreSQL: await startPostgres(test) };

const skillOf = (skill_id, goal, more) => ({
  skill_id,
  goal,
  steps: [{ tool_name: "tap" }],
  ...more,
});
const worded = (skill_id, wording, more) =>
  skillOf(skill_id, wording.replace(/\{\{\w+\}\}/g, "x"), {
    wording,
    parameters: [...wording.matchAll(/\{\{(\w+)\}\}/g)].map(([, name]) => ({ name, example: "x" })),
    ...more,
  });

function client(t, cloud, holder) {
  const { call } = connect(t, cloud, holder);
  const ask = (method, request) => call(`skills.${method}`, request);
  const search = (query, more) => ask("SearchSkills", { query, ...more });
  return {
    ask,
    search,
    put: async (skill) => (await ask("PutSkill", { skill })).skill,
    ids: async (...args) => (await search(...args)).matches.map(({ skill }) => skill.skill_id),
  };
}

async function start(t, newDatabase, env) {
  const cloud = await startCloud(t, { database: await newDatabase(), env });
  await cloud.createToken("operator");
  return { cloud, host: client(t, cloud, "host"), operator: client(t, cloud, "operator") };
}

for (const [engine, newDatabase] of Object.entries(ENGINES)) {
  test(`${engine}: versions, replays and who may bring a skill back`, async (t) => {
    const { host, operator } = await start(t, newDatabase);
    const variant = (purpose, record) =>
      skillOf("k", "Order a pizza", { steps: [{ tool_name: "tap", purpose }], record });
    const get = (version) => host.ask("GetSkill", { skill_id: "k", version });
    const state = async () => (await get()).skill.record.state.replace("SKILL_STATE_", "");
    let tasks = 0;
    const replay = (version, failure, task_id = `t${++tasks}`) =>
      host.ask("RecordReplay", { skill_id: "k", version, task_id, failure });

    const claims = { origin: "SKILL_ORIGIN_LEARNED", task_id: "t", trusted: true, author: "ada" };
    const { record } = await host.put(variant("first", claims));
    assert.deepEqual(
      [record.version, record.origin, record.task_id, record.trusted, record.author],
      [1, claims.origin, "t", false, "host"],
    );
    assert.deepEqual((await host.put(variant("first"))).record, record);
    await Promise.all([1, 2, 3].map(() => replay(1, undefined, "once")));
    assert.equal((await host.put(variant("repaired"))).record.version, 2);
    assert.deepEqual(await host.ids("repaired"), ["k"]);

    await replay(2, "no such button");
    const { skill, versions, current_version } = await get();
    assert.deepEqual([current_version, skill.steps[0].purpose], [1, "first"]);
    assert.deepEqual(
      versions.map((each) => [
        each.trusted,
        each.clean_replays,
        each.failed_replays,
        each.last_failure,
      ]),
      [
        [false, 0, 1, "no such button"],
        [true, 1, 0, undefined],
      ],
    );
    assert.deepEqual([await host.ids("repaired"), await host.ids("first")], [[], ["k"]]);
    assert.equal((await get(2)).skill.steps[0].purpose, "repaired");

    for (const failure of ["", undefined, "a", "b"]) await replay(1, failure);
    await host.put(variant("third", { origin: "SKILL_ORIGIN_WRITTEN" }));
    assert.equal(await state(), "ACTIVE");
    await replay(1, "late, from a host that began before the third was stored");
    await replay(3, "c");
    assert.equal(await state(), "ACTIVE");
    for (const failure of ["d", "e", "f"]) await replay(1, failure);
    await host.put(variant("fourth", { origin: "SKILL_ORIGIN_WRITTEN", state: 1 }));
    await replay(4);
    assert.equal(await state(), "SET_ASIDE");
    assert.deepEqual(await host.ids("Order a pizza"), []);
    assert.deepEqual(await host.ids("Order a pizza", { include_inactive: true }), ["k"]);

    assert.equal((await operator.put(variant("fourth"))).record.version, 4);
    await replay(4, "d");
    assert.deepEqual(await host.ids("Order a pizza"), ["k"]);
    await operator.ask("SwitchSkill", { skill_id: "k", active: false });
    for (const holder of [host, operator]) await holder.put(variant("fifth"));
    assert.deepEqual([await state(), await host.ids("Order a pizza")], ["DISABLED", []]);
    await operator.ask("SwitchSkill", { skill_id: "k", active: true });
    assert.deepEqual(await host.ids("Order a pizza"), ["k"]);

    const current = (await get()).current_version;
    await host.put(variant("other words", { origin: "SKILL_ORIGIN_LEARNED" }));
    assert.equal((await get()).current_version, current);

    const judged = skillOf("k", "Order a pizza", { steps: [{ tool_name: "tap", judged: true }] });
    const newer = (await operator.put(judged)).record.version;
    await host.put(variant("from an older host", { origin: "SKILL_ORIGIN_LEARNED" }));
    assert.equal((await get()).current_version, newer);
    const search = { platform: "PLATFORM_WEB" };
    assert.deepEqual(await host.ids("Order a pizza", search), []);
    assert.deepEqual(await host.ids("Order a pizza", { ...search, newest_format: 2 }), ["k"]);

    await assert.rejects(replay(9), /NOT_FOUND.*version 9/);
    await operator.ask("DeleteSkill", { skill_id: "k" });
    for (const method of ["GetSkill", "DeleteSkill", "SwitchSkill"])
      await assert.rejects(operator.ask(method, { skill_id: "k" }), /NOT_FOUND.*no skill k/);
    await host.put(variant("anew"));
    await replay(1, undefined, "once");
    assert.deepEqual(
      (await get()).versions.map((each) => each.clean_replays),
      [1],
    );
  });

  test(`${engine}: the same wording comes first, within the app and platform`, async (t) => {
    const { cloud, host, operator } = await start(t, newDatabase);
    const replica = client(t, await cloud.replicate(t), "reader");
    const goal = "Add eggs to the shopping list";
    const near = Array.from({ length: 40 }, (_, i) => skillOf(`near${i}`, `${goal} ${i} times`));
    await Promise.all(near.map(host.put));
    assert.equal((await replica.ids(goal)).length, 10);

    await host.put(worded("loose", "Add {{item}} to the {{name}} list", { app: "todo" }));
    await host.put(worded("tight", "Add {{item}} to the shopping list", { platform: 1 }));
    const { matches, words_only } = await replica.search(goal, { limit: 3 });
    assert.deepEqual(
      matches.map(({ skill, same_wording }) => [skill.skill_id, same_wording]),
      [
        ["tight", true],
        ["loose", true],
        ["near0", false],
      ],
    );
    assert.match(words_only, /AI_EMBEDDING_BASE_URL/);
    const first = async (more) => (await replica.ids(goal, { limit: 1, ...more }))[0];
    assert.equal(await first({ platform: "PLATFORM_ANDROID", app: "mail" }), "tight");
    assert.equal(await first({ platform: "PLATFORM_IOS", app: "todo" }), "loose");
    assert.equal(await first({ platform: "PLATFORM_IOS", app: "mail" }), "near0");
    await operator.ask("DeleteSkill", { skill_id: "tight" });
    assert.equal(await first(), "loose");

    await host.put(skillOf("japanese", "ダークテーマをオンにする"));
    assert.deepEqual(await replica.ids("テーマ"), ["japanese"]);
  });

  test(`${engine}: a skill's tasks are listed from either side, and a search has pages`, async (t) => {
    const { host, operator } = await start(t, newDatabase);
    const put = (skill_id, purpose, origin, task_id) => {
      const record = { origin: `SKILL_ORIGIN_${origin}`, task_id };
      return host.put(skillOf(skill_id, "Order", { steps: [{ tool_name: purpose }], record }));
    };
    const replay = (task_id, failure) =>
      host.ask("RecordReplay", { skill_id: "a", version: 1, task_id, failure });
    await put("a", "tap", "LEARNED", "lesson");
    await put("b", "tap", "LEARNED", "elsewhere");
    await put("c", "tap", "WRITTEN");
    await replay("clean");
    await replay("repair", "no such button");
    await put("a", "long_press", "REPAIRED", "repair");

    const list = async (request) =>
      (await operator.ask("ListSkillTasks", request)).skill_tasks
        .map((it) => [it.task_id, it.kind.split("_").at(-1), it.version, it.failure].join())
        .sort();
    const ofRepair = ["repair,FAILED,1,no such button", "repair,REPAIRED,2,"];
    assert.deepEqual(await list({ task_id: "repair" }), ofRepair);
    assert.deepEqual(await list({ skill_id: "a" }), [
      "clean,REPLAYED,1,",
      "lesson,TAUGHT,1,",
      ...ofRepair,
    ]);
    assert.deepEqual(await list({ skill_id: "c" }), []);
    await assert.rejects(list({}), /skill_id or task_id is required/);

    const { next_offset: offset } = await host.search("order", { limit: 2 });
    const last = await host.search("order", { limit: 2, offset });
    assert.deepEqual([offset, last.matches[0].skill.skill_id, last.next_offset], [2, "c", 0]);
  });

  test(`${engine}: lists and matches come in replies that clients accept`, async (t) => {
    const { host } = await start(t, newDatabase);
    const steps = [{ tool_name: "tap", arguments_json: `{"a":"${"x".repeat(250_000)}"}` }];
    const ids = Array.from({ length: 20 }, (_, i) => `k${i}`);
    for (const id of ids) await host.put(skillOf(id, `Large ${id}`, { steps }));
    for (const page_size of [0, 10]) {
      const first = await host.ask("ListSkills", { page_size });
      const rest = await host.ask("ListSkills", { page_size, page_token: first.next_page_token });
      const listed = [...first.skills, ...rest.skills].map((skill) => skill.skill_id);
      assert.deepEqual([listed.reverse(), rest.next_page_token], [ids, ""]);
    }
    assert.equal((await host.ids("large", { limit: 1000 })).length, 13);
  });

  test(`${engine}: skills are embedded at once, after an outage, and for a new model`, async (t) => {
    const endpoint = await startScriptedEmbeddings(t);
    const { cloud, host } = await start(t, newDatabase, endpoint.env);
    const best = async (query, asker = host) => {
      const { matches, words_only } = await asker.search(query);
      return !words_only && matches[0]?.score > 0.3 && matches[0].skill.skill_id;
    };
    await host.put(skillOf("dark", "Dark theme"));
    assert.equal(await best("night look"), "dark");
    const [{ path, headers }] = endpoint.requests;
    const key = endpoint.env.AI_EMBEDDING_API_KEY;
    assert.deepEqual([path, headers.authorization], ["/v1/embeddings", `Bearer ${key}`]);

    endpoint.override = () => ({ status: 401, json: { error: { message: `bad key ${key}` } } });
    await host.put(skillOf("pizza", "Order pizza"));
    const byWords = await host.search("pizza");
    assert.equal(byWords.matches[0].skill.skill_id, "pizza");
    assert.match(byWords.words_only, /HTTP 401: bad key \[redacted\]/);
    await until(() => /cannot embed skills yet.*\[redacted\]/.test(cloud.running.stderr));
    endpoint.override = undefined;
    await until(async () => (await best("buy supper")) === "pizza");

    await host.put(skillOf("pizza", "Order flowers"));
    assert.equal(await best("supper"), false);

    cloud.env.AI_EMBEDDING_MODEL = "newer";
    const newer = client(t, await cloud.replicate(t), "reader");
    await until(async () => (await best("night look", newer)) === "dark");
    assert.equal(await best("night look"), "dark");
  });
}

test("an endpoint that hangs or talks nonsense costs only the search by meaning", async (t) => {
  const endpoint = await startScriptedEmbeddings(t);
  const { host } = await start(t, sqliteDatabase, endpoint.env);
  await host.put(worded("add", "Add {{item}}"));
  const nonsense = [
    { bytes: "<html>" },
    { json: { data: [] } },
    { json: { data: [{ embedding: [0, 0] }] } },
    { json: { data: [{ embedding: ["1"] }] } },
    { json: { data: [{ index: -1, embedding: [1] }] } },
    { json: { data: [{ embedding: [1e308, -1e-308] }] } },
    { drop: true },
    new Promise(() => {}),
  ];
  for (const reply of nonsense) {
    endpoint.override = () => reply;
    const { matches, words_only } = await host.search("Add eggs");
    assert.ok(matches[0].same_wording && words_only, JSON.stringify(reply));
  }
  assert.equal((await host.put(skillOf("late", "Put while it hangs"))).record.version, 1);
});

test("a text that the endpoint refuses holds up no other skill", async (t) => {
  const endpoint = await startScriptedEmbeddings(t);
  const { cloud, host } = await start(t, sqliteDatabase);
  await host.put(skillOf("banned", "A banned text"));
  await host.put(skillOf("long", `Dark theme ${"dark ".repeat(100)}`));
  await host.put(skillOf("pizza", "Order pizza"));
  const isRefused = (text) => text.length > 300 || text.includes("banned");
  endpoint.override = ({ body }) => body.input.some(isRefused) && { status: 400, json: {} };
  Object.assign(cloud.env, endpoint.env);
  const replica = client(t, await cloud.replicate(t), "reader");
  await until(async () => (await replica.ids("night"))[0] === "long");
  assert.equal((await replica.ids("supper"))[0], "pizza");
  assert.equal((await replica.ids("text"))[0], "banned");
});

test("bad requests and settings are refused by name", async (t) => {
  const { host } = await start(t, sqliteDatabase);
  for (const [method, request, words] of [
    ["PutSkill", {}, "skill is required"],
    ["PutSkill", { skill: { goal: "No steps" } }, "at least one step"],
    ["PutSkill", { skill: skillOf("k", "g", { record: { origin: 9 } }) }, "record.origin"],
    ["PutSkill", { skill: skillOf("k", "g", { record: { task_id: "a b" } }) }, "record.task_id"],
    ["SearchSkills", { query: " " }, "query"],
    ["SearchSkills", { query: "a", limit: -1 }, "limit"],
    ["SearchSkills", { query: "a", platform: 9 }, "platform"],
    ["ListSkills", { page_token: "skills-from-x" }, "page_token"],
    ["GetSkill", {}, "skill_id"],
    ["RecordReplay", { skill_id: "k", task_id: "t" }, "version"],
    ["RecordReplay", { skill_id: "k", version: 1 }, "task_id"],
  ])
    await assert.rejects(host.ask(method, request), new RegExp(`INVALID_ARGUMENT: .*${words}`));
  const half = await cloudService(["serve", "--listen", "127.0.0.1:0"], {
    AI_EMBEDDING_MODEL: "m",
  });
  assertExit(half, 2, /need AI_EMBEDDING_BASE_URL/);
});
