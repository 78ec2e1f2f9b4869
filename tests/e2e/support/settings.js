// A scripted Settings app on the scripted phone, and a scripted model that knows its way around it.
import { act, finish, tap } from "./model.js";
import { startPhone } from "./phone.js";

const ROW = 100;

/** `pages` maps a title to its rows: a page's title, a switch of `switches`, or any other text. */
export async function startSettings(scope) {
  const app = {
    pages: {
      Settings: ["Network", "Display", "About"],
      Network: ["Wi-Fi"],
      Display: ["Dark theme", "Rotate"],
      About: [],
    },
    version: "14",
    taps: [],
    /** As a phone that nobody has touched, but for `changes`. */
    reset(changes = {}) {
      const switches = { "Wi-Fi": true, "Dark theme": false, Rotate: false };
      Object.assign(app, { page: "Settings", switches, taps: [], stuck: false }, changes);
    },
  };
  app.reset();

  const rows = () => app.pages[app.page];
  const node = (kind, text, row, more = "") =>
    `<android.widget.${kind} package="test.settings" text="${text}" enabled="true" ${more}
       bounds="[0,${row * ROW}][1000,${(row + 1) * ROW}]"/>`;
  const control = (text, index) =>
    text in app.switches
      ? node("Switch", text, index + 1, `clickable="true" checked="${app.switches[text]}"`)
      : node("Button", text, index + 1, 'clickable="true"');
  const source = () => `<hierarchy width="1000" height="2000">
    <android.widget.FrameLayout package="test.settings" bounds="[0,0][1000,2000]">
      ${node("TextView", app.page, 0, 'resource-id="android:id/alertTitle"')}
      ${rows().map(control).join("")}
      ${app.page === "About" ? node("TextView", `Version ${app.version}`, 1) : ""}
    </android.widget.FrameLayout></hierarchy>`;

  const phone = await startPhone(scope, {
    intercept({ path, body }) {
      if (path.endsWith("/source")) return { json: { value: source() } };
      if (body?.script === "mobile: pressKey") app.page = "Settings";
      if (!path.endsWith("/actions")) return;
      const text = rows()[Math.floor(body.actions[0].actions[0].y / ROW) - 1];
      app.taps.push(text);
      if (text in app.pages) app.page = text;
      else if (text in app.switches && !app.stuck) app.switches[text] = !app.switches[text];
      return { json: { value: null } };
    },
  });
  return Object.assign(app, { flags: phone.flags, phone });
}

/** Sets the dark switch as the goal says, or reads the version. */
export function knowSettings(view) {
  if (/version/i.test(view.goal)) {
    const [line] = view.all("text", /^Version/);
    return line ? finish({ answer: line.label.split(" ")[1] }) : tap(view.find("button", "About"));
  }
  const wanted = /\boff\b/.test(view.goal) ? "unchecked" : "checked";
  const [dark] = view.all("switch", /Dark|Night/);
  if (dark?.state.includes(wanted)) return finish({ previous_outcome: "met" });
  if (dark)
    return tap(dark, { purpose: "Flip the dark switch", expected_outcome: "It has flipped" });
  const [display] = view.all("button", /Display|Screen/);
  return display
    ? tap(display, { purpose: "Open the display settings", expected_outcome: "They show" })
    : act("press_key", { key: "back" });
}
