// Small servers on loopback.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";

/**
 * Serves `answer({method, path, headers, body})` until `scope` (a test, or node:test itself) ends.
 * It returns `{status, json}` or `{type, bytes}`, or `{drop: true}` to hang up without a word.
 * If it throws, the process will exit as failed.
 */
export async function serve(scope, answer) {
  const server = createServer(async (request, response) => {
    try {
      const raw = await text(request).catch(() => undefined);
      if (raw === undefined) return; // its sender has hung up halfway
      const { method, url: path, headers } = request;
      const reply = await answer({ method, path, headers, raw, body: raw && JSON.parse(raw) });
      if (reply.drop) return request.socket.destroy();
      response.writeHead(reply.status ?? 200, { "content-type": reply.type ?? "application/json" });
      response.end(reply.bytes ?? JSON.stringify(reply.json));
    } catch (fault) {
      // Thrown from the hook below, it would skip the scope's later hooks, and the run would hang.
      console.error(fault);
      process.exitCode = 1;
      response.writeHead(418).end(JSON.stringify({ error: { message: String(fault) } }));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const TYPES = { ".html": "text/html; charset=utf-8", ".css": "text/css", ".js": "text/javascript" };

/** Serves the files of a folder, and returns its URL. */
export const serveFolder = (scope, root) =>
  serve(scope, async ({ path }) => {
    const name = new URL(path, "http://127.0.0.1").pathname;
    const bytes = await readFile(join(root, name)).catch(() => undefined);
    return { status: bytes ? 200 : 404, type: TYPES[extname(name)] ?? "", bytes: bytes ?? "" };
  });

/** "127.0.0.1:PORT", where nothing listens just now. */
export async function closedAddress() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return `127.0.0.1:${port}`;
}
