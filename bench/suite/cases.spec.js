// The cases as Playwright tests, at the size of the other contenders' browser.
import { expect, test } from "@playwright/test";

const { url, cases, executablePath, args } = JSON.parse(process.env.WHYTAP_BENCH_SUITE);

test.use({
  viewport: { width: 390, height: 844 },
  isMobile: true,
  hasTouch: true,
  launchOptions: { executablePath, args },
});

const locate = (page, { role, name, xpath }) =>
  role ? page.getByRole(role, { name, exact: true }) : page.locator(`xpath=${xpath}`);

let lastRead;

const ACTIONS = {
  async type(page, step) {
    await locate(page, step).fill(step.text ?? lastRead);
    if (step.submit) await page.keyboard.press("Enter");
  },
  tap: (page, step) => locate(page, step).tap(),
  select: (page, step) => locate(page, step).selectOption({ label: step.text }),
  upload: (page, step) => locate(page, step).setInputFiles(step.file),
  open: (page, { path }) => page.goto(url + path),
  async read(page, step) {
    lastRead = await locate(page, step).innerText();
  },
  shows: (page, { text }) => expect(page.getByText(text)).toBeVisible(),
  count: (page, step) => expect(locate(page, step)).toHaveCount(step.count),
};

for (const { name, path, steps } of cases) {
  test(name, async ({ page }) => {
    await page.goto(url + path);
    for (const step of steps) await ACTIONS[step.action](page, step);
  });
}
