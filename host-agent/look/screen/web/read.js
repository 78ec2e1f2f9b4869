// Walks the page as it is drawn, and lists what shows.
import { combine } from "./combine.js";
import { isIcon, isLeaf, isSpinner, looksClickable, roleOf } from "./describe.js";
import { drawnChildren, frameDocument, frameOrigin, shift, unite, viewport } from "./geometry.js";
import {
  boxesOf,
  canScroll,
  drawsOwnText,
  isDrawn,
  isExposed,
  isInline,
  placeInside,
  placeOf,
  sidesWithMore,
  unseenStart,
} from "./place.js";
import { pointInSight } from "./reach.js";

/** @typedef {import("./geometry.js").Box} Box */
/** @typedef {import("./combine.js").Candidate} Candidate */
/** @typedef {import("./combine.js").Item} Item */
/** @typedef {import("./place.js").Place} Place */

/**
 * @typedef {object} Reading
 * @property {Item[]} items
 * @property {Item?} sentence the text that inline content still adds to
 * @property {Set<Element>} controls those listed so far
 * @property {boolean} inCaption the text here is told as a control's label
 * @property {boolean} busy
 * @property {number[]} offsets of all that scrolls and shows
 */

/** Roles that take no tap of their own, unless a script gives them one. */
const PASSIVE_ROLES = ["heading", "row", "image", "dialog", "list"];

/**
 * @param {Reading} reading
 * @param {Node} node
 * @param {Element} parent
 * @param {Place} place
 */
function readText(reading, node, parent, place) {
  const label = node.nodeValue ?? "";
  const { sentence } = reading;
  if (!label.trim()) {
    if (sentence) sentence.label += " ";
    return;
  }
  const range = parent.ownerDocument.createRange();
  range.selectNodeContents(node);
  const boxes = boxesOf(range, place);
  if (boxes.length === 0) return;

  const box = boxes.reduce(unite);
  if (sentence) {
    sentence.label += label;
    sentence.box = unite(sentence.box, box);
    sentence.touch ??= pointInSight(parent, boxes);
  } else {
    const touch = pointInSight(parent, boxes);
    const unseen = unseenStart(node, place);
    reading.sentence = { role: "text", label, unseen, box, touch, states: [] };
    reading.items.push(reading.sentence);
  }
}

/**
 * The control that it is the label of.
 * @param {Element} element
 * @returns {Element?}
 */
function controlOf(element) {
  const { localName, control } = /** @type {HTMLLabelElement} */ (element);
  return localName === "label" && control?.matches("input, select, textarea") ? control : null;
}

/**
 * @param {Element} frame
 * @param {Document} content
 */
function frameScrolls(frame, content) {
  const view = { left: 0, top: 0, right: frame.clientWidth, bottom: frame.clientHeight };
  return Object.values(sidesWithMore(content, view)).includes(true);
}

/**
 * @param {Element} element
 * @param {Box[]} boxes
 * @returns {Candidate?}
 */
function candidateFor(element, boxes) {
  const content = frameDocument(element);
  const scrolls = content ? frameScrolls(element, content) : canScroll(element);
  // A label speaks through its control, or stands for one that is not drawn.
  const control = controlOf(element);
  if (control && isExposed(control)) return null;

  const clickable = looksClickable(element);
  const declared = content ? null : roleOf(control ?? element);
  const role = declared ?? (scrolls ? "list" : isIcon(element) ? "image" : null);
  const isGuess = clickable && (!role || role === "image" || role === "row");
  const guess = !role && isInline(element) ? "link" : "button";
  const chosen = isGuess ? guess : role;
  if (!chosen) return null;
  const takesTaps = clickable || !PASSIVE_ROLES.includes(chosen);
  return { element: control ?? element, role: chosen, boxes, takesTaps, scrolls, isGuess };
}

/**
 * @param {Reading} reading
 * @param {Element} element
 * @param {Place} place
 */
