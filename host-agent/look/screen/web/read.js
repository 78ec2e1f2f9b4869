// Walks the page as it is drawn, and lists what shows.

/**
 * @typedef {object} ReadState
 * @property {Item[]} items
 * @property {Item?} sentence the text that inline content still adds to
 * @property {LinePart[]} line the texts since the last block began or ended
 * @property {string[]} lines
 * @property {Set<string>} messages
 * @property {Set<Element>} controls those listed so far
 * @property {boolean} inCaption the text here is already a control's label
 * @property {Candidate?} control the innermost around here that declares its role
 * @property {boolean} busy
 * @property {number[]} offsets of all that scrolls and shows
 */

/** A live region with more lines than this is a part of the page, and no message. */
const MAX_MESSAGE_LINES = 3;

/**
 * The control that it is the label of.
 * @param {Element} element
 * @returns {Element?}
 */
function controlOf(element) {
  if (tagOf(element) !== "label") return null;
  const { control } = /** @type {HTMLLabelElement} */ (element);
  return control && matchesSelector(control, "input, select, textarea") ? control : null;
}

/**
 * The role of an element that declares none.
 * @param {Element} element
 * @param {boolean} scrolls
 */
function implicitRole(element, scrolls) {
  if (scrolls) return isWheel(element) ? "picker" : "list";
  if (isIcon(element)) return "image";
  return isClosedComponent(element) ? "frame" : null;
}

/**
 * @param {Element} element
 * @param {string?} role
 * @returns {Candidate["guess"]}
 */
function guessControl(element, role) {
  if (role && role !== "image" && role !== "row") return undefined;
  if (looksClickable(element)) return "handler";
  if (role === "row") return undefined;
  if (isFocusable(element)) return "focus";
  return !role && looksDraggable(element) ? "drag" : undefined;
}

/**
 * Whether what has these boxes only draws the control that it is in, and is no control itself.
 * @param {Candidate} control
 * @param {Box[]} boxes
 */
function isBodyOf(control, boxes) {
  if (control.role === "slider") return true;
  return control.boxes.length > 0 && 2 * areaOf(boxes[0]) > areaOf(control.boxes[0]);
}

/**
 * @param {Element} holder
 * @param {Box[]} boxes
 * @param {Candidate?} outer the control that it is in
 * @returns {Candidate?}
 */
function candidateFor(holder, boxes, outer) {
  // A label is listed only in place of a control that is not drawn.
  const control = controlOf(holder);
  if (control && isExposed(control)) return null;
  if (matchesSelector(holder, "input") && !isExposed(holder) && labelsOf(holder).some(isExposed))
    return null;
  const element = control ?? holder;

  const scroll = elementScrollPosition(holder);
  const declared = frameDocument(holder) ? null : roleOf(element);
  const role = declared ?? implicitRole(holder, scroll !== undefined);
  const guess = outer && isBodyOf(outer, boxes) ? undefined : guessControl(holder, role);
  if (guess) {
    const guessed = roleFromTag(holder) ?? (!role && isInline(holder) ? "link" : "button");
    return { element, holder, role: guessed, boxes, clickable: true, scroll, guess };
  }
  if (!role) return null;
  const clickable = !PASSIVE_ROLES.includes(role) || looksClickable(holder);
  return { element, holder, role, boxes, clickable, scroll };
}

/**
 * A link or a button with no box of its own is where its content is.
 * @param {Element} element
 * @returns {Candidate?}
 */
function boxlessCandidateFor(element) {
  if (!matchesSelector(element, "a, button, [role]")) return null;
  const role = roleOf(element);
  if (!role || PASSIVE_ROLES.includes(role) || hasArea(boundsOf(element))) return null;
  return { element, holder: element, role, boxes: [], clickable: true };
}

/**
 * @param {ReadState} state
 * @param {Element} element
 * @param {Clipping} clipping
 */
function readChildren(state, element, clipping) {
  const control = controlOf(element);
  const startsCaption = !state.inCaption && control !== null && isExposed(control);
  if (startsCaption) Object.assign(state, { inCaption: true, sentence: null });
  const showsText = drawsOwnText(element);
  const inside = clippingInside(element, clipping);
  for (const child of drawnChildren(element)) {
    if (nodeTypeOf(child) === Node.ELEMENT_NODE) {
      readElement(state, /** @type {Element} */ (child), inside);
    } else if (nodeTypeOf(child) === Node.TEXT_NODE && showsText) {
      readText(state, child, element, inside);
    }
  }
  if (startsCaption) Object.assign(state, { inCaption: false, sentence: null });
}

/**
 * @param {ReadState} state
 * @param {Document} page
 * @param {Point} origin
 * @param {Box} frame
 */
function readDocument(state, page, origin, frame) {
  const clipping = { origin, frame, clip: frame, absoluteClip: frame };
  state.offsets.push(page.defaultView?.scrollX ?? 0, page.defaultView?.scrollY ?? 0);
  if (page.documentElement) readElement(state, page.documentElement, clipping);
}

/**
 * @param {ReadState} state
 * @param {Element} element
 * @param {Clipping} clipping
 * @param {Box[]} boxes
 */
