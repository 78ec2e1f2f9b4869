// What one element is: its role, name, value and state.

/** @type {Map<string, string>} */
const ROLE_BY_ARIA = new Map(
  Object.entries({
    alertdialog: "dialog",
    button: "button",
    checkbox: "checkbox",
    combobox: "button",
    dialog: "dialog",
    heading: "heading",
    img: "image",
    link: "link",
    menuitem: "option",
    menuitemcheckbox: "checkbox",
    menuitemradio: "radio",
    option: "option",
    radio: "radio",
    row: "row",
    slider: "slider",
    switch: "switch",
    tab: "tab",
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
  ["a[href]", "link"],
  ["h1, h2, h3, h4, h5, h6", "heading"],
  ["tr, li", "row"],
  ["dialog", "dialog"],
  ["img, svg, video", "image"],
  ["canvas", "canvas"],
  ["iframe, frame", "frame"],
];

const TEXT_INPUT = `textarea, [contenteditable]:not([contenteditable=false]), input:not(
  [type=checkbox], [type=radio], [type=range], [type=file], [type=color],
  [type=button], [type=submit], [type=reset], [type=image])`;

const STATE_BY_SELECTOR = [
  [
    "[aria-selected=true], [aria-pressed=true], [aria-current]:not([aria-current=false])",
    "selected",
  ],
  ["[aria-expanded=true], details[open] > summary", "expanded"],
  ["[aria-expanded=false], details:not([open]) > summary", "collapsed"],
  [":disabled, [aria-disabled=true]", "disabled"],
];

const SPINNER = `[aria-busy=true], progress:indeterminate,
  [role=progressbar]:not(progress, [aria-valuenow], [aria-valuetext])`;

/** In CSS pixels. */
const MAX_ICON_SIZE = 64;

/** Parts of ids, classes and file names that say how a thing looks and not what it is. */
const STYLE_WORD = /^(btn|button|fa[bsr]?|glyphicon|icons?|img|image|material|svg|ui|.*\d.*|.)$/i;

/**
 * @param {Element} element
 * @returns {string?} null for what only holds other things
 */
function roleOf(element) {
  if (element.matches(TEXT_INPUT)) return "field";
  if (element.localName === "select") return "select";
  const declared = ROLE_BY_ARIA.get(element.getAttribute("role") ?? "");
  return declared ?? ROLE_BY_SELECTOR.find(([selector]) => element.matches(selector))?.[1] ?? null;
}

/** @param {Element} element */
function isSpinner(element) {
  return element.matches(SPINNER);
}

/**
 * Whether its children are no content of the page.
 * @param {Element} element
 */
function isLeaf(element) {
  if (element.localName === "svg") return !element.querySelector("text");
  return element.matches(`select, video, canvas, iframe, [role=img], ${TEXT_INPUT}`);
}

/**
 * An empty element that draws a small picture.
 * @param {Element} element
 */
function isIcon(element) {
  if (element.childElementCount > 0 || element.textContent?.trim()) return false;
  const { width, height } = element.getBoundingClientRect();
  if (Math.max(width, height) > MAX_ICON_SIZE) return false;
  const { content, backgroundImage, maskImage } = getComputedStyle(element);
  const hasGlyph = /^"[^\s"]/.test(getComputedStyle(element, "::before").content);
  return hasGlyph || `${content}${backgroundImage}${maskImage}`.includes("url(");
}

/**
 * A script cannot see event listeners, but most elements that have one set a pointer cursor.
 * @param {Element} element
 */
function looksClickable(element) {
  if (element.matches("html, body")) return false;
  if (/** @type {HTMLElement} */ (element).onclick) return true;
  if (getComputedStyle(element).cursor !== "pointer") return false;
  const [, parent] = ancestorsOf(element);
  return !parent || getComputedStyle(parent).cursor !== "pointer";
}

/**
 * @param {Element} element
 * @returns {HTMLLabelElement[]}
 */
function labelsOf(element) {
  const { labels } = /** @type {HTMLInputElement} */ (element);
  return [...(labels ?? [])];
}

/**
 * The text of a label, without that of the control in it.
 * @param {Node} node
 * @returns {string}
 */
function captionText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? "";
  if (/^(select|textarea|script|style)$/i.test(node.nodeName)) return "";
  return [...node.childNodes].map(captionText).join("");
}

