// The cases as Playwright tests, at the size of the other contenders' browser.
import { expect, test } from "@playwright/test";

const { url, cases, executablePath, args } = JSON.parse(process.env.WHYTAP_BENCH_SUITE);

test.use({
  viewport: { width: 390, height: 844 },
  isMobile: true,
  hasTouch: true,
  launchOptions: { executablePath, args },
});

const ACTIONS = {
  type: (page, { name, text }) => page.getByLabel(name, { exact: true }).fill(text),
  tap: (page, { role, name }) => page.getByRole(role, { name, exact: true }).tap(),
  select: (page, { name, text }) => page.getByLabel(name).selectOption({ label: text }),
  shows: (page, { text }) => expect(page.getByText(text)).toBeVisible(),
};

for (const { name, path, steps } of cases) {
  test(name, async ({ page }) => {
    await page.goto(url + path);
    for (const step of steps) await ACTIONS[step.action](page, step);
  });
}
