// Merges an element and the texts inside it into one item.

/**
 * @typedef {object} Item
 * @property {string} role
 * @property {string} label
 * @property {Box} box
 * @property {Point?} touch null if something hides it
 * @property {string[]} states
 * @property {string} [unseen] the start of the label that is scrolled away
 * @property {string} [value]
 * @property {string} [identifier]
 * @property {string[]} [options]
 */

/**
 * An element that may be worth an item.
 * @typedef {object} Candidate
 * @property {Element} element
 * @property {string} role
 * @property {Box[]} boxes at least one
 * @property {boolean} clickable
 * @property {boolean} scrolls
 * @property {boolean} isGuess only its cursor or a handler says that it is a control
 */

/** What holds more than this is a region of the page, and not a row. */
const MAX_ROW_PARTS = 16;
const MAX_ROW_TEXT = 300;

/** @param {Item} item */
function isText({ role, touch }) {
  return (role === "text" || role === "heading") && touch !== null;
}

/**
 * Frameworks listen for clicks on whole regions.
 * @param {Candidate} candidate
 * @param {Item[]} inner
 */
function isRegion({ element, role, boxes, clickable, isGuess }, inner) {
  if (inner.length === 0 || (!isGuess && role !== "row")) return false;
  const texts = inner.filter(isText);
  const length = texts.reduce((sum, { label }) => sum + label.trim().length, 0);
  if (inner.length > MAX_ROW_PARTS || (length > MAX_ROW_TEXT && !clickable)) return true;
  if (areaOf(boxes[0]) > areaOf(viewport()) / 2) return true;
  if (isGuess) {
    const isRoot = element.matches("body > *") && getComputedStyle(element).cursor !== "pointer";
    return inner.some(({ role }) => role === "field") || (isRoot && inner.length > 1);
  }
  // A list item is more often a sentence than a row.
  return element.localName === "li" && (texts.length < 2 || inner.some((o) => o.role === "link"));
}

/**
 * @param {Candidate} candidate
 * @returns {Item}
 */
function itemFor({ element, role, boxes, scrolls }) {
  return {
    role,
    label: nameOf(element),
    value: displayedValue(element, role),
    identifier: identifierOf(element),
    options: optionsOf(element),
    states: [...statesOf(element, role), ...(scrolls ? ["scrollable"] : [])],
    box: boxes.reduce(unite),
    touch: null,
  };
}

/**
 * Controls stay separate. So do a row's images, since any of them may be clickable.
 * @param {Item} item
 * @param {Item[]} inner
 * @returns {Item[]} those that stay separate
 */
function mergeTexts(item, inner) {
  const isRow = item.role === "row";
  const texts = inner.filter(isText);
  const images = inner.filter(({ role }) => role === "image" && !isRow);
  const text = texts.map(({ label }) => label.trim()).join(isRow ? " | " : " ");
  if (!item.label) {
    const names = images.map(({ label }) => label);
    item.label = text || names.join(" ").trim();
    item.unseen = texts[0]?.unseen;
  } else if (!item.label.includes(text)) {
    item.value ||= text;
  }
  const merged = new Set([...texts, ...images]);
  return inner.filter((other) => !merged.has(other));
}

/**
 * Gives a wrapper's label and states to the only control in it.
 * @param {Item} wrapper
 * @param {Item} only
 */
function passToOnlyChild(wrapper, only) {
  only.label ||= wrapper.label;
  only.states.push(...wrapper.states);
  if (only.role === "link" && ["tab", "option"].includes(wrapper.role)) only.role = wrapper.role;
}

/**
 * The items for an element, given those found inside it.
 * @param {Candidate} candidate
 * @param {Item[]} inner
 * @param {Set<Element>} controls those listed so far; it may be added
 * @returns {Item[]}
 */
function mergeItems(candidate, inner, controls) {
  const { element, role, boxes, clickable } = candidate;
  if (isRegion(candidate, inner)) return inner;
  const item = itemFor(candidate);
  if (role === "dialog" || role === "list") {
    return [{ ...item, touch: findVisiblePoint(element, boxes) }, ...inner];
  }

  const separate = mergeTexts(item, inner);
  item.label ||= element.getAttribute("title") ?? "";
  item.touch = findTouchPoint(element, boxes, controls);
  // A disabled control often lets touches through, and is still to be listed.
  if (!clickable || element.matches(":disabled, [aria-disabled=true]")) {
    item.touch ??= findVisiblePoint(element, boxes);
  }
  const isWrapper = !item.label || (!item.touch && separate.some(({ touch }) => touch));
  if (isWrapper && separate.length === 1) passToOnlyChild(item, separate[0]);
  if (isWrapper && separate.length > 0) return separate;

  const isNamedImage = role === "image" && item.identifier && element.getAttribute("alt") !== "";
  if (!clickable && !item.label && !isNamedImage) return separate;
  if (clickable || role === "image") controls.add(element);
  return [item, ...separate];
}
