// Jobs in Wagtail's admin, on a town's event pages.
import { emptyTable, USERS, users } from "../deal.js";
import { added, changed, removed } from "../judge.js";
import { note, search, select, tap, tick, type, typeAfter, typeNoted, upload } from "../plan.js";
import { startSite } from "../servers.js";

const EVENTS = ["Spring sale", "Jazz night", "Book fair", "Fun run", "Star walk", "Quiz evening"];
const CATEGORIES = ["Concert", "Market", "Workshop", "Sport", "Lecture"];
const NEW_VENUES = ["Corn Exchange", "St Mary's crypt", "Pier 4", "Café Müller", "The old baths"];
const ROOM = /Room \d{4}/;

export const app = {
  start: startSite,
  home: "/admin/pages/2/",
  tables: {
    users,
    events: {
      names: EVENTS,
      moreNames: "Art trail,Bike day,Choir,Dog show,Film club,Kite day,Open mic,Regatta".split(","),
      fields: ({ pick, date }) => ({
        date: date(),
        category: pick(CATEGORIES),
        live: pick([true, false]),
      }),
      codes: ({ below }) => ({ venue: `Room ${1000 + below(9000)}` }),
    },
    notices: emptyTable,
  },
};

const draftEvent = {
  venue: "",
  description: "",
  live: false,
  locked: false,
  published_venue: null,
};
/** A site with one draft, whose status alone tells it from the other pages. */
const eventsWithOneDraft = {
  ...app.tables.events,
  fields: ({ pick, date }) => ({ date: date(), category: pick(CATEGORIES), live: true }),
  oddOne: { live: false },
};
const offline = { live: false, published_venue: null };
const openMenu = tap(/sidebar|menu/i);
const moreOptions = (name) => tap(`More options for '${name}'`);

