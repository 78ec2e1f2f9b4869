// What the scripted phone's apps show and do. Rectangles are [x, y, width, height], in points.
import { CONTROLS, Controls } from "./controls.js";

export const NOTES = "test.whytap.notes";
export const MAIL = "test.whytap.mail";
export const HOME = "test.whytap.home";
export const INSTALLED = [NOTES, MAIL, HOME, CONTROLS];

const ROWS = 60;
const ROW_HEIGHT = 60;
const LIST = [0, 160, 390, 660];

const button = (label, rect, onTap) => ({ kind: "button", label, rect, onTap });
const text = (label, rect) => ({ kind: "text", label, rect });
const line = (y) => [20, y, 350, 40];

class Notes {
  id = NOTES;
  page = "Note";
  status = "Ready";
  offset = 0;
  fields = {
    title: { kind: "field", label: "Title", rect: line(100), value: "Draft" },
    code: { kind: "field", label: "Code", rect: line(150), mangle: (value) => value.toUpperCase() },
    password: { kind: "field", label: "Password", rect: line(250), value: "old", secure: true },
    date: { kind: "field", label: "Date", rect: line(300), refusesFocus: true },
    tags: { kind: "field", label: "Tags", returnKey: "done" },
    search: { kind: "field", label: "Search", rect: line(100) },
    name: { kind: "field", label: "Name", rect: [60, 280, 270, 40], value: "Untitled" },
  };

  constructor(phone) {
    this.phone = phone;
  }

  get views() {
    return this.page === "Note" ? this.note() : this.archive();
  }

  note() {
    const { title, code, password, date, tags, name } = this.fields;
    const { phone } = this;
    // This field makes room for its keyboard, and so comes to lie where another one was.
    const isLifted = phone.keyboard && phone.focus === tags;
    tags.rect = line(isLifted ? 300 : 640);
    return [
      title,
      code,
      button("Star", [100, 200, 80, 40], (gesture) => this.say(`Starred by a ${gesture}`)),
      password,
      ...(isLifted ? [] : [date]),
      text(this.status, line(350)),
      button("Rename", [20, 400, 80, 40], () => phone.ask("Rename the note", name)),
      button("Share", [110, 400, 80, 40], () => phone.activate(MAIL)),
      button("Sync", [200, 400, 80, 40], () => phone.crash(`cannot sync ${title.value}`)),
      button("Archive", [290, 400, 80, 40], () => this.open("notes://archive")),
      tags,
      button("Send", line(760), () => this.say("Sent")),
    ];
  }

  archive() {
    const first = Math.round(this.offset / ROW_HEIGHT);
    const rows = Array.from({ length: LIST[3] / ROW_HEIGHT }, (_, index) =>
      button(`Note ${first + index + 1}`, [0, LIST[1] + index * ROW_HEIGHT, 390, ROW_HEIGHT]),
    );
    const onDrag = (down) => {
      this.offset = Math.min(Math.max(this.offset - down, 0), ROWS * ROW_HEIGHT - LIST[3]);
    };
    return [this.fields.search, { kind: "list", rect: LIST, children: rows, onDrag }];
  }

  say(status) {
    this.status = status;
  }

  submit(field) {
    this.say(field.secure ? "Unlocked" : `Saved ${field.value}`);
    this.phone.log([this.status]);
  }

  open(url) {
    this.page = url.startsWith("notes://archive") ? "Archive" : "Note";
    this.phone.blur();
  }

  back() {
    this.open("notes://");
  }
}

/** Starts the app of that id, if there is one. */
export function startApp(id, phone) {
  if (id === NOTES) return new Notes(phone);
  if (id === CONTROLS) return new Controls(phone);
  if (id === MAIL) return { id, page: "Mail", views: [text("No messages", line(100))] };
  if (id === HOME) return { id, page: "Home", views: [button("Notes", line(100))] };
}
