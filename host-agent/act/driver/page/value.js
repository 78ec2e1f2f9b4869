// Sets a slider, a wheel, or one of the browser's own date, time and colour inputs.

/** @typedef {"done" | "focused" | "unsupported" | {refusal: string}} SetValueResult */

/** @type {Record<string, string>} */
const VALUE_FORMATS = {
  range: "a number",
  number: "a number",
  date: "a date, as YYYY-MM-DD",
  time: "a time, as HH:MM in 24 hours",
  "datetime-local": "a date and time, as YYYY-MM-DDTHH:MM",
  month: "a month, as YYYY-MM",
  week: "a week, as YYYY-Www",
  color: "a colour, as #rrggbb",
};
const MOST_QUOTED_OPTIONS = 40;

/**
 * Tries the value on a copy, since an input silently drops or rounds one that it does not take.
 * @param {HTMLInputElement} input
 * @param {string} value
 * @returns {string?} why it is refused
 */
function checkInputValue(input, value) {
  const copy = input.ownerDocument.createElement("input");
  copy.type = input.type === "range" ? "number" : input.type;
  for (const name of ["min", "max", "step", "value"]) {
    const given = input.getAttribute(name);
    if (given !== null) copy.setAttribute(name, given);
  }
  copy.value = value;
  if (copy.value.toLowerCase() !== value.toLowerCase())
    return `the value must be ${VALUE_FORMATS[input.type]}`;
  const { rangeUnderflow, rangeOverflow, stepMismatch } = copy.validity;
  if (!rangeUnderflow && !rangeOverflow && !stepMismatch) return null;
  const limits = [
    input.min && `from ${input.min}`,
    input.max && `up to ${input.max}`,
    stepMismatch && `in steps of ${input.step || (input.type.includes("time") ? "1 minute" : 1)}`,
  ];
  return `the value must be ${limits.filter(Boolean).join(" ")}`;
}

/**
 * @param {HTMLInputElement} input
 * @param {string} value
 * @returns {SetValueResult}
 */
function setInputValue(input, value) {
  if (input.readOnly) return { refusal: "the input is read-only; tap it instead" };
  const refusal = checkInputValue(input, value);
  if (refusal) return { refusal };
  input.focus({ preventScroll: true });
  assignValue(input, value);
  return "done";
}

/**
 * @param {Element} wheel
 * @param {string} value
 * @returns {SetValueResult}
 */
function turnWheel(wheel, value) {
  const entries = wheelEntries(wheel)
    .filter((element) => !element.matches("[disabled], [aria-disabled=true]"))
    .map((element) => ({ element, label: fold(textContentOf(element) ?? "") }))
    .filter(({ label }) => label);
  const sameNumber = entries.filter(({ label }) => /\d/.test(value) && +label === +value);
  const [entry] = [...findOptions(entries, value), ...sameNumber];
  if (!entry) {
    const labels = entries.slice(0, MOST_QUOTED_OPTIONS).map(({ label }) => JSON.stringify(label));
    if (entries.length > labels.length)
      labels.push(`and more, up to ${JSON.stringify(entries.at(-1)?.label)}`);
    return { refusal: `the wheel's options are ${labels.join(", ")}` };
  }
  /** @param {Element} element */
  const middleOf = (element) => {
    const { top, height } = element.getBoundingClientRect();
    return top + height / 2;
  };
  wheel.scrollBy({ top: middleOf(entry.element) - middleOf(wheel), behavior: "instant" });
  return "done";
}

/**
 * The part of a control that takes arrow keys. It is the element that was hit, an ancestor that is
 * the control, or the one focusable thing in the control's box, such as a slider's thumb.
 * @param {Element[]} hit
 * @param {Box} box
 */
function findKeyTarget(hit, box) {
  const roles = "[role=slider], [role=spinbutton]";
  const declared = hit.find((element) => element.matches(roles));
  if (declared) return declared;
  for (const element of hit) {
    const { width, height } = element.getBoundingClientRect();
    if (width * height > 4 * areaOf(box)) break;
    const found = subtreeOf(element).filter((each) => each.matches(`${roles}, [tabindex="0"]`));
    if (found.length > 0) return found.length === 1 ? found[0] : undefined;
  }
  return undefined;
}

/**
 * Sets the control at a point where that can be done directly. Otherwise gives it the focus, if it
 * takes that, so that arrow keys can move it.
 * @param {number} x
 * @param {number} y
 * @param {Box} box the control's
 * @param {string} value
 * @returns {SetValueResult}
 */
function setValue(x, y, box, value) {
  const hit = elementsUnder(x, y);
  const input = /** @type {HTMLInputElement | undefined} */ (
    hit.find((element) => element.localName === "input")
  );
  // A number that cannot be typed is a stepper's, which its buttons set.
  if (input?.readOnly && input.type === "number") return "unsupported";
  if (input && input.type in VALUE_FORMATS) return setInputValue(input, value);
  const wheel = hit.find(isWheel);
  if (wheel) return turnWheel(wheel, value);

  const target = /** @type {HTMLElement | undefined} */ (findKeyTarget(hit, box));
  target?.focus({ preventScroll: true });
  const root = /** @type {Document | undefined} */ (target?.getRootNode());
  return target && root?.activeElement === target ? "focused" : "unsupported";
}
