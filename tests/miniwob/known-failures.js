/** The tasks that the scripted solver loses at some seeds, and why. Remove one when it is fixed. */
export const KNOWN_FAILURES = {
  "social-media": "the menu's items are listed as one row",
};
