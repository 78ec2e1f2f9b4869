// `host-agent run` with a scripted phone and a scripted model: steps, limits and faults.
import assert from "node:assert/strict";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { act, finish, inTurn, startModel, tap, type } from "./support/model.js";
import { refusal, startPhone } from "./support/phone.js";
import { assertExit, folder, hostAgent, start, until } from "./support/programs.js";

const MORE = 2;

async function run(t, script, { phone: overrides, args = [], env, provider } = {}) {
  const [phone, model] = await Promise.all([
    startPhone(t, overrides),
    startModel(t, script, provider),
  ]);
  const state = ["--state-dir", folder(), "--json"];
  const result = await hostAgent(["run", "Count up", ...phone.flags, ...state, ...args], {
    ...model.env,
    ...env,
  });
  const show = () => hostAgent(["show", result.json.task_id, ...state]);
  return { ...result, steps: result.json?.steps, phone, model, show };
}

const pick = (objects, ...keys) => objects.map((object) => keys.map((key) => object[key]));

for (const provider of ["openai", "anthropic"]) {
  test(`${provider}: a step carries rationale, thinking, purpose and expected outcome`, async (t) => {
    const first = tap(MORE, { purpose: "canary why", expected_outcome: "canary what" });
    const result = await run(t, inTurn({ ...first, text: "So.", thinking: "Hm." }, finish()), {
      provider,
    });
    assertExit(result, 0);
    assert.deepEqual(
      pick(result.steps, "arguments", "rationale", "thinking", "purpose", "expected_outcome"),
      [
        [{ element: MORE }, "So.", "Hm.", "canary why", "canary what"],
        [{ success: true, summary: "It is done." }, null, null, null, null],
      ],
    );
    assert.deepEqual((await result.show()).json.steps, result.steps);
    assert.deepEqual(result.phone.taps, ["More"]);
    assert.ok(!result.phone.requests.some(({ raw }) => raw.includes("canary")), "m7");
    assert.equal(result.phone.count(/^DELETE/), 1);
  });
}

test("the prompt has the history, the last expectation and the change, but no old screen", async (t) => {
  const script = inTurn({ ...tap(MORE, { expected_outcome: "It says 1" }), text: "Go." }, finish());
  const { model, steps } = await run(t, script);
  const { history, prompt, system } = model.requests[1];
  const action = 'tap {"element":2} on button "More"';
  assert.deepEqual(history, [{ page: steps[0].page, rationale: "Go.", action, success: true }]);
  assert.match(prompt, /expected: "It says 1"\n.*New or changed elements: 1\./);
  assert.equal(prompt.match(/"Less"/g).length, 1);
  assert.match(system, /one or two sentences/, "m6");
});

test("each expected outcome gets a verdict, from the model or else from the host", async (t) => {
  const script = inTurn(
    tap(MORE),
    tap(MORE, { previous_outcome: "not_met" }),
    tap(9),
    tap(MORE, { previous_outcome: "met" }),
    finish({ previous_outcome: "met", answer: "3" }),
  );
  const { steps, json } = await run(t, script);
  assert.deepEqual(pick(steps, "success", "screen_changed", "outcome", "judge"), [
    [true, true, "not_met", "model"],
    [true, true, "unknown", "host"],
    [false, false, "not_met", "host"],
    [true, true, "met", "model"],
    [true, false, null, null],
  ]);
  assert.deepEqual(
    [steps[1].arguments, json.answer, json.model_calls],
    [{ element: MORE }, "3", 5],
  );
});

test("an unknown tool, a missing purpose or an absent element never reaches the device", async (t) => {
  const script = inTurn(
    act("format_disk"),
    tap(99),
    tap(MORE, { purpose: undefined }),
    tap(0),
    type(MORE, "into a button"),
    finish({ success: false, summary: "I give up." }),
  );
  const { phone, model, steps, json, ...result } = await run(t, script);
  assertExit(result, 1);
  assert.equal(phone.count(/actions|value/), 0);
  assert.deepEqual([json.status, json.summary, json.model_calls], ["failed", "I give up.", 6]);
  assert.deepEqual(
    steps.map((step) => step.success),
    [false, false, false, true],
  );
  assert.match(model.requests[2].prompt, /element 99 is not on the screen/);
  assert.match(steps[2].error, /element 2 takes no text; this screen has no field/);
});

