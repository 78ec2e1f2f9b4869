// One seed of each MiniWoB++ task, won by a scripted solver that sees only the prompt.
import assert from "node:assert/strict";
import test from "node:test";
import { play, readGoals, servePages } from "../miniwob/episode.js";
import { SOLVERS, solve } from "../miniwob/solver.js";
import { startBrowser } from "./support/browser.js";
import { finish, startModel } from "./support/model.js";

const skip = !process.env.WHYTAP_MINIWOB && "WHYTAP_MINIWOB does not name the pages' folder";

test("MiniWoB++", { skip }, async (t) => {
  const [browser, pages] = await Promise.all([startBrowser(t), servePages(t)]);
  const tasks = Object.keys(SOLVERS).map((task) => ({ task, seed: 1 }));
  const episodes = await readGoals(browser, pages, tasks);

  for (const episode of episodes) {
    await t.test(episode.task, async (t) => {
      const { env } = await startModel(t, solve(episode.task));
      const { won, stderr } = await play(t, browser, pages, episode, env);
      assert.ok(won, stderr);
    });
  }
  await t.test("a model that only says that it is done does not win", async (t) => {
    const { env } = await startModel(t, () => finish());
    assert.equal((await play(t, browser, pages, episodes[0], env)).won, false);
  });
});
