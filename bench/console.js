// How soon the Console shows a short task and a long one, both with screenshots, on SQLite.
import { counts, startChromium, startConsole, visit } from "../tests/e2e/console/console.js";
import { finished, fullStep, promptOf, started } from "../tests/e2e/console/history.js";
import { startCloud } from "../tests/e2e/support/cloud.js";
import { until } from "../tests/e2e/support/programs.js";
import { withScope } from "../tests/e2e/support/scope.js";

const [SHORT, LONG, ROUNDS] = [10, 1000, 15];

function task(count) {
  const id = `steps-${count}`;
  const steps = Array.from({ length: count }, (_, i) => {
    const lines = Array.from(
      { length: 80 },
      (_, j) => `row "Setting ${i + j} | A line that describes it"`,
    );
    return fullStep(id, i + 1, `Setting ${i}`, {
      decision: { user_prompt: promptOf("Tidy up", lines) },
    });
  });
  return [started(id, "Tidy up"), ...steps.flat(), finished(id, "SUCCEEDED")];
}

/** Runs in the page: the time from navigation to the first frame with cards and a screenshot. */
function timeFirstSteps() {
  window.shown = new Promise((resolve) => {
    const look = () =>
      document.querySelector("#step-10") && document.querySelector("#step-1 img")?.complete
        ? resolve(performance.now())
        : requestAnimationFrame(look);
    look();
  });
}

await withScope(async (scope) => {
  const cloud = await startCloud(scope);
  await cloud.report([...task(SHORT), ...task(LONG)]);
  const site = await startConsole(scope, cloud);
  const page = await visit(scope, await startChromium(scope), site, "/");
  await page.addInitScript(timeFirstSteps);

  const times = { [SHORT]: [], [LONG]: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const count of round % 2 ? [SHORT, LONG] : [LONG, SHORT]) {
      await page.goto("about:blank");
      await page.goto(`/tasks/steps-${count}`);
      times[count].push(await page.evaluate(() => window.shown));
    }
  }
  const [short, long] = [SHORT, LONG].map(
    (count) => times[count].sort((a, b) => a - b)[ROUNDS >> 1],
  );

  await page.goto(`/tasks/steps-${LONG}`);
  await until(async () => {
    await page.evaluate(() => scrollTo(0, document.documentElement.scrollHeight));
    return page.evaluate((last) => document.querySelector(`#step-${last} img`)?.complete, LONG);
  });
  const toEnd = await page.evaluate(() => performance.now());
  await counts(page.locator("article"), LONG);

  const script = await fetch(`${site.url}/assets/console.js`, {
    headers: { "accept-encoding": "gzip" },
  });
  await script.arrayBuffer();
  console.table({
    [`First steps of ${SHORT}, median`]: `${short.toFixed(0)} ms`,
    [`First steps of ${LONG}, median`]: `${long.toFixed(0)} ms`,
    "Their ratio": (long / short).toFixed(2),
    [`Open, and scroll to step ${LONG}`]: `${(toEnd / 1000).toFixed(1)} s`,
    "The script, gzipped": `${(script.headers.get("content-length") / 1000).toFixed(0)} KB`,
  });
});
