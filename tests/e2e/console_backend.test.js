// cloud-console as an HTTP server and a command.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import test, { after } from "node:test";
import { gunzipSync } from "node:zlib";
import { startConsole } from "./console/console.js";
import { started } from "./console/history.js";
import { startCloud } from "./support/cloud.js";
import { closedAddress } from "./support/http.js";
import { assertExit, folder, launch, ROOT, start, until } from "./support/programs.js";

const cloud = await startCloud({ after }, { env: { WHYTAP_MAX_STREAMS: "1" } });
const site = await startConsole({ after }, cloud, { flags: ["--hostnames", "console.test"] });
await cloud.report([started("live", "Go on")]);

const cloudConsole = (args, env) => start("cloud-console", args, env).ended;

/** Gives the response as soon as its head has come. */
async function send(to, path, { body, ...options } = {}) {
  const request = to.url.startsWith("https") ? httpsRequest : httpRequest;
  const method = body === undefined ? "GET" : "POST";
  const [response] = await once(
    request(to.url + path, { method, agent: false, ...options }).end(body),
    "response",
  );
  return response;
}

const textOf = async (response) => (await buffer(await response)).toString();

/** Gives the headers with which a signed-in page calls. */
async function signIn(to, token, options) {
  const headers = { "content-type": "application/json" };
  const response = await send(to, "/api/sign-in", {
    body: JSON.stringify({ token }),
    headers,
    ...options,
  });
  const text = await textOf(response);
  assert.equal(response.statusCode, 200, text);
  return {
    "content-type": "application/grpc-web+proto",
    cookie: response.headers["set-cookie"][0],
    "whytap-session-key": JSON.parse(text).key,
  };
}

const LIVE = Buffer.from("\0\0\0\0\x06\n\x04live");
const call = (to, method, headers, body = LIVE) =>
  send(to, `/api/whytap.v1.TaskService/${method}`, { body, headers });
const session = await signIn(site, cloud.tokens.reader);

test("every response has the strict policy, and the script is small and cached", async () => {
  for (const path of ["/tasks/any", "/assets/absent", "/api/sign-in"]) {
    const policy = (await send(site, path)).resume().headers["content-security-policy"];
    assert.match(policy, /default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
    assert.doesNotMatch(policy, /unsafe|\*|http/);
  }
  const headers = { "accept-encoding": "gzip" };
  const response = await send(site, "/assets/console.js", { headers });
  const packed = await buffer(response);
  assert.ok(packed.length < 150_000, `${packed.length} bytes`);
  assert.equal(gunzipSync(packed).toString(), await textOf(send(site, "/assets/console.js")));
  headers["if-none-match"] = response.headers.etag;
  assert.equal((await send(site, "/assets/console.js", { headers })).resume().statusCode, 304);
});

test("a call needs both halves of a session, and any replica serves it", async (t) => {
  assert.match(await textOf(call(site, "GetTask", session)), /Go on.*grpc-status: 0/s);
  for (const half of ["cookie", "whytap-session-key"]) {
    const { [half]: _, ...rest } = session;
    assert.match(await textOf(call(site, "GetTask", rest)), /grpc-status: 16/);
  }
  const replica = await startConsole(t, cloud);
  assert.match(await textOf(call(replica, "GetTask", { ...session, host: site.address })), /Go on/);
});

test("another site's request, or one for another name, is refused", async () => {
  const statusWith = async (headers) =>
    (await call(site, "GetTask", { ...session, ...headers })).resume().statusCode;
  assert.equal(await statusWith({ origin: "http://other.test" }), 403);
  assert.equal(await statusWith({ host: "other.test", origin: "http://other.test" }), 421);
  assert.equal(await statusWith({ host: "console.test", origin: "https://console.test" }), 200);
});

test("a malformed or oversized call is turned away, and the next is served", async () => {
  assert.match(await textOf(call(site, "GetTask", session, "junk")), /grpc-status: 3/);
  assert.match(
    await textOf(call(site, "GetTask", session, "\0\0\0\0\x02\n\x09")),
    /grpc-status: 3/,
  );
  assert.match(await textOf(call(site, "Absent", session)), /grpc-status: 12/);
  assert.equal(
    (await call(site, "GetTask", { ...session, "content-length": 5 << 20 }, "")).statusCode,
    413,
  );
  const endless = { ...session, "transfer-encoding": "chunked" };
  await assert.rejects(
    call(site, "GetTask", endless, Buffer.alloc(5 << 20)),
    /ECONNRESET|EPIPE|hang up/,
  );
  assert.match(await textOf(call(site, "GetTask", session)), /grpc-status: 0/);
});

test("a browser that hangs up ends its WatchTask at the cloud, and a watch holds up no stop", async (t) => {
  // The cloud allows this token one stream, so a second succeeds only when the first is over.
  const watch = async (to) => {
    const response = await call(to, "WatchTask", { ...session, host: site.address });
    const [first] = await once(
      response.on("error", () => {}),
      "data",
    );
    return first.includes("Go on") && response;
  };
  const first = await watch(site);
  assert.equal(await watch(site), false);
  first.destroy();
  const replica = await startConsole(t, cloud);
  await until(() => watch(replica));
  await replica.stop();
});

test("it serves HTTPS and reaches the cloud over TLS, and says so when it cannot", async (t) => {
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(folder(), name));
  const making =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  assertExit(
    await launch("openssl", [...making.split(" "), "-out", cert, "-keyout", key]).ended,
    0,
  );
  const secured = await startCloud(t, { env: { WHYTAP_TLS_CERT: cert, WHYTAP_TLS_KEY: key } });

  const https = await startConsole(t, secured, {
    flags: ["--tls-ca", cert, "--tls-cert", cert, "--tls-key", key],
  });
  const { cookie } = await signIn(https, secured.tokens.reader, { ca: readFileSync(cert) });
  assert.match(cookie, /; HttpOnly; SameSite=Strict; Secure$/);

  const plain = await startConsole(t, secured);
  await assert.rejects(signIn(plain, secured.tokens.reader), /cloud-service did not answer/);
  await until(() => plain.running.stderr.includes(`cannot check a token at ${secured.address}`));
});

test("a wrong setting is named, and health tells a Console from nothing", async () => {
  assertExit(await cloudConsole(["--listen", "8080"]), 2, /--listen.*HOST:PORT/);
  assertExit(await cloudConsole(["--listen", "0.0.0.0:0"]), 2, /--tls-cert.*--allow-plaintext/);
  assertExit(await cloudConsole(["--listen", site.address]), 3, /--listen: .*already in use/);
  assertExit(await cloudConsole(["health", "--url", site.url]), 0);
  assertExit(
    await cloudConsole(["health", "--url", `http://${await closedAddress()}`]),
    3,
    /no answer/,
  );
  assert.match((await cloudConsole(["--version"])).stdout, /^cloud-console \d/);
});

test("its page of the docs names every flag and variable", async () => {
  const docs = readFileSync(join(ROOT, "docs/console.md"), "utf8");
  for (const command of ["serve", "health"]) {
    const { stdout } = await cloudConsole([command, "--help"]);
    for (const name of stdout.match(/(?<=^ {2})--[a-z-]+|WHYTAP_\w+(?<!_FILE)\b/gm)) {
      assert.ok(docs.includes(`\`${name}`), name);
    }
  }
});
