// Android and iOS actions, through the real Appium server and its real drivers, to a scripted phone.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test, { describe } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { MAIL, NOTES } from "./native/app.js";
import { startAppium } from "./native/appium.js";
import { CONTROLS } from "./native/controls.js";
import { PROMPTS } from "./native/prompts.js";
import { act, finish, inTurn, startModel, tap, type } from "./support/model.js";
import { assertExit, file, folder, hostAgent } from "./support/programs.js";

const UNICODE = 'תודה 谢谢 é 🙂 a&b "c"';

const appium = await startAppium(test);

const on = (tool, label) => (view) => act(tool, { element: view.find(null, label).id });
const press = (label) => (view) => tap(view.find("button", label));
const fill = (label, text, args) => (view) => type(view.find("field", label), text, args);
const set = (label, value) => (view) =>
  act("set_value", { element: view.find(null, label).id, value });
const key = (name) => act("press_key", { key: name });
const openUrl = (url) => act("open_url", { url });

const answer = (accept) => act("answer_dialog", { accept });

const deviceFlags = (phone) => [...phone.flags, "--settle-ms", "300"];

/**
 * Runs a task in which the model gives these replies, then finishes. `views[n]` is what it saw after
 * n steps, `errors` are those of the steps that failed, and `effects` is what the phone felt once
 * --app was open.
 */
async function drive(t, platform, replies, options = {}) {
  const { app = NOTES, goal = "Try it", flags, env, capabilities } = options;
  const phone = await appium.newPhone(t, platform, capabilities);
  const model = await startModel(t, inTurn(...replies, finish()));
  const args = ["run", goal, ...deviceFlags(phone), "--app", app, "--json"];
  const run = await hostAgent([...args, ...(flags ?? ["--screenshots", "off"])], {
    ...model.env,
    ...env,
  });
  assertExit(run, 0);
  assert.deepEqual(phone.unscriptedCommands, []);
  const { steps } = run.json;
  const [opening, ...effects] = phone.effects;
  const errors = steps.flatMap((step) => step.error ?? []);
  return { run, phone, steps, errors, opening, effects, views: model.requests };
}

/** Runs a suite of one case with these steps. */
async function runFlow(t, platform, steps) {
  const phone = await appium.newPhone(t, platform);
  const suite = file("suite.yaml", JSON.stringify({ app: NOTES, cases: [{ name: "A", steps }] }));
  const run = await hostAgent(["suite", suite, ...deviceFlags(phone)]);
  assert.deepEqual(phone.unscriptedCommands, []);
  return { run, effects: phone.effects.slice(1) };
}

