// Each contender runs the same cases on the same Chromium, and fails if one does not pass.
import { join } from "node:path";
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
  select: ({ name, text }) => ({
    select_option: { target: { role: "select", label: name }, option: text },
  }),
  shows: ({ text }) => ({ check: { shows: text } }),
};

export async function runWhytap(browser, url, cases, flags = []) {
  const suite = {
    cases: cases.map(({ name, path, steps }) => ({
      name,
      app: url + path,
      steps: steps.map((step) => FLOW_STEPS[step.action](step)),
    })),
  };
  const path = file("suite.yaml", JSON.stringify(suite));
  assertExit(await hostAgent(["suite", path, ...browser.flags, ...flags]), 0);
}

export async function runPlaywright(browser, url, cases) {
  const { binary: executablePath, args } = browser.wanted["goog:chromeOptions"];
  const env = {
    ...process.env,
    WHYTAP_BENCH_SUITE: JSON.stringify({ url, cases, executablePath, args }),
  };
  const runner = join(HERE, "node_modules/@playwright/test/cli.js");
  const flags = ["--config", HERE, "--workers", "1", "--output", folder()];
  assertExit(await launch("node", [runner, "test", ...flags], { env }).ended, 0);
}

async function find(session, css) {
  const reference = await session.post("/element", { using: "css selector", value: css });
  return `/element/${Object.values(reference)[0]}`;
}

const BARE_STEPS = {
  async type(session, { css, text }) {
    const field = await find(session, css);
    await session.post(`${field}/clear`, {});
    await session.post(`${field}/value`, { text });
  },
  tap: async (session, { css }) => session.post(`${await find(session, css)}/click`, {}),
  select: async (session, { css, text }) =>
    session.post(`${await find(session, css)}/value`, { text }),
  shows(session, { text }) {
    const script = "return document.body.innerText.includes(arguments[0])";
    return until(() => session.post("/execute/sync", { script, args: [text] }), text);
  },
};

/** WebDriver's own commands through Appium, with a session for each case. */
export async function runBareScript(browser, url, cases) {
  for (const { path, steps } of cases) {
    const session = await openSession(browser);
    await session.post("/timeouts", { implicit: 5000 });
    await session.post("/url", { url: url + path });
    for (const step of steps) await BARE_STEPS[step.action](session, step);
    await session.end();
  }
}
