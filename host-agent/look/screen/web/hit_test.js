// Finds a point of an element that nothing else lies over.
//
// One hit test takes time in proportion to the number of elements in view, so their number is
// limited. Past the limit, only the points of a coarse grid are tested, each at most once.

/**
 * `untested` means that the point is a guess. The element counts for checks, and is not listed.
 * @typedef {Point & {untested?: boolean}} TouchPoint
 * @typedef {(hit: Element[]) => boolean} Accepts given the element hit and its ancestors
 */

/** Where in a box to try a touch, as fractions of each side: the centre first. */
const PROBES = [0.5, 0.25, 0.75, 0.06, 0.94];

/** Enough to fill the list, which has a control and its text on each line. */
const ENOUGH_POINTS = 800;
const MAX_EXACT_TESTS = 1500;
/** Kept for what comes after thousands of covered elements, such as a dialog. */
const RESERVE_TESTS = 300;
const GRID_PIXELS = 32;

const hitTests = {
  /** @type {Map<string, Element[]>} */
  results: new Map(),
  pointsFound: 0,
  reserve: RESERVE_TESTS,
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
      if (accepts(hit)) return point;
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
  if (isInside && accepts(hit)) return near;
  if (!accepts(hit) && coversAll(hit, element, box)) return null;
  const isWorthTesting = !isInside && hitTests.pointsFound < ENOUGH_POINTS;
  if (isWorthTesting && hitTests.reserve-- > 0 && accepts(hitAt(centre))) return centre;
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
 * A point at which it can be seen.
 * @param {Element} element
 * @param {Box[]} boxes
 */
function findVisiblePoint(element, boxes) {
  const own = new Set(ancestorsOf(element));
  // Text that lets touches through is taken to be on top, since it cannot be tested.
  const ignoresPointer = getComputedStyle(element).pointerEvents === "none";
  /** @param {Element} over */
  const hides = (over) =>
    !own.has(over) &&
    (ignoresPointer ? getComputedStyle(over).position === "fixed" : obscures(over));
  return findPoint(element, boxes, (hit) => hit.includes(element) || !hit.some(hides));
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
