// Finds a point of an element that nothing else lies over.
//
// One hit test takes time in proportion to the number of elements in view, so their number is
// limited. Past the limit, only the points of a coarse grid are tested, each at most once.

/**
 * `untested` means that the point is a guess. The element counts for checks, and is not listed.
 * @typedef {Point & {untested?: boolean}} TouchPoint
 * @typedef {(hit: Element[], point: Point) => boolean} Accepts `hit` is an element and its ancestors
 */

/** Where in a box to try a touch, as fractions of each side: the centre first. */
const PROBES = [0.5, 0.25, 0.75, 0.06, 0.94];

/** Enough to fill the list, which has a control and its text on each line. */
const ENOUGH_POINTS = 800;
const MAX_EXACT_TESTS = 1500;
/** Kept for what comes after thousands of covered elements, such as a dialog. */
const RESERVE_TESTS = 300;
const GRID_PIXELS = 32;
/** Tests for which an element's style is changed. */
const MAX_RESTYLES = 1500;

const hitTests = {
  /** @type {Map<string, Element[]>} */
  results: new Map(),
  pointsFound: 0,
  reserve: RESERVE_TESTS,
  restyles: MAX_RESTYLES,
};

/** @param {Point} point */
function hitAt(point) {
  const key = `${point.x},${point.y}`;
  const hit = hitTests.results.get(key) ?? ancestorsOf(elementAt(point));
  hitTests.results.set(key, hit);
  return hit;
}

/**
 * @param {Box} box
 * @param {number} across
 * @param {number} down
 */
function pointIn({ left, top, right, bottom }, across, down) {
  return {
    x: Math.floor(left + (right - left) * across),
    y: Math.floor(top + (bottom - top) * down),
  };
}

/**
 * Whether what was hit is a plain rectangle over all of the box, so that no other point would do.
 * @param {Element[]} hit
 * @param {Element} element
 * @param {Box} box
 */
function coversAll(hit, element, box) {
  const [cover] = hit;
  if (!cover || documentOf(cover) !== document || hit.includes(element)) return false;
  if (!encloses(boundsOf(cover), box) || ancestorsOf(element).includes(cover)) return false;
  const { borderRadius, clipPath, rotate } = getComputedStyle(cover);
  const isRectangle =
    Number.parseFloat(borderRadius) <= 8 && clipPath === "none" && rotate === "none";
  return isRectangle && !isInline(cover);
}

/**
 * @param {Element} element
 * @param {Box} box
 * @param {Accepts} accepts
 * @returns {TouchPoint?}
 */
function probeExactly(element, box, accepts) {
  for (const down of PROBES) {
    for (const across of PROBES) {
      const point = pointIn(box, across, down);
      const hit = hitAt(point);
      if (accepts(hit, point)) return point;
      if (coversAll(hit, element, box)) return null;
    }
  }
  return null;
}

/**
 * @param {Element} element
 * @param {Box} box
 * @param {Accepts} accepts
 * @returns {TouchPoint?}
 */
function probeGrid(element, box, accepts) {
  const centre = pointIn(box, 0.5, 0.5);
  const snap = (/** @type {number} */ at) => at - (at % GRID_PIXELS) + GRID_PIXELS / 2;
  const near = { x: snap(centre.x), y: snap(centre.y) };
  const hit = hitAt(near);
  const isInside = encloses(box, {
    left: near.x,
    top: near.y,
    right: near.x + 1,
    bottom: near.y + 1,
  });
  const isAccepted = accepts(hit, near);
  if (isInside && isAccepted) return near;
  if (!isAccepted && coversAll(hit, element, box)) return null;
  const isWorthTesting = !isInside && hitTests.pointsFound < ENOUGH_POINTS;
  if (isWorthTesting && hitTests.reserve-- > 0 && accepts(hitAt(centre), centre)) return centre;
  return { ...centre, untested: true };
}

/**
 * The first point of the element's boxes that is accepted.
 * @param {Element} element
 * @param {Box[]} boxes
 * @param {Accepts} accepts
 */
function findPoint(element, boxes, accepts) {
  for (const box of boxes) {
    const isExact = hitTests.results.size < MAX_EXACT_TESTS && hitTests.pointsFound < ENOUGH_POINTS;
    const point = (isExact ? probeExactly : probeGrid)(element, box, accepts);
    if (!point) continue;
    if (!point.untested) hitTests.pointsFound++;
    return point;
  }
  return null;
}

/**
 * A fixed layer counts even when it is clear, since it is a backdrop.
 * @param {Element} element
 */
function obscures(element) {
  const { backgroundColor, backgroundImage, position } = getComputedStyle(element);
  const hasBackground = backgroundColor !== "rgba(0, 0, 0, 0)" || backgroundImage !== "none";
  return (
    hasBackground || position === "fixed" || matchesSelector(element, "img, video, canvas, iframe")
  );
}

/**
 * What would be hit if the element did not let touches through. An animation changes its style with
 * no change to the document that the page could notice.
 * @param {Element} element
 * @param {Point} point
 */
function hitAsIfTouchable(element, point) {
  const keyframes = { pointerEvents: ["auto", "auto"] };
  const animation = Element.prototype.animate.call(element, keyframes, { fill: "forwards" });
  const isTouchable = getComputedStyle(element).pointerEvents !== "none";
  const hit = isTouchable ? ancestorsOf(elementAt(point)) : null;
  animation.cancel();
  return hit;
}

/**
 * A point at which it can be seen.
 * @param {Element} element
 * @param {Box[]} boxes
 */
function findVisiblePoint(element, boxes) {
  const own = new Set(ancestorsOf(element));
  /** @param {Element[]} hit */
  const showsUnder = (hit) =>
    hit.includes(element) || !hit.some((over) => !own.has(over) && obscures(over));
  if (getComputedStyle(element).pointerEvents !== "none")
    return findPoint(element, boxes, showsUnder);
  // What is hit in its place may lie below it, as a field does under its caption, or above it, as
  // a page does over the one before.
  return findPoint(element, boxes, (hit, point) => {
    if (showsUnder(hit)) return true;
    const exact = hitTests.restyles-- > 0 ? hitAsIfTouchable(element, point) : null;
    if (exact) return showsUnder(exact);
    return !hit.some((over) => !own.has(over) && getComputedStyle(over).position === "fixed");
  });
}

/**
 * What takes taps for a control that lets them through: its component, or a clickable parent.
 * @param {Element} element
 */
function tapProxiesOf(element) {
  if (getComputedStyle(element).pointerEvents !== "none") return [];
  const host = smallHostOf(element);
  if (host) return [host];
  const parent = drawnParent(element);
  return parent && looksClickable(parent) ? [parent] : [];
}

/**
 * A point at which a touch reaches it or its label, and none of the `controls` inside it.
 * @param {Element} element
 * @param {Box[]} boxes
 * @param {Set<Element>} controls
 */
function findTouchPoint(element, boxes, controls) {
  /** @type {Element[]} */
  const targets = [element, ...labelsOf(element), ...tapProxiesOf(element)];
  return findPoint(element, boxes, (hit) => {
    const receiver = hit.find((at) => targets.includes(at) || controls.has(at));
    return receiver !== undefined && targets.includes(receiver);
  });
}
