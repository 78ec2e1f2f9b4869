// Where things are, and what a touch reaches. Coordinates are the top document's CSS pixels.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/**
 * @param {Box} box
 * @param {Point} by
 * @returns {Box}
 */
function shift(box, { x, y }) {
  return { left: box.left + x, top: box.top + y, right: box.right + x, bottom: box.bottom + y };
}

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box}
 */
function intersect(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box}
 */
function unite(a, b) {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

/**
 * @param {Box} outer
 * @param {Box} inner
 */
function encloses(outer, inner) {
  const isWider = outer.left <= inner.left && outer.right >= inner.right;
  return isWider && outer.top <= inner.top && outer.bottom >= inner.bottom;
}

/** @param {Box} box */
function areaOf(box) {
  return (box.right - box.left) * (box.bottom - box.top);
}

/**
 * A box of one pixel does not count: pages use it for text that only screen readers get.
 * @param {Box} box
 */
function hasArea(box) {
  return box.right - box.left >= 2 && box.bottom - box.top >= 2;
}

/**
 * The part of the page that the screen shows; a touch counts from its corner.
 * @returns {Box}
 */
function viewport() {
  const view = window.visualViewport;
  const size = { right: view?.width ?? innerWidth, bottom: view?.height ?? innerHeight };
  return shift({ left: 0, top: 0, ...size }, { x: view?.offsetLeft ?? 0, y: view?.offsetTop ?? 0 });
}

/**
 * Where a frame's content starts, in the document that holds it.
 * @param {Element} frame
 */
function frameOrigin(frame) {
  const { left, top } = boundsOf(frame);
  const style = getComputedStyle(frame);
  return {
    x: left + frame.clientLeft + Number.parseFloat(style.paddingLeft),
    y: top + frame.clientTop + Number.parseFloat(style.paddingTop),
  };
}

/**
 * The innermost element that a touch reaches.
 * @param {Point} point
 * @param {Document} within
 * @returns {Element?}
 */
function elementAt({ x, y }, within = document) {
  let hit = within.elementFromPoint(x, y);
  while (hit) {
    const root = shadowRootOf(hit);
    const inner = root?.elementFromPoint(x, y);
    if (!inner || rootOf(inner) !== root) break;
    hit = inner;
  }
  const content = hit && frameDocument(hit);
  if (!hit || !content) return hit;
  const origin = frameOrigin(hit);
  return elementAt({ x: x - origin.x, y: y - origin.y }, content) ?? hit;
}
