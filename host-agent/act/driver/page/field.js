// Runs in the page, on the field that has the focus, inside any shadow roots and frames.

/** @returns {Element | null} */
function focusedElement() {
  let element = document.activeElement;
  for (;;) {
    const frame = /** @type {HTMLIFrameElement | null} */ (element)?.contentDocument;
    const inner = (element?.shadowRoot ?? frame)?.activeElement;
    if (!inner) return element;
    element = inner;
  }
}

/**
 * Selects the field's content, so that keys replace it. WebDriver's own "clear" would take the
 * focus away, which many pages treat as the end of an edit.
 *
 * @param {string} text what the field is to hold
 * @param {boolean} canBeKeys whether key presses could produce that text
 * @returns {"unfocused" | "selected" | "filled"}
 */
function prepareField(text, canBeKeys) {
  const field = /** @type {HTMLInputElement | null} */ (focusedElement());
  if (!field || !(field.isContentEditable || field.matches("input, textarea"))) return "unfocused";

  // Keys would fill these part by part, in an order that depends on the locale.
  if (/^(date|time|month|week)/.test(field.type ?? "")) {
    assignValue(field, text);
    return "filled";
  }

  const page = field.ownerDocument;
  if (field.isContentEditable) page.getSelection()?.selectAllChildren(field);
  else field.select();
  if (canBeKeys) return "selected";
  page.execCommand(text ? "insertText" : "delete", false, text);
  return "filled";
}
