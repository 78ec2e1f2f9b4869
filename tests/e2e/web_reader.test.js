// The page script, in a real browser: each page of pages/reader against the list that it gives.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as suite from "node:test";
import { compareWithChromium } from "./support/accessibility.js";
import { openSession, readerScript, startBrowser, watchBrowser } from "./support/browser.js";
import { serveFolder } from "./support/http.js";
import { act, finish, inTurn, startModel } from "./support/model.js";
import { assertExit, file, folder, hostAgent, ROOT } from "./support/programs.js";

const { test } = suite;
const browser = await startBrowser(suite);
const pages = await serveFolder(suite, join(ROOT, "tests/e2e/pages/reader"));

async function screen(page, ...flags) {
  const args = ["screen", ...browser.flags, "--app", `${pages}/${page}.html`, ...flags];
  return assertExit(await hostAgent(args), 0);
}

/** The lines after the first, which names the page. */
async function assertList(page, expected) {
  const { stdout } = await screen(page);
  assert.deepEqual(stdout.trimEnd().split("\n").slice(1), expected);
}

test("a form's controls have their labels, values and states, and no password", () =>
  assertList("form", [
    '1 heading "Sign up"',
    '2 field "Name" value="Zoë 🙂"',
    '3 text "City"',
    '4 field "City" guessed',
    '5 field "Passcode" value="••••" password',
    '6 field "Notes" value="Fixed" type=multiline readonly',
    '7 select "Size" value="Large" options=["Small", "Large"]',
    '8 checkbox "Send me news" checked',
    '9 radio "By post" unchecked guessed',
    '10 text "By post"',
    '11 button "Terms" collapsed',
    '12 button "Join" disabled',
  ]));

test("rows read as rows, and icons and bare spans get a role and a name", () =>
  assertList("rows", [
    '1 row "Fruit | Price"',
    '2 row "Pear | 2 €"',
    '3 row "Ada | Lunch?"',
    '4 image "trash" guessed',
    '5 text "Read the whole"',
    '6 link "story"',
    '7 button "trash" guessed',
    '8 button "Share"',
  ]));

test("a clickable menu's entries stay apart, and a picture in a label names its field", () =>
  assertList("menu", [
    '1 image "Search"',
    '2 field "Search"',
    '3 text "Mute"',
    '4 text "Block"',
    '5 text "Report"',
  ]));

test("what does not show is left out, and the list says that the page can scroll", () =>
  assertList("hidden", [
    '1 text "Shown again"',
    "2 list scrolled=0% more=down scrollable",
    '3 text "First"',
    '4 progress value="40"',
    "The page can scroll down.",
  ]));

test("an overlay hides what is behind it, and its spinner means loading", () =>
  assertList("overlay", ['1 dialog "Saving"', '2 button "Stop"', "The screen is still loading."]));

test("shadow roots and same-origin frames are read", () =>
  assertList("nested", [
    '1 button "Slotted"',
    '2 select "Colour" value="Red" options=["Red", "Green"]',
    "3 list scrolled=0% more=down scrollable",
    '4 link "In a frame"',
    '5 frame "Foreign"',
    "Visible content cannot be read in: 5.",
  ]));

