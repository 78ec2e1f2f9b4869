// Compares the web reader with a second opinion: Chromium's own accessibility tree.

const CONTROL_ROLES = new Set(
  `button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem
  textbox searchbox combobox slider spinbutton Date DateTime InputTime ColorWell DisclosureTriangle
  PopUpButton ToggleButton`.split(/\s+/),
);
const CONTENT_ROLES = ["text", "heading", "image", "list", "dialog"];

/** Runs in the page, on a control: whether a touch at its centre lands on it or on its component. */
function isReachable() {
  const root = this.getRootNode();
  const { left, top, width, height } = this.getBoundingClientRect();
  const hit = root.elementFromPoint(left + width / 2, top + height / 2);
  if (!this.checkVisibility({ opacityProperty: !this.matches("input, select") })) return false;
  return this.contains(hit) || (hit !== null && hit === root.host);
}

/** The box of each node of the top document, from the corner of the screen. */
async function boxesByNode(cdp) {
  const { documents } = await cdp("DOMSnapshot.captureSnapshot", { computedStyles: [] });
  const { cssVisualViewport: view } = await cdp("Page.getLayoutMetrics");
  const [{ nodes, layout }] = documents;
  return new Map(
    layout.nodeIndex.map((node, i) => {
      const [x, y, width, height] = layout.bounds[i];
      const [left, top] = [x - view.pageX, y - view.pageY];
      return [nodes.backendNodeId[node], { left, top, right: left + width, bottom: top + height }];
    }),
  );
}

function overlap(a, b) {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return width >= 2 && height >= 2;
}

const lettersOf = (text = "") => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The reader leaves out of a name what is hidden from the eye, and may add a value to it. */
function isSameName(name, { label, value, options = [] }) {
  if (options.includes(name)) return true;
  const [wanted, found] = [lettersOf(name), lettersOf(label)];
  return (found + lettersOf(value)).includes(wanted) || (found !== "" && wanted.includes(found));
}

/**
 * Gives `{controls, missing}`: how many controls the tree has in view, and those of them that a
 * touch reaches but the reader lacks, by place and name. `post(path, body)` sends to the session.
 */
export async function compareWithChromium(post, readerScript) {
  const cdp = (cmd, params = {}) => post("/goog/cdp/execute", { cmd, params });
  const page = JSON.parse(await post("/execute/sync", { script: readerScript, args: [] }));
  const listed = page.items.filter(({ role, touch }) => touch && !CONTENT_ROLES.includes(role));
  const screen = { left: 0, top: 0, right: page.width, bottom: page.height };
  const boxes = await boxesByNode(cdp);
  const { nodes } = await cdp("Accessibility.getFullAXTree");

  const result = { controls: 0, missing: [] };
  for (const { ignored, role, name, backendDOMNodeId: backendNodeId } of nodes) {
    // The parts of a browser's own control, such as a date's month, have no box in the snapshot.
    const box = boxes.get(backendNodeId);
    if (ignored || !CONTROL_ROLES.has(role.value) || !box || !overlap(box, screen)) continue;
    result.controls++;
    const there = listed.filter((item) => overlap(item.box, box));
    if (there.some((item) => isSameName(name?.value, item))) continue;

    const { object } = await cdp("DOM.resolveNode", { backendNodeId });
    const call = { objectId: object.objectId, functionDeclaration: String(isReachable) };
    const { result: reachable } = await cdp("Runtime.callFunctionOn", call);
    const found = there.map((item) => `${item.role} ${JSON.stringify(item.label)}`).join(", ");
    if (reachable.value !== false)
      result.missing.push(
        `${role.value} ${JSON.stringify(name?.value)} (found: ${found || "nothing"})`,
      );
  }
  return result;
}

/** The same for the screen that the agent behind a `watchBrowser` has last read. */
export function compareLastScreen(browser, watcher) {
  const { path, body } = watcher.requests.findLast(({ body }) =>
    body?.script?.includes("readPage"),
  );
  const session = browser.appium + /^\/session\/[^/]+/.exec(path)[0];
  const post = async (route, json) => {
    const headers = { "content-type": "application/json" };
    const reply = await fetch(session + route, {
      method: "POST",
      headers,
      body: JSON.stringify(json),
    });
    const { value } = await reply.json();
    if (!reply.ok) throw new Error(`${route}: ${value?.message}`);
    return value;
  };
  return compareWithChromium(post, body.script);
}
