// Whether, where and how far a page or an area can scroll.

/**
 * @typedef {object} ScrollPosition
 * @property {{above: boolean, below: boolean, left: boolean, right: boolean}} more
 * @property {number} percent
 */

/** In CSS pixels. Less than this to scroll is rounding. */
const SCROLL_SLACK = 2;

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
 * @param {Element} scroller
 * @param {CSSStyleDeclaration} style
 * @param {Box} view the part that shows, before it is scrolled
 * @returns {ScrollPosition}
 */
function scrollPosition(scroller, { overflowX, overflowY, direction, flexDirection }, view) {
  const { scrollWidth, scrollHeight, clientWidth, clientHeight } = scroller;
  // Content that starts at the right or at the bottom scrolls to negative offsets.
  const shown = shift(view, {
    x: scroller.scrollLeft + (direction === "rtl" ? scrollWidth - clientWidth : 0),
    y: scroller.scrollTop + (flexDirection === "column-reverse" ? scrollHeight - clientHeight : 0),
  });
  const across = !/hidden|clip/.test(overflowX);
  const down = !/hidden|clip/.test(overflowY);
  const more = {
    above: down && shown.top > SCROLL_SLACK,
    below: down && shown.bottom < scrollHeight - SCROLL_SLACK,
    left: across && shown.left > SCROLL_SLACK,
    right: across && shown.right < scrollWidth - SCROLL_SLACK,
  };
  const isVertical = more.above || more.below;
  const before = isVertical ? shown.top : shown.left;
  const after = isVertical ? scrollHeight - shown.bottom : scrollWidth - shown.right;
  return {
    more,
    percent: before > SCROLL_SLACK ? Math.round((100 * before) / (before + after)) : 0,
  };
}

/**
 * @param {Document} page
 * @param {Box} view in the page's own coordinates
 */
function pageScrollPosition(page, view) {
  const root = page.scrollingElement ?? page.documentElement;
  return root ? scrollPosition(root, getComputedStyle(overflowSource(page)), view) : undefined;
}

/**
 * Undefined unless the element, or the page in it if it is a frame, can scroll.
 * @param {Element} element
 */
function elementScrollPosition(element) {
  const content = frameDocument(element);
  if (!content && !canScroll(element)) return undefined;
  const view = { left: 0, top: 0, right: element.clientWidth, bottom: element.clientHeight };
  if (!content) return scrollPosition(element, getComputedStyle(element), view);
  const position = pageScrollPosition(content, view);
  return Object.values(position?.more ?? {}).includes(true) ? position : undefined;
}

/**
 * FNV-1a, so that a move of one area does not make up for that of another.
 * @param {number[]} offsets
 */
function hashOf(offsets) {
  return offsets.reduce((hash, at) => Math.imul(hash ^ Math.round(at), 0x01000193), 0x811c9dc5);
}