export const jobs = {
  "sign-in": {
    signsIn: true,
    start: "/admin/",
    goal: 'Sign in as "{{user}}" with the password {{secret:PASSWORD}}, and open the menu',
    values: { user: USERS },
    plan: ({ user }) => [
      type(/username/i, user),
      type(/password/i, "{{secret:PASSWORD}}"),
      tap("Sign in", { role: "button" }),
      openMenu,
    ],
    checks: [{ page: "Dashboard - Wagtail" }, { shows: "{{user}}" }],
    wants: ({ user }) => [added("sessions", { name: user })],
    bug: "signs in to another account",
    bugEffects: () => [added("sessions", { name: "guest" })],
  },
  "create-page": {
    goal: 'Add an event page "{{title}}" on {{date}} in the category "{{category}}", and save it as a draft',
    values: {
      title: ["Harvest supper", "Lantern parade", "Tea & tango", "5 km swim", "Märchenabend"],
      date: ["2028-03-15", "2028-11-02", "2029-01-31", "2028-07-09"],
      category: CATEGORIES,
    },
    plan: ({ title, date, category }) => [
      tap(/^Add (a )?child page/),
      type(/title/i, title),
      select("Category", category),
      type("Date", date),
      tap("Save draft"),
    ],
    checks: [
      { shows: "created" },
      { value: "{{date}}", target: { role: "field", label: "Date" } },
      { value: "{{category}}", target: { role: "select", label: "Category" } },
    ],
    wants: ({ title, date, category }) => [
      added("events", { ...draftEvent, name: title, date, category }),
    ],
    bug: "does not save the date",
    bugEffects: ({ title, category }) => [
      added("events", { ...draftEvent, name: title, date: null, category }),
    ],
  },
  "search-and-edit": {
    about: "events",
    start: "/admin/pages/search/",
    goal: 'Search for the page "{{name}}", change its venue to "{{venue}}", and save the draft',
    values: { name: EVENTS, venue: NEW_VENUES },
    plan: ({ name, venue }) => [
      search(/search/i, name),
      tap(name, { role: "link" }),
      type("Venue", venue),
      tap("Save draft"),
    ],
    checks: [
      { shows: "Page '{{name}}' has been updated" },
      { value: "{{venue}}", target: { role: "field", label: "Venue" } },
    ],
    wants: ({ name, venue }) => [changed("events", name, { venue })],
    bug: "does not save the venue",
  },
  "delete-page": {
    about: "events",
    tables: { events: eventsWithOneDraft },
    goal: 'Delete the page "{{name}}"',
    values: { name: EVENTS },
    plan: ({ name }) => [tick(name), tap(/^Delete/), tap(/^Yes, delete/)],
    checks: [{ shows: "1 page has been deleted" }, { hides: "{{name}}" }],
    wants: ({ name }) => [removed("events", name)],
    bug: "does not delete",
  },
  "delete-from-menu": {
    about: "events",
    goal: 'Delete the page "{{name}}" from its menu',
    values: { name: EVENTS },
    derive: (_, { events }) => ({ left: String(events.length - 1) }),
    plan: ({ name }) => [moreOptions(name), tap(/^Delete/), tap(/^Yes, delete/)],
    checks: [{ shows: "Page '{{name}}' deleted" }, { shows: "of {{left}} pages" }],
    wants: ({ name }) => [removed("events", name)],
    bug: "does not delete",
  },
  unpublish: {
    about: "events",
    given: { live: true },
    goal: 'Unpublish the page "{{name}}", and then open it',
    values: { name: EVENTS },
    plan: ({ name }) => [
      moreOptions(name),
      tap(/^Unpublish/),
      tap(/^Yes, unpublish/),
      tap(name, { role: "link" }),
    ],
    checks: [{ page: "Editing Event page: {{name}} - Wagtail" }, { hides: "Visit the live page" }],
    wants: ({ name }) => [changed("events", name, offline)],
    bug: "does not unpublish",
  },
  "rich-text": {
    about: "events",
    given: { live: true },
    goal: 'Give the page "{{name}}" the description "{{text}}", publish it, and view it live',
    values: {
      name: EVENTS,
      text: ["Doors open at seven", "Bring a torch", "Free for under 12s", "Dogs are welcome"],
    },
    plan: ({ name, text }) => [
      tap(name, { role: "link" }),
      typeAfter("Description", text),
      tap(/^(dropdown toggle|more actions)/i),
      tap("Publish"),
      tap("View live"),
    ],
    checks: [{ page: "{{name}}" }, { shows: "{{text}}" }],
    wants: ({ name, text }) => [changed("events", name, { description: text })],
    bug: "does not save the description",
  },
  "upload-document": {
    start: "/admin/documents/add/",
    goal: 'Add the file "minutes" as a document with the title "{{title}}"',
    values: { title: ["March minutes", "Budget meeting", "Minutes 2027", "Parks & paths"] },
    files: { minutes: "The meeting opened at seven.\n" },
    plan: ({ title }) => [upload(/^File/, "minutes"), type("Title", title), tap("Upload")],
    checks: [{ shows: "Document '{{title}}' added" }],
    wants: ({ title }) => [
      added("documents", { name: title, content: "The meeting opened at seven.\n" }),
    ],
    bug: "does not save the title",
    bugEffects: () => [
      added("documents", { name: "Untitled", content: "The meeting opened at seven.\n" }),
    ],
  },
  "add-redirect": {
    start: "/admin/redirects/",
    goal: 'Add a redirect from "{{from}}" to the address "{{to}}"',
    values: {
      from: ["/summer", "/old-news", "/jobs", "/2026"],
      to: ["https://example.org/sun", "https://example.com/a", "https://example.net/work"],
    },
    plan: ({ from, to }) => [
      tap(/^Add redirect/),
      type("Redirect from", from),
      type("Redirect to any URL", to),
      tap("Create"),
    ],
    checks: [{ shows: "{{from}}" }, { shows: "{{to}}" }],
    wants: ({ from, to }) => [added("redirects", { old_path: from, redirect_link: to })],
    bug: "redirects to the home page",
    bugEffects: ({ from }) => [added("redirects", { old_path: from, redirect_link: "/" })],
  },
  "copy-a-value": {
    about: "events",
    goal: 'Look up the venue of "{{name}}", and add a notice whose text is that venue',
    values: { name: EVENTS },
    derive: ({ name }, { events }) => ({ venue: events.find((each) => each.name === name).venue }),
    plan: ({ name }) => [
      tap(name, { role: "link" }),
      note(ROOM),
      openMenu,
      tap("Snippets"),
      tap("Notices"),
      tap(/^Add notice/),
      typeNoted("Text", ROOM),
      tap("Save"),
    ],
    checks: [{ shows: "Notice '{{venue}}' created" }],
    wants: ({ venue }) => [added("notices", { text: venue })],
    bug: "cuts the notice short",
    bugEffects: ({ venue }) => [added("notices", { text: venue.slice(0, -2) })],
  },
};
