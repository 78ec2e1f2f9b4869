// A scripted app of controls that take more than a tap. controls://NAME opens the page NAME.
import { FOREIGN_PROMPT, PROMPTS, showPrompt } from "./prompts.js";

export const CONTROLS = "test.whytap.controls";

const COUNTRIES = ["Norway", "Peru", "Poland", "Portugal"];
const SNACKBAR_MS = 400;

const button = (label, rect, onTap) => ({ kind: "button", label, rect, onTap });
const text = (label, rect) => ({ kind: "text", label, rect });
const line = (y) => [20, y, 350, 40];
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** A bar that is drawn over other views, and is not clickable. */
const cover = (label, rect) => ({
  kind: "frame",
  id: `${CONTROLS}:id/bar`,
  rect,
  children: [{ ...text(label, rect), isCover: true }],
});

const PAGES = {
  values(phone) {
    const volume = { kind: "slider", label: "Volume", rect: line(100), value: 10 };
    volume.mangle = (value) => clamp(value, 0, 100);
    // The driver cannot set this one, and its track is shorter than its frame.
    const tone = { kind: "slider", label: "Tone", rect: line(160), value: 50, isCustom: true };
    tone.onSlide = ({ x }) => {
      tone.value = clamp(Math.round((x - 45) / 3), 0, 100);
    };
    const wheel = { kind: "wheel", label: "Country", rect: [20, 220, 350, 120], value: "Peru" };
    wheel.options = COUNTRIES;
    const guests = { kind: "stepper", label: "Guests", rect: [20, 360, 100, 40], value: 2 };
    const add = (count) => () => phone.write(guests, clamp(guests.value + count, 1, 6));
    guests.children = [
      button("Decrement", [20, 360, 50, 40], add(-1)),
      button("Increment", [70, 360, 50, 40], add(1)),
    ];
    const neighbour = (by, y) => {
      const label = COUNTRIES[COUNTRIES.indexOf(wheel.value) + by];
      return label ? [button(label, line(y), () => Object.assign(wheel, { value: label }))] : [];
    };
    return () => {
      if (!phone.isAndroid) return [volume, tone, wheel, guests];
      const current = { kind: "field", value: wheel.value, rect: line(260) };
      wheel.children = [...neighbour(-1, 220), current, ...neighbour(1, 300)];
      return [volume, tone, wheel];
    };
  },

  fields(phone) {
    const number = { kind: "field", label: "Phone", rect: line(100) };
    number.mangle = (value) => value.replace(/^(\d{3})(\d{3})(\d{4}).*/, "($1) $2-$3");
    const boxes = [0, 1, 2, 3].map((at) => ({
      kind: "field",
      label: `Digit ${"ABCD"[at]}`,
      rect: [20 + at * 60, 160, 50, 40],
      mangle: (value) => value.slice(0, 1),
      onInput() {
        if (this.value) phone.focus = boxes[at + 1] ?? this;
      },
    }));
    return () => [number, ...boxes];
  },

  covers() {
    let shownUntil = 0;
    const cards = [0, 1].map((at) => button(`Album ${at + 1}`, [at * 195, 300, 195, 200]));
    const undo = () => {
      shownUntil = Date.now() + SNACKBAR_MS;
    };
    return () => [
      button("Remove", line(100), undo),
      button("Restore", line(200)),
      { kind: "list", label: "Albums", rect: [0, 300, 390, 200], children: cards, onDrag() {} },
      button("Help", line(560)),
      button("Save", [20, 700, 350, 77]),
      cover("Now playing", [0, 380, 390, 130]),
      cover("No connection", [0, 550, 390, 60]),
      cover("Draft kept", [0, 730, 390, 60]),
      ...(Date.now() < shownUntil ? [cover("Removed", [0, 190, 390, 60])] : []),
    ];
  },

  list(phone) {
    const rows = ["Tea", "Jam", "Rye"].map((label, at) => ({
      ...button(label, line(100 + at * 50)),
      onDrop: (target) => phone.note(`drop ${label} on ${target?.label}`),
    }));
    return () => [...rows, button("Attach", line(300))];
  },

  timers(_phone, app) {
    const start = Date.now();
    const seconds = () => (Date.now() - start) / 1000;
    let toastReads = 0;
    app.onRead = () => {
      app.toast = toastReads-- > 0 ? "Wrong PIN" : undefined;
    };
    const unlock = () => {
      toastReads = 1;
    };
    return () => [
      text(`00:${seconds().toFixed(2).padStart(5, "0")}`, line(100)),
      button("Lap", line(150)),
      button("Unlock", line(200), unlock),
    ];
  },

  prompts(phone) {
    const rows = Object.keys(PROMPTS[phone.platformName]).map((name, at) =>
      button(`Use ${name}`, line(100 + at * 50), () => showPrompt(phone, name)),
    );
    const foreign = () => showPrompt(phone, "location", FOREIGN_PROMPT);
    return () => [...rows, button("Sijainti", line(400), foreign)];
  },

  // Suggestions open in a window of their own, which does not take the focus.
  popup(phone) {
    const choose = () => {
      phone.popup = undefined;
    };
    const suggest = () => {
      const children = [button("Lisbon", [10, 140, 370, 70], choose)];
      phone.popup = { kind: "frame", rect: [10, 140, 370, 70], children };
    };
    return () => [button("City", line(100), suggest), button("Book", line(150))];
  },

  form() {
    let count = 0;
    const fields = ["First", "Last"].map((label, at) => ({
      kind: "field",
      label,
      rect: line(200 + at * 50),
    }));
    return () => [
      text(`Count ${count}`, line(100)),
      button("More", line(150), () => count++),
      ...fields,
    ];
  },

  web() {
    const children = [{ kind: "field", label: "Email", rect: line(120) }];
    const page = { kind: "frame", label: "Page", rect: [0, 100, 390, 400], children };
    return () => [{ ...page, isWebView: true }];
  },

  // As deep as React Native's trees get.
  deep() {
    let view = button("Deep", line(100));
    for (let depth = 0; depth < 55; depth++)
      view = { kind: "frame", rect: [0, 95, 390, 50], children: [view] };
    return () => [view];
  },

  offer() {
    const start = Date.now();
    const seconds = () => Math.floor((Date.now() - start) / 1000);
    return () => [
      button(`Accept (${60 - seconds()} s)`, line(100)),
      button(`Pay $${60 - seconds()}`, line(150)),
    ];
  },
};

export class Controls {
  id = CONTROLS;

  constructor(phone) {
    this.phone = phone;
    this.open("controls://values");
  }

  get views() {
    return this.draw();
  }

  open(url) {
    this.page = new URL(url).host;
    this.draw = PAGES[this.page](this.phone, this);
  }

  submit() {}
}
