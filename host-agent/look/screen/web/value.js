// What an element holds and takes: its value, options, kind of input and states.

const STATE_BY_SELECTOR = [
  [
    "[aria-selected=true], [aria-pressed=true], [aria-current]:not([aria-current=false])",
    "selected",
  ],
  ["[aria-expanded=true], details[open] > summary", "expanded"],
  ["[aria-expanded=false], details:not([open]) > summary", "collapsed"],
  [":disabled, [aria-disabled=true]", "disabled"],
  [":is(select, input[type=file])[multiple]", "multiple"],
];

/**
 * The kind and the format for each `type` of input.
 * @type {Map<string, string[]>}
 */
const INPUT_BY_TYPE = new Map(
  Object.entries({
    color: ["color", "#RRGGBB"],
    date: ["date", "YYYY-MM-DD"],
    "datetime-local": ["datetime", "YYYY-MM-DDTHH:MM"],
    email: ["email"],
    file: ["file"],
    month: ["month", "YYYY-MM"],
    number: ["number"],
    tel: ["phone"],
    time: ["time", "HH:MM"],
    url: ["url"],
    week: ["week", "YYYY-Www"],
  }),
);

/** A placeholder such as "DD/MM/YYYY", "___-___" or "555 0100" shows a format. */
const FORMAT_PLACEHOLDER = /\b(dd|mm|yy|yyyy|hh)\b|[#_\d]{2}|xxx/i;

/** @param {Element} element */
function isPassword(element) {
  const security = getComputedStyle(element).getPropertyValue("-webkit-text-security");
  const declared = "input:is([type=password], [autocomplete$=-password])";
  return matchesSelector(element, declared) || !["", "none"].includes(security);
}

/**
 * A password's value never leaves the page.
 * @param {Element} element
 */
function fieldValue(element) {
  // biome-ignore lint/performance/useDomNodeTextContent: only innerText has an editor's line breaks
  const { value, innerText = "" } = /** @type {HTMLInputElement} */ (element);
  const text = matchesSelector(element, "input, textarea") ? value : innerText.replace(/\n$/, "");
  return text && isPassword(element) ? "*" : text;
}

/**
 * @param {Element} element
 * @param {string} role
 */
function displayedValue(element, role) {
  if (role === "field") return fieldValue(element);
  if (role === "slider") return sliderValue(element);
  if (role === "picker") return wheelValue(element);
  if (role === "progress") {
    const names = ["aria-valuetext", "aria-valuenow", "value"];
    return firstText(names.map((name) => attributeOf(element, name)));
  }
  if (role === "select") {
    const { selectedOptions } = /** @type {HTMLSelectElement} */ (element);
    return [...selectedOptions].map((option) => option.label).join(", ");
  }
  if (tagOf(element) !== "input") return "";
  const { type, value, files } = /** @type {HTMLInputElement} */ (element);
  if (type === "file") return [...(files ?? [])].map(({ name }) => name).join(", ");
  return type === "color" ? value : "";
}

/** @param {Element} element */
function optionsOf(element) {
  if (tagOf(element) !== "select") return undefined;
  const { options } = /** @type {HTMLSelectElement} */ (element);
  const offered = [...options].filter((option) => !matchesSelector(option, ":disabled, [hidden]"));
  return offered.map(({ label }) => label);
}

/**
 * What it takes. `label` is its name, which the format need not repeat.
 * @param {Element} element
 * @param {string} role
 * @param {string} label
 * @returns {{input?: string, format?: string, range?: ValueRange}}
 */
function inputOf(element, role, label) {
  if (role === "slider") {
    const isStepper = matchesSelector(element, "[role=spinbutton]");
    return { input: isStepper ? "stepper" : undefined, range: rangeOf(element) };
  }
  if (tagOf(element) !== "input") {
    const isMultiline = role === "field" && attributeOf(element, "aria-multiline") !== "false";
    return isMultiline ? { input: "multiline" } : {};
  }
  const { type, accept } = /** @type {HTMLInputElement} */ (element);
  const [input, fixedFormat] = INPUT_BY_TYPE.get(type) ?? [];
  if (type === "file") return { input, format: accept };
  if (isPassword(element)) return {};
  const placeholder = placeholderOf(element) ?? "";
  const showsFormat = placeholder !== label && FORMAT_PLACEHOLDER.test(placeholder);
  const format = fixedFormat ?? (showsFormat ? placeholder : undefined);
  return { input, format, range: role === "field" ? rangeOf(element) : undefined };
}

/** @param {Element} element */
function isChecked(element) {
  if (matchesSelector(element, ":checked, [aria-checked=true]")) return true;
  const isComponent = tagOf(element).includes("-") && !attributeOf(element, "aria-checked");
  const { checked, selected } = /** @type {HTMLInputElement & HTMLOptionElement} */ (element);
  return isComponent && (checked === true || selected === true);
}

/** @param {Element} field */
function fieldStates(field) {
  const states = [];
  const takesText = matchesSelector(field, TEXT_INPUT) && !matchesSelector(field, "[readonly]");
  if (!matchesSelector(field, ":disabled")) states.push(takesText ? "editable" : "readonly");
  if (isPassword(field)) states.push("password");
  // Only a field's focus is reported: any button has it after a tap, even one that changed nothing.
  if (rootOf(field).activeElement === field) states.push("focused");
  return states;
}

/**
 * @param {Element} element
 * @param {string} role
 */
function statesOf(element, role) {
  const matching = STATE_BY_SELECTOR.filter(([selector]) => matchesSelector(element, selector));
  const states = matching.map(([, state]) => state);
  if (["checkbox", "radio", "switch"].includes(role)) {
    states.push(isChecked(element) ? "checked" : "unchecked");
  } else if (role === roleFromTag(element) && isChecked(element)) {
    states.push("selected");
  }
  if (role === "slider" && !statedSliderValue(element)) states.push("position");
  if (role === "canvas" || role === "frame") states.push("unreadable");
  return role === "field" ? [...states, ...fieldStates(element)] : states;
}