/** @param {(string | null | undefined)[]} texts */
function firstText(texts) {
  return texts.find((text) => text?.trim()) ?? "";
}

/**
 * The name that its author gave it.
 * @param {Element} element
 */
function nameOf(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const { value, type } = /** @type {HTMLInputElement} */ (element);
  const isButton = element.matches("input:is([type=button], [type=submit], [type=reset])");
  return firstText([
    ids
      .flatMap((id) => root.getElementById(id) ?? [])
      .map(captionText)
      .join(" "),
    element.getAttribute("aria-label"),
    labelsOf(element).map(captionText).join(" "),
    isButton ? value || (type === "button" ? "" : type) : "",
    element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder"),
    element.getAttribute("alt"),
    element.querySelector(":scope > title")?.textContent,
  ]);
}

/**
 * The file name of its picture, without the ending.
 * @param {Element} element
 */
function pictureName(element) {
  const { content, backgroundImage } = getComputedStyle(element);
  const link = element.getAttribute("src") ?? element.querySelector("use")?.getAttribute("href");
  const source = link ?? /url\("([^"]*)/.exec(content + backgroundImage)?.[1] ?? "";
  if (source.startsWith("data:")) return "";
  return source.split("?")[0].split(/[/#]/).at(-1)?.split(".")[0];
}

/**
 * What its programmer calls it, or the icon in it.
 * @param {Element} element
 * @returns {string}
 */
function identifierOf(element) {
  const names = ["id", "name", "class"].map((attribute) => element.getAttribute(attribute));
  const inner = element.childElementCount === 1 && element.localName !== "svg";
  return firstText([
    inner ? identifierOf(element.children[0]) : "",
    ...[...names, pictureName(element)].map((name) => {
      const words = (name ?? "").split(/[^\p{L}\d]+/u).filter((word) => !STYLE_WORD.test(word));
      return [...new Set(words)].join(" ");
    }),
  ]);
}

/** @param {Element} element */
function isPassword(element) {
  const security = getComputedStyle(element).getPropertyValue("-webkit-text-security");
  const declared = "input:is([type=password], [autocomplete$=-password])";
  return element.matches(declared) || !["", "none"].includes(security);
}

/**
 * A password's value never leaves the page.
 * @param {Element} element
 * @param {string} role
 */
function displayedValue(element, role) {
  // biome-ignore lint/performance/useDomNodeTextContent: only innerText has an editor's line breaks
  const { value, innerText } = /** @type {HTMLInputElement} */ (element);
  if (role === "select") {
    const { selectedOptions } = /** @type {HTMLSelectElement} */ (element);
    return [...selectedOptions].map((option) => option.label).join(", ");
  }
  if (role === "slider") {
    return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? value;
  }
  if (role !== "field") return "";
  const text = element.matches("input, textarea") ? value : innerText.replace(/\n$/, "");
  return text && isPassword(element) ? "*" : text;
}

/** @param {Element} element */
function optionsOf(element) {
  if (element.localName !== "select") return undefined;
  const { options } = /** @type {HTMLSelectElement} */ (element);
  const offered = [...options].filter((option) => !option.matches(":disabled, [hidden]"));
  return offered.map(({ label }) => label);
}

/**
 * @param {Element} element
 * @param {string} role
 */
function statesOf(element, role) {
  const matching = STATE_BY_SELECTOR.filter(([selector]) => element.matches(selector));
  const states = matching.map(([, state]) => state);
  if (["checkbox", "radio", "switch"].includes(role)) {
    states.push(element.matches(":checked, [aria-checked=true]") ? "checked" : "unchecked");
  }
  if (role !== "field") return states;
  if (!element.matches(":disabled, [readonly]")) states.push("editable");
  if (isPassword(element)) states.push("password");
  // Only a field's focus is reported: any button has it after a tap, even one that changed nothing.
  const { activeElement } = /** @type {Document} */ (element.getRootNode());
  return activeElement === element ? [...states, "focused"] : states;
}
