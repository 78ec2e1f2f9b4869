// Sliders: their track, range and value, whether or not they say that they are sliders.

/** @typedef {{min: number, max: number, step: number, value: number}} ValueRange */

const THUMB_CLASS = /(handle|thumb|knob)(?![a-z])/i;
const TRACK_CLASS = /slider|range/i;

/** How many levels above a thumb its track may be. */
const MAX_TRACK_LEVELS = 4;

/**
 * The nearest ancestor that is much longer than the thumb, and about as thin.
 * @param {Element} thumb
 */
function trackOf(thumb) {
  const own = boundsOf(thumb);
  const size = Math.max(own.width, own.height);
  if (size > MAX_ICON_SIZE) return null;
  const tracks = ancestorsOf(thumb)
    .slice(1, 1 + MAX_TRACK_LEVELS)
    .filter((ancestor) => {
      const { width, height } = boundsOf(ancestor);
      return Math.max(width, height) >= 3 * size && Math.min(width, height) <= MAX_ICON_SIZE;
    });
  return tracks[0] ?? null;
}

/**
 * The thumb of a slider that has no ARIA role.
 * @param {Element} element
 * @returns {boolean}
 */
function isBareThumb(element) {
  if (!THUMB_CLASS.test(attributeOf(element, "class") ?? "")) return false;
  if (getComputedStyle(element).position !== "absolute" || findInside(element, "img, input"))
    return false;
  const track = trackOf(element);
  if (!track || !TRACK_CLASS.test(attributeOf(track, "class") ?? "")) return false;
  // The slider is listed once, and by the part that says most.
  const ancestors = ancestorsOf(element).slice(1, 1 + MAX_TRACK_LEVELS);
  if (ancestors.some((ancestor) => matchesSelector(ancestor, "[role=slider]"))) return false;
  const declared = findInside(track, "[role=slider], input[type=range]");
  return !(declared && isExposed(declared)) && !isBareThumb(ancestors[0]);
}

/**
 * How far along its track the thumb is, from 0 to 1. An upright slider starts at the bottom.
 * @param {Element} thumb
 * @param {Element} track
 */
function thumbPosition(thumb, track) {
  const own = boundsOf(thumb);
  const { left, bottom, width, height } = boundsOf(track);
  const across = (own.left + own.width / 2 - left) / width;
  const up = (bottom - own.top - own.height / 2) / height;
  return Math.min(Math.max(width >= height ? across : up, 0), 1);
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {number} fallback
 */
function numberAttribute(element, name, fallback) {
  const number = Number.parseFloat(attributeOf(element, name) ?? "");
  return Number.isFinite(number) ? number : fallback;
}

/**
 * @param {Element} input of type range or number
 * @returns {ValueRange}
 */
function inputRange(input) {
  const { type, valueAsNumber } = /** @type {HTMLInputElement} */ (input);
  return {
    min: numberAttribute(input, "min", type === "range" ? 0 : NaN),
    max: numberAttribute(input, "max", type === "range" ? 100 : NaN),
    step: attributeOf(input, "step") === "any" ? 0 : numberAttribute(input, "step", 1),
    value: valueAsNumber,
  };
}

/**
 * @param {Element} element
 * @returns {ValueRange}
 */
function ariaRange(element) {
  const hasDefaults = matchesSelector(element, "[role=slider][aria-valuenow]");
  return {
    min: numberAttribute(element, "aria-valuemin", hasDefaults ? 0 : NaN),
    max: numberAttribute(element, "aria-valuemax", hasDefaults ? 100 : NaN),
    step: numberAttribute(hostOf(element) ?? element, "step", 0),
    value: numberAttribute(element, "aria-valuenow", NaN),
  };
}

/**
 * The range of a slider with no role is in a hidden input, or in the track's data attributes.
 * @param {Element} thumb
 * @param {Element} track
 * @returns {ValueRange}
 */
function bareRange(thumb, track) {
  const input = findInside(track, "input[type=range]");
  if (input) return inputRange(input);
  const min = numberAttribute(track, "data-min", NaN);
  const max = numberAttribute(track, "data-max", NaN);
  const step = numberAttribute(track, "data-step", 1) || 1;
  const steps = Math.round((thumbPosition(thumb, track) * (max - min)) / step);
  return { min, max, step, value: Number((min + steps * step).toPrecision(12)) };
}

/**
 * @param {Element} element a slider or a field
 * @returns {ValueRange | undefined}
 */
function rangeOf(element) {
  let range = ariaRange(element);
  const track = isBareThumb(element) && !attributeOf(element, "role") ? trackOf(element) : null;
  if (track) range = bareRange(element, track);
  if (matchesSelector(element, "input:is([type=range], [type=number])"))
    range = inputRange(element);
  return range.min < range.max ? range : undefined;
}

/**
 * Its value in words or as a number, which a thumb may hold as text. Empty if it is not known.
 * @param {Element} element
 */
function statedSliderValue(element) {
  const declared = attributeOf(element, "aria-valuetext") ?? attributeOf(element, "aria-valuenow");
  if (declared) return declared;
  const value = rangeOf(element)?.value;
  if (Number.isFinite(value)) return String(value);
  const text = textContentOf(element).trim();
  return /^\D{0,3}\d[\d.,\s]*\D{0,4}$/.test(text) ? text : "";
}

/**
 * Its stated value, or failing that the thumb's position.
 * @param {Element} element
 */
function sliderValue(element) {
  const stated = statedSliderValue(element);
  const track = stated ? null : trackOf(element);
  return track ? `${Math.round(100 * thumbPosition(element, track))}% along its track` : stated;
}
