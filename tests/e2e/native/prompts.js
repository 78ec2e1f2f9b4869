// The systems' permission prompts, with their buttons in the order in which the systems show them.
export const PERMISSION_CONTROLLER = "com.google.android.permissioncontroller";

const [GRANTS, REFUSES, NEITHER] = ["grant", "refuse", "neither"];

/** Each button is its label, what it does and, on Android, the middle of its id. */
export const PROMPTS = {
  Android: {
    location: [
      ["While using the app", GRANTS, "allow_foreground_only"],
      ["Only this time", GRANTS, "allow_one_time"],
      ["Don’t allow", REFUSES, "deny"],
    ],
    "precise location": [
      ["Change to precise location", GRANTS, "allow_foreground_only"],
      ["Only this time", GRANTS, "allow_one_time"],
      ["Keep approximate location", REFUSES, "no_upgrade"],
    ],
    photos: [
      ["Allow limited access", NEITHER, "allow_selected"],
      ["Allow all", GRANTS, "allow_all"],
      ["Don’t allow", REFUSES, "deny"],
    ],
    "more photos": [
      ["Select more", NEITHER, "allow_selected"],
      ["Allow all", GRANTS, "allow_all"],
      ["Don’t select more", REFUSES, "dont_allow_more_selected"],
    ],
    notifications: [
      ["Zulassen", GRANTS, "allow"],
      ["Nicht zulassen", REFUSES, "deny_and_dont_ask_again"],
    ],
  },
  iOS: {
    location: [
      ["Precise: On", NEITHER],
      ["Allow Once", GRANTS],
      ["Allow While Using App", GRANTS],
      ["Don’t Allow", REFUSES],
    ],
    photos: [
      ["Limit Access…", NEITHER],
      ["Allow Full Access", GRANTS],
      ["Don’t Allow", REFUSES],
    ],
    notifications: [
      ["Don’t Allow", REFUSES],
      ["Allow", GRANTS],
    ],
    tracking: [
      ["Ask App Not to Track", REFUSES],
      ["Allow", GRANTS],
    ],
  },
};

/** In a language whose labels the agent does not know. */
export const FOREIGN_PROMPT = [
  ["Salli kerran", GRANTS],
  ["Salli käytettäessä", GRANTS],
  ["Älä salli", REFUSES],
];

/** Shows the prompt `name`. The phone notes each answer, such as "refuse location". */
export function showPrompt(phone, name, buttons = PROMPTS[phone.platformName][name]) {
  const children = buttons.map(([label, effect, id], at) => ({
    kind: "button",
    label,
    id: id && `com.android.permissioncontroller:id/permission_${id}_button`,
    rect: [60, 320 + at * 50, 270, 44],
    onTap() {
      phone.note(`${effect} ${name}`);
      phone.prompt = undefined;
    },
  }));
  phone.prompt = { kind: "dialog", label: `Allow ${name}?`, rect: [40, 220, 310, 320], children };
}
