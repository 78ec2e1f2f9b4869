// `docker compose up` with no engine: each service is a process, started from the compose file's
// own command, settings and health check. A volume is a folder, and an address is a loopback port.
// A service is given only the folders that it mounts, and the names that its networks reach.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { psql, startPostgres } from "../support/cloud.js";
import { closedAddress } from "../support/http.js";
import { assertExit, BIN, file, folder, launch, ROOT, start, until } from "../support/programs.js";
import { readDockerfile } from "./files.js";

const OUR_PROGRAMS = ["cloud-console", "cloud-service", "host-agent"];
const IMAGE_FOLDERS = { "/opt/device": join(ROOT, "scripts/device") };
const DOCKER_HOST = "host.docker.internal";

export class Stack {
  #running = new Map();
  #scope;
  #services;
  #volumes;
  #addresses;

  /** `outside` gives the local address of each "host.docker.internal:PORT". */
  constructor(scope, { services, volumes }, outside = {}) {
    this.#scope = scope;
    this.#services = services;
    this.#volumes = Object.fromEntries(Object.keys(volumes).map((name) => [name, folder()]));
    this.#addresses = new Map(Object.entries(outside));
    scope.after(() => this.#down());
  }

  /** Where a file that a service sees at `path` really is. */
  path(name, path) {
    const mounts = (this.#services[name].volumes ?? []).map(({ type, source, target }) => [
      target,
      type === "volume" ? this.#volumes[source] : source,
    ]);
    return [...mounts, ...Object.entries(IMAGE_FOLDERS)].reduce(
      (text, [inside, local]) => text.replace(new RegExp(`(?<=^|"|file://)${inside}`, "g"), local),
      path,
    );
  }

  /** The address behind a port that a service publishes. */
  published(name, port) {
    const { target } = this.#services[name].ports.find((each) => each.published === `${port}`);
    return this.#addresses.get(`${name}:${target}`);
  }

