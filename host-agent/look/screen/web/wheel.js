// A wheel: a short upright list whose entries snap to its middle, where the chosen one is.

/** In CSS pixels. A taller list that snaps is a feed of pages. */
const MAX_WHEEL_HEIGHT = 400;
const MIN_WHEEL_ROWS = 3;

/**
 * The entries that snap to the middle, through wrappers and slots.
 * @param {Element} element
 * @returns {Element[]}
 */
function wheelEntries(element) {
  const children = [...drawnChildren(element)].filter(
    (node) => nodeTypeOf(node) === Node.ELEMENT_NODE,
  );
  return /** @type {Element[]} */ (children).flatMap((child) =>
    getComputedStyle(child).scrollSnapAlign.startsWith("center") ? child : wheelEntries(child),
  );
}

/** @param {Element} scroller */
function isWheel(scroller) {
  const { height } = boundsOf(scroller);
  if (!/^(y|block)/.test(getComputedStyle(scroller).scrollSnapType) || height > MAX_WHEEL_HEIGHT)
    return false;
  const [first] = wheelEntries(scroller);
  return first !== undefined && MIN_WHEEL_ROWS * boundsOf(first).height <= height;
}

/** @param {Element} wheel */
function wheelValue(wheel) {
  const { top, height } = boundsOf(wheel);
  const middle = top + height / 2;
  const chosen = wheelEntries(wheel).find((entry) => {
    const box = boundsOf(entry);
    return box.top <= middle && middle < box.bottom;
  });
  return chosen ? captionText(chosen) : "";
}
