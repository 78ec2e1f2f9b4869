// Finds a point of an element that nothing else lies over.

/** Where in a box to try a touch, as fractions of each side: the centre first. */
const PROBES = [0.5, 0.25, 0.75, 0.06, 0.94];

/**
 * The first point of the boxes for which `accepts` returns true, given the element hit and its ancestors.
 * @param {Box[]} boxes
 * @param {(hit: Element[]) => boolean} accepts
 * @returns {Point?}
 */
function findPoint(boxes, accepts) {
  for (const box of boxes) {
    for (const down of PROBES) {
      for (const across of PROBES) {
        const x = Math.floor(box.left + (box.right - box.left) * across);
        const y = Math.floor(box.top + (box.bottom - box.top) * down);
        if (accepts(ancestorsOf(elementAt({ x, y })))) return { x, y };
      }
    }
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
  return hasBackground || position === "fixed" || element.matches("img, video, canvas, iframe");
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
  return findPoint(boxes, (hit) => hit.includes(element) || !hit.some(hides));
}

/**
 * A point at which a touch reaches it or its label, and none of the `controls` inside it.
 * @param {Element} element
 * @param {Box[]} boxes
 * @param {Set<Element>} controls
 */
function findTouchPoint(element, boxes, controls) {
  /** @type {Element[]} */
  const targets = [element, ...labelsOf(element)];
  return findPoint(boxes, (hit) => {
    const receiver = hit.find((at) => targets.includes(at) || controls.has(at));
    return receiver !== undefined && targets.includes(receiver);
  });
}
