// Text nodes: as items of the list, and as whole lines for checks.

/**
 * A text node that shows.
 * @typedef {object} LinePart
 * @property {string} text
 * @property {Box[]} boxes empty for white space
 * @property {Item?} item null for white space
 * @property {boolean} inControl
 */

/** In CSS pixels. Texts that are further apart are separate words, even with no space between. */
const MAX_LETTER_GAP = 2;

/**
 * @param {ReadState} state
 * @param {Node} node
 * @param {Element} parent
 * @param {Clipping} clipping
 */
function readText(state, node, parent, clipping) {
  const text = node.nodeValue ?? "";
  if (!text.trim()) {
    addSpace(state, " ");
    return;
  }
  const range = documentOf(parent).createRange();
  range.selectNodeContents(node);
  const boxes = clipRects(range.getClientRects(), clipping);
  if (boxes.length === 0) return;

  const box = boxes.reduce(unite);
  let item = state.sentence;
  if (item) {
    item.label += text;
    item.box = unite(item.box, box);
  } else {
    const unseen = unseenStart(node, clipping);
    item = { role: "text", label: text, unseen, box, touch: null, states: [], holder: parent };
    state.sentence = item;
    if (!state.inCaption) state.items.push(item);
  }
  item.touch ??= findVisiblePoint(parent, boxes);
  state.line.push({ text, boxes, item, inControl: state.control !== null });
}

/**
 * @param {ReadState} state
 * @param {string} space
 */
function addSpace(state, space) {
  if (state.sentence) state.sentence.label += space;
  if (state.line.length > 0)
    state.line.push({ text: space, boxes: [], item: null, inControl: true });
}

/**
 * @param {LinePart | undefined} before
 * @param {LinePart} after
 */
function areApart(before, after) {
  const [a, b] = [before?.boxes.at(-1), after.boxes[0]];
  if (!a || !b || before?.item === after.item) return false;
  return Math.max(b.left - a.right, a.left - b.right) > MAX_LETTER_GAP || b.top >= a.bottom;
}

/**
 * Ends the line, and keeps its text if any of that is outside a control.
 * @param {ReadState} state
 */
function endLine(state) {
  if (state.line.length === 0) return;
  const parts = state.line.filter(({ item }) => !item || item.touch);
  state.line = [];
  if (parts.every(({ inControl }) => inControl)) return;
  const texts = parts.map((part, i) =>
    areApart(parts[i - 1], part) ? ` ${part.text}` : part.text,
  );
  state.lines.push(texts.join("").trim());
}
