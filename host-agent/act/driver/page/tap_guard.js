// Keeps a tap from the page if something else has come under its point since the guard was set.

/**
 * @typedef {object} Aim what a tap is meant for
 * @property {number} x
 * @property {number} y
 * @property {Element} receiver
 * @property {string} place
 * @property {string} label
 * @property {string} rowText
 * @property {boolean} ignoresDigits its row has a number that changes by itself
 */

/**
 * @typedef {object} TapGuard
 * @property {Aim} aim
 * @property {"tap" | "click" | "ghost click" | null} blocked a ghost click follows a touch that has
 *   hidden its element, as when a menu closes, so nothing is lost with it
 * @property {Event[]} events those of the tap so far
 * @property {AbortController} listeners
 */

/** The window keeps a guard under this property, from one run of this script to the next. */
const TAP_GUARD = Symbol.for("whytap.tapGuard");

/** A browser that waits for a second tap sends the click this late, at most. */
const LATE_CLICK_MS = 400;

/** No click follows these. */
const CANCELLING_EVENTS = ["pointercancel", "contextmenu"];

const TAP_EVENTS = [
  ...["pointerover", "pointerdown", "touchstart", "pointerup", "touchend"],
  ...["mousedown", "mouseup", "click", "dblclick", ...CANCELLING_EVENTS],
];

const TAPPED_CONTROLS = "a, button";

/**
 * A link or a button counts as one thing, since the parts of it may be animated.
 * @param {number} x
 * @param {number} y
 * @returns {Element | undefined}
 */
function receiverAt(x, y) {
  const elements = elementsUnder(x, y);
  return elements.find((element) => matchesSelector(element, TAPPED_CONTROLS)) ?? elements[0];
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
 * The text of the largest thing around it that could be a row or a card. A list may keep a row's
 * elements, and give them another record's texts.
 * @param {Element} element
 * @param {boolean} ignoresDigits
 */
function rowTextOf(element, ignoresDigits) {
  const around = ancestorsOf(element);
  const tooTall = around.findIndex((each) => 3 * boundsOf(each).height > window.innerHeight);
  const row = tooTall < 0 ? around.at(-1) : around[tooTall - 1];
  const text = row ? textContentOf(row) : "";
  return ignoresDigits ? text.replace(/\p{Nd}/gu, "") : text;
}

/**
 * @param {Aim} aim
 * @param {Element} element
 */
function isInAimedRow(aim, element) {
  return rowTextOf(element, aim.ignoresDigits) === aim.rowText;
}

/**
 * @param {Aim} aim
 * @returns {TapGuard["blocked"]}
 */
function judgeTouch(aim) {
  return receiverAt(aim.x, aim.y) === aim.receiver && isInAimedRow(aim, aim.receiver)
    ? null
    : "tap";
}

/**
 * The browser finds the element of a click anew, after the finger has lifted.
 * @param {Aim} aim
 * @returns {TapGuard["blocked"]}
 */
function judgeClick(aim) {
  const { receiver } = aim;
  const now = receiverAt(aim.x, aim.y);
  if (now === receiver || !now) return null;
  if (receiver.isConnected && placeOf(receiver) !== aim.place)
    return hasArea(boundsOf(receiver)) ? "click" : "ghost click";
  // A framework may draw the same control again when it is touched.
  if (!receiver.isConnected && textContentOf(now) === aim.label)
    return isInAimedRow(aim, now) ? null : "click";
  // Anything else may be a part of the control, such as a ripple.
  const isOtherControl = matchesSelector(now, TAPPED_CONTROLS) && !now.contains(receiver);
  return isOtherControl ? "ghost click" : null;
}

/**
 * @param {TapGuard} guard
 * @param {Event} event
 */
function onTapEvent(guard, event) {
  const { type, isTrusted, pointerType } = /** @type {PointerEvent} */ (event);
  if (!isTrusted || (type === "pointerover" && pointerType !== "touch")) return;
  guard.events.push(event);
  if (guard.events.length === 1) {
    guard.blocked = judgeTouch(guard.aim);
  } else if (!guard.blocked && ["mousedown", "click", ...CANCELLING_EVENTS].includes(type)) {
    guard.blocked = CANCELLING_EVENTS.includes(type) ? null : judgeClick(guard.aim);
    if (!guard.blocked) guard.listeners.abort();
  }
  if (!guard.blocked) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * @param {Point} point
 * @param {TapGuard | undefined} last
 * @returns {TapGuard | undefined}
 */
function newTapGuard({ x, y }, last) {
  const receiver = receiverAt(x, y);
  if (!receiver) return undefined;
  const ignoresDigits =
    last?.aim.receiver === receiver && (last.blocked === "tap" || last.aim.ignoresDigits);
  const [place, label] = [placeOf(receiver), textContentOf(receiver)];
  const rowText = rowTextOf(receiver, ignoresDigits);
  /** @type {TapGuard} */
  const guard = {
    aim: { x, y, receiver, place, label, rowText, ignoresDigits },
    blocked: null,
    events: [],
    listeners: new AbortController(),
  };
  const options = { capture: true, passive: false, signal: guard.listeners.signal };
  for (const view of new Set([...windowsIn(window), documentOf(receiver).defaultView])) {
    for (const type of TAP_EVENTS)
      view?.addEventListener(type, (event) => onTapEvent(guard, event), options);
  }
  return guard;
}

/** @param {TapGuard} guard */
function expectsClick({ events, blocked, listeners }) {
  if (events.length === 0 || blocked || listeners.signal.aborted) return false;
  return !events.some(({ type, defaultPrevented }) => defaultPrevented && type.startsWith("touch"));
}

/**
 * @param {TapGuard | undefined} guard
 * @returns {Promise<Pick<TapGuard, "blocked">>} what it has kept from the page
 */
async function removeTapGuard(guard) {
  if (guard && expectsClick(guard)) {
    await new Promise((resolve) => {
      guard.listeners.signal.addEventListener("abort", resolve);
      setTimeout(resolve, LATE_CLICK_MS);
    });
  }
  // A blocked touch may still be followed by its click, so its guard stays until the next read.
  if (guard?.blocked !== "tap") guard?.listeners.abort();
  return { blocked: guard?.blocked ?? null };
}

/**
 * Every read ends the last guard, even one whose removal a dialog has prevented.
 * @param {Point | "remove" | undefined} request a point sets a guard there
 * @param {() => string} read
 */
function readWithTapGuard(request, read) {
  /** @type {TapGuard | undefined} */
  const last = Reflect.get(window, TAP_GUARD);
  if (request === "remove") return removeTapGuard(last);
  last?.listeners.abort();
  Reflect.set(window, TAP_GUARD, request && newTapGuard(request, last));
  return read();
}