  /** Starts a service after those that it depends on, and waits until it is healthy or done. */
  async up(name) {
    if (this.#running.has(name)) return;
    for (const [other, { condition }] of Object.entries(this.#services[name].depends_on ?? {})) {
      assert.equal(condition, this.#readiness(other), `${name} must wait for ${other}`);
      await this.up(other);
    }
    if (this.#readiness(name) === "service_completed_successfully") {
      assertExit(await this.run(name), 0);
      return;
    }
    const running = name === "postgres" ? await this.#startPostgres() : await this.#start(name);
    this.#running.set(name, running);
    await until(async () => {
      assert.ok(!running.over, `${name} has ended: ${running.stderr}`);
      return await this.isHealthy(name);
    }, `${name} to be healthy`);
  }

  /** Ends the services, newest first. Ours must end cleanly. */
  async #down() {
    const results = [];
    for (const [name, { child, ended }] of [...this.#running].reverse()) {
      child?.kill();
      results.push([name, await ended]);
    }
    for (const [name, result] of results) {
      if (OUR_PROGRAMS.includes(name)) assertExit(result, 0);
    }
  }

  /** Carries out a recipe of `docker compose` commands from the docs. Its files are in `dir`. */
  async follow(recipe, dir) {
    const lines = recipe.replace(/\\\n/g, "").replace(/ +#.*/g, "");
    for (const line of lines.trim().split("\n")) {
      const [, command, redirection, name] = /^docker compose (.*?)(?: ([<>])(\S+))?$/.exec(line);
      const [verb, ...words] = command.split(/ +/);
      const flags = words.splice(
        0,
        [...words, ""].findIndex((word) => !word.startsWith("-")),
      );
      if (verb === "down") {
        assert.deepEqual(flags, ["--volumes"]);
        await this.#down();
        this.#running.clear();
        for (const volume of Object.keys(this.#volumes)) this.#volumes[volume] = folder();
      } else if (verb === "up") {
        const all = Object.keys(this.#services).filter((each) => !this.#services[each].profiles);
        for (const service of words.length ? words : all) await this.up(service);
      } else {
        assert.ok(verb === "run" || (verb === "exec" && this.#running.has(words[0])), line);
        const [service, ...args] = words;
        if (service === "postgres") await this.#inPostgres(args, redirection, join(dir, name));
        else assertExit(await this.run(service, { command: args }), 0);
      }
    }
  }

  /** In the postgres image, a tool reaches the server with no address and no password. */
  async #inPostgres([tool, ...args], redirection, path) {
    const [PGHOST, PGPORT] = this.#addresses.get("postgres:5432").split(":");
    const { POSTGRES_PASSWORD_FILE } = await this.#environment("postgres");
    const PGPASSWORD = readFileSync(POSTGRES_PASSWORD_FILE, "utf8").trim();
    const env = { PATH: process.env.PATH, PGHOST, PGPORT, PGPASSWORD };
    const script = `"$@" ${redirection}"$0"`;
    assertExit(await launch("sh", ["-c", script, path, tool, ...args], { env }).ended, 0);
  }

  /** `docker compose run --no-deps`. Commands in the folder `shims` replace the image's. */
  async run(name, { command, shims } = {}) {
    return (await this.#start(name, command, shims)).ended;
  }

  async isHealthy(name) {
    const test = this.#services[name].healthcheck?.test.slice(1) ?? this.#image(name).healthcheck;
    return (await this.run(name, { command: test })).code === 0;
  }

  #readiness(name) {
    return this.#services[name].restart ? "service_healthy" : "service_completed_successfully";
  }

  #image(name) {
    const { build } = this.#services[name];
    return build ? readDockerfile(build.dockerfile) : { env: {} };
  }

  async #address(name, host, port) {
    const { networks = {}, extra_hosts = [] } = this.#services[name];
    const target = ["0.0.0.0", "127.0.0.1"].includes(host) ? name : host;
    const reaches =
      target === DOCKER_HOST
        ? extra_hosts.includes(`${DOCKER_HOST}=host-gateway`)
        : Object.keys(this.#services[target].networks).some((network) => network in networks);
    assert.ok(reaches, `${name} cannot reach ${target}`);
    const key = `${target}:${port}`;
    if (!this.#addresses.has(key)) this.#addresses.set(key, await closedAddress());
    return this.#addresses.get(key);
  }

  async #localise(name, text) {
    const hosts = [...Object.keys(this.#services), DOCKER_HOST, "0.0.0.0", "127.0.0.1"].join("|");
    const parts = this.path(name, text).split(new RegExp(`((?:${hosts}):\\d+)`));
    for (let i = 1; i < parts.length; i += 2) {
      parts[i] = await this.#address(name, ...parts[i].split(":"));
    }
    return parts.join("");
  }

  async #arguments(name, words) {
    const local = [];
    for (const word of words) {
      if (local.at(-1) === "--port") {
        local.push((await this.#address(name, "127.0.0.1", word)).split(":")[1]);
      } else {
        local.push(word === "0.0.0.0" ? "127.0.0.1" : await this.#localise(name, word));
      }
    }
    return local;
  }

  /** The devices file, with a browser that keeps to a port of its own and off the network. */
  async #devices(name, path) {
    const { devices } = JSON.parse(await this.#localise(name, readFileSync(path, "utf8")));
    for (const { capabilities } of devices.filter((each) => each.capabilities.browserName)) {
      const options = capabilities["goog:chromeOptions"];
      options.binary = process.env.WHYTAP_CHROMIUM ?? options.binary;
      options.args.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
      capabilities["appium:executable"] =
        process.env.WHYTAP_CHROMEDRIVER ?? capabilities["appium:executable"];
      capabilities["appium:chromedriverPort"] = Number((await closedAddress()).split(":")[1]);
    }
    return file(basename(path), JSON.stringify({ devices }));
  }

  async #environment(name, shims) {
    const { environment = {} } = this.#services[name];
    const env = { HOME: folder(), PATH: "$PATH" };
    // The programs' default, which is the service's own loopback.
    if (name === "cloud-service") env.WHYTAP_CLOUD = "127.0.0.1:50051";
    for (const [key, value] of Object.entries({
      ...env,
      ...this.#image(name).env,
      ...environment,
    })) {
      if (value !== null) env[key] = await this.#localise(name, value);
    }
    const folders = [shims, BIN, join(ROOT, "deploy"), process.env.PATH].filter(Boolean);
    env.PATH = env.PATH.replace("$PATH", folders.join(":"));
    if (env.WHYTAP_DEVICES) env.WHYTAP_DEVICES = await this.#devices(name, env.WHYTAP_DEVICES);
    return env;
  }

  async #start(name, command, shims) {
    const words = command ?? this.#services[name].command ?? this.#image(name).command;
    const [program, ...args] = await this.#arguments(name, words);
    const env = await this.#environment(name, shims);
    return OUR_PROGRAMS.includes(program)
      ? start(program, args, env)
      : launch(program, args, { env, input: "" });
  }

  /** What the postgres image does with its settings on a first start. */
  async #startPostgres() {
    const { POSTGRES_USER, POSTGRES_DB, POSTGRES_PASSWORD_FILE } =
      await this.#environment("postgres");
    const password = readFileSync(POSTGRES_PASSWORD_FILE, "utf8").trim();
    const url = await (await startPostgres(this.#scope))();
    await psql(url, `CREATE DATABASE ${POSTGRES_DB}`);
    await psql(url, `ALTER ROLE ${POSTGRES_USER} PASSWORD '${password}'`);
    this.#addresses.set("postgres:5432", new URL(url).host);
    return {};
  }
}
