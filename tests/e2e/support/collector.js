// A scripted OTLP collector, for the faults that a real one cannot be asked to have.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { loadSync } from "@grpc/proto-loader";
import { file, ROOT, until } from "./programs.js";

// The loader gives codecs only for a service's methods.
const SERVICE = `syntax = "proto3"; import "otlp/v1/otlp.proto";
  service Collector { rpc Export(otlp.v1.TraceExport) returns (otlp.v1.TraceReceipt); }`;
const { Export } = loadSync(file("collector.proto", SERVICE), {
  includeDirs: [join(ROOT, "proto")],
  bytes: String,
  longs: Number,
}).Collector;

const byKey = (attributes) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/**
 * `requests` has all that came, and `spans` those that were taken. While `override(request)` is set
 * and gives `{status, headers, body}`, `{receipt}` or `{drop: true}`, that is the answer.
 */
export async function startCollector(scope) {
  const collector = { requests: [], spans: [] };
  const server = createServer(async (incoming, response) => {
    const raw = await buffer(incoming).catch(() => undefined);
    if (!raw) return;
    const [{ resource, scopeSpans }] = Export.requestDeserialize(raw).resourceSpans;
    const spans = scopeSpans[0].spans.map((span) => {
      const attributes = byKey(span.attributes);
      return { ...span, attributes, task: attributes["whytap.task.id"] };
    });
    const { url: path, headers } = incoming;
    const request = { path, headers, raw, resource: byKey(resource.attributes), spans };
    collector.requests.push(request);
    const reply = await collector.override?.(request);
    if (reply?.drop) return incoming.socket.destroy();
    if (!reply) collector.spans.push(...spans);
    response.writeHead(reply?.status ?? 200, reply?.headers);
    response.end(reply?.body ?? Export.responseSerialize(reply?.receipt ?? {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.after(() => server.close().closeAllConnections());

  collector.url = `http://127.0.0.1:${server.address().port}`;
  collector.env = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_BSP_SCHEDULE_DELAY: "50" };
  collector.of = (task) => collector.spans.filter((span) => span.task === task);
  /** Waits for a task's root, which is sent last, and gives the task's spans. */
  collector.trace = async (task) => {
    await until(() => collector.of(task).some((span) => !span.parentSpanId), `${task}'s trace`);
    return collector.of(task);
  };
  return collector;
}
