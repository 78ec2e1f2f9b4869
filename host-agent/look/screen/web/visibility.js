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
  if (opacity === "0" && !element.matches("input, select")) return false;
  return element.checkVisibility?.() ?? display !== "none";
}

/**
 * Whether it is drawn somewhere that scrolling could reach.
 * @param {Element} element
 */
function isExposed(element) {
  const box = element.getBoundingClientRect();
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
  const isFolded = contentVisibility === "hidden" || element.matches("details:not([open])");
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
 * One box for each line of it that shows.
 * @param {Element | Range} thing
 * @param {Clipping} clipping
 */
function boxesOf(thing, { origin, clip }) {
  const boxes = [...thing.getClientRects()];
  return boxes.map((box) => intersect(shift(box, origin), clip)).filter(hasArea);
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
    if (boxesOf(range, clipping).length > 0) shown = middle;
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
  const page = element.ownerDocument;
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
    const box = shift(element.getBoundingClientRect(), clipping.origin);
    const { left, right } = overflowX === "visible" ? clip : box;
    const { top, bottom } = overflowY === "visible" ? clip : box;
    clip = intersect(clip, { left, top, right, bottom });
  }
  const anchors = position !== "static" || transform !== "none";
  return { ...clipping, clip, absoluteClip: anchors ? clip : clipping.absoluteClip };
}

/**
 * Whether it has more content than room, and a finger can move it.
 * @param {Element} element
 */
function canScroll(element) {
  const { overflowX, overflowY } = getComputedStyle(element);
  const down = /auto|scroll/.test(overflowY) && element.scrollHeight > element.clientHeight + 1;
  const across = /auto|scroll/.test(overflowX) && element.scrollWidth > element.clientWidth + 1;
  return (down || across) && !isViewportScroller(element);
}

/**
 * The sides on which a finger can bring more of a page into view.
 * @param {Document} page
 * @param {Box} view in the page's own coordinates
 */
function sidesWithMore(page, view) {
  const root = page.scrollingElement ?? page.documentElement;
  if (!root) return {};
  const { overflowX, overflowY, direction } = getComputedStyle(overflowSource(page));
  const across = !/hidden|clip/.test(overflowX);
  const down = !/hidden|clip/.test(overflowY);
  // A right-to-left page starts at its right edge, and scrolls to negative offsets.
  const start = direction === "rtl" ? root.scrollWidth - root.clientWidth : 0;
  const shown = shift(view, { x: start + root.scrollLeft, y: root.scrollTop });
  return {
    above: down && shown.top > 2,
    below: down && shown.bottom < root.scrollHeight - 2,
    left: across && shown.left > 2,
    right: across && shown.right < root.scrollWidth - 2,
  };
}
