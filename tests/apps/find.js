// Finds an element in the prompt's list as a reader would, however the list words it.

const PASSIVE_ROLES = ["text", "heading", "image", "row", "list", "dialog"];
/** How many elements after its caption a control may be. */
const MOST_AFTER = 3;

/** Without case, or the colon and star that follow a caption. */
const plain = (text) => text.toLowerCase().replace(/[\s:*]+$/, "");

/** A row's label has several parts. */
export const partsOfLabel = ({ label = "" }) => label.split(" | ");

/** A button that holds a whole record has its date or amount after its name. */
function isNamed(element, name) {
  if (name === undefined) return true;
  if (name instanceof RegExp) return name.test(element.label ?? "");
  const withoutDetails = (part) => part.replace(/ (\d{4}-\d\d-\d\d|€\d).*/, "");
  return partsOfLabel(element).some((part) => plain(withoutDetails(part)) === plain(name));
}

/** The list, cut where a record begins: at its row or, if it has none, at its checkbox. */
export function groupsOf(view) {
  const groups = [[]];
  for (const element of view.elements) {
    const followsRow = groups.at(-1).at(-1)?.role === "row";
    if (element.role === "row" || (element.role === "checkbox" && !followsRow)) groups.push([]);
    groups.at(-1).push(element);
  }
  return groups;
}

function candidatesFor(view, { near, after }) {
  if (near) {
    const namesOf = (group) => [group[0] ?? {}, group.find(({ role }) => role === "link") ?? {}];
    return groupsOf(view)
      .filter((group) => namesOf(group).some((element) => isNamed(element, near)))
      .flat();
  }
  if (!after) return view.elements;
  const at = view.elements.findLastIndex((element) => isNamed(element, after));
  return at < 0 ? [] : view.elements.slice(at, at + 1 + MOST_AFTER);
}

/**
 * A target has any of `label` (a text or a pattern), `role` (a pattern's source), `near` (the name
 * of its record) and `after` (its caption). A control is preferred to a text of the same name, and
 * a field is found only by its role.
 */
export function find(view, target) {
  const role = new RegExp(target.role ? `^(${target.role})$` : "^(?!field$)");
  const matches = candidatesFor(view, target).filter(
    (element) =>
      role.test(element.role) &&
      isNamed(element, target.label) &&
      !element.state.includes("disabled"),
  );
  return matches.find((element) => !PASSIVE_ROLES.includes(element.role)) ?? matches[0];
}