test("prose is asked about once more with a forced call, and is never taken for done", async (t) => {
  const prose = { text: 'I will press it. <box>{"action":"tap","id":2}</box>' };
  const result = await run(t, () => prose);
  assertExit(result, 3, /tool/);
  assert.deepEqual(
    result.model.requests.map(({ body }) => body.tool_choice),
    ["auto", "required"],
  );
  assert.deepEqual([result.json.status, result.json.model_calls, result.steps], ["error", 2, []]);
});

test("a decision is in the journal before its action reaches the device", async (t) => {
  const state = ["--state-dir", folder(), "--json"];
  let journalled;
  const phone = await startPhone(t, {
    async intercept({ path }) {
      if (path.endsWith("/actions")) journalled = await hostAgent(["show", "t", ...state]);
    },
  });
  const model = await startModel(t, inTurn(tap(MORE), finish()));
  assertExit(
    await hostAgent(["run", "Go", "--task-id", "t", ...phone.flags, ...state], model.env),
    0,
  );
  assert.deepEqual(pick(journalled.json.steps, "action", "success"), [["tap", null]]);
});

test("an action whose reply is lost is not sent again, and the model is told", async (t) => {
  function intercept(request, answer) {
    if (!request.path.endsWith("/actions")) return undefined;
    answer(request);
    return { drop: true };
  }
  const script = inTurn(tap(MORE), finish({ previous_outcome: "met" }));
  const { phone, model, steps } = await run(t, script, { phone: { intercept } });
  assert.deepEqual(phone.taps, ["More"]);
  assert.match(model.requests[1].prompt, /unknown whether the action happened.*"Count 1"/s);
  assert.equal(steps[0].outcome, "met");
});

test("a read that fails or is cut off is tried again", async (t) => {
  const faults = [
    { drop: true },
    refusal(500, "unknown error"),
    { json: { value: "<hierarchy><no" } },
  ];
  const intercept = ({ path }) => (path.endsWith("/source") ? faults.shift() : undefined);
  assertExit(await run(t, inTurn(tap(MORE), finish()), { phone: { intercept } }), 0);
  assert.deepEqual(faults, []);
});

test("a lost session ends the task with its cause", async (t) => {
  let gone = false;
  const intercept = () => (gone ? refusal(404, "invalid session id") : undefined);
  const script = () => {
    gone = true;
    return tap(MORE);
  };
  const result = await run(t, script, { phone: { intercept } });
  assertExit(result, 3, /ended the session.*newCommandTimeout/);
  assert.deepEqual([result.json.status, result.steps.length], ["error", 1]);
});

test("the next step waits for an app that answers late, and reads no more than it needs", async (t) => {
  let readsToGo = -1;
  const phone = await startPhone(t, {
    onTap() {
      readsToGo = 4;
    },
    intercept({ path }) {
      if (path.endsWith("/source") && --readsToGo === 0) phone.title = "Arrived";
    },
  });
  let readsBefore;
  const note = () => {
    readsBefore = phone.count(/source/);
    return act("remember", { note: "seen" });
  };
  const model = await startModel(t, inTurn(tap(MORE), note, finish()));
  assertExit(await hostAgent(["run", "Go", ...phone.flags, "--settle-ms", "60000"], model.env), 0);
  assert.match(model.requests[1].screen, /Arrived/);
  assert.match(model.requests[2].prompt, /Your notes:\n- "seen"/);
  assert.equal(phone.count(/source/), readsBefore);
});

test("a cycle with no progress is told to the model, and then ends the task", async (t) => {
  const result = await run(t, ({ history }) => tap(MORE + (history.length % 2)), {
    phone: { onTap() {} },
  });
  assertExit(result, 1);
  assert.match(result.json.summary, /loop with no progress/);
  assert.deepEqual(
    result.model.requests.map(({ prompt }) => prompt.includes("Warning, no progress")),
    [false, false, false, true, true, true],
  );
});

test("the limits on steps, tokens and time each end the task as failed", async (t) => {
  const limited = async (flag, value, script = () => tap(MORE)) => {
    const result = assertExit(await run(t, script, { args: [flag, value] }), 1);
    assert.match(result.json.summary, new RegExp(`${flag} is ${value}`));
    return result.steps.length;
  };
  assert.equal(await limited("--max-steps", "3"), 3);
  assert.equal(await limited("--max-tokens", "200"), 2);
  assert.equal(await limited("--max-seconds", "1", () => new Promise(() => {})), 0);
});

