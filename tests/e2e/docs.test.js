// The manual: its links, the messages that it quotes, and the README's flow and commands.
// tutorial.test.js follows the tutorial. The models and the phone here are scripted.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { accessSync, constants, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { startBrowser } from "./support/browser.js";
import { closedAddress } from "./support/http.js";
import { finish, inTurn, startModel, tap } from "./support/model.js";
import { startPhone } from "./support/phone.js";
import { assertExit, BIN, file, hostAgent, launch, programEnv, ROOT } from "./support/programs.js";

const FENCED = /^ *```(\w*)\n(.*?)^ *```$/gms;

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const prose = (path) => read(path).replace(FENCED, "");
const codeBlocks = (path, language) =>
  [...read(path).matchAll(FENCED)]
    .filter(([, kind]) => kind === language)
    .map(([, , body]) => body);

function projectFiles(...patterns) {
  const args = ["ls-files", "--cached", "--others", "--exclude-standard", ...patterns];
  return execFileSync("git", args, { cwd: ROOT, encoding: "utf8" }).trim().split("\n");
}

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  const anchors = [];
  for (const [, heading] of prose(page).matchAll(/^#+ (.*)/gm)) {
    const slug = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    let anchor = slug;
    for (let repeat = 1; anchors.includes(anchor); repeat++) anchor = `${slug}-${repeat}`;
    anchors.push(anchor);
  }
  return anchors;
}

/** A page's links and pictures, apart from those on other sites. */
function localLinksOf(page) {
  const text = prose(page).replace(/`[^`]*`/g, "");
  return [...text.matchAll(/\]\(([^)]*)\)|\b(?:src|srcset|href)="([^"]*)"/g)]
    .map(([, markdown, html]) => markdown ?? html)
    .filter((link) => !/^\w+:/.test(link));
}

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test("every link in a Markdown file leads to a file, and to a heading in it", () => {
  const links = projectFiles("*.md").flatMap((page) =>
    localLinksOf(page).map((link) => [page, link]),
  );
  assert.ok(links.length > 200);
  assert.deepEqual(
    links.filter(([page, link]) => !leadsSomewhere(page, link)),
    [],
  );
  assert.ok(!leadsSomewhere("README.md", "docs/agent.md#no-such-heading"));
  assert.ok(!leadsSomewhere("README.md", "docs/no-such-page.md"));
});

test("the index lists every page", () => {
  const listed = [...localLinksOf("docs/README.md"), "README.md"];
  const pages = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  assert.deepEqual(
    pages.filter((page) => !listed.includes(page)),
    [],
  );
});

test("each message on the page of common errors is in the programs' source", () => {
  const source = projectFiles("*.[ch]", ":!tests", ":!bench")
    .map(read)
    .join()
    .replace(/"\s*\n\s*"/g, "")
    .replaceAll('\\"', '"');
  const messages = [...prose("docs/errors.md").matchAll(/^\| `(.+?)` \|/gm)].map(
    ([, text]) => text,
  );
  assert.ok(messages.length > 30);
  // A cause follows its context after a colon, and the two are written in different places.
  const parts = messages.flatMap((message) => message.split(/…|: /)).map((part) => part.trim());
  assert.deepEqual(
    parts.filter((part) => !source.includes(part)),
    [],
  );
});

test("the README's flow passes on the demo app, and then passes with no model", async (t) => {
  const script = inTurn(
    (view) => tap(view.find("link", "Settings")),
    (view) => tap(view.find("checkbox", "Dark mode")),
    finish(),
  );
  const [browser, model] = await Promise.all([startBrowser(t), startModel(t, script)]);
  const flow = file("todo.yaml", codeBlocks("README.md", "yaml")[0]);
  const args = ["suite", flow, ...browser.flags, "--app", browser.phone_app, "--json"];
  for (const env of [model.env, {}]) {
    const { json } = assertExit(await hostAgent(args, env), 0);
    assert.deepEqual([json.passed, json.cases[0].verified], [1, true]);
  }
});

// The first block builds and tests the project, so it cannot run within these tests. The others run
// in one shell, with the binaries under test in place of a build, and on free ports.
test("the README's commands work as they are written", async (t) => {
  const [first, ...blocks] = codeBlocks("README.md", "sh");
  for (const script of [...first.match(/^scripts\/\w+/gm), "scripts/build"])
    accessSync(join(ROOT, script), constants.X_OK);

  const phone = await startPhone(t, { app: "com.android.settings", buttons: ["Dark mode"] });
  const model = await startModel(t, (view) =>
    view.screen.includes("Dark mode") && view.history.length === 0
      ? tap(view.find("button", "Dark mode"))
      : finish(),
  );
  const [service, site] = await Promise.all([closedAddress(), closedAddress()]);
  const commands = blocks
    .join("")
    .replace("scripts/build && ", "")
    .replace("$PWD/build/bin", BIN)
    .replaceAll("127.0.0.1:50051", service);
  const script = `cd "$0"
    trap 'kill $(jobs -p); wait' EXIT
    ${commands}
    curl --silent --fail --retry 60 --retry-delay 1 --retry-connrefused http://${site}/healthz`;
  const env = programEnv({
    PATH: process.env.PATH,
    WHYTAP_APPIUM: phone.url,
    WHYTAP_LISTEN: service,
    WHYTAP_CONSOLE_LISTEN: site,
    WHYTAP_CLOUD_TIMEOUT: "120",
    ...model.env,
  });

  const shell = launch("bash", ["-ec", script, ROOT], { env, input: "" });
  const { stdout } = assertExit(await shell.ended, 0);
  assert.deepEqual(phone.taps, ["Dark mode", "Dark mode"]);
  assert.match(stdout, /turn-on-dark-mode.*"toolName": "tap"/s);
});
