// One service, Console and browser for many tests, each of which has a project of its own.
import assert from "node:assert/strict";
import { after } from "node:test";
import { connect } from "../support/clients.js";
import { startCloud } from "../support/cloud.js";
import { startModel } from "../support/model.js";
import { assertExit, cloudService, hostAgent, launch } from "../support/programs.js";
import { startChromium, startConsole, visit } from "./console.js";

let script;
const model = await startModel({ after }, (view) => script(view));
const [browser, cloud] = await Promise.all([
  startChromium({ after }),
  startCloud({ after }, { env: model.env }),
]);
const site = await startConsole({ after }, cloud);
let projectCount = 0;

class Project {
  name = `team-${++projectCount}`;

  constructor(test) {
    this.test = test;
  }

  /** The name of its token for `holder`, which is a role unless `addToken` was told otherwise. */
  nameOf = (holder) => `${this.name}-${holder}`;

  async addToken(role, holder = role) {
    const flags = ["--role", role, "--name", this.nameOf(holder), "--project", this.name];
    const { stdout } = assertExit(await this.service("token", "create", ...flags), 0);
    cloud.tokens[this.nameOf(holder)] = stdout.trim();
  }

  get hostEnv() {
    return { WHYTAP_CLOUD: cloud.address, WHYTAP_TOKEN: cloud.tokens[this.nameOf("host")] };
  }

  service = (...args) => cloudService(args, cloud.env);

  async report(events, holder = "host") {
    assert.deepEqual((await cloud.report(events, this.nameOf(holder))).rejections, []);
  }

  attempt = (method, request, holder = "operator") =>
    cloud.attempt(method, request, this.nameOf(holder));

  async call(method, request, holder) {
    const { status, message, responses } = await this.attempt(method, request, holder);
    assert.equal(status, "OK", `${method}: ${message}`);
    return responses[0];
  }

  /** Quicker than `call`, which starts a process each time. */
  putSkills(skills) {
    const { call } = connect(this.test, cloud, this.nameOf("operator"));
    return Promise.all(skills.map((skill) => call("skills.PutSkill", { skill })));
  }

  /** Sets what the scripted model answers. */
  script(replies) {
    script = replies;
  }

  hostAgent = (...args) => hostAgent(args, this.hostEnv);

  /** The service's own clock sets this time, so only the database can put a task in the past. */
  async backdate(timesById) {
    const updates = Object.entries(timesById).map(
      ([id, time]) =>
        `UPDATE task SET created_at = ${Date.parse(time)}000 WHERE task_id LIKE '${id}';`,
    );
    await this.sql(updates.join(""));
  }

  async sql(statements) {
    const args = ["-cmd", ".timeout 60000", cloud.env.WHYTAP_DATABASE, statements];
    assertExit(await launch("sqlite3", args).ended, 0);
  }

  open = (path, { as = "operator", ...options } = {}) =>
    visit(this.test, browser, site, path, { as: this.nameOf(as), ...options });
}

/** An empty project with a host's and an operator's token. */
export async function newProject(test) {
  const project = new Project(test);
  await Promise.all([project.addToken("host"), project.addToken("operator")]);
  return project;
}
