// Whether a popup is fading in or out. Two reads during a fade list the same elements.

const OPACITIES_KEY = Symbol.for("whytap.opacities");

/** A longer animation, such as a bar that runs down, is a part of its dialog. */
const LONGEST_TRANSITION_MS = 1000;

/**
 * Whether the element is partly transparent, and was not so to the same degree at the last read.
 * @param {Element} element
 */
function isFading(element) {
  const { opacity } = getComputedStyle(element);
  if (opacity === "1") return false;
  const animations = Element.prototype.getAnimations.call(element);
  const pulses = animations.some(({ effect }) => effect?.getTiming().iterations === Infinity);
  if (pulses) return false;

  Reflect.defineProperty(window, OPACITIES_KEY, { value: new WeakMap() });
  /** @type {WeakMap<Element, string>} */
  const opacities = Reflect.get(window, OPACITIES_KEY);
  const hasChanged = opacities.get(element) !== opacity;
  opacities.set(element, opacity);
  return hasChanged;
}

/**
 * A dialog's content may have slid out of view while its backdrop still fades.
 * @param {Element} dialog
 */
function isInTransition(dialog) {
  const animations = [
    ...Element.prototype.getAnimations.call(dialog, { subtree: true }),
    ...(shadowRootOf(dialog)?.getAnimations() ?? []),
  ];
  return animations.some(
    ({ playState, effect }) =>
      playState === "running" &&
      Number(effect?.getComputedTiming().endTime) <= LONGEST_TRANSITION_MS,
  );
}
