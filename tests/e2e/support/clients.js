// Clients made from the proto files by @grpc/grpc-js.
import { join } from "node:path";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { ROOT } from "./programs.js";

const SERVICES = {
  host: "Host",
  tasks: "Task",
  insight: "Insight",
  skills: "Skill",
  audit: "Audit",
  suites: "Suite",
};
export const definition = loadSync(
  Object.values(SERVICES).map((name) => `whytap/v1/${name.toLowerCase()}_service.proto`),
  { includeDirs: [join(ROOT, "proto")], keepCase: true, defaults: true, enums: String },
);
const { v1 } = grpc.loadPackageDefinition(definition).whytap;

/**
 * A client for each of SERVICES. `metadata` carries the token of `holder`, and
 * `call("skills.GetSkill", request)` makes a unary call with it.
 */
export function connect(scope, cloud, holder = "host", options = {}) {
  const clients = Object.fromEntries(
    Object.entries(SERVICES).map(([key, name]) => [
      key,
      new v1[`${name}Service`](cloud.address, grpc.credentials.createInsecure(), options),
    ]),
  );
  scope.after(() => Object.values(clients).map((client) => client.close()));
  const metadata = new grpc.Metadata();
  metadata.set("authorization", `Bearer ${cloud.tokens[holder]}`);
  const call = (name, request) => {
    const [key, method] = name.split(".");
    return promisify(clients[key][method]).call(clients[key], request, metadata);
  };
  return { ...clients, metadata, call };
}