const firstRow = (view) => Number(view.find(null, /^Note \d+$/).label.split(" ")[1]);
const pages = (steps) => steps.map((step) => step.page);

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
      assert.deepEqual(phone.touches, Array(3).fill([140, 220]));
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
      assert.deepEqual(errors, []);
      assert.deepEqual(effects, [
        "tap Search",
        "Search = note",
        ...(isAndroid ? ["hide the keyboard"] : []),
        "drag up",
        "tap Search",
        "drag up",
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
      assert.ok(views[1].find("button", "Send").state.includes("covered"));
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
      assert.match(errors.join("\n"), /^.*test\.whytap\.missing.*$/);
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
      assert.equal(tail.filter((line) => /exception: cannot sync Draft$/i.test(line)).length, 1);
      assert.match(tail.at(-1), /released resource 150$/);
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
      const phone = await appium.newPhone(t, platform);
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

    test("a point of the picture is dragged to another", async (t) => {
      const dragRye = ({ prompt }) => {
        const scale = /picture of it is (\d+) by/.exec(prompt)[1] / 390;
        const [x, y, to_y] = [195, 220, 120].map((points) => Math.round(points * scale));
        return act("drag_point", { x, y, to_x: x, to_y });
      };
      const replies = [dragRye, act("wait", { seconds: 1 }), act("remember", { note: "Rye" })];
      const options = { app: "controls://list", flags: ["--vision", "always"] };
      const { errors, effects } = await drive(t, platform, replies, options);
      assert.deepEqual([errors, effects], [[], ["drop Rye on Tea"]]);
    });

    test("a flow restarts the app, moves and turns the phone, and keeps a screen", async (t) => {
      const { run, effects } = await runFlow(t, platform, [
        { tap: "Archive" },
        "restart_app",
        { check: { shows: "Star" } },
        { set_location: { latitude: 38.5, longitude: -9.25 } },
        { set_orientation: "landscape" },
        { screenshot: "Turned" },
      ]);
      assertExit(run, 0);
      assert.deepEqual(effects, [
        ...["tap Archive", `terminate ${NOTES}`, `activate ${NOTES}`],
        ...["location 38.5, -9.25", "turn to landscape"],
      ]);
    });

    test("a permission prompt is seen, is answered as asked, and is no incident", async (t) => {
      const names = Object.keys(PROMPTS[platform]);
      const replies = names.flatMap((name) =>
        [true, false].flatMap((accept) => [press(`Use ${name}`), answer(accept)]),
      );
      const { errors, effects, steps, views } = await drive(t, platform, replies, {
        app: "controls://prompts",
        capabilities: isAndroid ? {} : { "appium:bundleId": CONTROLS },
      });
      assert.deepEqual(
        effects.filter((effect) => !effect.startsWith("tap ")),
        names.flatMap((name) => [`grant ${name}`, `refuse ${name}`]),
      );
      assert.deepEqual(errors, []);
      assert.ok(views[1].find("button", /^Don’t allow$/i));
      assert.deepEqual(
        steps.flatMap((step) => step.incident ?? []),
        [],
      );
    });

    test("a prompt that is outside --allow can only be refused", async (t) => {
      const replies = [press("Use location"), answer(true), answer(false)];
      const { errors, effects } = await drive(t, platform, replies, {
        app: "controls://prompts",
        flags: ["--screenshots", "off", "--allow", `controls:,${CONTROLS}`],
      });
      assert.match(errors.join("\n"), /^this screen is outside the task's apps.*$/);
      assert.deepEqual(
        effects.filter((effect) => !effect.startsWith("tap ")),
        ["refuse location"],
      );
    });

    test("the driver's waits are short, unless the capabilities set them", async (t) => {
      const ours = (await drive(t, platform, [])).phone.settings;
      assert.equal(ours.waitForIdleTimeout, isAndroid ? 100 : 0.1);
      const capabilities = isAndroid
        ? { "appium:options": { settings: { waitForIdleTimeout: 7 } } }
        : { "appium:waitForIdleTimeout": 7 };
      const theirs = (await drive(t, platform, [], { capabilities })).phone.settings;
      assert.deepEqual(theirs, { ...ours, waitForIdleTimeout: 7 });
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

const setCamera = (allow) => ({ set_permission: { permission: "camera", allow } });

test("on Android, a flow erases the app's data, and grants and revokes a permission", async (t) => {
  const steps = ["clear_app", setCamera(true), setCamera(false), { open_app: NOTES }];
  const { run, effects } = await runFlow(t, "Android", steps);
  assertExit(run, 0);
  assert.deepEqual(effects, [
    ...[`clear ${NOTES}`, `activate ${NOTES}`],
    ...["grant android.permission.CAMERA", "revoke android.permission.CAMERA"],
    ...[`terminate ${NOTES}`, `activate ${NOTES}`],
  ]);
});

test("`hides` does not hold on the home screen after Android has stopped the app", async (t) => {
  const steps = [setCamera(true), setCamera(false), { check: { hides: "Take a photo" } }];
  const { run } = await runFlow(t, "Android", steps);
  assertExit(run, 1);
  assert.match(run.stdout + run.stderr, /does not show what the app lacks/);
});

test("on a real iPhone, those two steps fail and say that they need a simulator", async (t) => {
  for (const step of ["clear_app", setCamera(true)]) {
    const { run, effects } = await runFlow(t, "iOS", [step]);
    assert.notEqual(run.code, 0);
    assert.match(run.stdout, /only .*simulator/i);
    assert.deepEqual(effects, []);
  }
});

test("an iPhone's prompt whose labels are unknown is not answered, but listed", async (t) => {
  const replies = [press("Sijainti"), answer(false), answer(true)];
  const { errors, effects } = await drive(t, "iOS", replies, { app: "controls://prompts" });
  assert.deepEqual([effects, errors.length], [["tap Sijainti"], 2]);
  for (const error of errors) assert.match(error, /"Salli kerran", .*"Älä salli"/);
});

test("an iPhone's tree is read as deep as React Native makes it", async (t) => {
  const { views } = await drive(t, "iOS", [], { app: "controls://deep" });
  assert.ok(views[0].find("button", "Deep"));
});

test("a crash of the app that an iPhone's session names is an incident", async (t) => {
  const { steps, errors } = await drive(
    t,
    "iOS",
    [press("Sync"), act("open_app", { app: NOTES })],
    {
      capabilities: { "appium:bundleId": NOTES },
    },
  );
  assert.deepEqual([errors, pages(steps)], [[], ["Note", "Home", "Note"]]);
  assert.equal(steps[0].incident, `${NOTES} crashed or quit`);
});

test("Android's popups are read, and what lies under one is not offered", async (t) => {
  const replies = [press("City"), press("Lisbon"), press("Book")];
  const { effects, errors, views } = await drive(t, "Android", replies, {
    app: "controls://popup",
  });
  assert.deepEqual(effects, ["tap City", "tap Lisbon", "tap Book"]);
  assert.deepEqual([errors, views[1].all(null, "Book"), views[0].all(null, "9:41")], [[], [], []]);
});

test("on Android, text reaches a field whose container has the focus too", async (t) => {
  const replies = [fill("Email", "a@example.com")];
  const { errors, effects } = await drive(t, "Android", replies, { app: "controls://web" });
  assert.deepEqual([errors, effects], [[], ["tap Email", "Email = a@example.com"]]);
});

test("a keyboard that Android's source lacks is hidden only from over the target", async (t) => {
  const replies = [
    on("tap", "Title"),
    press("Rename"),
    on("tap", "Name"),
    act("hide_keyboard"),
    act("hide_keyboard"),
    answer(true),
    on("tap", "Title"),
    press("Send"),
  ];
  const capabilities = { "appium:settings[enableMultiWindows]": false };
  const { errors, effects } = await drive(t, "Android", replies, { capabilities });
  assert.deepEqual(errors, []);
  assert.deepEqual(effects, [
    ...["tap Title", "tap Rename", "tap Name", "hide the keyboard", "tap OK", "accept Untitled"],
    ...["tap Title", "hide the keyboard", "tap Send"],
  ]);
});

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

test("an address that lacks the server's base path is explained", async (t) => {
  const { capabilities } = await appium.newPhone(t, "iOS");
  const flags = ["--appium", appium.origin, "--capabilities", capabilities];
  const result = await hostAgent(["screen", ...flags]);
  assertExit(result, 3, /base path/);
});

test("a suite's files are found beside it, and a bad file stops a command before it starts", async (t) => {
  const phone = await appium.newPhone(t, "Android");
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
  assert.deepEqual(phone.effects, []);

  writeFileSync(join(dirname(suite), "list.txt"), "eggs");
  assertExit(await runSuite(), 0);
  assert.ok(phone.effects.includes("push /sdcard/Download/list.txt = eggs"));
});
