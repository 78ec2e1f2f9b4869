// What is installed, by the .deb and by `cmake --install`, from a clone that is then moved away.
import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import nodeTest, { before } from "node:test";
import { pathToFileURL } from "node:url";
import { output, readDockerfile } from "./deploy/files.js";
import { assertConsoleServes, operator } from "./deploy/tasks.js";
import { startPostgres } from "./support/cloud.js";
import { closedAddress } from "./support/http.js";
import { finish, startModel, tap } from "./support/model.js";
import { startPhone } from "./support/phone.js";
import { assertExit, awaitOutput, folder, launch, ROOT } from "./support/programs.js";

const skip = !existsSync("/etc/debian_version") && "a .deb is made only on Debian and its kin";
const test = (name, body) => nodeTest(name, { skip }, body);

const PROGRAMS = ["cloud-console", "cloud-service", "host-agent"];
const work = folder();
const [deb, debRoot] = [join(work, "whytap.deb"), join(work, "root")];
const prefixes = { "the .deb": join(debRoot, "usr"), "cmake --install": join(work, "a prefix") };
const fromDeb = (path) => join(prefixes["the .deb"], path);

/** A repository that holds this tree as it is now, committed or not. Gives its URL. */
async function publishTree() {
  const repository = join(work, "whytap.git");
  await output("git", ["init", "--bare", repository]);
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.test"];
  const git = [...identity, "-C", ROOT, "--git-dir", repository, "--work-tree", ROOT];
  await output("git", [...git, "add", "--all"]);
  await output("git", [...git, "commit", "--no-gpg-sign", "--no-verify", "--message", "Test"]);
  return pathToFileURL(repository).href;
}

before(async () => {
  if (skip) return;
  const clone = join(work, "clone");
  await output("git", ["clone", await publishTree(), clone]);
  cpSync((await output(join(clone, "scripts/package"), [])).trim(), deb);
  await output("dpkg-deb", ["--extract", deb, debRoot]);
  const prefix = prefixes["cmake --install"];
  await output("cmake", ["--install", join(clone, "build"), "--prefix", prefix]);
  renameSync(clone, join(work, "moved away"));
});

/** Starts a unit's command with its settings, much as systemd would, with `root` for "/". */
function startUnit(scope, prefix, root, program, addedSettings) {
  const unit = readFileSync(join(prefix, `lib/systemd/system/whytap-${program}.service`), "utf8");
  const values = (key) => unit.match(new RegExp(`(?<=^${key}=).*`, "gm")) ?? [];
  const credentials = folder();
  for (const [name, path] of values("LoadCredential").map((value) => value.split(":"))) {
    cpSync(join(root, path), join(credentials, name));
  }
  const settings = [
    ...values("Environment").map((line) => line.replace("%d", credentials).replace("%S", root)),
    ...readFileSync(join(root, values("EnvironmentFile")[0]), "utf8").match(/^\w+=.*/gm),
  ];
  const env = { ...Object.fromEntries(settings.map((line) => line.split("="))), ...addedSettings };
  const [command, ...args] = values("ExecStart")[0].split(" ");
  const running = launch(join(prefix, "bin", command), args, { env });
  scope.after(() => running.child.kill() && running.ended);
  return running;
}

