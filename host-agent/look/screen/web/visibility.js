// Whether an element is drawn, and which part of it is not clipped.

/**
 * The areas to which an element's ancestors clip it.
 * @typedef {object} Clipping
 * @property {Point} origin of its document
 * @property {Box} frame the part of that document that shows
 * @property {Box} clip
 * @property {Box} absoluteClip what clips it if its position is absolute
 */

/** In characters. The list has room for all of a shorter text. */
const MIN_SEARCHED_LENGTH = 100;

/** @param {Element} element */
function isDrawn(element) {
  const { display, opacity } = getComputedStyle(element);
  if (display === "contents") return true;
  // A transparent input lies over the picture that stands for it, and still takes the tap.
  if (opacity === "0" && !matchesSelector(element, "input, select")) return false;
  return Element.prototype.checkVisibility?.call(element) ?? display !== "none";
}

/**
 * Whether it is drawn somewhere that scrolling could reach.
 * @param {Element} element
 */
function isExposed(element) {
  const box = boundsOf(element);
  const { visibility, pointerEvents } = getComputedStyle(element);
  const isLive = visibility === "visible" && pointerEvents !== "none";
  return isLive && hasArea(box) && box.right > 0 && isDrawn(element);
}

/**
 * The text of a closed `details` still has rectangles, so they do not prove that it shows.
 * @param {Element} element
 */
function drawsOwnText(element) {
  const { visibility, contentVisibility } = getComputedStyle(element);
  const isFolded =
    contentVisibility === "hidden" || matchesSelector(element, "details:not([open])");
  return visibility === "visible" && !isFolded;
}

/**
 * Whether its text goes on in its parent's line.
 * @param {Element} element
 */
function isInline(element) {
  return ["inline", "contents"].includes(getComputedStyle(element).display);
}

/**
 * The parts of an element's or a text's rectangles that show.
 * @param {DOMRectList} rects
 * @param {Clipping} clipping
 */
function clipRects(rects, { origin, clip }) {
  return [...rects].map((box) => intersect(shift(box, origin), clip)).filter(hasArea);
}

/**
 * The start of a text, up to the first character that shows.
 * @param {Node} node
 * @param {Clipping} clipping
 */
function unseenStart(node, clipping) {
  const text = node.nodeValue ?? "";
  if (text.length < MIN_SEARCHED_LENGTH) return undefined;
  const range = new Range();
  range.selectNodeContents(node);
  let [hidden, shown] = [0, text.length];
  while (shown - hidden > 1) {
    const middle = Math.floor((hidden + shown) / 2);
    range.setEnd(node, middle);
    if (clipRects(range.getClientRects(), clipping).length > 0) shown = middle;
    else hidden = middle;
  }
  return text.slice(0, hidden);
}

/**
 * The element whose `overflow` is the viewport's, and not its own.
 * @param {Document} page
 */
function overflowSource({ body, documentElement }) {
  return body && getComputedStyle(documentElement).overflow === "visible" ? body : documentElement;
}

/** @param {Element} element */
function isViewportScroller(element) {
  const page = documentOf(element);
  return element === page.documentElement || element === overflowSource(page);
}

/**
 * A positioned element escapes some clips.
 * @param {Element} element
 * @param {Clipping} outer
 */
function clippingOf(element, outer) {
  const { position } = getComputedStyle(element);
  if (position === "fixed") return { ...outer, clip: outer.frame };
  return position === "absolute" ? { ...outer, clip: outer.absoluteClip } : outer;
}

/**
 * The clipping that applies to its children.
 * @param {Element} element
 * @param {Clipping} clipping
 * @returns {Clipping}
 */
function clippingInside(element, clipping) {
  const { overflow, overflowX, overflowY, position, transform } = getComputedStyle(element);
  let { clip } = clipping;
  if (overflow !== "visible" && !isInline(element) && !isViewportScroller(element)) {
    const box = shift(boundsOf(element), clipping.origin);
    const { left, right } = overflowX === "visible" ? clip : box;
    const { top, bottom } = overflowY === "visible" ? clip : box;
    clip = intersect(clip, { left, top, right, bottom });
  }
  const anchors = position !== "static" || transform !== "none";
  return { ...clipping, clip, absoluteClip: anchors ? clip : clipping.absoluteClip };
}
