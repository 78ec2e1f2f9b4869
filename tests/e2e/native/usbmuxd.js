// A stand-in for usbmuxd, and for the services of an iPhone that the XCUITest driver reaches through
// it: the list of apps, the system log, and an app's documents.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { TLSSocket } from "node:tls";
import { plist } from "appium/support.js";
import { assertExit, folder, launch } from "../support/programs.js";
import { INSTALLED } from "./app.js";
import { readBytes, serveSockets } from "./sockets.js";

const LOCKDOWN_PORT = 62078;
const AFC = { status: 1, data: 2, readDir: 3, open: 13, opened: 14, write: 16, close: 20 };
const AFC_HEADER_SIZE = 40;

/** Both ends of a lockdown session use this one. */
async function makeCertificate() {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(folder(), name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=phone";
  const args = [...request.split(" "), "-keyout", key, "-out", cert];
  assertExit(await launch("openssl", args).ended, 0);
  return { key: readFileSync(key), cert: readFileSync(cert) };
}

async function receivePlist(socket) {
  const size = (await readBytes(socket, 4)).readUInt32BE();
  return plist.parsePlist(await readBytes(socket, size));
}

function sendPlist(socket, message) {
  const body = Buffer.from(plist.createPlist(message));
  const size = Buffer.alloc(4);
  size.writeUInt32BE(body.length);
  socket.write(Buffer.concat([size, body]));
}

async function serveApps(socket) {
  const { BundleIDs } = (await receivePlist(socket)).ClientOptions;
  const found = BundleIDs.filter((id) => INSTALLED.includes(id));
  const LookupResult = Object.fromEntries(found.map((id) => [id, { CFBundleIdentifier: id }]));
  sendPlist(socket, { LookupResult, Status: "Complete" });
}

function serveLog(socket, phone) {
  phone.onLog = (lines) => {
    for (const { text } of lines) socket.write(`Jan  2 03:04:05 iPhone Notes[4321]: ${text}\n`);
  };
}

/** Apple File Conduit, as far as it takes to write one file. */
async function serveDocuments(socket, phone) {
  const { Identifier: app } = await receivePlist(socket);
  sendPlist(socket, { Status: "Complete" });
  let [path, content] = ["", ""];
  for (;;) {
    const header = await readBytes(socket, AFC_HEADER_SIZE);
    const body = await readBytes(socket, header.readUInt32LE(8) - AFC_HEADER_SIZE);
    const [operation, rest] = [header.readUInt32LE(32), body.subarray(8).toString()];
    if (operation === AFC.open) path = rest.replace(/\0$/, "");
    if (operation === AFC.write) content += rest;
    if (operation === AFC.close)
      phone.note(`push @${app}:documents/${basename(path)} = ${content}`);

    const reply = Buffer.concat([header, Buffer.alloc(8)]);
    reply.writeUInt32LE(reply.length, 8);
    reply.writeUInt32LE(reply.length, 16);
    reply.writeUInt32LE(
      { [AFC.readDir]: AFC.data, [AFC.open]: AFC.opened }[operation] ?? AFC.status,
      32,
    );
    socket.write(reply);
  }
}

/** The position of a service here is its port. */
const SERVICES = [
  ["com.apple.mobile.installation_proxy", serveApps],
  ["com.apple.syslog_relay", serveLog],
  ["com.apple.mobile.house_arrest", serveDocuments],
];

async function serveLockdown(plain, certificate) {
  for (let socket = plain; ; ) {
    const { Request, Service } = await receivePlist(socket);
    const Port = SERVICES.findIndex(([name]) => name === Service);
    if (Request === "StartSession") {
      sendPlist(socket, { Request, SessionID: "scripted", EnableSessionSSL: true });
      socket = new TLSSocket(plain, { isServer: true, ...certificate }).on("error", () => {});
    } else sendPlist(socket, Port < 0 ? { Request, Error: "InvalidService" } : { Request, Port });
  }
}

async function serveClient(socket, phones, certificate) {
  for (;;) {
    const header = await readBytes(socket, 16);
    const request = plist.parsePlist(await readBytes(socket, header.readUInt32LE() - 16));
    const record = { HostID: "host", SystemBUID: "system" };
    const keys = { HostPrivateKey: `${certificate.key}`, HostCertificate: `${certificate.cert}` };
    const replies = {
      ReadPairRecord: { PairRecordData: Buffer.from(plist.createPlist({ ...record, ...keys })) },
      ListDevices: {
        DeviceList: phones.map(({ udid }, DeviceID) => ({
          Properties: { SerialNumber: udid, DeviceID, ConnectionType: "USB" },
        })),
      },
      Connect: { MessageType: "Result", Number: 0 },
    };
    const body = Buffer.from(plist.createPlist(replies[request.MessageType]));
    header.writeUInt32LE(16 + body.length);
    socket.write(Buffer.concat([header, body]));
    if (request.MessageType !== "Connect") continue;

    // The port comes in network byte order.
    const port = ((request.PortNumber & 0xff) << 8) | (request.PortNumber >> 8);
    if (port === LOCKDOWN_PORT) return serveLockdown(socket, certificate);
    return SERVICES[port][1](socket, phones[request.DeviceID]);
  }
}

/** Gives the socket's path, for USBMUXD_SOCKET_ADDRESS. `phones` may grow later. */
export async function startUsbmuxd(scope, phones) {
  const [path, certificate] = [join(folder(), "usbmuxd"), await makeCertificate()];
  await serveSockets(scope, { path }, (socket) => serveClient(socket, phones, certificate));
  return path;
}
