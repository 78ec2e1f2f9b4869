// Reports one decision to Whytap, and prints the task's history.
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const taskId = process.argv[2];
const { WHYTAP_TOKEN: token, WHYTAP_CLOUD: address = "127.0.0.1:50051" } = process.env;
if (!taskId || !token) {
  console.error("usage: WHYTAP_TOKEN=HOST_TOKEN node decisions.js TASK_ID");
  process.exit(1);
}

const { HostService, TaskService } = grpc.loadPackageDefinition(
  loadSync(["whytap/v1/host_service.proto", "whytap/v1/task_service.proto"], {
    includeDirs: [fileURLToPath(new URL("../../proto", import.meta.url))],
    defaults: true,
  }),
).whytap.v1;
const credentials = grpc.credentials.createInsecure(); // beyond loopback, createSsl()
const metadata = new grpc.Metadata();
metadata.set("authorization", `Bearer ${token}`);

const stream = new HostService(address, credentials).Report(metadata);
stream.end({
  decision: {
    taskId,
    stepIndex: 1,
    toolName: "tap",
    argumentsJson: JSON.stringify({ element: 3 }),
    rationale: "The switch for the dark theme is off.",
  },
});
// Once the stream has ended well, each event is committed or rejected.
for await (const { rejections } of stream) {
  if (rejections.length > 0) throw new Error(`rejected: ${rejections[0].reason}`);
}

const tasks = new TaskService(address, credentials);
const listDecisions = promisify(tasks.ListDecisions).bind(tasks);
let pageToken = "";
do {
  const page = await listDecisions({ taskId, pageToken }, metadata);
  // An absent rationale is undefined, and is not an empty one.
  for (const { stepIndex, toolName, rationale = null } of page.decisions)
    console.log(JSON.stringify([stepIndex, toolName, rationale]));
  pageToken = page.nextPageToken;
} while (pageToken);
