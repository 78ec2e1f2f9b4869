// Merges an element and the texts inside it into one item.

/**
 * @typedef {object} Item
 * @property {string} role
 * @property {string} label
 * @property {Box} box
 * @property {TouchPoint?} touch null if something hides it
 * @property {string[]} states
 * @property {Element} holder the element that draws it; a text's parent
 * @property {Element} [control] the element that it stands for
 * @property {boolean} [isGuess] it has no role that makes it a control
 * @property {string} [unseen] the start of the label that is scrolled away
 * @property {string} [sentence] a control's label of several parts, as one text for checks
 * @property {string} [value]
 * @property {string} [identifier]
 * @property {string[]} [options]
 * @property {string} [input]
 * @property {string} [format]
 * @property {ValueRange} [range]
 * @property {ScrollPosition} [scroll]
 */

/**
 * An element that may be worth an item.
 * @typedef {object} Candidate
 * @property {Element} element
 * @property {Element} holder `element`, or the label that is drawn in its place
 * @property {string} role
 * @property {Box[]} boxes
 * @property {boolean} clickable
 * @property {ScrollPosition} [scroll]
 * @property {"handler" | "focus" | "drag"} [guess] why it seems a control, if it has no such role
 */

/** What holds more than this is a region of the page, and not a row. */
const MAX_ROW_PARTS = 16;
const MAX_ROW_TEXT = 300;

/** In CSS pixels. A control's texts that are further apart on a line are separate parts. */
const MAX_WORD_GAP = 24;

const INPUT_ROLES = ["field", "select", "slider"];

/** @param {Item} item */
function isText({ role, touch }) {
  return (role === "text" || role === "heading") && touch !== null;
}

/** @param {Item} item */
function isContent({ role }) {
  return role === "text" || role === "heading" || role === "image";
}

/**
 * Whether each text is a list item of its own, as in a menu. A tap on their middle would pick one.
 * @param {Item[]} texts
 */
function areListEntries(texts) {
  const entries = texts.map(({ holder }) => ancestorsOf(holder).find((at) => tagOf(at) === "li"));
  return texts.length > 1 && entries.every(Boolean) && new Set(entries).size === texts.length;
}

/**
 * Frameworks listen for clicks on whole regions.
 * @param {Candidate} candidate
 * @param {Item[]} inner
 */
function isRegion({ element, role, boxes, clickable, guess }, inner) {
  if (inner.length === 0 || (!guess && role !== "row")) return false;
  if (inner.length > MAX_ROW_PARTS) return true;
  // What is dragged can be reached by its text, but a handle has only an icon.
  if (guess === "drag") return inner.some(({ role, label }) => role !== "image" || label);
  const texts = inner.filter(isText);
  const length = texts.reduce((sum, { label }) => sum + label.trim().length, 0);
  if (guess === "focus" && (!inner.every(isContent) || length > MAX_ROW_TEXT)) return true;
  if (length > MAX_ROW_TEXT && !clickable) return true;
  if (areaOf(boxes[0]) > areaOf(viewport()) / 2) return true;
  if (guess) {
    if (areListEntries(texts)) return true;
    const isRoot =
      matchesSelector(element, "body > *") && getComputedStyle(element).cursor !== "pointer";
    return inner.some(({ role }) => role === "field") || (isRoot && inner.length > 1);
  }
  // A list item is more often a sentence than a row.
  return tagOf(element) === "li" && (texts.length < 2 || inner.some((o) => o.role === "link"));
}

/**
 * @param {Candidate} candidate
 * @returns {Item}
 */
function itemFor({ element, holder, role, boxes, scroll, guess }) {
  const label = nameOf(element);
  return {
    role,
    label,
    value: displayedValue(element, role),
    identifier: identifierOf(element, INPUT_ROLES.includes(role)),
    options: optionsOf(element),
    ...inputOf(element, role, label),
    states: [...statesOf(element, role), ...(scroll ? ["scrollable"] : [])],
    scroll,
    box: boxes.reduce(unite),
    touch: null,
    holder,
    control: element,
    isGuess: guess !== undefined,
  };
}

/**
 * @param {Element} element
 * @param {Element} container
 */
function floatsIn(element, container) {
  const ancestors = ancestorsOf(element);
  const between = ancestors.slice(1, ancestors.indexOf(container));
  return between.some((at) => ["absolute", "fixed"].includes(getComputedStyle(at).position));
}

/**
 * A record's name is often a link, or a button in the row's header cell. The links of a menu
 * that has opened from the row are not.
 * @param {Item} item
 * @param {Item} row
 */
function mayNameRow({ role, label, touch, holder }, row) {
  if (!touch || !label.trim() || floatsIn(holder, row.holder)) return false;
  if (role === "button") return matchesSelector(holder, ":is(th, [role=rowheader]) *");
  return role === "link" && textContentOf(holder).trim() !== "";
}

