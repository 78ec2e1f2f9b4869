// Plain sockets for the stand-ins.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Calls `talk(socket)` for each connection to `address`, until `scope` ends. */
export async function serveSockets(scope, address, talk) {
  const sockets = new Set();
  const server = createServer((socket) => {
    sockets.add(socket.on("error", () => {}).on("close", () => sockets.delete(socket)));
    talk(socket);
  });
  await once(server.listen(address), "listening");
  scope.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server;
}

export const ANY_PORT = { host: "127.0.0.1", port: 0 };

/**
 * A port on which nothing listens yet, and which the system gives to nobody else before `scope`
 * ends, because one end of a connection has it.
 */
export async function reservePort(scope) {
  const { port } = (await serveSockets(scope, ANY_PORT, () => {})).address();
  const socket = connect({ host: "127.0.0.1", port, localAddress: "127.0.0.1" });
  await once(socket, "connect");
  scope.after(() => socket.destroy());
  return socket.on("error", () => {}).localPort;
}

/** The next `size` bytes. If the other side hangs up first, they never come. */
export async function readBytes(socket, size) {
  for (;;) {
    const bytes = size > 0 ? socket.read(size) : Buffer.alloc(0);
    if (bytes?.length === size) return bytes;
    await new Promise((resolve) => socket.once("readable", resolve));
  }
}
