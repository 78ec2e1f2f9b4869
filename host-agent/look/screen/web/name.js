// What an element is called: by its author, or failing that by its programmer.

/** Parts of ids, classes and file names that say how a thing looks and not what it is. */
const STYLE_WORD =
  /^(btn|button|fa[bsr]?|glyphicon|hydrated|icons?|img|image|ios|material|md|svg|ui|.*\d.*|.)$/i;

/** A class that names an icon, such as "icon-trash" or "bi-star". */
const ICON_CLASS = /(^|[-_])(icon|glyphicon|fa|bi|mdi)[-_]/;

const NOT_CAPTION = "select, textarea, script, style, [role=slider], [role=spinbutton]";

/** More words than this are a list of styles, and no name. */
const MAX_CLASS_WORDS = 3;

/**
 * The labels in each document or shadow root, by their controls. An element's own `labels` searches
 * the whole document on each use.
 * @type {Map<Node, Map<Element?, HTMLLabelElement[]>>}
 */
const labelsByRoot = new Map();

/** @param {Element} element */
function labelsOf(element) {
  const root = rootOf(element);
  let byControl = labelsByRoot.get(root);
  if (!byControl) {
    byControl = new Map();
    for (const label of root.querySelectorAll("label")) {
      const { control } = label;
      if (control) byControl.set(control, [...(byControl.get(control) ?? []), label]);
    }
    labelsByRoot.set(root, byControl);
  }
  return byControl.get(element) ?? [];
}

/**
 * The text of a label, without that of the control in it or of its hidden parts.
 * @param {Element} label
 * @returns {string}
 */
function captionText(label) {
  let text = "";
  for (const node of drawnChildren(label)) {
    if (nodeTypeOf(node) === Node.TEXT_NODE) text += node.nodeValue;
    if (nodeTypeOf(node) !== Node.ELEMENT_NODE) continue;
    const child = /** @type {Element} */ (node);
    const { display } = getComputedStyle(child);
    if (display === "none" || matchesSelector(child, NOT_CAPTION)) continue;
    if (tagOf(child) === "img") text += ` ${attributeOf(child, "alt") ?? ""} `;
    else text += isInline(child) ? captionText(child) : ` ${captionText(child)} `;
  }
  return text;
}

/** @param {(string | null | undefined)[]} texts */
function firstText(texts) {
  return texts.find((text) => text?.trim()) ?? "";
}

/** @param {Element} element */
function ariaNameOf(element) {
  const root = rootOf(element);
  const ids = attributeOf(element, "aria-labelledby")?.split(/\s+/) ?? [];
  const labels = ids.flatMap((id) => root.getElementById(id) ?? []);
  return firstText([labels.map(captionText).join(" "), attributeOf(element, "aria-label")]);
}

/** @param {Element} element */
function inputButtonText(element) {
  if (!matchesSelector(element, "input:is([type=button], [type=submit], [type=reset])")) return "";
  const { value, type } = /** @type {HTMLInputElement} */ (element);
  return value || (type === "button" ? "" : type);
}

/** @param {Element} element */
function placeholderOf(element) {
  return attributeOf(element, "placeholder") ?? attributeOf(element, "aria-placeholder");
}

/**
 * The name that its author gave it, apart from the text in it.
 * @param {Element} element
 */
function nameOf(element) {
  return firstText([
    ariaNameOf(element),
    labelsOf(element).map(captionText).join(" "),
    inputButtonText(element),
    placeholderOf(element),
    attributeOf(element, "alt"),
    matchesSelector(element, "svg, svg *")
      ? findInside(element, ":scope > title")?.textContent
      : "",
  ]);
}

/**
 * The name of a control that has none and shows no text: that of its component.
 * @param {Element} element
 */
function fallbackNameOf(element) {
  const host = smallHostOf(element);
  if (!host) return "";
  const fillsHost = 2 * areaOf(boundsOf(element)) > areaOf(boundsOf(host));
  return firstText([
    ariaNameOf(host),
    attributeOf(host, "label"),
    attributeOf(host, "title"),
    fillsHost && !isLeaf(element) ? captionText(host) : "",
  ]);
}

/**
 * The text that it holds for screen readers alone.
 * @param {Element} element
 */
function hiddenTextOf(element) {
  return isLeaf(element) ? "" : captionText(element).trim();
}

/**
 * The file name of its picture, without the ending.
 * @param {Element} element
 */
function pictureName(element) {
  const { content, backgroundImage } = getComputedStyle(element);
  const use = findInside(element, ":scope > use");
  const link = attributeOf(element, "src") ?? (use && attributeOf(use, "href"));
  const source = link ?? /url\("([^"]*)/.exec(content + backgroundImage)?.[1] ?? "";
  if (source.startsWith("data:")) return "";
  return source.split("?")[0].split(/[/#]/).at(-1)?.split(".")[0];
}

/** @param {string | null | undefined} name */
function meaningfulWords(name) {
  const words = (name ?? "").split(/[^\p{L}\d]+/u).filter((word) => word && !STYLE_WORD.test(word));
  return [...new Set(words)];
}

/** @param {Element} element */
function classWords(element) {
  const classes = attributeOf(element, "class") ?? "";
  const all = meaningfulWords(classes);
  if (all.length <= MAX_CLASS_WORDS) return all;
  const icons = classes.split(/\s+/).filter((name) => ICON_CLASS.test(name));
  return meaningfulWords(icons.join(" ")).slice(0, MAX_CLASS_WORDS);
}

/**
 * An empty layer that draws no icon, such as the ripple that a tap leaves for a moment.
 * @param {Element} element
 */
function isTouchEffect(element) {
  if (getComputedStyle(element).position !== "absolute" || matchesSelector(element, "img, svg"))
    return false;
  return isEmpty(element) && !isIcon(element);
}

/**
 * What its programmer calls it, or the icon in it. An input's classes say only how it looks.
 * @param {Element} element
 * @param {boolean} isInput
 * @returns {string}
 */
function identifierOf(element, isInput) {
  const names = ["id", "name", "data-testid"].map((name) =>
    meaningfulWords(attributeOf(element, name)),
  );
  if (isInput) return firstText(names.map((words) => words.join(" ")));
  const children = [...childrenOf(element)].filter((child) => !isTouchEffect(child));
  const wrapsIcon = children.length === 1 && tagOf(element) !== "svg";
  const own = [...names, classWords(element), meaningfulWords(pictureName(element))];
  const componentName = meaningfulWords(/-(.*)/.exec(tagOf(element))?.[1]);
  return firstText([
    wrapsIcon ? identifierOf(children[0], false) : "",
    ...[...own, componentName].map((words) => words.join(" ")),
  ]);
}

/** @param {Element} element */
function testIdOf(element) {
  return attributeOf(element, "data-testid") || attributeOf(element, "id") || undefined;
}
