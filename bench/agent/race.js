// The same taps on the same Chromium page by host-agent, by Midscene, and by a bare script.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openSession, startBrowser, watchBrowser } from "../../tests/e2e/support/browser.js";
import { serve } from "../../tests/e2e/support/http.js";
import { finish, startModel, tap } from "../../tests/e2e/support/model.js";
import { assertExit, folder, hostAgent, launch, ROOT } from "../../tests/e2e/support/programs.js";
import { median } from "../lib/figures.js";

const TAPS = 20;
const THINKING_MS = 1000;
const GOAL = `Add ${TAPS} more to the basket`;
const RATIONALE = "The count went up as expected. I will add one more.";

/** A model's second, and the times from each of its answers to the next question. */
class Thinker {
  steps = [];
  bytes = [];

  /** Gives whether to tap again. */
  async think(bytes) {
    if (this.answeredAt) this.steps.push(performance.now() - this.answeredAt);
    this.bytes.push(bytes);
    await sleep(THINKING_MS);
    this.answeredAt = performance.now();
    return this.bytes.length <= TAPS;
  }

  get result() {
    return { step: median(this.steps), bytes: this.bytes[TAPS - 1] };
  }
}

const tapOrFinish = (view, goesOn) =>
  goesOn ? { ...tap(view.find("button"), { previous_outcome: "met" }), text: RATIONALE } : finish();

async function runAgent(scope, flags, url, think) {
  const { env } = await startModel(scope, async (view) =>
    tapOrFinish(view, await think(Buffer.byteLength(JSON.stringify(view.body)))),
  );
  assertExit(await hostAgent(["run", GOAL, ...flags, "--app", url], env), 0);
}

async function runMidscene(scope, settings, url) {
  const thinker = new Thinker();
  const words = settings === "fastest" ? "" : `<planning>${RATIONALE}</planning><log>Add one</log>`;
  const locate = { prompt: "The button that adds one more", bbox: [100, 20, 900, 100] };
  const model = await serve(scope, async ({ raw }) => {
    const goesOn = await thinker.think(Buffer.byteLength(raw.replace(/data:image[^"]*/g, "")));
    const content = goesOn
      ? `${words}<action-type>Tap</action-type><action-param-json>${JSON.stringify({ locate })}</action-param-json>`
      : '<complete success="true">It is done.</complete>';
    return {
      json: { choices: [{ finish_reason: "stop", message: { role: "assistant", content } }] },
    };
  });
  const startedAt = performance.now();
  const running = launch("node", [join(ROOT, "bench/agent/midscene.js"), settings, url, GOAL], {
    env: {
      PATH: process.env.PATH,
      HOME: folder(),
      MIDSCENE_MODEL_BASE_URL: `${model}/v1`,
      MIDSCENE_MODEL_API_KEY: "scripted",
      MIDSCENE_MODEL_NAME: "scripted",
      MIDSCENE_MODEL_FAMILY: "qwen3-vl",
      MIDSCENE_REPLANNING_CYCLE_LIMIT: String(TAPS + 5),
      MIDSCENE_RUN_DIR: folder(),
      MIDSCENE_LANGSMITH_DEBUG: "0",
      MIDSCENE_LANGFUSE_DEBUG: "0",
    },
  });
  let startUp;
  running.child.stdout.once("data", () => {
    startUp = performance.now() - startedAt;
  });
  assertExit(await running.ended, 0);
  return { ...thinker.result, startUp };
}

/** Sends `action` and then `read` twice, as the agent worded them. It too rests between steps. */
async function runFloor(browser, url, { install, action, read }) {
  const session = await openSession(browser);
  await session.post("/url", { url });
  await session.post("/execute/sync", install);
  const thinker = new Thinker();
  while (await thinker.think(0)) {
    await session.post("/actions", action);
    await session.post("/execute/sync", read);
    await session.post("/execute/sync", read);
  }
  await session.end();
  return thinker.result;
}

/** Gives a function for each runner. Each checks that the page got every tap. */
export async function prepareRace(scope) {
  let taps = 0;
  const html = readFileSync(join(ROOT, "bench/agent/page.html"));
  const url = await serve(scope, ({ path }) => {
    taps += path === "/tapped";
    return { type: "text/html", bytes: path === "/" ? html : "" };
  });
  const browser = await startBrowser(scope);

  const watcher = await watchBrowser(scope, browser, {});
  await runAgent(scope, watcher.flags, url, async () => taps === 0);
  const index = watcher.requests.findIndex(({ path }) => path.endsWith("/actions"));
  const isRead = ({ body }) => body?.script?.startsWith("return window[") && body.args.length === 1;
  const wording = {
    install: watcher.requests.find(({ body }) => body?.script?.includes("readPage")).body,
    action: watcher.requests[index].body,
    read: watcher.requests.slice(index).find(isRead).body,
  };

  const checked = (run) => async () => {
    taps = 0;
    const result = await run();
    assert.equal(taps, TAPS);
    return result;
  };
  return {
    agent: checked(async () => {
      const thinker = new Thinker();
      await runAgent(scope, browser.flags, url, (bytes) => thinker.think(bytes));
      return thinker.result;
    }),
    floor: checked(() => runFloor(browser, url, wording)),
    defaults: checked(() => runMidscene(scope, "defaults", url)),
    fastest: checked(() => runMidscene(scope, "fastest", url)),
  };
}
