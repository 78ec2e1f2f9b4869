// Whatever a text holds, the Console shows it as text; and its pages are accessible.
import assert from "node:assert/strict";
import test, { after } from "node:test";
import axe from "axe-core";
import {
  DESKTOP,
  newTab,
  PHONE,
  press,
  startChromium,
  startConsole,
  visit,
} from "./console/console.js";
import { run } from "./console/history.js";
import { DECISION_FIELDS, go, pagesOf, plant } from "./console/tour.js";
import { startCloud } from "./support/cloud.js";

const browser = await startChromium({ after });

async function startPlanted(t, text) {
  const cloud = await startCloud(t);
  await Promise.all([
    plant(cloud, "odd", text),
    cloud.createToken("operator"),
    cloud.report(run("plain", "Tidy up", ["Sound", "Wi-Fi!"])),
  ]);
  return startConsole(t, cloud);
}

/** What sticks out of the page or of its card, and is not within something that scrolls or clips. */
function findOverflow() {
  const sticksOut = (box) => box.scrollWidth > box.clientWidth + 1;
  const boxes = [
    document.documentElement,
    ...document.querySelectorAll("article, .panel, .rows, .pair, .side, dialog"),
  ];
  const tall = [...document.querySelectorAll("article, .rows > li, h1")].filter(
    (box) => box.offsetHeight > 6000,
  );
  return [...boxes.filter(sticksOut), ...tall].map(
    (box) => `${box.tagName} ${box.id} ${box.className}`,
  );
}

const TEXTS = {
  "markup, right-to-left text and emoji": `</pre><script>alert(1)</script><img src=x onerror=alert(1)>&amp; \u202Eשלום مرحبا 👩‍👩‍👧 ${"W".repeat(150)}`,
  "a megabyte": `${"W".repeat(3000)} ${"A line of a long text, and its end.\n".repeat(28_000)}`,
};

for (const [kind, text] of Object.entries(TEXTS)) {
  test(`${kind}, in each field in turn, shows as text and breaks no layout`, async (t) => {
    const site = await startPlanted(t, text);
    const page = await visit(t, browser, site, "/", { as: "operator" });
    for (const [path, landmark] of Object.entries(pagesOf("odd", "plain"))) {
      await go(page, path, landmark);
      assert.ok((await page.locator("main").textContent()).includes(text.slice(0, 36)), path);
      assert.equal(
        await page.locator("main script, main img:not([src^='blob:'])").count(),
        0,
        path,
      );
      if (path === "/tasks/odd") {
        for (const [i, field] of DECISION_FIELDS.entries()) {
          const wanted = ["page", "model"].includes(field) ? text.slice(0, 36) : text;
          const holds = (card, part) => card.textContent.includes(part);
          assert.ok(await page.locator(`#step-${i + 1}`).evaluate(holds, wanted), field);
        }
        await page
          .locator(":is(#step-2, #step-11, #step-12) details")
          .evaluateAll((all) => all.map((fold) => fold.toggleAttribute("open")));
        await page.locator("#step-2 .diff").first().waitFor();
      }
      for (const viewport of [PHONE, DESKTOP]) {
        await page.setViewportSize(viewport);
        assert.deepEqual(await page.evaluate(findOverflow), [], `${path} at ${viewport.width}`);
      }
    }
  });
}

test("axe finds nothing serious on any page or dialog, in either theme and at either width", async (t) => {
  const site = await startPlanted(t, "Some words");
  for (const look of [
    { colorScheme: "light", viewport: DESKTOP },
    { colorScheme: "dark", viewport: PHONE },
  ]) {
    const check = async (page, where) => {
      if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() =>
        window.axe.run({ resultTypes: ["violations"] }),
      );
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      const found = serious.map(
        ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
      );
      assert.deepEqual(found, [], `${where}, ${look.colorScheme}`);
    };
    const entrance = await newTab(t, browser, site, look);
    await entrance.goto("/");
    await entrance.getByLabel("Token").waitFor();
    await check(entrance, "sign-in");

    const page = await visit(t, browser, site, "/", { as: "operator", ...look });
    for (const [path, landmark] of Object.entries({
      ...pagesOf("odd", "plain"),
      "/tasks/absent": ".empty",
      "/tasks/plain": "#step-2",
    })) {
      await go(page, path, landmark);
      await page
        .locator(":is(#step-2, #parting) details")
        .evaluateAll((all) => all.map((fold) => fold.toggleAttribute("open")));
      await check(page, path);
    }
    for (const button of [
      "Ask again",
      "Run again",
      "Delete the task",
      "Enlarge the screen of step 1",
    ]) {
      await press(page, button);
      await check(page, button);
      await page.keyboard.press("Escape");
    }
  }
});

test("the theme that was chosen is kept", async (t) => {
  const page = await visit(t, browser, await startConsole(t, await startCloud(t)), "/");
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await press(page, "Use the dark theme");
  await page.reload();
  await page.getByRole("button", { name: "Use the light theme" }).waitFor();
  assert.notEqual(await background(), light);
});
