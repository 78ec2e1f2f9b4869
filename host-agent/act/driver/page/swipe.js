// Finds the part of an area in which a swipe reaches its target, and not a bar that lies over it.

const SWIPE_GRID = 12;

/**
 * The largest rectangle of free cells, in cells; null if none is free.
 * @param {boolean[][]} free by row and column
 * @returns {Box?}
 */
function largestFreeBlock(free) {
  let best = null;
  for (let top = 0; top < SWIPE_GRID; top++) {
    for (let left = 0; left < SWIPE_GRID; left++) {
      let right = SWIPE_GRID;
      for (let row = top; row < SWIPE_GRID && free[row][left]; row++) {
        const blocked = free[row].indexOf(false, left);
        if (blocked >= 0) right = Math.min(right, blocked);
        const block = { left, top, right, bottom: row + 1 };
        if (!best || areaOf(block) > areaOf(best)) best = block;
      }
    }
  }
  return best;
}

/**
 * @param {Box} area
 * @param {Point} start where the finger would press
 * @param {Point?} anchor a point that reaches the target; null if that is the whole page
 * @returns {Box?} null if `area` will do, or if nothing would be better
 */
function findSwipeArea(area, start, anchor) {
  const width = area.right - area.left;
  const height = area.bottom - area.top;
  /** @param {Element} element */
  const fillsArea = (element) =>
    boundsOf(element).width >= width - 2 && boundsOf(element).height >= height - 2;
  const target = anchor ? elementsUnder(anchor.x, anchor.y).find(fillsArea) : undefined;
  /** @param {Point} point */
  const isFree = ({ x, y }) => {
    const hit = elementsUnder(x, y);
    const above = target ? hit.slice(0, hit.indexOf(target)) : hit;
    const isInBar = above.some((element) => getComputedStyle(element).position === "fixed");
    return !isInBar && (!target || hit.includes(target));
  };
  if (isFree(start)) return null;

  /** @type {(column: number, row: number) => Point} */
  const pointAt = (column, row) => ({
    x: area.left + (width * column) / SWIPE_GRID,
    y: area.top + (height * row) / SWIPE_GRID,
  });
  const cells = [...Array(SWIPE_GRID).keys()];
  const block = largestFreeBlock(
    cells.map((row) => cells.map((column) => isFree(pointAt(column + 0.5, row + 0.5)))),
  );
  if (!block) return null;
  const [first, last] = [pointAt(block.left, block.top), pointAt(block.right, block.bottom)];
  return { left: first.x, top: first.y, right: last.x, bottom: last.y };
}
