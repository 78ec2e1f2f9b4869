// Android and iOS actions, through the real Appium server to a scripted driver and phone.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test, { after, describe } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { MAIL, NOTES } from "./native/app.js";
import { newPhone, startAppium } from "./native/appium.js";
import { act, finish, inTurn, startModel, tap, type } from "./support/model.js";
import { assertExit, file, folder, hostAgent } from "./support/programs.js";

const UNICODE = 'תודה 谢谢 é 🙂 a&b "c"';

const appium = await startAppium();
after(appium.stop);

const on = (tool, label) => (view) => act(tool, { element: view.find(null, label).id });
const press = (label) => (view) => tap(view.find("button", label));
const fill = (label, text, args) => (view) => type(view.find("field", label), text, args);
const set = (label, value) => (view) =>
  act("set_value", { element: view.find(null, label).id, value });
const key = (name) => act("press_key", { key: name });
const openUrl = (url) => act("open_url", { url });

const deviceFlags = (phone, url = appium.url) => [
  ...["--appium", url, "--settle-ms", "300"],
  ...["--capabilities", file("capabilities.json", JSON.stringify(phone.capabilities))],
];

/**
 * Runs a task in which the model gives these replies, then finishes. `views[n]` is what it saw after
 * n steps, `errors` are those of the steps that failed, and `effects` is what the phone felt once
 * --app was open.
 */
async function drive(t, platform, replies, { app = NOTES, goal = "Try it", flags, env } = {}) {
  const phone = newPhone(platform);
  const model = await startModel(t, inTurn(...replies, finish()));
  const args = ["run", goal, ...deviceFlags(phone), "--app", app, "--json"];
  const run = await hostAgent([...args, ...(flags ?? ["--screenshots", "off"])], {
    ...model.env,
    ...env,
  });
  assertExit(run, 0);
  assert.deepEqual(phone.refusals(), []);
  const { steps } = run.json;
  const [opening, ...effects] = phone.effects();
  const errors = steps.flatMap((step) => step.error ?? []);
  return { run, phone, steps, errors, opening, effects, views: model.requests };
}

const firstRow = (view) => Number(view.find(null, /^Note \d+$/).label.split(" ")[1]);
const pages = (steps) => steps.map((step) => step.page);

/** Where each gesture began, in the units that the driver was sent. */
const touchPoints = (phone) =>
  phone.calls("performActions").map(([[{ actions }]]) => [actions[0].x, actions[0].y]);