function readChildren(reading, element, place) {
  const wasInCaption = reading.inCaption;
  const control = controlOf(element);
  reading.inCaption ||= control !== null && isExposed(control);
  const showsText = !reading.inCaption && drawsOwnText(element);
  const inside = placeInside(element, place);
  for (const child of drawnChildren(element)) {
    if (child.nodeType === Node.ELEMENT_NODE) {
      readElement(reading, /** @type {Element} */ (child), inside);
    } else if (child.nodeType === Node.TEXT_NODE && showsText) {
      readText(reading, child, element, inside);
    }
  }
  reading.inCaption = wasInCaption;
}

/**
 * @param {Reading} reading
 * @param {Document} page
 * @param {Place["origin"]} origin
 * @param {Box} frame
 */
function readDocument(reading, page, origin, frame) {
  const place = { origin, frame, clip: frame, absoluteClip: frame };
  reading.offsets.push(page.defaultView?.scrollX ?? 0, page.defaultView?.scrollY ?? 0);
  if (page.documentElement) readElement(reading, page.documentElement, place);
}

/**
 * @param {Reading} reading
 * @param {Element} element
 * @param {Place} place
 * @param {Box[]} boxes
 */
function readContent(reading, element, place, boxes) {
  const content = frameDocument(element);
  if (content && boxes.length > 0) {
    const { x, y } = frameOrigin(element);
    reading.busy ||= content.readyState === "loading";
    readDocument(reading, content, { x: x + place.origin.x, y: y + place.origin.y }, boxes[0]);
  } else if (!isLeaf(element)) {
    readChildren(reading, element, place);
  }
}

/**
 * @param {Reading} reading
 * @param {Element} element
 * @param {Place} outer
 */
function readElement(reading, element, outer) {
  if (element.localName === "br" && reading.sentence) reading.sentence.label += "\n";
  if (!isDrawn(element)) return;
  const place = placeOf(element, outer);
  const boxes = getComputedStyle(element).visibility === "visible" ? boxesOf(element, place) : [];
  reading.busy ||= boxes.length > 0 && isSpinner(element);
  const candidate = boxes.length > 0 ? candidateFor(element, boxes) : null;
  if (candidate?.scrolls) reading.offsets.push(element.scrollLeft, element.scrollTop);

  const start = reading.items.length;
  const endsSentence = candidate !== null || !isInline(element);
  if (endsSentence) reading.sentence = null;
  readContent(reading, element, place, boxes);
  if (endsSentence) reading.sentence = null;
  if (!candidate) return;

  const inner = reading.items.splice(start);
  const isRow = candidate.isGuess && inner.filter(({ role }) => role !== "image").length > 1;
  const role = isRow ? "row" : candidate.role;
  for (const item of combine({ ...candidate, role }, inner, reading.controls)) {
    reading.items.push(item);
  }
}

/**
 * FNV-1a, so that a move of one area does not make up for that of another.
 * @param {number[]} offsets
 */
function hashOf(offsets) {
  return offsets.reduce((hash, at) => Math.imul(hash ^ Math.round(at), 0x01000193), 0x811c9dc5);
}

/** @returns {string} the page's source, as JSON */
export function readPage() {
  const view = viewport();
  /** @type {Reading} */
  const reading = {
    items: [],
    sentence: null,
    controls: new Set(),
    inCaption: false,
    busy: document.readyState !== "complete",
    offsets: [view.left, view.top],
  };
  readDocument(reading, document, { x: 0, y: 0 }, view);

  const corner = { x: -view.left, y: -view.top };
  // JSON.stringify escapes half an emoji, which WebDriver could not carry.
  return JSON.stringify({
    url: location.href,
    address: location.host + location.pathname,
    title: document.title,
    width: view.right - view.left,
    height: view.bottom - view.top,
    busy: reading.busy,
    more: sidesWithMore(document, view),
    scroll: hashOf(reading.offsets),
    items: reading.items.map(({ box, touch, ...item }) => ({
      ...item,
      box: shift(box, corner),
      touch: touch && { x: touch.x + corner.x, y: touch.y + corner.y },
    })),
  });
}
