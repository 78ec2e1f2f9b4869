// Follows docs/tutorial.md in an empty folder, on the demo device. The model of its step 5 is scripted.
// Its `sh` blocks are run, each `text` block must be in the output before it, and a `yaml` block is
// saved under the name in its first line. Its `console` blocks start the device, as startBrowser does.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { startBrowser } from "./support/browser.js";
import { readJunit } from "./support/junit.js";
import { finish, inTurn, startModel, tap } from "./support/model.js";
import { assertExit, BIN, folder, launch, programEnv, ROOT } from "./support/programs.js";

test("the tutorial works as it is written", async (t) => {
  const script = inTurn(
    (view) => tap(view.find("link", "Settings")),
    (view) => tap(view.find("checkbox", "Dark mode")),
    finish(),
  );
  const [browser, model] = await Promise.all([startBrowser(t), startModel(t, script)]);
  const text = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8");
  const blocks = text.replaceAll("/tmp/device", dirname(browser.capabilities));
  const home = folder();
  const env = programEnv({ PATH: `${BIN}:${process.env.PATH}` });
  let exports = "";
  let output = "";

  for (const [, kind, body] of blocks.matchAll(/^```(\w+)\n(.*?)^```$/gms)) {
    const [, name] = /^# (\S+\.yaml)/.exec(body) ?? [];
    if (kind === "yaml" && name) {
      appendFileSync(join(home, name), body);
    } else if (kind === "sh" && body.startsWith("export ")) {
      exports += body;
    } else if (kind === "sh") {
      const modelEnv = body.includes('--case "Turns on dark mode"') ? model.env : {};
      const args = ["-ec", `cd "$0"\n${exports}${body}`, home];
      const shell = launch("bash", args, { env: { ...env, ...modelEnv }, input: "" });
      const { stdout, stderr } = assertExit(await shell.ended, 0);
      output = stdout + stderr;
    } else if (kind === "text") {
      for (const line of body.trim().split("\n"))
        assert.ok(output.includes(line), `${line}\nis not in\n${output}`);
    }
  }

  const { tests, failures, errors, skipped } = await readJunit(join(home, "reports/errands.xml"));
  assert.deepEqual([tests, failures, errors, skipped], ["3", "0", "0", "0"]);
  assert.equal(model.requests.length, 3);
});
