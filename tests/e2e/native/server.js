// What the stand-ins for the two servers on a phone have in common.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { screenshot } from "./sources.js";

const SESSION = "scripted-session";
const ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf";

/** A WebDriver error. */
export const refusal = (code, message = code) => Object.assign(new Error(message), { code });

export function referenceTo({ label }) {
  const id = Buffer.from(label).toString("hex");
  return { [ELEMENT_KEY]: id, ELEMENT: id };
}

function findView(phone, id) {
  const label = Buffer.from(id, "hex").toString();
  const view = phone.allViews.find((each) => each.kind !== "text" && each.label === label);
  if (!view) throw refusal("stale element reference");
  return view;
}

/**
 * Follows one finger's W3C actions, and gives its strokes in points. Where `pausesAreSilent`, the
 * phone gets no event during a pause, and so cannot tell that the finger has come to rest.
 */
export function readStrokes([finger], { unitsPerPoint, pausesAreSilent }) {
  const strokes = [];
  let [nowMs, restMs, at] = [0, 0, undefined];
  for (const { type, duration = 0, x, y } of finger.actions) {
    const next = { x: x / unitsPerPoint, y: y / unitsPerPoint };
    const moves = type === "pointerMove" && (next.x !== at?.x || next.y !== at?.y);
    const stroke = strokes.at(-1);
    if (moves) {
      if (stroke) stroke.holdMs ??= nowMs - stroke.downMs;
      [at, restMs] = [next, 0];
    } else if (type === "pointerDown") strokes.push({ from: at, downMs: nowMs });
    else if (type === "pointerUp") Object.assign(stroke, { to: at, upMs: nowMs, restMs });
    else if (type === "pointerMove" || !pausesAreSilent) restMs += duration;
    nowMs += duration;
  }
  if (!strokes.at(-1)?.to) throw refusal("invalid argument", "the finger must press and lift");
  return strokes;
}

/** The routes that both servers answer alike. */
export const commonRoutes = (phone, unitsPerPoint) => ({
  "DELETE ": () => null,
  "POST /appium/settings": ({ settings }) => void Object.assign(phone.settings, settings),
  "GET /screenshot": () => sleep(phone.screenshotMs, screenshot()),
  "GET /element/E/rect"(_, view) {
    const [x, y, width, height] = view.rect.map((points) => points * unitsPerPoint);
    return { x, y, width, height };
  },
  "POST /element/E/clear"(_, view) {
    if (view.kind !== "field") throw refusal("invalid element state");
    view.value = "";
  },
  "POST /orientation"({ orientation }) {
    phone.note(`turn to ${orientation.toLowerCase()}`);
    return orientation;
  },
});

/**
 * A server, not yet listening, for routes such as "POST /element/E/value" within a session. Each is
 * a function of the body and the element's view. The phone's `requests` get the name and
 * the times of each.
 */
export function newServer(scope, phone, routes) {
  async function answer(request) {
    const raw = await text(request);
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const [, id] = /\/element\/(\w+)\//.exec(pathname) ?? [];
    const path = pathname.replace(/^\/session\/[^/]+\/?$|^\/session\/[^/]+/, "");
    const route = `${request.method} ${id ? path.replace(id, "E") : path}`;
    const entry = { route, at: performance.now() };
    phone.requests.push(entry);
    if (!routes[route]) throw phone.unscripted(route);
    const value = await routes[route](raw ? JSON.parse(raw) : {}, id && findView(phone, id));
    await phone.stall;
    entry.endedAt = performance.now();
    return route === "POST /session" ? { sessionId: SESSION, capabilities: {} } : (value ?? null);
  }
  const server = createServer(async (request, response) => {
    const [status, value] = await answer(request).then(
      (result) => [200, result],
      ({ code = "unknown error", message }) => [
        code.startsWith("no such") ? 404 : 400,
        { error: code, message },
      ],
    );
    response.writeHead(status, { "content-type": "application/json" });
    response.end(JSON.stringify({ sessionId: SESSION, value }));
  });
  const close = () => void server.close().closeAllConnections();
  scope.after(close);
  return {
    close,
    async listen(port) {
      await once(server.listen(port, "127.0.0.1"), "listening");
      return server.address().port;
    },
  };
}