for (const platform of ["Android", "iOS"]) {
  const isAndroid = platform === "Android";

  describe(platform, { concurrency: 2 }, () => {
    test("the model is offered only what the platform can do", async (t) => {
      const { views, opening } = await drive(t, platform, []);
      const { tools } = views[0];
      assert.equal(opening, `activate ${NOTES}`);
      assert.deepEqual(Object.keys(tools).sort(), [
        ...[
          "answer_dialog",
          "close_app",
          "double_tap",
          "drag",
          "finish",
          "hide_keyboard",
          "long_press",
        ],
        ...["open_app", "open_url", "press_key", "remember", "scroll", "set_value", "swipe", "tap"],
        ...["type_text", "wait"],
      ]);
      assert.deepEqual(
        tools.press_key.properties.key.enum,
        isAndroid
          ? ["enter", "back", "home", "tab", "backspace", "up", "down", "left", "right"]
          : ["enter", "home"],
      );
    });

    test("a tap, a double tap and a long press are felt as such, at the centre", async (t) => {
      const replies = ["tap", "double_tap", "long_press"].map((tool) => on(tool, "Star"));
      const { phone, steps, errors, effects, views } = await drive(t, platform, replies);
      assert.deepEqual(errors, []);
      assert.deepEqual(effects, ["tap Star", "double tap Star", "long press Star"]);
      assert.deepEqual(touchPoints(phone), Array(3).fill(isAndroid ? [420, 660] : [140, 220]));
      assert.deepEqual(
        steps.map((step) => step.screen_changed),
        [true, true, true, false],
      );
      assert.ok(views[3].find("text", "Starred by a long press"));
    });

    test("a point of the picture is tapped in the driver's units", async (t) => {
      const tapStar = ({ prompt }) => {
        const scale = /picture of it is (\d+) by/.exec(prompt)[1] / 390;
        assert.notEqual(scale, 1);
        return act("tap_point", { x: Math.round(140 * scale), y: Math.round(220 * scale) });
      };
      const { effects } = await drive(t, platform, [tapStar], { flags: ["--vision", "always"] });
      assert.deepEqual(effects, ["tap Star"]);
    });

    test("typing replaces a field's text with any Unicode, or none, and can submit", async (t) => {
      const { errors, effects, views } = await drive(t, platform, [
        fill("Title", UNICODE),
        fill("Title", ""),
        fill("Title", "C:\\n"),
        fill("Title", "Milk", { submit: true }),
        fill("Password", "new"),
      ]);
      assert.deepEqual(errors, []);
      assert.deepEqual(
        views.map((view) => view.find("field", "Title").value),
        ["Draft", UNICODE, undefined, "C:\\n", "Milk", "Milk"],
      );
      assert.deepEqual(
        effects.filter((effect) => !effect.startsWith("tap ")),
        [`Title = ${UNICODE}`, "Title = C:\\n", "Title = Milk", "key enter", "Password = new"],
      );
      assert.ok(views[4].find("text", "Saved Milk"));
    });

    test("a field that mangles the text fails the step, and is not submitted", async (t) => {
      const { steps, effects, views } = await drive(t, platform, [
        fill("Code", "abc", { submit: true }),
      ]);
      assert.deepEqual(effects, ["tap Code", "Code = ABC"]);
      assert.deepEqual([steps[0].success, steps[0].outcome], [false, "not_met"]);
      assert.match(views[1].prompt, /It failed: "the field does not hold exactly what was typed/);
    });

    test("text for a field that refuses the focus does not go to another", async (t) => {
      const { errors, effects } = await drive(t, platform, [
        fill("Title", "Milk"),
        fill("Date", "Monday"),
      ]);
      assert.deepEqual(effects, ["tap Title", "Title = Milk", "tap Date"]);
      assert.deepEqual(errors, ["the field did not take the focus"]);
    });

    test("a scroll stops with the finger, and a swipe flings", async (t) => {
      const replies = [
        act("scroll", { direction: "down" }),
        (view) => act("scroll", { direction: "up", element: view.find("list").id }),
        act("swipe", { direction: "up" }),
        (view) => act("swipe", { direction: "left", element: view.find(null, "Note 15").id }),
        act("scroll", { direction: "left" }),
      ];
      const app = "notes://archive";
      const { errors, opening, effects, views } = await drive(t, platform, replies, { app });
      assert.deepEqual([opening, errors], [`open ${app}`, []]);
      assert.deepEqual(effects, ["drag up", "drag down", "fling up", "fling left", "drag right"]);
      assert.deepEqual(views.map(firstRow), [1, 8, 1, 14, 14, 14]);
    });

    test("a list scrolls while the keyboard is open, with no touch on it", async (t) => {
      const replies = [
        fill("Search", "note"),
        act("scroll", { direction: "down" }),
        on("tap", "Search"),
        (view) => act("scroll", { direction: "down", element: view.find("list").id }),
      ];
      const app = "notes://archive";
      const { errors, effects, views } = await drive(t, platform, replies, { app });
      const scroll = isAndroid ? ["hide the keyboard", "drag up"] : ["drag up"];
      assert.deepEqual(errors, []);
      assert.deepEqual(effects, [
        "tap Search",
        "Search = note",
        ...scroll,
        "tap Search",
        ...scroll,
      ]);
      assert.ok(firstRow(views[2]) > 1 && firstRow(views[4]) > firstRow(views[2]));
    });

    test("the keyboard is closed when asked, or when it covers the target", async (t) => {
      const { errors, effects, views } = await drive(t, platform, [
        fill("Tags", "home"),
        press("Send"),
        on("tap", "Tags"),
        act("hide_keyboard"),
      ]);
      // An iPhone's closes only by a key that may submit, which is left to the model.
      assert.deepEqual(
        errors,
        isAndroid ? [] : ["the keyboard covers it; scroll, use hide_keyboard, or press enter"],
      );
      const hide = isAndroid ? "hide the keyboard" : "key enter";
      const send = isAndroid ? [hide, "tap Send"] : [];
      assert.deepEqual(effects, ["tap Tags", "Tags = home", ...send, "tap Tags", hide]);
      assert.equal(views[1].find("button", "Send").state.includes("covered"), !isAndroid);
      assert.deepEqual(views[1].all(null, "q"), []);
    });

    test("a dialog hides the page, and is dismissed, or filled in and accepted", async (t) => {
      const { errors, effects, views, steps } = await drive(t, platform, [
        press("Rename"),
        act("answer_dialog", { accept: false }),
        press("Rename"),
        act("answer_dialog", { accept: true, text: UNICODE }),
        act("answer_dialog", { accept: true }),
        act("answer_dialog", { accept: true, text: "stray" }),
      ]);
      assert.deepEqual(
        effects.filter((effect) => !effect.startsWith("tap ")),
        ["dismiss", `Name = ${UNICODE}`, `accept ${UNICODE}`],
      );
      assert.deepEqual([steps[1].page, views[1].all("button", "Star")], ["Rename the note", []]);
      assert.deepEqual(errors, [steps[4].error, steps[5].error]);
    });

    test("apps and links are opened and closed, and none of it is an incident", async (t) => {
      const { steps, errors, effects } = await drive(t, platform, [
        act("open_app", { app: MAIL }),
        act("close_app", { app: MAIL }),
        openUrl("notes://archive?a=1&b=%20#top"),
        key("home"),
        act("open_app", { app: "test.whytap.missing" }),
      ]);
      assert.deepEqual(effects, [
        `activate ${MAIL}`,
        `terminate ${MAIL}`,
        "open notes://archive?a=1&b=%20#top",
        "key home",
      ]);
      assert.deepEqual(pages(steps), ["Note", "Mail", "Home", "Archive", "Home", "Home"]);
      assert.match(errors.join("\n"), /^.*test\.whytap\.missing is not installed$/);
      assert.ok(steps.every((step) => step.incident === null));
    });

    test("punctuation in a link or an app's id never reaches the phone's shell", async (t) => {
      const link = "notes://archive/Tom's (old); $5";
      const { errors, effects } = await drive(t, platform, [
        openUrl(link),
        openUrl("notes://archive\\@note"),
        act("open_app", { app: "Tom's Notes" }),
        act("close_app", { app: "notes; mail" }),
      ]);
      assert.deepEqual(effects.map(decodeURIComponent), [`open ${link}`]);
      assert.equal(errors.length, 3);
      assert.match(errors[0], /backslash/);
      for (const error of errors.slice(1)) assert.match(error, /package or bundle id/);
    });

    test("an app that leaves or crashes is told to the model and recorded", async (t) => {
      const { steps, views } = await drive(t, platform, [
        press("Share"),
        act("open_app", { app: NOTES }),
        press("Sync"),
      ]);
      const [left, crashed] = [`${NOTES} left the foreground`, `${NOTES} crashed or quit`];
      assert.deepEqual(
        steps.map((step) => step.incident),
        [left, null, crashed, null],
      );
      assert.ok(views[1].prompt.includes(left) && views[3].prompt.includes(crashed));
      const tail = steps[2].device_log.trimEnd().split("\n");
      assert.equal(tail.length, 100);
      assert.match(tail.at(-1), /FATAL EXCEPTION: cannot sync Draft$/);
    });

    test("sliders and wheels are set, and read back", async (t) => {
      const replies = [
        set("Volume", "75"),
        set("Tone", "83"),
        set("Country", "Portugal"),
        set("Country", "Norway"),
      ];
      const { errors, views } = await drive(t, platform, replies, { app: "controls://values" });
      assert.deepEqual(errors, []);
      const shown = (view, label) => view.find(/slider|picker/, label).value.replace(/\.0$|%$/, "");
      assert.deepEqual(
        [
          shown(views[1], "Volume"),
          shown(views[2], "Tone"),
          shown(views[3], "Country"),
          shown(views[4], "Country"),
        ],
        ["75", "83", "Portugal", "Norway"],
      );
    });

    test("a value that a control does not take is refused with those that it does", async (t) => {
      const replies = [set("Volume", "150"), set("Country", "Chile")];
      const { errors, views } = await drive(t, platform, replies, { app: "controls://values" });
      assert.match(errors[0], isAndroid ? /nearest .* "100"; it was put back/ : /from 0 to 100/);
      for (const option of ["Norway", "Poland", "Portugal"]) assert.ok(errors[1].includes(option));
      assert.equal(views[2].screen, views[0].screen);
    });

    test("a field may format the text or spread it over boxes, but not lose any", async (t) => {
      const replies = [
        fill("Phone", "555123456789"),
        fill("Digit A", "4821"),
        fill("Phone", "5551234567", { submit: true }),
      ];
      const { steps, effects, views } = await drive(t, platform, replies, {
        app: "controls://fields",
      });
      assert.deepEqual(
        steps.map((step) => step.success),
        [false, true, true, true],
      );
      assert.deepEqual(
        views[2].all("field", /^Digit/).map((box) => box.value),
        [..."4821"],
      );
      assert.equal(effects.at(-1), "key enter");
      assert.match(views[3].prompt, /formatted the text as "\(555\) 123-4567"/);
    });

    test("a secret stays masked when it is formatted, or spread over boxes", async (t) => {
      const replies = [fill("Phone", "{{secret:TEL}}"), fill("Digit A", "{{secret:PIN}}")];
      const { errors, effects, views } = await drive(t, platform, replies, {
        app: "controls://fields",
        goal: "Enter {{secret:TEL}} and {{secret:PIN}}",
        env: { WHYTAP_SECRET_TEL: "5551234567", WHYTAP_SECRET_PIN: "4821" },
      });
      assert.deepEqual(errors, []);
      assert.ok(effects.includes("Phone = (555) 123-4567") && effects.includes("Digit D = 1"));
      assert.deepEqual(
        views[2].all("field").map((field) => field.value.replace(/^\(/, "")),
        ["{{secret:TEL}}", ...Array(4).fill("{{secret:PIN}}")],
      );
      assert.doesNotMatch(views[2].prompt, /4567/);
    });

    test("no touch lands on a bar that is drawn over its target", async (t) => {
      const replies = [
        press("Save"),
        (view) => act("swipe", { direction: "left", element: view.find("list").id }),
        press("Help"),
        press("Remove"),
        press("Restore"),
      ];
      const { errors, effects } = await drive(t, platform, replies, { app: "controls://covers" });
      assert.deepEqual(effects, ["tap Save", "fling left", "tap Remove", "tap Restore"]);
      assert.deepEqual(errors, ["something is drawn over it; dismiss that, scroll, or wait"]);
    });

    test("a drag picks a row up, and a file is put where the picker finds it", async (t) => {
      const replies = [
        (view) =>
          act("drag", {
            element: view.find(null, "Rye").id,
            to_element: view.find(null, "Tea").id,
          }),
        (view) => act("upload_file", { element: view.find(null, "Attach").id, file: "list" }),
      ];
      const { errors, effects, views } = await drive(t, platform, replies, {
        app: "controls://list",
        flags: ["--screenshots", "off", "--file", `list=${file("list.txt", "eggs")}`],
      });
      const place = isAndroid ? "/sdcard/Download" : "@test.whytap.controls:documents";
      assert.deepEqual(errors, []);
      assert.deepEqual(effects, ["drop Rye on Tea", `push ${place}/list.txt = eggs`, "tap Attach"]);
      assert.match(views[2].prompt, /In the file picker, choose "list.txt" in /);
    });

    test("a running stopwatch is neither a reaction nor progress", async (t) => {
      const phone = newPhone(platform);
      const model = await startModel(t, press("Lap"));
      const args = [...deviceFlags(phone), "--app", "controls://timers", "--screenshots", "off"];
      const run = await hostAgent(["run", "Try it", ...args, "--json"], model.env);
      assertExit(run, 1);
      assert.match(run.stdout, /showed nothing new/);
      assert.deepEqual(
        run.json.steps.map((step) => step.screen_changed),
        Array(5).fill(false),
      );
    });

    test("a button whose countdown moved on is tapped, and one whose price did is not", async (t) => {
      const slowly = (label) => async (view) => {
        await sleep(1100);
        return press(label)(view);
      };
      const replies = [slowly(/^Accept/), slowly(/^Pay/)];
      const { errors, effects } = await drive(t, platform, replies, { app: "controls://offer" });
      assert.match(effects.join(), /^tap Accept \(\d+ s\)$/);
      assert.deepEqual(errors, ["the screen changed before the action, so it was not done"]);
    });

    test("a secret that the app echoes reaches only the phone", async (t) => {
      const secret = `${platform}-sesame-7431`;
      const state = folder();
      const { run, steps, errors, effects, views } = await drive(
        t,
        platform,
        [fill("Title", "{{secret:WORD}}", { submit: true }), press("Sync")],
        {
          goal: "Save {{secret:WORD}}",
          flags: ["--state-dir", state],
          env: { WHYTAP_SECRET_WORD: secret },
        },
      );
      assert.deepEqual(errors, []);
      assert.ok(effects.includes(`Title = ${secret}`));
      assert.ok(views[1].find("text", "Saved {{secret:WORD}}"));
      assert.match(steps[1].device_log, /cannot sync \{\{secret:WORD\}\}/);

      const journal = readdirSync(state, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
      assert.ok(journal.length > 0);
      const requests = views.map((view) => JSON.stringify(view.body));
      for (const text of [run.stdout, run.stderr, ...requests, ...journal])
        assert.ok(!text.includes(secret));

      // Appium masks requests when asked, but at its debug level it logs the start of every reply.
      const lines = appium.log().split("\n");
      assert.ok(lines.some((line) => /setValue\(\) with args: \*\*SECURE\*\*/.test(line)));
      for (const line of lines.filter((each) => each.includes(secret)))
        assert.match(line, /Responding to client with driver\.(getPageSource|getLog)\(\) result/);
    });
  });
}

test("a toast that one read has seen is told to the model, for one step", async (t) => {
  const replies = [press("Unlock"), press("Lap")];
  const { steps, views } = await drive(t, "Android", replies, { app: "controls://timers" });
  assert.deepEqual(
    views.map((view) => view.screen.includes("Wrong PIN")),
    [false, true, false],
  );
  assert.deepEqual([steps[0].screen_changed, steps[1].screen_changed], [true, false]);
});

test("an iPhone's stepper is tapped to a value, and put back if that is out of range", async (t) => {
  const replies = [set("Guests", "5"), set("Guests", "9")];
  const { errors, views } = await drive(t, "iOS", replies, { app: "controls://values" });
  assert.deepEqual(
    views.map((view) => view.find("slider", "Guests").value),
    ["2", "5", "5"],
  );
  assert.match(errors.join(), /^the control does not take that value: the nearest .* "6"/);
});

test("Android's arrow keys are its D-pad", async (t) => {
  const arrows = ["up", "down", "left", "right"];
  const { effects } = await drive(t, "Android", arrows.map(key));
  assert.deepEqual(
    effects,
    arrows.map((name) => `key ${name}`),
  );
});

test("each of Android's keys does its job", async (t) => {
  const { steps, errors, effects, views } = await drive(t, "Android", [
    on("tap", "Title"),
    key("backspace"),
    key("tab"),
    key("enter"),
    press("Archive"),
    key("back"),
    key("home"),
  ]);
  assert.deepEqual(errors, []);
  assert.deepEqual(effects, [
    ...["tap Title", "key backspace", "Title = Draf", "key tab", "key enter"],
    ...["tap Archive", "key back", "key home"],
  ]);
  assert.ok(views[3].find("field", "Code").state.includes("focused"));
  assert.deepEqual(pages(steps).slice(-3), ["Archive", "Note", "Home"]);
});

test("an iPhone's keyboard that will not close is not touched, and enter closes it", async (t) => {
  const { errors, effects } = await drive(t, "iOS", [
    key("enter"),
    fill("Title", "Milk"),
    press("Send"),
    act("hide_keyboard"),
    key("enter"),
    press("Send"),
  ]);
  assert.deepEqual(effects, ["tap Title", "Title = Milk", "key enter", "tap Send"]);
  assert.equal(errors.length, 3);
  assert.equal(errors[0], "no field has the focus");
  assert.match(errors[1], /^the keyboard covers it/);
  for (const error of errors.slice(1)) assert.match(error, /scroll.*press enter/);
});

test("an address that lacks the server's base path is explained", async () => {
  const result = await hostAgent(["screen", ...deviceFlags(newPhone("iOS"), appium.origin)]);
  assertExit(result, 3, /base path/);
});

test("the scripted driver refuses what the real ones do not declare", async () => {
  const send = async (path, body, method = "POST") => {
    const headers = { "content-type": "application/json" };
    const reply = await fetch(appium.url + path, { method, headers, body: JSON.stringify(body) });
    return (await reply.json()).value;
  };
  const mobile = (name, args) => ["/execute/sync", { script: `mobile: ${name}`, args: [args] }];
  const cases = {
    Android: [
      [mobile("activateApp", { appId: NOTES }), undefined],
      [mobile("activateApp", { bundleId: NOTES }), "invalid argument"],
      [mobile("pressKey", { keycode: 4, longPress: true }), "invalid argument"],
      [mobile("pressButton", { name: "home" }), "unsupported operation"],
      [["/alert/text", { text: "a" }], "unknown method"],
      [["/se/log", { type: "syslog" }], "unknown error"],
    ],
    iOS: [
      [mobile("activateApp", { bundleId: NOTES }), undefined],
      [mobile("activateApp", { appId: NOTES }), "invalid argument"],
      [mobile("deepLink", { url: "notes://", package: NOTES }), "invalid argument"],
      [mobile("pressKey", { keycode: 4 }), "unsupported operation"],
      [["/se/log", { type: "logcat" }], "unknown error"],
    ],
  };
  for (const [platform, calls] of Object.entries(cases)) {
    const phone = newPhone(platform);
    const capabilities = { alwaysMatch: phone.capabilities };
    const session = `/session/${(await send("/session", { capabilities })).sessionId}`;
    for (const [[path, body], error] of calls)
      assert.equal((await send(session + path, body))?.error, error, JSON.stringify(body));
    assert.equal(phone.refusals().length, calls.length - 1);
    await send(session, {}, "DELETE");
  }
});

test("a suite's files are found beside it, and a bad file stops a command before it starts", async (t) => {
  const phone = newPhone("Android");
  const upload = (view) =>
    act("upload_file", { element: view.find(null, "Attach").id, file: "list" });
  const model = await startModel(t, inTurn(upload, finish()));
  const suite = file(
    "suite.yaml",
    "app: controls://list\nfiles: {list: list.txt}\ncases:\n- goal: Attach it\n",
  );
  const runSuite = (...flags) =>
    hostAgent(["suite", suite, "--no-skills", ...deviceFlags(phone), ...flags], model.env);
  assertExit(await runSuite(), 2, /line 2: cannot read .*list\.txt: No such file/);
  assertExit(await runSuite("--file", "list.txt"), 2, /--file: write it as NAME=PATH/);
  const skill = file(
    "skill.yaml",
    "goal: Attach it\nsteps:\n- {tool: upload_file, target: Attach, arguments: {file: list}}\n",
  );
  assertExit(
    await hostAgent(["replay", skill, ...deviceFlags(phone)]),
    2,
    /uploads "list": no file was given/,
  );
  assert.deepEqual(phone.effects(), []);

  writeFileSync(join(dirname(suite), "list.txt"), "eggs");
  assertExit(await runSuite(), 0);
  assert.ok(phone.effects().includes("push /sdcard/Download/list.txt = eggs"));
});
