// Every method of the API, as the service's reflection gives it, and requests made from its types.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import grpc from "@grpc/grpc-js";
import { loadFileDescriptorSetFromBuffer } from "@grpc/proto-loader";
import { grpcurl } from "./cloud.js";
import { assertExit, folder } from "./programs.js";

/** Gives `methods`, as proto-loader defines them, and `types`, the message types by short name. */
export async function reflect(cloud) {
  const path = join(folder(), "api.binpb");
  assertExit(await grpcurl(["-protoset-out", path, cloud.address, "describe"]), 0);
  const definitions = Object.entries(
    loadFileDescriptorSetFromBuffer(readFileSync(path), { enums: String, longs: Number }),
  ).filter(([name]) => name.startsWith("whytap.v1."));
  const messages = definitions.filter(([, each]) => each.type?.field);
  return {
    methods: definitions.flatMap(([, each]) => (each.format ? [] : Object.values(each))),
    types: Object.fromEntries(messages.map(([, { type }]) => [type.name, type])),
  };
}

/**
 * Requests of this type, with each field that `values` names, at any depth. A oneof of several
 * messages gives a request for each.
 */
export function fillRequests(types, type, values) {
  const typeOf = (field) => types[field.typeName.split(".").at(-1)];
  const fill = (fields) =>
    Object.fromEntries(
      fields.flatMap((field) => {
        if (field.name in values) return [[field.name, values[field.name]]];
        const isNested = typeOf(field) && field.label !== "LABEL_REPEATED";
        const nested = isNested ? fill(typeOf(field).field) : {};
        return Object.keys(nested).length > 0 ? [[field.name, nested]] : [];
      }),
    );
  const isChoice = type.oneofDecl.length === 1 && type.field.length > 1 && type.field.every(typeOf);
  return isChoice ? type.field.map((field) => fill([field])) : [fill(type.field)];
}

/** Sends one request to a method of any kind. A stream that stays open gives its first response. */
export function send(client, method, request, token) {
  const metadata = new grpc.Metadata();
  metadata.set("authorization", `Bearer ${token}`);
  const { path, requestSerialize, responseDeserialize } = method;
  const stream = client.makeBidiStreamRequest(
    path,
    requestSerialize,
    responseDeserialize,
    metadata,
  );
  stream.on("error", () => {}).end(request);
  return new Promise((done) => {
    stream.on("data", (response) => done({ status: "OK", response }));
    stream.on("status", ({ code, details }) => {
      if (code !== grpc.status.OK) done({ status: grpc.status[code], details });
    });
  }).finally(() => stream.cancel());
}
