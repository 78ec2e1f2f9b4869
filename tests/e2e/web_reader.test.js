// The page script, in a real browser: each page of pages/reader against the list that it gives.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as suite from "node:test";
import { startBrowser, watchBrowser } from "./support/browser.js";
import { serveFolder } from "./support/http.js";
import { act, finish, inTurn, startModel } from "./support/model.js";
import { assertExit, folder, hostAgent, ROOT } from "./support/programs.js";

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
    '4 field "City"',
    '5 field "Passcode" value="••••" password',
    '6 field "Notes" value="Fixed"',
    '7 select "Size" value="Large" options=["Small", "Large"]',
    '8 checkbox "Send me news" checked',
    '9 radio "By post" unchecked',
    '10 text "By post"',
    '11 button "Terms" collapsed',
    '12 button "Join" disabled',
  ]));

test("rows read as rows, and icons and bare spans get a role and a name", () =>
  assertList("rows", [
    '1 row "Fruit | Price"',
    '2 row "Pear | 2 €"',
    '3 row "Ada | Lunch?"',
    '4 image "trash"',
    '5 text "Read the whole"',
    '6 link "story"',
    '7 button "trash"',
    '8 button "Share"',
  ]));

test("what does not show is left out, and the list says that the page can scroll", () =>
  assertList("hidden", [
    '1 text "Shown again"',
    "2 list scrollable",
    '3 text "First"',
    "The page can scroll down.",
  ]));

test("an overlay hides what is behind it, and its spinner means loading", () =>
  assertList("overlay", ['1 dialog "Saving"', '2 button "Stop"', "The screen is still loading."]));

test("shadow roots and same-origin frames are read", () =>
  assertList("nested", [
    '1 button "Slotted"',
    '2 select "Colour" value="Red" options=["Red", "Green"]',
    "3 list scrollable",
    '4 link "In a frame"',
    '5 frame "Foreign"',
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
