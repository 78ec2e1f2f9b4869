// A host's Report stream on plain HTTP/2. @grpc/grpc-js copies each message twice, so with 1,500
// streams of 3 MiB it would be slower than the service. Here all streams share one image's bytes.
import assert from "node:assert/strict";
import { once } from "node:events";
import http2 from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { definition } from "../../tests/e2e/support/clients.js";

const { path, requestSerialize } = definition["whytap.v1.HostService"].Report;
const [OK, RESOURCE_EXHAUSTED, UNAVAILABLE] = ["0", "8", "14"];
const NO_BYTES = Buffer.alloc(0);

/** The event's gRPC frame in two parts. The second is `shared`, with which the event must end. */
export function frameOf(event, shared = NO_BYTES) {
  const message = requestSerialize(event);
  const ownLength = message.length - shared.length;
  assert.ok(message.subarray(ownLength).equals(shared));
  const header = Buffer.alloc(5);
  header.writeUInt32BE(message.length, 1);
  return [Buffer.concat([header, message.subarray(0, ownLength)]), shared];
}

/** Has a connection of its own. */
export class Sender {
  #session;
  #stream;
  #status;

  constructor(scope, address, token) {
    Object.assign(this, { address, token });
    scope.after(() => this.#session?.destroy());
  }

  #open() {
    if (!this.#session || this.#session.closed || this.#session.destroyed) {
      // In MB. Node goes on counting what a refused stream had left to send.
      this.#session = http2.connect(`http://${this.address}`, { maxSessionMemory: 1e6 });
      this.#session.on("error", () => {});
    }
    const stream = this.#session.request({
      ":method": "POST",
      ":path": path,
      "content-type": "application/grpc",
      te: "trailers",
      authorization: `Bearer ${this.token}`,
    });
    this.#stream = stream.on("error", () => {}).resume();
    this.#status = new Promise((resolve) => {
      const onHeaders = (headers) => headers["grpc-status"] && resolve(headers["grpc-status"]);
      stream.on("response", onHeaders).on("trailers", onHeaders);
      for (const name of ["aborted", "error", "close"]) stream.on(name, () => resolve(UNAVAILABLE));
    });
  }

  #write(frames) {
    for (const part of frames.flat()) this.#stream.write(part);
  }

  /** Leaves the stream open once the service has answered, for `deliver` to use. */
  async begin(frame) {
    this.#open();
    this.#write([frame]);
    await once(this.#stream, "data");
  }

  /** Sends as a host does: again after a failure, with a growing pause. Gives the number of failures. */
  async deliver(frames) {
    for (let failures = 0; ; failures++) {
      if (!this.#stream) this.#open();
      this.#write(frames);
      this.#stream.end();
      const status = await this.#status;
      this.#stream.destroy();
      this.#stream = undefined;
      if (status === OK) return failures;
      assert.ok([RESOURCE_EXHAUSTED, UNAVAILABLE].includes(status), `status ${status}`);
      await sleep(Math.min(50 * 2 ** failures, 1000));
    }
  }
}
