// Keeps a tap from the page if something else has come under its point since the guard was set.

/**
 * @typedef {object} TapGuard
 * @property {"tap" | "click" | "ghost click" | null} blocked a ghost click follows a touch that has
 *   hidden its element, as when a menu closes, so nothing is lost with it
 * @property {AbortController} listeners
 */

/** The window keeps a guard under this property, from one run of this script to the next. */
const TAP_GUARD = Symbol.for("whytap.tapGuard");

/** A browser that waits for a second tap sends the click this late, at most. */
const LATE_CLICK_MS = 400;

const TAP_EVENTS = [
  ...["pointerdown", "touchstart", "pointerup", "touchend"],
  ...["mousedown", "mouseup", "click", "dblclick", "contextmenu"],
];

/**
 * A link or a button counts as one thing, since the parts of it may be animated.
 * @param {number} x
 * @param {number} y
 * @returns {Element | undefined}
 */
function receiverAt(x, y) {
  const elements = elementsUnder(x, y);
  return elements.find((element) => matchesSelector(element, "a, button")) ?? elements[0];
}

/**
 * A frame's events do not reach the window that holds it.
 * @param {Window} view
 * @returns {Window[]} those of this page's origin
 */
function windowsIn(view) {
  const frames = [...view.document.querySelectorAll("iframe, frame")];
  const inner = frames.flatMap((frame) => frameDocument(frame)?.defaultView ?? []);
  return [view, ...inner.flatMap(windowsIn)];
}

/** @param {Element} element */
function placeOf(element) {
  const { left, top, width, height } = boundsOf(element);
  return `${left},${top},${width},${height}`;
}

/**
 * @param {number} x
 * @param {number} y
 */
function setTapGuard(x, y) {
  Reflect.get(window, TAP_GUARD)?.listeners.abort();
  /** @type {TapGuard} */
  const guard = { blocked: null, listeners: new AbortController() };
  Reflect.set(window, TAP_GUARD, guard);
  const receiver = receiverAt(x, y);
  if (!receiver) return;
  const place = placeOf(receiver);
  let hasTouched = false;

  /** @param {Event} event */
  const onEvent = (event) => {
    if (!event.isTrusted) return;
    if (!hasTouched) {
      hasTouched = true;
      if (receiverAt(x, y) !== receiver) guard.blocked = "tap";
    } else if (event.type === "mousedown" && !guard.blocked) {
      // The browser finds the element of a click anew, after the finger has lifted.
      const hasLeft = receiver.isConnected && placeOf(receiver) !== place;
      if (!hasLeft || receiverAt(x, y) === receiver) guard.listeners.abort();
      else guard.blocked = hasArea(boundsOf(receiver)) ? "click" : "ghost click";
    }
    if (!guard.blocked) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const options = { capture: true, passive: false, signal: guard.listeners.signal };
  for (const view of new Set([...windowsIn(window), documentOf(receiver).defaultView])) {
    for (const type of TAP_EVENTS) view?.addEventListener(type, onEvent, options);
  }
}

/**
 * @param {() => string} read
 * @returns {Promise<string | Pick<TapGuard, "blocked">>} the page, unless something was kept from it
 */
async function removeTapGuard(read) {
  /** @type {TapGuard | undefined} */
  const guard = Reflect.get(window, TAP_GUARD);
  if (guard?.blocked) await new Promise((resolve) => setTimeout(resolve, LATE_CLICK_MS));
  guard?.listeners.abort();
  return guard?.blocked ? { blocked: guard.blocked } : read();
}

/**
 * @param {Point | "remove"} request
 * @param {() => string} read
 */
function readWithTapGuard(request, read) {
  if (request === "remove") return removeTapGuard(read);
  setTapGuard(request.x, request.y);
  return read();
}
