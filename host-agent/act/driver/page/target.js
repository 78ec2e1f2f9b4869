// What the scripts that act on an element share. A reason that one of them gives for a refusal is
// passed to the model, with secrets masked.

/**
 * What a touch at a point of the screen reaches, and its ancestors. A label stands for its control.
 * @param {number} x
 * @param {number} y
 */
function elementsUnder(x, y) {
  const { left, top } = viewport();
  return ancestorsOf(elementAt({ x: x + left, y: y + top })).map(
    (element) => /** @type {HTMLLabelElement} */ (element).control ?? element,
  );
}

/**
 * An element and all that is drawn in it, through shadow roots and slots.
 * @param {Element} element
 * @returns {Element[]}
 */
function subtreeOf(element) {
  const children = [...drawnChildren(element)].filter(
    (node) => node.nodeType === Node.ELEMENT_NODE,
  );
  return [element, ...children.flatMap((child) => subtreeOf(/** @type {Element} */ (child)))];
}

/** @param {Element} input */
function notifyOfChange(input) {
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Uses the prototype's setter, since frameworks put their own on the element and would then see no
 * change.
 * @param {HTMLInputElement} input
 * @param {string} value
 */
function assignValue(input, value) {
  Reflect.set(Object.getPrototypeOf(input), "value", value, input);
  notifyOfChange(input);
}