function readContent(state, element, clipping, boxes) {
  const content = frameDocument(element);
  if (content && boxes.length > 0) {
    const { x, y } = frameOrigin(element);
    state.busy ||= content.readyState === "loading";
    readDocument(state, content, { x: x + clipping.origin.x, y: y + clipping.origin.y }, boxes[0]);
  } else if (!isLeaf(element)) {
    readChildren(state, element, clipping);
  }
}

/**
 * Replaces the items from `start` on, which were found inside the candidate, with the merged ones.
 * @param {ReadState} state
 * @param {Candidate} candidate
 * @param {number} start
 */
function addCandidate(state, candidate, start) {
  const inner = state.items.splice(start);
  const boxes = candidate.boxes.length > 0 ? candidate.boxes : inner.map(({ box }) => box);
  if (boxes.length === 0) return;
  const hasParts = inner.filter(({ role }) => role !== "image").length > 1;
  const isRow = candidate.guess && hasParts && !roleFromTag(candidate.holder);
  const role = isRow ? "row" : candidate.role;
  for (const item of mergeItems({ ...candidate, role, boxes }, inner, state.controls)) {
    state.items.push(item);
  }
}

/**
 * Replaces the three items from `start` on with a stepper, if they make one.
 * @param {ReadState} state
 * @param {Element} holder
 * @param {number} start
 */
function addStepper({ items }, holder, start) {
  const stepper = stepperItems(holder, items.slice(start));
  if (stepper) items.splice(start, stepper.length, ...stepper);
}

/**
 * @param {ReadState} state
 * @param {Element} element
 * @param {Clipping} outer
 */
function readElement(state, element, outer) {
  if (tagOf(element) === "br") addSpace(state, "\n");
  if (!isDrawn(element)) return;
  const clipping = clippingOf(element, outer);
  const { visibility, display } = getComputedStyle(element);
  const boxes = visibility === "visible" ? clipRects(rectsOf(element), clipping) : [];
  state.busy ||= boxes.length > 0 && isSpinner(element);
  const candidate =
    boxes.length > 0 ? candidateFor(element, boxes, state.control) : boxlessCandidateFor(element);
  state.busy ||= candidate?.role === "dialog" && isInTransition(element);
  if (candidate?.scroll) state.offsets.push(element.scrollLeft, element.scrollTop);

  const announces = isMessage(element);
  const isInput = INPUT_ROLES.includes(candidate?.role ?? "");
  const endsLine = announces || isInput || !(isInline(element) || display.startsWith("inline"));
  const endsSentence = candidate !== null || !isInline(element);
  if (endsLine) endLine(state);
  if (endsSentence) state.sentence = null;
  const { items, lines, control } = state;
  const [firstItem, firstLine] = [items.length, lines.length];

  if (candidate?.clickable && !candidate.guess) state.control = candidate;
  readContent(state, element, clipping, boxes);
  state.control = control;
  if (items.length - firstItem > 1 && isFading(element)) state.busy = true;

  if (endsLine) endLine(state);
  if (endsSentence) state.sentence = null;
  if (announces && lines.length - firstLine <= MAX_MESSAGE_LINES) {
    for (const line of lines.slice(firstLine)) state.messages.add(line);
  }
  if (candidate) addCandidate(state, candidate, firstItem);
  else if (items.length - firstItem === 3) addStepper(state, element, firstItem);
}

/**
 * The items as the agent takes them, with coordinates from the corner of `view`.
 * @param {Item[]} items
 * @param {Box} view
 */
function exportItems(items, view) {
  const corner = { x: -view.left, y: -view.top };
  const structure = structureOf(items);
  return items.map(({ box, touch, holder, control, isGuess, sentence, ...item }, i) => {
    const { gestureBox, ...position } = structure[i];
    return {
      ...item,
      ...position,
      box: shift(box, corner),
      gestureBox: gestureBox && shift(gestureBox, corner),
      touch: touch && { ...touch, x: touch.x + corner.x, y: touch.y + corner.y },
    };
  });
}

/** @returns {string} the page's source, as JSON */
function readPage() {
  const view = viewport();
  /** @type {ReadState} */
  const state = {
    items: [],
    sentence: null,
    line: [],
    lines: [],
    messages: new Set(),
    controls: new Set(),
    inCaption: false,
    control: null,
    busy: document.readyState !== "complete",
    offsets: [view.left, view.top],
  };
  readDocument(state, document, { x: 0, y: 0 }, view);

  const position = pageScrollPosition(document, view);
  const labels = new Set(state.items.filter(({ touch }) => touch).map(({ label }) => label.trim()));
  const partedLabels = state.items.flatMap(({ touch, sentence }) => (touch && sentence) || []);
  // JSON.stringify escapes half an emoji, which WebDriver could not carry.
  return JSON.stringify({
    url: location.href,
    address: location.host + location.pathname,
    title: document.title,
    width: view.right - view.left,
    height: view.bottom - view.top,
    busy: state.busy,
    more: position?.more,
    scrollPercent: position?.more.above ? position.percent : 0,
    scroll: hashOf(state.offsets),
    items: exportItems(state.items, view),
    sentences: [...state.lines.filter((line) => !labels.has(line)), ...partedLabels],
    messages: [...state.messages],
  });
}
