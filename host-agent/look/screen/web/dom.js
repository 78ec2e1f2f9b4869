// Reads the DOM through the browser's own prototypes. A component may override `childNodes`,
// `parentNode` or `textContent`, and a form's fields hide the form's members of the same name.
// Nodes of a frame fail `instanceof`, so they are told apart by name.

/**
 * @param {object} prototype
 * @param {string} name
 * @returns {(node: Node) => any}
 */
function builtInGetter(prototype, name) {
  const get = Object.getOwnPropertyDescriptor(prototype, name)?.get;
  return (node) => get?.call(node);
}

/** @type {(node: Node) => NodeListOf<Node>} */
const childNodesOf = builtInGetter(Node.prototype, "childNodes");
/** @type {(node: Node) => Node?} */
const parentNodeOf = builtInGetter(Node.prototype, "parentNode");
/** @type {(node: Node) => number} */
const nodeTypeOf = builtInGetter(Node.prototype, "nodeType");
/** @type {(node: Node) => string} */
const textContentOf = builtInGetter(Node.prototype, "textContent");
/** @type {(element: Element) => Document} */
const documentOf = builtInGetter(Node.prototype, "ownerDocument");
/** @type {(element: Element) => HTMLCollection} */
const childrenOf = builtInGetter(Element.prototype, "children");
/** @type {(element: Element) => string} */
const tagOf = builtInGetter(Element.prototype, "localName");
/** @type {(element: Element) => ShadowRoot?} */
const shadowRootOf = builtInGetter(Element.prototype, "shadowRoot");
/** @type {(element: Element) => HTMLSlotElement?} */
const assignedSlotOf = builtInGetter(Element.prototype, "assignedSlot");

/**
 * @param {Element} element
 * @param {string} selector
 */
function matchesSelector(element, selector) {
  return Element.prototype.matches.call(element, selector);
}

/**
 * @param {Element} element
 * @param {string} selector
 * @returns {Element?}
 */
function findInside(element, selector) {
  return Element.prototype.querySelector.call(element, selector);
}

/**
 * @param {Element} element
 * @param {string} name
 */
function attributeOf(element, name) {
  return Element.prototype.getAttribute.call(element, name);
}

/** @param {Element} element */
function boundsOf(element) {
  return Element.prototype.getBoundingClientRect.call(element);
}

/**
 * One rectangle for each line.
 * @param {Element} element
 */
function rectsOf(element) {
  return Element.prototype.getClientRects.call(element);
}

/**
 * Its document or its shadow root.
 * @param {Element} element
 */
function rootOf(element) {
  return /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(element));
}

/**
 * The component whose shadow root holds it.
 * @param {Element} element
 */
function hostOf(element) {
  const root = rootOf(element);
  return nodeTypeOf(root) === Node.DOCUMENT_NODE ? null : /** @type {ShadowRoot} */ (root).host;
}

/**
 * The document of a same-origin frame.
 * @param {Element} element
 */
function frameDocument(element) {
  if (!["iframe", "frame", "object"].includes(tagOf(element))) return null;
  return /** @type {HTMLIFrameElement} */ (element).contentDocument;
}

/**
 * The children as they are drawn, with slots filled.
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
function drawnChildren(element) {
  if (tagOf(element) === "slot") {
    const assigned = /** @type {HTMLSlotElement} */ (element).assignedNodes?.() ?? [];
    if (assigned.length > 0) return assigned;
  }
  return childNodesOf(shadowRootOf(element) ?? element);
}

/**
 * The element that it is drawn in, through slots, shadow roots and frames.
 * @param {Element} element
 * @returns {Element?}
 */
function drawnParent(element) {
  const parent = assignedSlotOf(element) ?? parentNodeOf(element);
  if (!parent || parent === document) return null;
  if (nodeTypeOf(parent) === Node.ELEMENT_NODE) return /** @type {Element} */ (parent);
  return hostOf(element) ?? documentOf(element).defaultView?.frameElement ?? null;
}

/**
 * An element and its ancestors, through slots, shadow roots and frames.
 * @param {Element?} start
 */
function ancestorsOf(start) {
  const elements = [];
  for (let at = start; at; at = drawnParent(at)) elements.push(at);
  return elements;
}
