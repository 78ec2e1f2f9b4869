// Drags for which an emulated finger is not enough. It starts no HTML drag and drop, and it sends no
// mouse events while it moves.

/**
 * How the element at a point can be dragged.
 * @param {number} x
 * @param {number} y
 * @returns {"finger" | "mouse" | "html"}
 */
function dragMethod(x, y) {
  const elements = elementsUnder(x, y).filter((each) => !matchesSelector(each, "html, body"));
  /** @type {(element: Element, type: string) => boolean} */
  const listens = (element, type) => {
    const { jQuery } = /** @type {any} */ (element.ownerDocument.defaultView);
    return Boolean(Reflect.get(element, `on${type}`) || jQuery?._data?.(element, "events")?.[type]);
  };
  for (const element of elements) {
    if (attributeOf(element, "draggable") === "true") return "html";
    if (listens(element, "touchstart") || listens(element, "pointerdown")) return "finger";
    if (listens(element, "mousedown")) return "mouse";
  }
  return "finger";
}

/**
 * Sends the events of an HTML drag and drop, as a phone's browser does after a long press.
 * @param {Point} from
 * @param {Point} to
 * @returns {Promise<string?>} null, or why it could not
 */
async function dragAndDrop(from, to) {
  const dataTransfer = new DataTransfer();
  const { left, top } = viewport();
  const elementUnder = (/** @type {Point} */ { x, y }) => elementAt({ x: x + left, y: y + top });
  /**
   * @param {Element?} element
   * @param {string} type
   * @param {Point} point
   * @returns whether the page cancelled the event
   */
  const send = async (element, type, { x, y }) => {
    const position = { clientX: x + left, clientY: y + top };
    const flags = { bubbles: true, cancelable: true, composed: true };
    const event = new DragEvent(type, { ...flags, ...position, dataTransfer });
    element?.dispatchEvent(event);
    // A page may finish handling one event in a timer or in the next frame.
    await new Promise((resolve) => setTimeout(resolve, 50));
    return event.defaultPrevented;
  };

  const source = ancestorsOf(elementUnder(from)).find(
    (each) => attributeOf(each, "draggable") === "true",
  );
  if (!source || (await send(source, "dragstart", from))) return "the element cannot be dragged";
  await send(elementUnder(to), "dragenter", to);
  const target = elementUnder(to);
  const takesDrop = await send(target, "dragover", to);
  await send(target, takesDrop ? "drop" : "dragleave", to);
  await send(source, "dragend", to);
  return null;
}
