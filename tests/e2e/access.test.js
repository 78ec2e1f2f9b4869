// Who may call what, and what becomes of a revoked token's calls.
import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";
import grpc from "@grpc/grpc-js";
import { connect } from "./support/clients.js";
import { grpcurl, startCloud } from "./support/cloud.js";
import { startModel } from "./support/model.js";
import { assertExit, cloudService, until } from "./support/programs.js";

/** A new method fails the test below until it is listed here. */
const ALLOWED = {
  anyone: "Health.Check Health.Watch ServerReflection.ServerReflectionInfo",
  host: `HostService.Report HostService.Plan HostService.Heartbeat HostService.ClaimTask
    HostService.StartTask HostService.RenewLease HostService.AwaitApproval SkillService.RecordReplay`,
  operator: `TaskService.DeleteTask TaskService.RemoveHost AuditService.ListAuditEvents
    InsightService.AskAgain SkillService.DeleteSkill SkillService.SwitchSkill
    TaskService.AnswerApproval SuiteService.DeleteSuiteRun`,
  "host submitter operator": "SuiteService.PutSuiteRun",
  "host operator": "SkillService.PutSkill",
  "submitter operator": "TaskService.SubmitTask TaskService.CancelTask",
  "reader submitter operator": `TaskService.ListHosts InsightService.GetOverview
    InsightService.GetSpend SuiteService.ListSuiteRuns SuiteService.GetSuiteRun
    SuiteService.ListCaseResults SkillService.ListSkillTasks`,
  "host reader submitter operator": `TaskService.GetTask TaskService.ListTasks TaskService.ListDecisions
    TaskService.ListModelMisses TaskService.GetScreenshot TaskService.SearchDecisions
    TaskService.WatchTask InsightService.GetCaller SkillService.SearchSkills
    SkillService.ListSkills SkillService.GetSkill TaskService.ListApprovals TaskService.GetFlowReport`,
};

const revoke = async (cloud, name) =>
  assertExit(await cloudService(["token", "revoke", name], cloud.env), 0);

/** Sends one empty message, which any method takes, and gives the name of the first answer's code. */
async function knock(client, method, token) {
  const metadata = new grpc.Metadata();
  if (token) metadata.set("authorization", `Bearer ${token}`);
  const path = `/${method.replace(/\.(\w+)$/, "/$1")}`;
  const stream = client.makeBidiStreamRequest(path, Buffer.from, Buffer.from, metadata);
  stream.on("error", () => {}).end([]);
  const code = await new Promise((done) =>
    stream.on("data", () => done(grpc.status.OK)).on("status", (status) => done(status.code)),
  );
  stream.cancel();
  return grpc.status[code];
}

test("every method that reflection lists is open to its roles and to nobody else", async (t) => {
  const cloud = await startCloud(t);
  await cloud.createToken("operator");
  await cloud.createToken("submitter");
  for (const role of ["host", "operator"]) {
    await cloud.createToken(role, `revoked-${role}`);
    await revoke(cloud, `revoked-${role}`);
  }
  const tokens = { ...cloud.tokens, none: undefined, wrong: `${cloud.tokens.operator}0` };
  const list = async (...name) =>
    assertExit(await grpcurl([cloud.address, "list", ...name]), 0).stdout.match(/.+/g);
  const methods = (await Promise.all((await list()).map((name) => list(name)))).flat();
  const shortName = (method) => method.split(".").slice(-2).join(".");
  const roles = new Map(
    Object.entries(ALLOWED).flatMap(([who, names]) =>
      names.split(/\s+/).map((name) => [name, who.split(" ")]),
    ),
  );
  assert.deepEqual(new Set(methods.map(shortName)), new Set(roles.keys()));

  const { host: client } = connect(t, cloud);
  for (const method of methods) {
    const allowed = roles.get(shortName(method));
    for (const [holder, token] of Object.entries(tokens)) {
      const isLive = ["host", "reader", "submitter", "operator"].includes(holder);
      const refusal = isLive ? /PERMISSION_DENIED/ : /UNAUTHENTICATED/;
      const isAllowed = allowed.includes(holder) || allowed.includes("anyone");
      const expected = isAllowed ? /OK|INVALID_ARGUMENT|FAILED_PRECONDITION/ : refusal;
      assert.match(await knock(client, method, token), expected, `${method} by ${holder}`);
    }
  }
});

test("revoking a token ends its idle streams and long polls, and no other's", async (t) => {
  const model = await startModel(t, () => new Promise(() => {}));
  const cloud = await startCloud(t, { env: { ...model.env, WHYTAP_LEASE_SECONDS: "3600" } });
  const { host, tasks, metadata, call } = connect(t, cloud);
  await cloud.order("SubmitTask", { task_id: "t", goal: "Go" });
  const { claim_id } = await call("host.ClaimTask", { device: { name: "a" } });
  await call("host.StartTask", { task_id: "t", claim_id });

  const decision = (step_index) => ({ decision: { task_id: "t", step_index, tool_name: "tap" } });
  const report = host.Report(metadata);
  report.write(decision(1));
  await once(report, "data");
  const reader = connect(t, cloud, "reader");
  const bystander = reader.tasks.WatchTask({ task_id: "t" }, reader.metadata).toArray();
  const tools = [{ name: "tap", input_schema_json: '{"type":"object"}' }];
  const waits = [
    report.toArray(),
    host.Report(metadata).toArray(),
    tasks.WatchTask({ task_id: "t" }, metadata).toArray(),
    ...["b", "c"].map((name) => call("host.ClaimTask", { device: { name }, wait_ms: 60_000 })),
    call("host.RenewLease", { task_id: "t", wait_ms: 600_000 }),
    call("host.Plan", { user_prompt: "u", tools }),
  ].map((wait) => assert.rejects(wait, /UNAUTHENTICATED: the token was revoked/));
  await until(() => model.requests.length > 0);

  await revoke(cloud, "host");
  await Promise.all(waits);
  await assert.rejects(call("tasks.ListTasks", {}), /UNAUTHENTICATED/);

  await cloud.createToken("host");
  await cloud.report({ task_finished: { task_id: "t", status: "TASK_STATUS_FAILED" } });
  assert.equal((await bystander).at(-1).task.status, "TASK_STATUS_FAILED");
});
