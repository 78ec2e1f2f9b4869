// The command lines: bad input, and the commands other than `run`.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { sqliteDatabase, startCloud } from "./support/cloud.js";
import { closedAddress } from "./support/http.js";
import { finish, startModel } from "./support/model.js";
import { startPhone } from "./support/phone.js";
import { assertExit, cloudService, file, folder, hostAgent, ROOT } from "./support/programs.js";

test("a wrong flag, setting or file exits 2, names it, and starts nothing", async (t) => {
  const [phone, model] = await Promise.all([startPhone(t), startModel(t, finish)]);
  const broken = file("broken.json", '{\n  "platformName": "Android",\n}');
  for (const [args, env, message] of [
    [["--token=canary"], {}, /Unknown option --token /],
    [["--max-steps", "0"], {}, /--max-steps must be a whole number/],
    [["--max-steps"], {}, /--max-steps/],
    [["--task-id", "a b"], {}, /--task-id must be/],
    [["--appium", "localhost:4723"], {}, /--appium must be a URL/],
    [["--appium", "http://me:canary@127.0.0.1:1"], {}, /WHYTAP_APPIUM_FILE/],
    [["--cloud", "http://127.0.0.1:1"], {}, /--cloud must be HOST:PORT/],
    [["--cloud", "127.0.0.1:1"], {}, /WHYTAP_TOKEN/],
    [["--capabilities", broken], {}, /broken\.json: line 3/],
    [["--capabilities", "none.json"], {}, /cannot read none\.json/],
    [["--allow", "a.test", "--app", "https://b.test"], {}, /--app is not among/],
    [["--report-decisions"], {}, /needs --cloud/],
    [["second", "goal"], {}, /put it in quotes/],
    [[], { AI_PLANNER_TRANSPORT: "cloud" }, /AI_PLANNER_TRANSPORT is cloud, but no cloud/],
    [[], { AI_PLANNER_PROVIDER: "other" }, /AI_PLANNER_PROVIDER must be one of/],
    [[], { AI_PLANNER_THINKING_BUDGET_TOKENS: "x" }, /AI_PLANNER_THINKING_BUDGET_TOKENS/],
    [[], { OPENAI_API_KEY: "", OPENAI_BASE_URL: "" }, /ANTHROPIC_API_KEY/],
  ]) {
    const result = await hostAgent(["run", "Go", ...phone.flags, ...args], {
      ...model.env,
      ...env,
    });
    assert.doesNotMatch(assertExit(result, 2, message).stderr, /canary/);
  }
  for (const [goal, message] of [
    [" ", /the goal is empty/],
    ["x".repeat(20_000), /longer than/],
    ["Type {{secret:PIN}}", /WHYTAP_SECRET_PIN is not set/],
  ]) {
    assertExit(await hostAgent(["run", goal, ...phone.flags], model.env), 2, message);
  }
  assertExit(await hostAgent(["dance"]), 2, /"dance" is not a command/);
  assertExit(await hostAgent(["show", "nothing"]), 2, /no task nothing/);
  assert.deepEqual([phone.requests, model.requests], [[], []]);
});

test("an Appium or a model that is not there exits 3, and says which and what to try", async (t) => {
  const [phone, model] = await Promise.all([startPhone(t), startModel(t, finish)]);
  const nowhere = `http://${await closedAddress()}`;
  const args = ["run", "Go", ...phone.flags, "--json"];
  const { json } = assertExit(
    await hostAgent([...args, "--appium", nowhere], model.env),
    3,
    /Appium at .*--appium/,
  );
  assert.equal(json.status, "error");
  assertExit(await hostAgent(args, { OPENAI_BASE_URL: nowhere }), 3, /model.*OPENAI_BASE_URL/);
  assert.equal(phone.count(/^DELETE/), 1);
});

test("screen prints a live or a saved screen exactly as the model gets it", async (t) => {
  const [phone, model] = await Promise.all([startPhone(t), startModel(t, () => finish())]);
  await hostAgent(["run", "Go", ...phone.flags], model.env);
  const saved = file(
    "saved.xml",
    (await (await fetch(`${phone.url}/session/s1/source`)).json()).value,
  );
  for (const flags of [phone.flags, ["--source", saved]]) {
    assert.equal(
      assertExit(await hostAgent(["screen", ...flags]), 0).stdout,
      model.requests[0].screen,
    );
  }
  const { json } = await hostAgent(["screen", "--source", saved, "--json"]);
  const button = { id: 2, role: "button", label: "More", value: null, state: [], test_id: null };
  assert.deepEqual(json.elements[1], { ...button, x: 0, y: 100, width: 1000, height: 100 });
  assertExit(
    await hostAgent(["screen", "--source", file("cut.xml", "<hierarchy>\n<a")]),
    2,
    /cut\.xml.*line 2/,
  );
});

