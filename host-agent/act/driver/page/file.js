// Gives a file to a file input. The content comes with the script, so the browser may be on another
// machine and never learns a path.

/** @typedef {{input: Promise<HTMLInputElement?>, restore: () => void}} PendingChooser */

/** The two scripts of an upload share this property of the window. */
const PENDING_CHOOSER = Symbol.for("whytap.fileChooser");
const CHOOSER_WAIT_MS = 2000;

/**
 * @param {unknown} element
 * @returns {element is HTMLInputElement}
 */
function isFileInput(element) {
  return Boolean(/** @type {Element?} */ (element)?.matches?.("input[type=file]"));
}

/**
 * Catches the next file input that would open the browser's chooser, and keeps that closed. The
 * input may not be in the document, where no event of it can be heard.
 * @param {Window & typeof globalThis} view
 * @returns {PendingChooser}
 */
function interceptChooser(view) {
  const { prototype } = view.HTMLInputElement;
  const { click, showPicker } = prototype;
  const listening = new AbortController();
  const input = new Promise((resolve) => {
    /** @param {() => void} original */
    const intercept = (original) =>
      /** @this {HTMLInputElement} */
      function () {
        if (isFileInput(this)) resolve(this);
        else original.call(this);
      };
    Object.assign(prototype, { click: intercept(click), showPicker: intercept(showPicker) });
    /** @param {Event} event */
    const onClick = (event) => {
      const [target] = event.composedPath();
      if (!isFileInput(target)) return;
      event.preventDefault();
      resolve(target);
    };
    view.addEventListener("click", onClick, { capture: true, signal: listening.signal });
  });
  const restore = () => {
    Object.assign(prototype, { click, showPicker });
    listening.abort();
  };
  return { input, restore };
}

/**
 * @param {number} x
 * @param {number} y
 * @returns {boolean} whether the element at that point must be tapped before chooseFile
 */
function expectFileChooser(x, y) {
  Reflect.get(window, PENDING_CHOOSER)?.restore();
  const hit = elementsUnder(x, y);
  const input = hit.find(isFileInput);
  const pending = input
    ? { input: Promise.resolve(input), restore() {} }
    : interceptChooser(hit[0]?.ownerDocument.defaultView ?? window);
  Reflect.set(window, PENDING_CHOOSER, pending);
  return !input;
}

/**
 * @param {HTMLInputElement} input
 * @param {File} file
 */
function acceptsFile(input, file) {
  const patterns = input.accept
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  // A browser filters by extension, and we may not know this one's type.
  /** @param {string} pattern */
  const matches = (pattern) => {
    if (pattern.startsWith(".")) return file.name.toLowerCase().endsWith(pattern);
    if (pattern === "*/*" || !file.type) return true;
    return pattern.endsWith("/*")
      ? file.type.startsWith(pattern.slice(0, -1))
      : file.type === pattern;
  };
  return patterns.length === 0 || patterns.some(matches);
}

/**
 * @param {string} name
 * @param {string} type
 * @param {string} base64
 * @returns {Promise<string?>} null, or why it could not
 */
async function chooseFile(name, type, base64) {
  /** @type {PendingChooser | undefined} */
  const pending = Reflect.get(window, PENDING_CHOOSER);
  Reflect.deleteProperty(window, PENDING_CHOOSER);
  const timeout = new Promise((resolve) => setTimeout(resolve, CHOOSER_WAIT_MS, null));
  /** @type {HTMLInputElement?} */
  const input = await Promise.race([pending?.input, timeout]);
  pending?.restore();
  if (!input) return "the element was tapped, but it did not ask for a file";
  if (input.disabled) return "the file input is disabled";

  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const file = new File([bytes], name, { type });
  if (!acceptsFile(input, file)) return `the input accepts only ${JSON.stringify(input.accept)}`;
  const transfer = new DataTransfer();
  const kept = input.multiple ? [...(input.files ?? [])].filter((old) => old.name !== name) : [];
  for (const each of [...kept, file]) transfer.items.add(each);
  input.files = transfer.files;
  notifyOfChange(input);
  return null;
}