/**
 * A button or a link may hold a whole record. Its texts are then parted as a row's are.
 * @param {Item[]} texts
 */
function joinControlTexts(texts) {
  let label = "";
  for (const [i, { box, label: text }] of texts.entries()) {
    const before = texts[i - 1]?.box;
    if (before) {
      const isOnNextLine = box.top + box.bottom > 2 * before.bottom;
      const gap = Math.max(box.left - before.right, before.left - box.right);
      label += isOnNextLine || gap > MAX_WORD_GAP ? " | " : " ";
    }
    label += text.trim();
  }
  return label;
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
  const parts =
    isRow && texts.length > 0 ? inner.filter((o) => isText(o) || mayNameRow(o, item)) : texts;
  const text = parts.map(({ label }) => label.trim()).join(isRow ? " | " : " ");
  if (!item.label) {
    const names = images.map(({ label }) => label);
    const mayHoldRecord = item.role === "button" || item.role === "link";
    const label = mayHoldRecord ? joinControlTexts(texts) : text;
    if (label !== text) item.sentence = text;
    item.label = label || names.join(" ").trim();
    item.unseen = texts[0]?.unseen;
  } else if (!item.label.includes(text)) {
    item.value ||= text;
  }
  const merged = new Set([...texts, ...images]);
  return inner.filter((other) => !merged.has(other));
}

/**
 * Gives a wrapper's label, states and role to the only control in it.
 * @param {Item} wrapper
 * @param {Item} only
 */
function passToOnlyChild(wrapper, only) {
  only.label ||= wrapper.label;
  const isToggle = only.states.includes("checked") || only.states.includes("unchecked");
  only.states.push(...wrapper.states.filter((state) => !(isToggle && state.endsWith("checked"))));
  const declaresControl = !wrapper.isGuess && !PASSIVE_ROLES.includes(wrapper.role);
  if (only.isGuess && declaresControl) only.role = wrapper.role;
  if (only.role === "link" && ["tab", "option"].includes(wrapper.role)) only.role = wrapper.role;
}

/**
 * Widens a slider that is only its thumb to the thumb's track.
 * @param {Item} item
 */
function coverTrack(item) {
  const track = item.input || tagOf(item.holder) === "input" ? null : trackOf(item.holder);
  if (!track || documentOf(track) !== document) return;
  const { left, top, right, bottom, width, height } = boundsOf(track);
  const ends = width >= height ? { left, right: right + 1 } : { top: top - 1, bottom };
  item.box = { ...item.box, ...ends };
}

/**
 * @param {Candidate} candidate
 * @param {Set<Element>} controls
 */
function touchPointFor({ element, holder, boxes, clickable }, controls) {
  const point = findTouchPoint(element, boxes, controls);
  // A disabled control often lets touches through, and is still to be listed.
  const takesNoTouch = !clickable || matchesSelector(element, ":disabled, [aria-disabled=true]");
  return point ?? (takesNoTouch ? findVisiblePoint(holder, boxes) : null);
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
  if (["dialog", "list", "picker"].includes(role)) {
    return [{ ...item, touch: findVisiblePoint(element, boxes) }, ...inner];
  }
  // A drawing is listed beside what can be read in it.
  if (role === "image" && isDrawing(element) && !item.label) {
    item.states.push("unreadable");
    return [{ ...item, touch: findVisiblePoint(element, boxes) }, ...inner];
  }

  const separate = role === "slider" ? mergeSliderTexts(inner) : mergeTexts(item, inner);
  // An icon that is merged into a control no longer competes with it for the touch.
  const kept = new Set(separate);
  for (const part of inner) {
    if (part.role === "image" && !kept.has(part)) controls.delete(part.holder);
  }
  item.label ||= attributeOf(element, "title") ?? "";
  if (clickable && separate.length === 0) item.label ||= fallbackNameOf(element);
  if (
    clickable &&
    inner.every(({ role }) => role === "image") &&
    !candidate.guess &&
    role !== "slider"
  ) {
    item.label ||= hiddenTextOf(element);
  }
  item.touch = touchPointFor(candidate, controls);
  if (role === "slider") coverTrack(item);
  const isWrapper = !item.label || (!item.touch && separate.some(({ touch }) => touch));
  if (isWrapper && role !== "slider" && separate.length > 0) {
    if (separate.length === 1) passToOnlyChild(item, separate[0]);
    return separate;
  }

  const isNamedImage = role === "image" && item.identifier && attributeOf(element, "alt") !== "";
  if (!clickable && !item.label && !item.value && !isNamedImage) return separate;
  if (clickable || role === "image") controls.add(element);
  return [item, ...separate];
}

/**
 * The text on a thumb repeats the slider's value, and is no name.
 * @param {Item[]} inner
 */
function mergeSliderTexts(inner) {
  return inner.filter((item) => !isContent(item));
}