for (const [origin, prefix] of Object.entries(prefixes)) {
  test(`from ${origin}, the units' commands and example settings run the main job`, async (t) => {
    const phone = await startPhone(t);
    const model = await startModel(t, (view) =>
      view.history.length ? finish() : tap(view.find("button", "More")),
    );
    const [database, address] = [await (await startPostgres(t))(), await closedAddress()];
    const createToken = async (role) => {
      const args = ["token", "create", "--role", role, "--name", role];
      return await output(join(prefix, "bin/cloud-service"), args, { WHYTAP_DATABASE: database });
    };

    const root = folder();
    const etc = join(root, "etc/whytap");
    mkdirSync(etc, { recursive: true });
    cpSync(join(prefix, "share/whytap/examples"), etc, { recursive: true });
    const devices = readFileSync(join(etc, "devices.json"), "utf8");
    writeFileSync(join(etc, "devices.json"), devices.replace(/http:[^"]*/, phone.url));
    writeFileSync(join(etc, "database-url"), database);
    writeFileSync(join(etc, "host-token"), await createToken("host"));

    const settings = { ...model.env, WHYTAP_LISTEN: address };
    const service = startUnit(t, prefix, root, "cloud-service", settings);
    await awaitOutput(service, "stderr", /listening on/);
    const agent = startUnit(t, prefix, root, "host-agent", { WHYTAP_CLOUD: address });
    await awaitOutput(agent, "stderr", /connected to/);

    const token = (await createToken("operator")).trim();
    const cloud = operator(address, token);
    assert.deepEqual(await cloud.carryOut({ goal: "Count" }), {
      status: "TASK_STATUS_SUCCEEDED",
      tools: ["tap", "finish"],
    });
    assert.deepEqual(phone.taps, ["More"]);

    const addresses = { WHYTAP_CLOUD: address, WHYTAP_CONSOLE_LISTEN: "127.0.0.1:0" };
    const site = startUnit(t, prefix, root, "cloud-console", addresses);
    await assertConsoleServes((await awaitOutput(site, "stderr", /listening on (\S+);/))[1], token);
    for (const running of [site, agent, service]) {
      running.child.kill();
      assertExit(await running.ended, 0);
    }
  });
}

test("the .proto files are installed, and no link in the installed docs is dead", () => {
  for (const prefix of Object.values(prefixes)) {
    assert.ok(existsSync(join(prefix, "share/whytap/proto/whytap/v1/task_service.proto")));
    const docs = join(prefix, "share/doc/whytap");
    const pages = readdirSync(docs, { recursive: true }).filter((name) => name.endsWith(".md"));
    const links = pages.flatMap((page) =>
      [...readFileSync(join(docs, page), "utf8").matchAll(/\]\((?!\w+:)([^)#]+)/g)].map((link) =>
        join(docs, dirname(page), link[1]),
      ),
    );
    assert.ok(links.some((path) => path.includes("share/whytap/proto")));
    assert.deepEqual(
      links.filter((path) => !existsSync(path)),
      [],
    );
  }
});

/** The packages that hold the libraries that the programs name, and the roots for HTTPS. */
async function neededPackages() {
  const programs = PROGRAMS.map((program) => fromDeb(`bin/${program}`));
  const libraries = (await output("objdump", ["-p", ...programs])).match(/(?<=NEEDED +)\S+/g);
  const patterns = libraries.map((library) => `*-linux-*/${library}`);
  const owners = await output("dpkg-query", ["--search", ...patterns]);
  return new Set(["ca-certificates", ...owners.match(/^[^:]+/gm)]);
}

test("the .deb's version and the programs' name the commit", async () => {
  const commit = (
    await output("git", ["-C", join(work, "moved away"), "rev-parse", "--short=10", "HEAD"])
  ).trim();
  const version = await output("dpkg-deb", ["--field", deb, "Version"]);
  assert.match(version, new RegExp(`^\\d+\\.\\d+\\.\\d+\\+git\\d{14}\\.${commit}\n`));
  for (const program of PROGRAMS) {
    const expected = `${program} ${version.split("+")[0]} (${commit})\n`;
    assert.equal(await output(fromDeb(`bin/${program}`), ["--version"]), expected);
  }
});

test("the .deb depends on exactly the packages that the programs need", async () => {
  const depends = await output("dpkg-deb", ["--field", deb, "Depends"]);
  assert.deepEqual(new Set(depends.match(/(?<=^|, )[^\s,]+/g)), await neededPackages());
});

test("the image installs exactly the packages that the programs need", async (t) => {
  if (!readFileSync("/etc/os-release", "utf8").includes("VERSION_CODENAME=bookworm")) {
    return t.skip("the image's packages have their names in Debian 12");
  }
  const listed = readDockerfile("deploy/Dockerfile").args.RUNTIME_PACKAGES.split(/ +/);
  assert.deepEqual(new Set(listed), await neededPackages());
});

test("systemd accepts the units, and finds them confined", async () => {
  for (const program of PROGRAMS) {
    const unit = fromDeb(`lib/systemd/system/whytap-${program}.service`);
    const args = ["verify", "--root", debRoot, "--recursive-errors=no", "--man=no", unit];
    // A setting that it does not know is only a warning.
    assert.equal(assertExit(await launch("systemd-analyze", args).ended, 0).stderr, "");
    await output("systemd-analyze", ["security", "--offline=yes", "--threshold=25", unit]);
  }
});

/** Each command of a program, with the text of its --help. */
async function helpTexts(program) {
  const help = (...words) => output(fromDeb(`bin/${program}`), [...words, "--help"]);
  const commands = (await help()).match(/(?<=^ {2})[a-z]+( [a-z]+)?/gm);
  return Promise.all(commands.map(async (name) => [name, await help(...name.split(" "))]));
}

test("the man pages render with no warning, and name every command and setting", async () => {
  const env = {
    PATH: process.env.PATH,
    LC_ALL: "C.UTF-8",
    MANPATH: fromDeb("share/man"),
    MANWIDTH: "120",
  };
  for (const program of PROGRAMS) {
    const page = assertExit(await launch("man", ["--warnings", program], { env }).ended, 0);
    assert.equal(page.stderr, "");
    for (const [command, help] of await helpTexts(program)) {
      for (const heading of [command, ...help.match(/(?<=^ {2})\S.*/gm)]) {
        assert.ok(page.stdout.includes(`\n       ${heading}`), `${program}: ${heading}`);
      }
    }
  }
});

/** For each shell, what Tab makes of the last word of a line. */
const COMPLETERS = {
  bash(line, program) {
    const script = `source "$1"; shift; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
      "_$1" "$1" "\${@: -1}" "\${@: -2:1}"; printf '%s\\n' "\${COMPREPLY[@]}"`;
    const file = fromDeb(`share/bash-completion/completions/${program}`);
    return output("bash", ["-c", script, "bash", file, ...line.split(" ")]);
  },
  fish(line, program) {
    const file = fromDeb(`share/fish/vendor_completions.d/${program}.fish`);
    const script = "source $argv[1]; complete -C $argv[2] | cut -f 1";
    const env = { PATH: process.env.PATH, HOME: folder() };
    return output("fish", ["--no-config", "-c", script, file, line], env);
  },
  async zsh(line) {
    const args = [join(ROOT, "tests/e2e/deploy/tab.zsh"), fromDeb("share/zsh/vendor-completions")];
    return (await output("zsh", ["-f", ...args, line])).trim().split(" ").at(-1);
  },
};

for (const [shell, complete] of Object.entries(COMPLETERS)) {
  test(`${shell} completes commands, each command's own flags, and their choices`, async () => {
    for (const [line, expected] of [
      ["host-agent do", "doctor"],
      ["host-agent run Go --json --max-st", "--max-steps"],
      ["host-agent screen --so", "--source"],
      ["host-agent run --vision al", "always"],
      ["cloud-console he", "health"],
      ["cloud-console serve --host", "--hostnames"],
      ["cloud-service tok", "token"],
      ["cloud-service token re", "revoke"],
      ["cloud-service token create --r", "--role"],
      ["cloud-service token create --name a --role op", "operator"],
    ]) {
      assert.equal((await complete(line, line.split(" ")[0])).trim(), expected, line);
    }
  });
}

test("a shell that has no completion is wrong usage", async () => {
  for (const shell of [[], ["csh"]]) {
    const { ended } = launch(fromDeb("bin/host-agent"), ["--completion", ...shell]);
    assert.equal(assertExit(await ended, 2, /must be bash, zsh or fish/).stdout, "");
  }
});
