// What kind of thing an element is, and whether it is a control.

/** @type {Map<string, string>} */
const ROLE_BY_ARIA = new Map(
  Object.entries({
    alertdialog: "dialog",
    button: "button",
    checkbox: "checkbox",
    combobox: "button",
    dialog: "dialog",
    heading: "heading",
    image: "image",
    img: "image",
    link: "link",
    menuitem: "option",
    menuitemcheckbox: "checkbox",
    menuitemradio: "radio",
    option: "option",
    radio: "radio",
    row: "row",
    searchbox: "field",
    slider: "slider",
    spinbutton: "slider",
    switch: "switch",
    tab: "tab",
    textbox: "field",
    treeitem: "option",
  }),
);

/** The first selector that matches gives the role. */
const ROLE_BY_SELECTOR = [
  ["input[type=checkbox]", "checkbox"],
  ["input[type=radio]", "radio"],
  ["input[type=range]", "slider"],
  ["input:is([type=button], [type=submit], [type=reset], [type=image])", "button"],
  ["input:is([type=file], [type=color]), button, summary", "button"],
  ["a[href], a[title], a[aria-label]", "link"],
  ["h1, h2, h3, h4, h5, h6", "heading"],
  ["tr, li", "row"],
  ["dialog", "dialog"],
  ["progress[value], meter, [role=progressbar][aria-valuenow], [role=meter]", "progress"],
  ["img, svg, video", "image"],
  ["canvas", "canvas"],
  ["iframe, frame, embed, object", "frame"],
];
const ANY_ROLE_SELECTOR = ROLE_BY_SELECTOR.map(([selector]) => selector).join(", ");

/** Roles that take no tap of their own, unless a script gives them one. */
const PASSIVE_ROLES = ["heading", "row", "image", "dialog", "list", "picker", "progress"];

/** A component may set its role where no script can read it, but its tag mostly ends with it. */
const ROLE_IN_TAG = /-(checkbox|radio|switch|tab|option)$/;

const TEXT_INPUT = `textarea, [contenteditable]:not([contenteditable=false]), input:not(
  [type=checkbox], [type=radio], [type=range], [type=file], [type=color],
  [type=button], [type=submit], [type=reset], [type=image])`;

const SPINNER = `[aria-busy=true], progress:indeterminate,
  [role=progressbar]:not(progress, [aria-valuenow], [aria-valuetext])`;

const MESSAGE = `[role=alert], [role=status], [aria-live=assertive],
  [class*=toast i], [class*=snackbar i]`;

/** The keyboard also stops on panels and scrolling areas, which are no controls. */
const FOCUSABLE = `[tabindex]:not([tabindex^="-"], [role]:not([role=gridcell]),
  html, body, main, section, article, form, table, pre, ul, ol)`;

/** In CSS pixels. */
const MAX_ICON_SIZE = 64;
const MAX_CONTROL_HEIGHT = 120;

/**
 * @param {Element} element
 * @returns {string?} null for what only holds other things
 */
function roleOf(element) {
  if (matchesSelector(element, TEXT_INPUT)) return "field";
  if (tagOf(element) === "select") return "select";
  for (const name of attributeOf(element, "role")?.split(/\s+/) ?? []) {
    const declared = ROLE_BY_ARIA.get(name);
    if (declared) return declared;
  }
  if (isBareThumb(element)) return "slider";
  if (!matchesSelector(element, ANY_ROLE_SELECTOR)) return null;
  return ROLE_BY_SELECTOR.find(([selector]) => matchesSelector(element, selector))?.[1] ?? null;
}

/** @param {Element} element */
function roleFromTag(element) {
  return ROLE_IN_TAG.exec(tagOf(element))?.[1] ?? null;
}

/** @param {Element} element */
function isSpinner(element) {
  return matchesSelector(element, SPINNER);
}

/**
 * A toast, or anything else that announces news.
 * @param {Element} element
 */
function isMessage(element) {
  if (matchesSelector(element, MESSAGE)) return !matchesSelector(element, "html, body");
  return (
    matchesSelector(element, "[aria-live=polite]") && getComputedStyle(element).position === "fixed"
  );
}

/**
 * Whether its children are no content of the page.
 * @param {Element} element
 */
function isLeaf(element) {
  if (tagOf(element) === "svg")
    return !findInside(element, "text, a, [role], [tabindex], [onclick]");
  return matchesSelector(element, `select, video, canvas, iframe, [role=img], ${TEXT_INPUT}`);
}

/** @param {Element} element */
function isEmpty(element) {
  return childrenOf(element).length === 0 && !textContentOf(element).trim();
}

/**
 * An empty element that draws a small picture.
 * @param {Element} element
 */
function isIcon(element) {
  if (!isEmpty(element)) return false;
  const { width, height } = boundsOf(element);
  if (Math.max(width, height) > MAX_ICON_SIZE) return false;
  const { content, backgroundImage, maskImage } = getComputedStyle(element);
  const hasGlyph = /^"[^\s"]/.test(getComputedStyle(element, "::before").content);
  return hasGlyph || `${content}${backgroundImage}${maskImage}`.includes("url(");
}

/**
 * A component that takes room with nothing in it has a closed shadow root.
 * @param {Element} element
 */
function isClosedComponent(element) {
  if (!tagOf(element).includes("-") || shadowRootOf(element) || !isEmpty(element)) return false;
  return matchesSelector(element, ":defined") && getComputedStyle(element).position !== "fixed";
}

/**
 * A drawing that is too large for an icon.
 * @param {Element} element
 */
function isDrawing(element) {
  if (tagOf(element) !== "svg") return false;
  const { width, height } = boundsOf(element);
  return Math.min(width, height) > MAX_ICON_SIZE && childrenOf(element).length > 0;
}

/**
 * The component that it is a part of, if that is small enough to be one control.
 * @param {Element} element
 */
function smallHostOf(element) {
  const host = hostOf(element);
  return host && boundsOf(host).height <= MAX_CONTROL_HEIGHT ? host : null;
}

/**
 * A script cannot see event listeners, but most elements that have one set a pointer cursor.
 * @param {Element} element
 */
function looksClickable(element) {
  if (matchesSelector(element, "html, body")) return false;
  if (typeof (/** @type {HTMLElement} */ (element).onclick) === "function") return true;
  if (getComputedStyle(element).cursor !== "pointer") return false;
  const parent = drawnParent(element);
  return !parent || getComputedStyle(parent).cursor !== "pointer";
}

/** @param {Element} element */
function isFocusable(element) {
  return matchesSelector(element, FOCUSABLE);
}

/**
 * Whether it seems to be dragged or pressed, as a handle or a shape is.
 * @param {Element} element
 */
function looksDraggable(element) {
  if (matchesSelector(element, "html, body")) return false;
  const { onmousedown, onpointerdown, ontouchstart } = /** @type {HTMLElement} */ (element);
  if (onmousedown || onpointerdown || ontouchstart) return true;
  if (attributeOf(element, "draggable") === "true") return true;
  const { cursor } = getComputedStyle(element);
  const parent = drawnParent(element);
  const isInherited = parent !== null && getComputedStyle(parent).cursor === cursor;
  return /^(move|grab|.*-resize)$/.test(cursor) && !isInherited;
}
