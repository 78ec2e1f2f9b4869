// For scripts/screenshot: runs one task, and saves its page in both themes in the folder given.
// It saves the README's picture of the demo app there too.
import { join } from "node:path";
import { startBrowser } from "../support/browser.js";
import { startCloud } from "../support/cloud.js";
import { startModel } from "../support/model.js";
import { file, hostAgent } from "../support/programs.js";
import { withScope } from "../support/scope.js";
import { startChromium, startConsole, visit } from "./console.js";
import { GOAL, keepTodos } from "./todos.js";

const settings = Object.entries(process.env).filter(
  ([name, value]) => value && /^(AI_PLANNER|ANTHROPIC|OPENAI)_/.test(name),
);
const hasProvider = settings.some(([name]) => /_API_KEY|^OPENAI_BASE_URL/.test(name));

async function saveDemoApp(browser, url) {
  const phone = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
  const page = await browser.newPage(phone);
  await page.goto(url);
  await page.getByPlaceholder("New todo").fill("Buy milk");
  await page.keyboard.press("Enter");
  await page.getByText("Buy milk").waitFor();
  await page.screenshot({ path: join(process.argv[2], "errands.png"), animations: "disabled" });
}

await withScope(async (scope) => {
  const env = hasProvider ? Object.fromEntries(settings) : (await startModel(scope, keepTodos)).env;
  const [device, cloud] = await Promise.all([startBrowser(scope), startCloud(scope, { env })]);
  await Promise.all([cloud.createToken("operator"), cloud.createToken("host", "demo")]);
  // TodoMVC has no layout for phones, so it gets a screen that it fills.
  const { deviceMetrics } = device.wanted["goog:chromeOptions"].mobileEmulation;
  Object.assign(deviceMetrics, { width: 590, height: 980, mobile: false });
  const capabilities = file("capabilities.json", JSON.stringify(device.wanted));
  const flags = ["--appium", device.appium, "--capabilities", capabilities, "--app", device.app];
  const args = ["run", GOAL, ...flags, "--task-id", "todo-list"];
  const run = await hostAgent(args, { ...cloud.hostEnv, WHYTAP_TOKEN: cloud.tokens.demo });
  if (run.code > 1) throw new Error(run.stderr);

  const [browser, site] = await Promise.all([startChromium(scope), startConsole(scope, cloud)]);
  await saveDemoApp(browser, device.phone_app);
  for (const colorScheme of ["light", "dark"]) {
    const look = {
      as: "operator",
      colorScheme,
      viewport: { width: 1240, height: 1020 },
      deviceScaleFactor: 1.5,
    };
    const page = await visit(scope, browser, site, "/tasks/todo-list", look);
    await page.locator("article img").first().waitFor();
    await page.waitForLoadState("networkidle");
    await page.screenshot({ path: join(process.argv[2], `console-${colorScheme}.png`) });
    const model = await page.locator("article footer bdi").first().innerText();
    console.log(`console-${colorScheme}.png shows the model "${model}". Its caption must name it.`);
  }
});
