// node midscene.js defaults|fastest URL GOAL: one goal by Midscene, in a process of its own.
// It prints "ready" once its code is loaded, and "done" when the goal is.
import { execFileSync } from "node:child_process";
import { PuppeteerAgent } from "@midscene/web/puppeteer";
import puppeteer from "puppeteer-core";

const [settings, url, goal] = process.argv.slice(2);
console.log("ready");

const FASTEST = {
  waitAfterAction: 0,
  waitForNetworkIdleTimeout: 0,
  waitForNavigationTimeout: 0,
  generateReport: false,
};
const browser = await puppeteer.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--no-sandbox", "--disable-gpu"],
  defaultViewport: { width: 390, height: 844 },
});
try {
  const page = await browser.newPage();
  await page.goto(url);
  const agent = new PuppeteerAgent(page, settings === "fastest" ? FASTEST : {});
  await agent.aiAct(goal, settings === "fastest" ? { effort: "fast" } : {});
  console.log("done");
  await agent.destroy();
} finally {
  await browser.close();
}
