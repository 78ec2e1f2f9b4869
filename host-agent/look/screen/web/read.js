// Walks the page as it is drawn, and lists what shows.

/**
 * @typedef {object} ReadState
 * @property {Item[]} items
 * @property {Item?} sentence the text that inline content still adds to
 * @property {Set<Element>} controls those listed so far
 * @property {boolean} inCaption the text here is already a control's label
 * @property {boolean} busy
 * @property {number[]} offsets of all that scrolls and shows
 */

/** Roles that take no tap of their own, unless a script gives them one. */
const PASSIVE_ROLES = ["heading", "row", "image", "dialog", "list"];

/**
 * @param {ReadState} state
 * @param {Node} node
 * @param {Element} parent
 * @param {Clipping} clipping
 */
function readText(state, node, parent, clipping) {
  const label = node.nodeValue ?? "";
  const { sentence } = state;
  if (!label.trim()) {
    if (sentence) sentence.label += " ";
    return;
  }
  const range = parent.ownerDocument.createRange();
  range.selectNodeContents(node);
  const boxes = boxesOf(range, clipping);
  if (boxes.length === 0) return;

  const box = boxes.reduce(unite);
  if (sentence) {
    sentence.label += label;
    sentence.box = unite(sentence.box, box);
    sentence.touch ??= findVisiblePoint(parent, boxes);
  } else {
    const touch = findVisiblePoint(parent, boxes);
    const unseen = unseenStart(node, clipping);
    state.sentence = { role: "text", label, unseen, box, touch, states: [] };
    state.items.push(state.sentence);
  }
}

/**
 * The control that it is the label of.
 * @param {Element} element
 * @returns {Element?}
 */
function controlOf(element) {
  const { localName, control } = /** @type {HTMLLabelElement} */ (element);
  return localName === "label" && control?.matches("input, select, textarea") ? control : null;
}

/**
 * @param {Element} frame
 * @param {Document} content
 */
function frameScrolls(frame, content) {
  const view = { left: 0, top: 0, right: frame.clientWidth, bottom: frame.clientHeight };
  return Object.values(sidesWithMore(content, view)).includes(true);
}

/**
 * @param {Element} element
 * @param {Box[]} boxes
 * @returns {Candidate?}
 */
function candidateFor(element, boxes) {
  const content = frameDocument(element);
  const scrolls = content ? frameScrolls(element, content) : canScroll(element);
  // A label is listed only in place of a control that is not drawn.
  const control = controlOf(element);
  if (control && isExposed(control)) return null;

  const hasHandler = looksClickable(element);
  const declared = content ? null : roleOf(control ?? element);
  let role = declared;
  if (!role && scrolls) role = "list";
  if (!role && isIcon(element)) role = "image";
  const isGuess = hasHandler && (!role || role === "image" || role === "row");
  const guess = !role && isInline(element) ? "link" : "button";
  const chosen = isGuess ? guess : role;
  if (!chosen) return null;
  const clickable = hasHandler || !PASSIVE_ROLES.includes(chosen);
  return { element: control ?? element, role: chosen, boxes, clickable, scrolls, isGuess };
}

/**
 * @param {ReadState} state
 * @param {Element} element
 * @param {Clipping} clipping
 */
function readChildren(state, element, clipping) {
  const wasInCaption = state.inCaption;
  const control = controlOf(element);
  state.inCaption ||= control !== null && isExposed(control);
  const showsText = !state.inCaption && drawsOwnText(element);
  const inside = clippingInside(element, clipping);
  for (const child of drawnChildren(element)) {
    if (child.nodeType === Node.ELEMENT_NODE) {
      readElement(state, /** @type {Element} */ (child), inside);
    } else if (child.nodeType === Node.TEXT_NODE && showsText) {
      readText(state, child, element, inside);
    }
  }
  state.inCaption = wasInCaption;
}

/**
 * @param {ReadState} state
 * @param {Document} page
 * @param {Clipping["origin"]} origin
 * @param {Box} frame
 */
function readDocument(state, page, origin, frame) {
  const clipping = { origin, frame, clip: frame, absoluteClip: frame };
  state.offsets.push(page.defaultView?.scrollX ?? 0, page.defaultView?.scrollY ?? 0);
  if (page.documentElement) readElement(state, page.documentElement, clipping);
}

/**
 * @param {ReadState} state
 * @param {Element} element
 * @param {Clipping} clipping
 * @param {Box[]} boxes
 */
function readContent(state, element, clipping, boxes) {
  const content = frameDocument(element);
  if (content && boxes.length > 0) {
    const { x, y } = frameOrigin(element);
    state.busy ||= content.readyState === "loading";
    readDocument(state, content, { x: x + clipping.origin.x, y: y + clipping.origin.y }, boxes[0]);
  } else if (!isLeaf(element)) {
    readChildren(state, element, clipping);
  }
}

/**
 * @param {ReadState} state
 * @param {Element} element
 * @param {Clipping} outer
 */
function readElement(state, element, outer) {
  if (element.localName === "br" && state.sentence) state.sentence.label += "\n";
  if (!isDrawn(element)) return;
  const clipping = clippingOf(element, outer);
  const boxes =
    getComputedStyle(element).visibility === "visible" ? boxesOf(element, clipping) : [];
  state.busy ||= boxes.length > 0 && isSpinner(element);
  const candidate = boxes.length > 0 ? candidateFor(element, boxes) : null;
  if (candidate?.scrolls) state.offsets.push(element.scrollLeft, element.scrollTop);

  const start = state.items.length;
  const endsSentence = candidate !== null || !isInline(element);
  if (endsSentence) state.sentence = null;
  readContent(state, element, clipping, boxes);
  if (endsSentence) state.sentence = null;
  if (!candidate) return;

  const inner = state.items.splice(start);
  const isRow = candidate.isGuess && inner.filter(({ role }) => role !== "image").length > 1;
  const role = isRow ? "row" : candidate.role;
  for (const item of mergeItems({ ...candidate, role }, inner, state.controls)) {
    state.items.push(item);
  }
}

/**
 * FNV-1a, so that a move of one area does not make up for that of another.
 * @param {number[]} offsets
 */
function hashOf(offsets) {
  return offsets.reduce((hash, at) => Math.imul(hash ^ Math.round(at), 0x01000193), 0x811c9dc5);
}

/** @returns {string} the page's source, as JSON */
function readPage() {
  const view = viewport();
  /** @type {ReadState} */
  const state = {
    items: [],
    sentence: null,
    controls: new Set(),
    inCaption: false,
    busy: document.readyState !== "complete",
    offsets: [view.left, view.top],
  };
  readDocument(state, document, { x: 0, y: 0 }, view);

  const corner = { x: -view.left, y: -view.top };
  // JSON.stringify escapes half an emoji, which WebDriver could not carry.
  return JSON.stringify({
    url: location.href,
    address: location.host + location.pathname,
    title: document.title,
    width: view.right - view.left,
    height: view.bottom - view.top,
    busy: state.busy,
    more: sidesWithMore(document, view),
    scroll: hashOf(state.offsets),
    items: state.items.map(({ box, touch, ...item }) => ({
      ...item,
      box: shift(box, corner),
      touch: touch && { x: touch.x + corner.x, y: touch.y + corner.y },
    })),
  });
}
