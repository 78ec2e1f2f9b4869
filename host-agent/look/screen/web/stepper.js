// A stepper that declares no role: a number that cannot be typed, between a minus and a plus.

const MINUS = /^[-−–]$|\b(minus|decre\w+|remove)\b/i;
const PLUS = /^[+＋]$|\b(plus|incre\w+|add)\b/i;

/**
 * @param {Item} item
 * @param {RegExp} sign
 */
function isStepButton({ role, label, identifier = "" }, sign) {
  return role === "button" && sign.test(label.trim() || identifier);
}

/**
 * @param {Item} item
 * @returns {string?} null if it shows no number, or takes typing
 */
function fixedNumberOf({ role, label, value = "", states }) {
  const isFixed = role === "text" || (role === "field" && states.includes("readonly"));
  const text = (role === "text" ? label : value).trim();
  return isFixed && /^-?\d+([.,]\d+)?$/.test(text) ? text : null;
}

/**
 * The stepper and its buttons, if these items are all that is in it.
 * @param {Element} holder
 * @param {Item[]} items
 * @returns {Item[]?}
 */
function stepperItems(holder, [minus, number, plus]) {
  if (!isStepButton(minus, MINUS) || !isStepButton(plus, PLUS)) return null;
  const value = fixedNumberOf(number);
  if (value === null || minus.box.right > plus.box.left) return null;
  const stepper = {
    role: "slider",
    input: "stepper",
    label: number.role === "field" ? number.label : "",
    value,
    range: number.range,
    states: [],
    box: unite(minus.box, plus.box),
    touch: number.touch,
    holder,
    control: number.control,
  };
  return [stepper, minus, plus];
}
