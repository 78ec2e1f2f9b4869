// A TCP relay on loopback that can be made to fail at a chosen moment.
import { once } from "node:events";
import { connect, createServer } from "node:net";

class Connection {
  isSilent = false;

  constructor(client, server) {
    this.sockets = { client, server };
  }

  cut() {
    this.isSilent = true;
    for (const socket of Object.values(this.sockets)) socket.destroy();
  }

  /** Holds all bytes back, and delivers them late. */
  stall(milliseconds) {
    this.backlog ??= [];
    setTimeout(() => {
      const backlog = this.backlog ?? [];
      this.backlog = undefined;
      for (const step of backlog) step();
    }, milliseconds).unref();
  }

  /** Closes one side. The other hears nothing, until it gives up or is reset. */
  halfOpen(closedSide, milliseconds) {
    this.isSilent = true;
    this.sockets[closedSide].destroy();
    setTimeout(() => this.cut(), milliseconds).unref();
  }

  pass(step) {
    if (this.isSilent) return;
    if (this.backlog) this.backlog.push(step);
    else step();
  }
}

class Link {
  connections = new Set();
  traps = new Set();

  /**
   * Calls `spring(connection)` just before the next request that matches `pattern` is passed on,
   * or with `onReply` its reply. Gives false if there was none within `patience` milliseconds.
   */
  trap({ pattern, onReply = false, patience }, spring) {
    return new Promise((resolve) => {
      const end = (sprang) => this.traps.delete(trap) && resolve(sprang);
      const awaited = new Set();
      const trap = (connection, side, bytes) => {
        if (side === "client" && pattern.test(bytes.toString("latin1"))) awaited.add(connection);
        if (!awaited.has(connection) || onReply !== (side === "server")) return;
        spring(connection);
        end(true);
      };
      this.traps.add(trap);
      setTimeout(end, patience, false).unref();
    });
  }

  accept(client, target) {
    const server = connect({ ...target, noDelay: true });
    const connection = new Connection(client, server);
    this.connections.add(connection);
    for (const [side, from, to] of [
      ["client", client, server],
      ["server", server, client],
    ]) {
      from.on("data", (bytes) => {
        if (!connection.isSilent) for (const trap of this.traps) trap(connection, side, bytes);
        connection.pass(() => to.write(bytes));
      });
      from.on("error", () => {});
      from.on("close", () => {
        connection.pass(() => to.end());
        if (to.destroyed) this.connections.delete(connection);
      });
    }
  }
}

/** Of "HOST:PORT" or a URL. */
export function targetOf(address) {
  const [, host, port] = /([\d.]+):(\d+)/.exec(address);
  return { host, port: Number(port) };
}

/** `findTarget` gives the options of `net.connect`, or nothing while the server is down. */
export async function startLink(scope, findTarget) {
  const link = new Link();
  const server = createServer({ noDelay: true }, (client) => {
    const target = findTarget();
    if (target) link.accept(client, target);
    else client.on("error", () => {}).resetAndDestroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  link.address = `127.0.0.1:${server.address().port}`;
  scope.after(() => {
    server.close();
    for (const connection of link.connections) connection.cut();
  });
  return link;
}