test("a task of 200 steps keeps its prompt bounded", async (t) => {
  const script = ({ screen }) => (screen.includes("Count 200") ? finish() : tap(MORE));
  const args = ["--max-steps", "500", "--screenshots", "off"];
  const { model, steps, phone } = assertExit(await run(t, script, { args }), 0);
  assert.equal(steps.length, 201);
  assert.ok(model.requests[200].prompt.length < model.requests[40].prompt.length * 1.1);
  assert.equal(phone.count(/screenshot/), 0);
});

for (const [moment, stalls] of [
  ["the model thinks", /^$/],
  ["an action is under way", /actions/],
]) {
  test(`Ctrl-C while ${moment} ends the session and records a cancelled task`, async (t) => {
    const never = new Promise(() => {});
    const phone = await startPhone(t, {
      intercept: ({ path }) => (stalls.test(path) ? never : undefined),
    });
    const model = await startModel(t, () => (stalls.test("") ? never : tap(MORE)));
    const state = ["--state-dir", folder(), "--json"];
    const running = start(
      "host-agent",
      ["run", "Go", "--task-id", "t", ...phone.flags, ...state],
      model.env,
    );
    await until(() => (stalls.test("") ? model.requests.length : phone.count(stalls)));
    running.child.kill("SIGINT");

    assert.equal(assertExit(await running.ended, 130).json.status, "cancelled");
    assert.equal(phone.count(/^DELETE \/session\/s1/), 1);
    assert.equal((await hostAgent(["show", "t", ...state])).json.status, "cancelled");
  });
}

