// Picks an option of a `select`.

/** @param {string} text */
function fold(text) {
  return text.replace(/\s+/g, " ").trim();
}

/**
 * The options that `text` names, by the strictest comparison that finds any.
 * @template {{label: string}} Option
 * @param {Option[]} options
 * @param {string} text
 */
function findOptions(options, text) {
  const wanted = fold(text);
  /** @type {((label: string) => boolean)[]} */
  const comparisons = [
    (label) => label === wanted,
    (label) => label.toLowerCase() === wanted.toLowerCase(),
    (label) => wanted.endsWith("…") && label.startsWith(wanted.slice(0, -1)),
  ];
  const found = comparisons.map((same) => options.filter((option) => same(fold(option.label))));
  return found.find((matches) => matches.length > 0) ?? [];
}

/**
 * Picks an option of the `select` at a point; where it takes several, turns that one on or off. A
 * reason quotes nothing from the page, which could hold a secret.
 * @param {number} x
 * @param {number} y
 * @param {string} text
 * @returns {string?} null, or why it could not
 */
function selectOption(x, y, text) {
  const found = elementsUnder(x, y).find((element) => element.localName === "select");
  if (!found) return "the element is not a select; tap it, and then tap the option";
  const select = /** @type {HTMLSelectElement} */ (found);
  if (select.matches(":disabled")) return "the select is disabled";

  const matches = findOptions([...select.options], text);
  if (matches.length === 0) return "the select has no such option";
  const option = matches.find((match) => !match.matches(":disabled"));
  if (!option) return "that option is disabled";
  if (matches.some((match) => match.label !== option.label)) return "several options fit that text";

  select.focus();
  option.selected = !(select.multiple && option.selected);
  notifyOfChange(select);
  return null;
}
