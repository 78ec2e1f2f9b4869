/** The tasks that the scripted solver loses at some seeds, and why. Remove one when it is fixed. */
export const KNOWN_FAILURES = {
  "choose-date": "the calendar's arrows are not listed",
  "use-slider": "the slider is not listed, and no tool sets one",
  "multi-layouts": "a field whose caption is below it gets the caption of the one above",
  "social-media": "the menu's items are listed as one row",
};
