// One episode of MiniWoB++, played by host-agent through real Appium and judged by the page.
import { openSession, watchBrowser } from "../e2e/support/browser.js";
import { serveFolder } from "../e2e/support/http.js";
import { hostAgent } from "../e2e/support/programs.js";
import { PICTURE_TASKS } from "./solver.js";

/** Serves the pages of the `miniwob` package, whose html folder WHYTAP_MINIWOB names. */
export const servePages = (scope) => serveFolder(scope, process.env.WHYTAP_MINIWOB);

// The page's own ten seconds are too few for a model, and its score panel is no part of the task.
// The first reward counts, since a tap on the cover that follows it would begin a new episode.
const begin = (seed) => `
  document.head.insertAdjacentHTML("beforeend", \`
    <meta name="viewport" content="width=160,initial-scale=2.4375">
    <style>#reward-display, #click-canvas { display: none }</style>\`);
  const end = core.endEpisode;
  core.endEpisode = (...args) => { end(...args); window.firstReward ??= WOB_RAW_REWARD_GLOBAL; };
  Math.seedrandom(${JSON.stringify(String(seed))});
  core.EPISODE_MAX_TIME = 36e5;
  core.startEpisodeReal();
  return core.getUtterance();`;

/** The goal must be known before the agent starts, so each seed is first dealt once on its own. */
export async function readGoals(browser, pages, episodes) {
  const session = await openSession(browser);
  const dealt = [];
  for (const { task, seed } of episodes) {
    await session.post("/url", { url: `${pages}/miniwob/${task}.html` });
    const goal = await session.post("/execute/sync", {
      script: begin(seed),
      args: [],
    });
    dealt.push({ task, seed, goal });
  }
  await session.end();
  return dealt;
}

/** The rewards that win, where a page also gives part of one for a rough answer. */
const LEAST_REWARDS = { "circle-center": 0.8, "drag-shapes-2": 1 };

/** Gives the page's `reward`, whether that has `won`, and the agent's own output. */
export async function play(scope, browser, pages, { task, seed, goal }, env) {
  const page = await watchBrowser(scope, browser, {
    afterOpening: begin(seed),
    atEnd: "return window.firstReward ?? 0;",
  });
  const app = `${pages}/miniwob/${task}.html`;
  const flags = [...page.flags, ...(PICTURE_TASKS.includes(task) ? ["--vision", "always"] : [])];
  const run = await hostAgent(["run", goal, ...flags, "--app", app, "--json"], env);
  const reward = page.found;
  return { won: reward > 0 && reward >= (LEAST_REWARDS[task] ?? 0), reward, ...run };
}
