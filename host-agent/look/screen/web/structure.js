// Where each item is in the page's tree, and what it takes from the wrappers around it.

/**
 * How many elements two lists of ancestors, each from the root down, start with alike.
 * @param {Element[]} a
 * @param {Element[]} b
 */
function sharedLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * A component's own id says more than one inside it, which is private or generated.
 * @param {Item} item
 * @param {Element[]} wrappers those that hold no other item, from the innermost
 */
function testIdFor(item, wrappers) {
  if (item.role === "text") {
    const block = wrappers.findIndex((wrapper) => !isInline(wrapper));
    return wrappers
      .slice(0, block < 0 ? undefined : block + 1)
      .map(testIdOf)
      .find(Boolean);
  }
  const element = item.control ?? item.holder;
  const own = testIdOf(element);
  const isInternal = !own || hostOf(element) || /\d$/.test(own);
  if (attributeOf(element, "data-testid") || !isInternal) return own;
  const host = INPUT_ROLES.includes(item.role) ? smallHostOf(element) : null;
  const component = host ?? wrappers.find((at) => tagOf(at).includes("-") && !hostOf(at));
  return (component && testIdOf(component)) || own;
}

/**
 * A text's box is only as wide as its words, but a swipe goes across its row.
 * @param {Item} item
 * @param {Element[]} wrappers
 */
function gestureBoxFor({ role, box, holder }, wrappers) {
  if (role !== "text" || documentOf(holder) !== document) return undefined;
  const rows = wrappers.filter((wrapper) => !matchesSelector(wrapper, "html, body"));
  const block = ancestorsOf(holder).find((at) => !isInline(at)) ?? holder;
  const { left, right } = [block, ...rows]
    .map(boundsOf)
    .reduce((a, b) => (b.width > a.width ? b : a));
  return { ...box, left, right };
}

/**
 * For each item: its depth, the depth that it shares with the one before, its test id and gesture box.
 * @param {Item[]} items
 */
function structureOf(items) {
  const paths = items.map(({ holder }) => ancestorsOf(holder).reverse());
  const shared = paths.map((path, i) => sharedLength(path, paths[i - 1] ?? []));
  return items.map((item, i) => {
    const wrappers = paths[i].slice(Math.max(shared[i], shared[i + 1] ?? 0)).reverse();
    return {
      depth: paths[i].length + (item.role === "text" ? 1 : 0),
      sharedDepth: shared[i],
      testId: testIdFor(item, wrappers),
      gestureBox: gestureBoxFor(item, wrappers),
    };
  });
}
