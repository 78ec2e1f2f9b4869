/** The tasks that the scripted solver loses at some seeds, and why. Remove one when it is fixed. */
export const KNOWN_FAILURES = {
  "multi-layouts": "a field whose caption is below it gets the caption of the one above",
  "social-media": "the menu's items are listed as one row",
};
