// Each contender runs the same cases on the same Chromium, and fails if one does not pass.
import { join } from "node:path";
import { PASSWORD } from "../../tests/apps/deal.js";
import { openSession } from "../../tests/e2e/support/browser.js";
import {
  assertExit,
  file,
  folder,
  hostAgent,
  launch,
  ROOT,
  until,
} from "../../tests/e2e/support/programs.js";

const HERE = join(ROOT, "bench/suite");

const FLOW_STEPS = {
  type: ({ name, text }) => ({ type_text: { target: { role: "field", label: name }, text } }),
  tap: ({ role, name }) => ({ tap: { role, label: name } }),
  shows: ({ text }) => ({ check: { shows: text } }),
};

/** A suite file for cases whose steps have roles and names. */
export function writeSuite(cases) {
  const suite = {
    variables: { base: null },
    cases: cases.map(({ name, path, steps }) => ({
      name,
      app: `{{base}}${path}`,
      steps: steps.map((step) => FLOW_STEPS[step.action](step)),
    })),
  };
  return file("suite.yaml", JSON.stringify(suite));
}

export async function runWhytap(browser, { url, suite }, flags = []) {
  const args = ["suite", suite, "--set", `base=${url}`, ...browser.flags, ...flags];
  assertExit(await hostAgent(args, { WHYTAP_SECRET_PASSWORD: PASSWORD }), 0);
}

export async function runPlaywright(browser, { url, cases }) {
  const { binary: executablePath, args } = browser.wanted["goog:chromeOptions"];
  const env = {
    ...process.env,
    WHYTAP_BENCH_SUITE: JSON.stringify({ url, cases, executablePath, args }),
  };
  const runner = join(HERE, "node_modules/@playwright/test/cli.js");
  const flags = ["--config", HERE, "--workers", "1", "--output", folder()];
  assertExit(await launch("node", [runner, "test", ...flags], { env }).ended, 0);
}

const ENTER = "\uE007";

async function find(session, xpath) {
  const reference = await session.post("/element", { using: "xpath", value: xpath });
  return `/element/${Object.values(reference)[0]}`;
}

const execute = (session, script, ...args) => session.post("/execute/sync", { script, args });

async function sendKeys(session, xpath, text) {
  await session.post(`${await find(session, xpath)}/value`, { text });
}

let lastRead;

const BARE_STEPS = {
  async type(session, { xpath, text = lastRead, submit }) {
    const field = await find(session, xpath);
    await session.post(`${field}/clear`, {});
    await session.post(`${field}/value`, { text: submit ? text + ENTER : text });
  },
  tap: async (session, { xpath }) => session.post(`${await find(session, xpath)}/click`, {}),
  select: (session, { xpath, text }) => sendKeys(session, xpath, text),
  upload: (session, { xpath, file }) => sendKeys(session, xpath, file),
  open: (session, { path }, url) => session.post("/url", { url: url + path }),
  async read(session, { xpath }) {
    lastRead = await session.get(`${await find(session, xpath)}/text`);
  },
  shows(session, { text }) {
    const script = "return document.body.textContent.replace(/\\s+/g, ' ').includes(arguments[0])";
    return until(() => execute(session, script, text), text);
  },
  count(session, { xpath, count }) {
    const script = "return document.evaluate(arguments[0], document).numberValue";
    return until(async () => (await execute(session, script, `count(${xpath})`)) === count, xpath);
  },
};

/** WebDriver's own commands through Appium, with a session for each case. */
export async function runBareScript(browser, { url, cases }) {
  for (const { path, steps } of cases) {
    const session = await openSession(browser);
    await session.post("/timeouts", { implicit: 5000 });
    await session.post("/url", { url: url + path });
    for (const step of steps) await BARE_STEPS[step.action](session, step, url);
    await session.end();
  }
}