test("text from a model cannot steer the terminal, and a NUL loses nothing after it", async (t) => {
  const { stderr, steps } = await run(t, inTurn(finish({}, { text: "a\0b\x1b[2Jc\nStep 9" })));
  assert.equal(steps[0].rationale, "a\uFFFDb\x1b[2Jc\nStep 9");
  assert.match(stderr, /rationale +a\uFFFDb\\u001b\[2Jc\\nStep 9\n/);
});

test("--allow hides other apps from the model, and keeps actions out of them", async (t) => {
  const overrides = {
    onTap() {
      Object.assign(this, { app: "com.example.bank", title: "Balance 1000" });
    },
  };
  const script = inTurn(
    tap(MORE),
    tap(MORE),
    act("open_app", { app: "com.example.mail" }),
    finish(),
  );
  const args = ["--allow", "com.example.counter"];
  const { phone, model, steps, stdout } = await run(t, script, { phone: overrides, args });
  assert.deepEqual(
    steps.map((step) => step.success),
    [true, false, false, true],
  );
  assert.deepEqual(phone.taps, ["More"]);
  assert.ok(!phone.requests.some(({ raw }) => raw.includes("activateApp")));
  assert.doesNotMatch(model.requests.map(({ prompt }) => prompt).join() + stdout, /Balance/);
  assert.equal(phone.count(/screenshot/), 1);
});

test("a base path and credentials in the Appium URL are used, and never shown", async (t) => {
  const intercept = ({ path }) =>
    path.endsWith("/actions") ? refusal(500, "unknown error", "bad key canary!") : undefined;
  const phone = await startPhone(t, { intercept });
  const model = await startModel(t, inTurn(tap(MORE), finish()));
  const WHYTAP_APPIUM = `${phone.url.replace("//", "//me:canary%21@")}/wd/hub/`;
  const result = await hostAgent(["run", "Go", ...phone.flags.slice(2)], {
    ...model.env,
    WHYTAP_APPIUM,
  });

  assertExit(result, 0, /bad key \*\*\*/);
  for (const { path, headers } of phone.requests) {
    assert.match(path, /^\/wd\/hub\/session/);
    assert.equal(headers.authorization, `Basic ${btoa("me:canary!")}`);
  }
  assert.doesNotMatch(result.stderr + model.requests[1].prompt, /canary/);
});

test("a phone that forbids screenshots is still driven", async (t) => {
  const intercept = ({ path }) =>
    path.endsWith("/screenshot") ? refusal(405, "unknown method") : undefined;
  const script = inTurn(...Array(4).fill(tap(MORE)), finish());
  const result = assertExit(await run(t, script, { phone: { intercept } }), 0, /no more are kept/);
  assert.equal(result.phone.count(/screenshot/), 3);
});

test("an iPhone whose source has no bundle id is asked for it, and its home screen may give way", async (t) => {
  const apps = ["com.apple.springboard", "com.example.notes", "com.apple.springboard"];
  const source = `<AppiumAUT><XCUIElementTypeApplication name="App" x="0" y="0" width="390" height="844">
    <XCUIElementTypeButton label="Go" visible="true" x="0" y="100" width="390" height="50"/>
    </XCUIElementTypeApplication></AppiumAUT>`;
  function intercept({ path, body }) {
    const answers = {
      "mobile: activeAppInfo": { bundleId: apps[this.taps.length] },
      "mobile: queryAppState": 1,
    };
    const value = path.endsWith("/source") ? source : answers[body.script];
    return value && { json: { value } };
  }
  const { steps } = await run(t, inTurn(tap(1), tap(1), finish()), { phone: { intercept } });
  assert.deepEqual(
    steps.map((step) => step.incident),
    [null, "com.example.notes crashed or quit", null],
  );
});

test("an action is not done on a screen that the model never saw", async (t) => {
  const phone = await startPhone(t);
  const script = inTurn(
    () => {
      phone.buttons = ["Less", "More"];
      return tap(MORE);
    },
    () => {
      Object.assign(phone, { app: "com.example.bank", buttons: ["Less", "More"] });
      return tap(MORE);
    },
    finish(),
  );
  const { env } = await startModel(t, script);
  const args = ["run", "Go", ...phone.flags, "--allow", "com.example.counter", "--json"];
  const { json } = await hostAgent(args, { ...env, WHYTAP_SECRET_WORD: "example" });
  assert.deepEqual(phone.taps, ["More"]);
  assert.match(json.steps[1].error, /the screen changed before the action/);
});

test("an alert that has taken the place of the one that was seen is not answered", async (t) => {
  const alerts = ["Save the draft?", "Delete the account?"];
  const intercept = (request, answer) => {
    if (!request.path.endsWith("/source")) return undefined;
    const value = answer(request).replace(
      'text="OK"',
      'text="OK" resource-id="android:id/button1"',
    );
    return { json: { value } };
  };
  const phone = await startPhone(t, { title: alerts[0], buttons: ["OK"], intercept });
  const accept = act("answer_dialog", { accept: true });
  const late = () => {
    phone.title = alerts[1];
    return accept;
  };
  const { env } = await startModel(t, inTurn(late, accept, finish()));
  const { json } = assertExit(await hostAgent(["run", "Go", ...phone.flags, "--json"], env), 0);
  assert.match(json.steps[0].error, /the screen changed before the action/);
  assert.deepEqual(phone.taps, ["OK"]);
});

test("a screen that is old by the time the model answers is read again", async (t) => {
  const phone = await startPhone(t);
  const slowly = async () => {
    phone.buttons = ["Pay now"];
    await sleep(2500);
    return tap(MORE);
  };
  const { env } = await startModel(t, inTurn(slowly, finish()));
  assertExit(await hostAgent(["run", "Go", ...phone.flags], env), 0, /the screen changed before/);
  assert.deepEqual(phone.taps, []);
});

test("a reply that is lost behind Appium leaves the action's result open", async (t) => {
  const lost = refusal(500, "unknown error", "Could not proxy command: socket hang up");
  const intercept = ({ path }) => (path.endsWith("/actions") ? lost : undefined);
  const { steps } = await run(t, inTurn(tap(MORE), finish()), { phone: { intercept } });
  assert.match(steps[0].error, /^it is unknown whether/);
  assert.equal(steps[0].outcome, "unknown");
});

test("the time limit cuts a wait short, and keeps a request that was paid for", async (t) => {
  const args = ["--max-seconds", "2"];
  const waited = await run(t, inTurn(act("wait", { seconds: 60 })), { args });
  const stalled = await run(
    t,
    inTurn({ text: "no call" }, () => new Promise(() => {})),
    { args },
  );
  for (const result of [waited, stalled]) {
    assert.deepEqual([result.code, result.json.model_calls], [1, 1]);
    assert.match(result.json.summary, /--max-seconds/);
  }
});
