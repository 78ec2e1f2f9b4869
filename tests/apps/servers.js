// Starts an application on loopback, and gives its URL. Each answers POST /test-bed/reset with
// `{tables, bug, signedIn}`, and GET /test-bed/state with `{tables, bugReached}`.
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { serve } from "../e2e/support/http.js";
import { awaitOutput, folder, launch, ROOT } from "../e2e/support/programs.js";

export const HERE = join(ROOT, "tests/apps");
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/** Wagtail and Django's admin, on SQLite. */
export async function startSite(scope) {
  const site = launch(process.env.WHYTAP_APPS_PYTHON, [join(HERE, "site/serve.py"), folder()]);
  scope.after(() => site.child.kill() && site.ended);
  const [, port] = await awaitOutput(site, "stdout", /port (\d+)\n/);
  site.child.stderr.pipe(process.stderr);
  return `http://127.0.0.1:${port}`;
}

/** An application that runs in the page, and keeps its records here through store.js. */
export function startPage(scope, html) {
  let state;
  return serve(scope, async ({ method, path, body }) => {
    const { pathname } = new URL(path, "http://127.0.0.1");
    if (pathname.startsWith("/test-bed/")) {
      if (method === "POST") state = { bugReached: false, ...body };
      return { json: state };
    }
    if (pathname === "/") return { type: TYPES[".html"], bytes: html };
    const bytes = await readFile(join(HERE, pathname)).catch(() => undefined);
    return { status: bytes ? 200 : 404, type: TYPES[extname(pathname)] ?? "", bytes: bytes ?? "" };
  });
}