test("doctor passes a sound setup, and says how to fix each broken part", async (t) => {
  const [phone, model] = await Promise.all([startPhone(t), startModel(t, () => finish())]);
  const cloud = await startCloud(t, { env: model.env });
  const sound = assertExit(await hostAgent(["doctor", ...phone.flags], cloud.hostEnv), 0);
  assert.match(sound.stdout, /^(ok .*\n){6}ok +model +scripted .*through the cloud\n$/);

  const args = ["doctor", "--json", ...phone.flags, "--appium", `http://${await closedAddress()}`];
  const { json } = assertExit(
    await hostAgent(args, { ...cloud.hostEnv, WHYTAP_TOKEN: cloud.tokens.reader }),
    3,
  );
  assert.deepEqual(
    json.checks.map(({ name, ok, detail }) => [
      name,
      ok,
      /--appium|WHYTAP_TOKEN/.exec(detail)?.[0],
    ]),
    [
      ["journal", true, undefined],
      ["appium", false, "--appium"],
      ["device", false, "--appium"],
      ["cloud", false, "WHYTAP_TOKEN"],
      ["model", false, "WHYTAP_TOKEN"],
    ],
  );
});

test("token create prints only the token, which the private database does not hold", async () => {
  const env = { HOME: folder() };
  const { stdout } = await cloudService(["token", "create", "--role", "host", "--name", "a"], env);
  assert.match(stdout, /^whytap_[0-9a-f]{64}\n$/);
  const database = join(env.HOME, ".local/share/whytap/cloud.db");
  assert.equal(statSync(database).mode & 0o77, 0);
  assert.ok(!readFileSync(database, "latin1").includes(stdout.slice(7, 30)));
  const { json } = await cloudService(["token", "list", "--json"], env);
  assert.deepEqual(
    json.tokens.map((token) => [token.name, token.role, token.revoked_at]),
    [["a", "host", null]],
  );
});

test("cloud-service names what is wrong, and never a password", async (t) => {
  const cloud = await startCloud(t);
  const nowhere = await closedAddress();
  for (const [args, WHYTAP_DATABASE, code, message] of [
    [
      ["token", "create", "--role", "root", "--name", "a"],
      sqliteDatabase(),
      2,
      /--role must be one of/,
    ],
    [["token", "create", "--role", "host"], sqliteDatabase(), 2, /--name is required/],
    [
      ["token", "create", "--role", "host", "--name", "host"],
      cloud.env.WHYTAP_DATABASE,
      2,
      /exists/,
    ],
    [["token", "revoke", "nobody"], sqliteDatabase(), 2, /no active token/],
    [["migrate", "--to", "99"], sqliteDatabase(), 2, /--to: there is no migration 99/],
    [
      ["migrate", "--database", `postgresql://u:canary@${nowhere}/d`],
      "",
      2,
      /WHYTAP_DATABASE_FILE/,
    ],
    [["migrate"], "mysql://u:canary@127.0.0.1/d", 2, /WHYTAP_DATABASE must be/],
    [["migrate"], "postgresql://u:x@canary@127.0.0.1/d", 2, /percent-encoded/],
    [["migrate"], `postgresql://u:canary@${nowhere}/d`, 3, /Connection refused/],
    [["migrate"], file("notes.txt", "These words are not a database at all."), 3, /not a database/],
    [["serve", "--listen", cloud.address], sqliteDatabase(), 3, /--listen: cannot listen/],
  ]) {
    const result = assertExit(await cloudService(args, { WHYTAP_DATABASE }), code, message);
    assert.doesNotMatch(result.stderr, /canary/);
  }
});

test("every command has help, and the docs name every flag and variable in it", async () => {
  const docs = readdirSync(join(ROOT, "docs"))
    .filter((page) => page.endsWith(".md"))
    .map((page) => readFileSync(join(ROOT, "docs", page)))
    .join();
  for (const program of [hostAgent, cloudService]) {
    const commands = (await program(["--help"])).stdout.match(/(?<=^ {2})[a-z]+( [a-z]+)?/gm);
    assert.ok(commands.length >= 5);
    for (const command of commands) {
      const { stdout } = assertExit(await program([...command.split(" "), "--help"]), 0);
      for (const name of stdout.match(/--[a-z-]+|\b[A-Z]+_[A-Z_]+(?<!_FILE)\b/g)) {
        assert.ok(docs.includes(name), `${command}: ${name}`);
      }
    }
  }
});