test("a long text is listed from where it shows, in the page and in a scrolling area", async () => {
  const { stdout } = await screen("long");
  assert.match(stdout, /^1 text "…Sentence 500\. Sentence 501\./m);
  assert.match(stdout, /^3 heading "…Sentence 70\. Sentence 71\./m);
});

test("the source's offset differs after the page, an area or a frame has scrolled", async (t) => {
  const watch = async (atEnd) => {
    const watcher = await watchBrowser(t, browser, { atEnd });
    assertExit(await hostAgent(["screen", ...watcher.flags, "--app", `${pages}/long.html`]), 0);
    return watcher;
  };
  const { requests } = await watch();
  const reader = requests.find(({ body }) => body?.script?.includes("readPage")).body.script;

  const { found } = await watch(`const read = () => JSON.parse((() => {${reader}})()).scroll;
    const frame = document.body.appendChild(document.createElement("iframe"));
    frame.style = "position: fixed; bottom: 0";
    frame.contentDocument.body.style.height = "9000px";
    const moved = [window, document.querySelector("div"), frame.contentWindow];
    return [read(), read(), ...moved.map((area) => (area.scrollBy(0, 20), read()))];`);

  assert.equal(found[0], found[1]);
  assert.equal(new Set(found).size, 4);
});

test("a rectangle in a frame is in the units of the whole screen", async () => {
  const { json } = await screen("nested", "--json");
  const [, , frame, link] = json.elements;
  const borderPaddingAndMargin = 10 + 10 + 8;
  assert.equal(link.x - frame.x, borderPaddingAndMargin);
  assert.deepEqual([json.page, json.width, json.height], ["Nested", 390, 844]);
});

test("an option is picked through a shadow root, and the page gets its events", async (t) => {
  const watcher = await watchBrowser(t, browser, {
    afterOpening: `window.heard = [];
      const select = document.querySelector("div").shadowRoot.querySelector("select");
      select.oninput = select.onchange = ({ type }) => heard.push(type + " " + select.value);`,
    atEnd: "return heard",
  });
  const pick = (option) => (view) =>
    act("select_option", { element: view.find("select").id, option });
  const model = await startModel(t, inTurn(pick("Blue"), pick("green"), finish()));
  const flags = [...watcher.flags, "--app", `${pages}/nested.html`, "--state-dir", folder()];

  const { json } = assertExit(
    await hostAgent(["run", "Pick green", ...flags, "--json"], model.env),
    0,
  );

  assert.deepEqual([json.steps[0].success, json.steps[1].success], [false, true]);
  assert.deepEqual(watcher.found, ["input Green", "change Green"]);
});

test("in one session", async (t) => {
  const script = await readerScript(t, browser);
  const { post, end } = await openSession(browser);
  t.after(end);

  async function read(page) {
    await post("/url", { url: `${pages}/${page}` });
    const source = await post("/execute/sync", { script, args: [] });
    const args = ["screen", "--source", file("source.json", source)];
    const { stdout } = assertExit(await hostAgent(args), 0);
    const { json } = assertExit(await hostAgent([...args, "--json"]), 0);
    return { lines: stdout.trimEnd().split("\n").slice(1), json, source: JSON.parse(source) };
  }

  async function assertAgreesWithChromium(url, names) {
    let total = 0;
    for (const name of names) {
      await post("/url", { url: `${url}/${name}` });
      const { controls, missing } = await compareWithChromium(post, script);
      assert.deepEqual(missing, [], name);
      total += controls;
    }
    assert.ok(total > names.length, `Chromium found only ${total} controls`);
  }

  await t.test("a control is listed however a component hides or draws it", async () => {
    const { lines, json } = await read("components.html");
    assert.deepEqual(lines, [
      '1 field "Traveller"',
      '2 button "Book"',
      '3 tab "One way"',
      '4 tab "Return"',
      '5 link "Prev"',
      '6 link "Today"',
      '7 link "Choose a date"',
      '8 slider value="2" range=0..8',
      '9 button "Next"',
      '10 radio "Day" checked',
      '11 frame "closed" guessed',
      "Visible content cannot be read in: 11.",
    ]);
    assert.deepEqual(
      json.elements.slice(0, 3).map(({ test_id }) => test_id),
      ["who", "book", null],
    );
    assert.equal(json.elements[7].width, 201);
  });

  await t.test("an input has its kind, format and range, and its own caption", async () => {
    assert.deepEqual((await read("inputs.html")).lines, [
      '1 field "Start" value="2027-03-15" type=date format="YYYY-MM-DD"',
      '2 field "At" type=time format="HH:MM"',
      '3 slider "Volume" value="10" range=0..50 step=5',
      '4 button "Receipt" type=file format=".pdf"',
      '5 field "Expiry" format="MM/YY"',
      '6 heading "Story"',
      '7 button "Bold"',
      '8 field "Story" type=multiline guessed',
      '9 field "Genre" guessed',
      '10 text "Genre"',
      '11 field "Director" guessed',
      '12 text "Director"',
      '13 field "Year" guessed',
      '14 text "Year"',
      '15 picker value="May" scrolled=0% more=down scrollable',
      '16 text "May"',
      '17 text "June"',
    ]);
  });

  await t.test(
    "a row has its name, a sentence is whole, and a list says how far it is",
    async () => {
      const { lines, json, source } = await read("records.html");
      assert.equal(lines[0], '1 row "Spring sale | Article"');
      assert.ok(lines.includes("11 list scrolled=25% more=up,down scrollable"), lines.join("\n"));
      assert.deepEqual(json.messages, ["The invoice Acme was added."]);
      assert.deepEqual(
        source.sentences.map((text) => text.replace(/\s+/g, " ")),
        ["Article", "The invoice Acme was added.", "Page 1 2", "Shown"],
      );
    },
  );

  await t.test(
    "a covered page is left out, and records, steppers and handles are known",
    async () => {
      const { lines, source } = await read("layers.html");
      assert.deepEqual(lines, [
        '1 text "Floating caption"',
        '2 link "USB cable | €73"',
        '3 button "Oslo | 2028-03-01"',
        '4 button "Add to cart"',
        '5 text "Guests"',
        '6 slider "Guests" value="2" type=stepper range=1..9 guessed',
        '7 button "step minus" guessed',
        '8 button "step plus" guessed',
        '9 button "grip" guessed',
      ]);
      assert.deepEqual(source.sentences.slice(-2), ["USB cable €73", "Oslo 2028-03-01"]);
    },
  );

  await t.test("among thousands of buttons, none is lost and none is listed untested", async () => {
    const { lines } = await read("crowd.html?count=2000");
    assert.deepEqual(lines.slice(-2), [
      '200 button "B199"',
      "The list is cut: 1800 more not shown.",
    ]);
    const { json } = await read("crowd.html?count=2000&dialog");
    assert.deepEqual(
      json.elements.map(({ label }) => label),
      ["OK"],
    );
  });

  await t.test("the reader has every control of Chromium's accessibility tree", () => {
    const names = readdirSync(join(ROOT, "tests/e2e/pages/reader"));
    return assertAgreesWithChromium(
      pages,
      names.filter((name) => name !== "crowd.html"),
    );
  });

  await t.test("and so on the pages of WHYTAP_TEST_DATA", async (t) => {
    const dir = join(process.env.WHYTAP_TEST_DATA ?? "", "pages");
    if (!process.env.WHYTAP_TEST_DATA || !existsSync(dir)) return t.skip("it has no pages");
    await assertAgreesWithChromium(await serveFolder(t, dir), readdirSync(dir));
  });

  await t.test("the comparison notices a control that the reader lacks", async () => {
    await post("/url", { url: `${pages}/form.html` });
    const blind = `const page = JSON.parse((() => {${script}})());
      return JSON.stringify({ ...page, items: page.items.filter(({ role }) => role !== "select") });`;
    const { missing } = await compareWithChromium(post, blind);
    assert.deepEqual(
      missing.map((line) => line.split(" ")[0]),
      ["combobox"],
    );
  });
});
