// Jobs in a travel app made of Ionic's components.
import { readFileSync } from "node:fs";
import { emptyTable, USERS, users } from "../deal.js";
import { added, changed, movedToTop, removed } from "../judge.js";
import {
  dragToTop,
  forHighest,
  note,
  partsOf,
  setValue,
  swipe,
  tap,
  turnToMonth,
  turnWheel,
  type,
  typeNoted,
} from "../plan.js";
import { startPage } from "../servers.js";

const TRIPS = ["Lisbon", "Oslo", "New York", "Zürich", "Rome", "Cape Town"];
const ITEMS = ["Sun hat", "Charger", "Rain coat", "Boots"];
const AIRPORTS = "Athens Basel Cork Dublin Faro Geneva Hamburg Izmir Krakow Lyon Malta Nice".split(
  " ",
);
const CODE = /BK\d{5}/;

export const app = {
  start: (scope) => startPage(scope, readFileSync(new URL("index.html", import.meta.url))),
  home: "/",
  tables: {
    users,
    sessions: emptyTable,
    trips: {
      names: TRIPS,
      moreNames: "Accra,Bergen,Cairo,Delhi,Hanoi,Kyoto,Lima,Porto,Quito,Riga,Seoul,Tunis".split(
        ",",
      ),
      fields: ({ pick, date }) => ({
        date: date(),
        cabin: pick(["Economy", "Premium", "Business"]),
        note: "",
        checkedIn: false,
      }),
      codes: ({ below }) => ({ code: `BK${10000 + below(90000)}` }),
    },
    items: {
      first: "Passport",
      names: ITEMS,
      moreNames: ["Map", "Towel", "Camera", "Snacks"],
      fields: ({ pick }) => ({ packed: pick([true, false]) }),
    },
    profiles: {
      names: ["mine"],
      fields: ({ pick }) => ({
        seat: "Any",
        meal: "Standard",
        bags: pick([0, 1, 2]),
        airport: pick(["Athens", "Basel", "Cork"]),
        alerts: false,
      }),
    },
  },
};

const editProfile = (...moves) => [tap("Edit profile"), ...moves, tap("Save")];
const writeNote = (text) => [tap("Edit note"), type(/note/i, text), tap("Save")];
const NOTES = ["Ask for a late check-out", "Visa needed", "Meet Jo at gate 4", "Train, not taxi"];

function tripsByDate(view) {
  return [...view.screen.matchAll(/"([^"|\n]+?)(?: \| |"\n\d+ \w+ "| )(\d{4}-\d\d-\d\d)/g)].map(
    ([, name, date]) => [name, date],
  );
}

export const jobs = {
  "sign-in": {
    start: "/?screen=sign-in",
    goal: 'Sign in as "{{user}}" with the password {{secret:PASSWORD}}',
    values: { user: USERS },
    plan: ({ user }) => [
      type("Username", user),
      type("Password", "{{secret:PASSWORD}}"),
      tap("Continue"),
    ],
    checks: [{ shows: "Signed in as: {{user}}" }],
    wants: ({ user }) => [added("sessions", { name: user })],
    bug: "signs in to another account",
    bugEffects: () => [added("sessions", { name: "guest" })],
  },
  "book-trip": {
    goal: 'Book a trip to "{{place}}" on {{date}}, in the cabin "{{cabin}}"',
    values: {
      place: ["Nairobi", "São Paulo", "Osaka", "St John's"],
      date: ["2028-04-18", "2028-05-02", "2028-03-27", "2028-02-29"],
      cabin: ["Business", "First", "Premium"],
    },
    plan: ({ place, date, cabin }) => [
      tap("New trip"),
      type("Destination", place),
      tap(/^Cabin/),
      tap(cabin),
      tap("OK"),
      turnToMonth(date, { previous: /previous month/i, next: /next month/i }),
      tap(new RegExp(`${partsOf(date).monthName} ${partsOf(date).day}$`)),
      tap("Book"),
    ],
    checks: [
      { shows: "Destination: {{place}}" },
      { shows: "Date: {{date}}" },
      { shows: "Cabin: {{cabin}}" },
    ],
    wants: ({ place, date, cabin }) => [
      added("trips", { name: place, date, cabin, code: "", note: "", checkedIn: false }),
    ],
    bug: "books the cheapest cabin",
    bugEffects: ({ place, date }) => [
      added("trips", { name: place, date, cabin: "Economy", code: "", note: "", checkedIn: false }),
    ],
  },
  "search-and-edit": {
    about: "trips",
    goal: 'Search for the trip to "{{name}}", and set its note to "{{text}}"',
    values: { name: TRIPS, text: NOTES },
    plan: ({ name, text }) => [type(/search/i, name), tap(name), ...writeNote(text)],
    checks: [{ shows: "Destination: {{name}}" }, { shows: "Note: {{text}}" }],
    wants: ({ name, text }) => [changed("trips", name, { note: text })],
    bug: "does not save the note",
  },
  "slide-to-delete": {
    about: "trips",
    goal: 'Cancel the trip to "{{name}}"',
    values: { name: TRIPS },
    plan: ({ name }) => [swipe(name, "left"), tap("Delete"), tap("Cancel trip")],
    checks: [{ page: "My trips" }, { hides: "{{name}}" }],
    wants: ({ name }) => [removed("trips", name)],
    bug: "does not delete",
  },
  "copy-a-value": {
    about: "trips",
    goal: 'Check in for the trip to "{{name}}" with its booking code',
    values: { name: TRIPS },
    plan: ({ name }) => [
      tap(name),
      note(CODE),
      tap("Check-in"),
      typeNoted(/code|search/i, CODE),
      tap("Check in now"),
    ],
    checks: [{ shows: "Destination: {{name}}" }, { shows: "Status: Checked in" }],
    wants: ({ name }) => [changed("trips", name, { checkedIn: true })],
    bug: "does not check in",
  },
  "last-trip": {
    judged: true,
    goal: 'Setze die Notiz der spätesten Reise auf "{{text}}"',
    values: { text: NOTES },
    derive: (_, { trips }) => ({ name: trips.reduce((a, b) => (b.date > a.date ? b : a)).name }),
    plan: ({ text }) => [forHighest(tripsByDate, tap), ...writeNote(text)],
    checks: [{ shows: "Destination: {{name}}" }, { shows: "Note: {{text}}" }],
    wants: ({ name, text }) => [changed("trips", name, { note: text })],
    bug: "does not save the note",
  },
  slider: {
    start: "/?screen=profile",
    goal: "Set the number of bags in my profile to {{bags}}",
    values: { bags: ["7", "3", "10", "5", "8"] },
    plan: ({ bags }) => editProfile(setValue({ role: "slider" }, bags)),
    checks: [{ shows: "Bags: {{bags}}" }],
    wants: ({ bags }) => [changed("profiles", "mine", { bags: Number(bags) })],
    bug: "does not save the bags",
  },
  wheel: {
    start: "/?screen=profile",
    goal: 'Set my home airport to "{{airport}}"',
    values: { airport: ["Krakow", "Nice", "Dublin", "Hamburg", "Malta"] },
    plan: ({ airport }) => editProfile(turnWheel(/airport/i, AIRPORTS, airport)),
    checks: [{ shows: "Home airport: {{airport}}" }],
    wants: ({ airport }) => [changed("profiles", "mine", { airport })],
    bug: "does not save the airport",
  },
  segment: {
    start: "/?screen=profile",
    goal: 'Set my seat to "{{seat}}"',
    values: { seat: ["Window", "Aisle", "Middle"] },
    plan: ({ seat }) => editProfile(tap(seat)),
    checks: [{ shows: "Seat: {{seat}}" }],
    wants: ({ seat }) => [changed("profiles", "mine", { seat })],
    bug: "does not save the seat",
  },
  "radio-and-toggle": {
    start: "/?screen=profile",
    goal: 'Set my meal to "{{meal}}", and turn on price alerts',
    values: { meal: ["Vegan", "Halal", "Kosher"] },
    plan: ({ meal }) => editProfile(tap(meal), tap("Price alerts")),
    checks: [{ shows: "Meal: {{meal}}" }, { shows: "Price alerts: on" }],
    wants: ({ meal }) => [changed("profiles", "mine", { meal, alerts: true })],
    bug: "does not save the alerts",
    bugEffects: ({ meal }) => [changed("profiles", "mine", { meal })],
  },
  checkbox: {
    about: "items",
    given: { packed: false },
    start: "/?screen=packing",
    goal: 'Tick "{{name}}" on the packing list',
    values: { name: ITEMS },
    plan: ({ name }) => [tap(name)],
    checks: [{ state: "on", target: { role: "checkbox", label: "{{name}}" } }],
    wants: ({ name }) => [changed("items", name, { packed: true })],
    bug: "does not save the packed",
  },
  reorder: {
    about: "items",
    start: "/?screen=packing",
    goal: 'Move "{{name}}" to the top of the packing list, above the passport',
    values: { name: ITEMS },
    plan: ({ name }) => [dragToTop(name, "Passport")],
    checks: [{ shows: "Pack first: {{name}}" }],
    wants: ({ name }, before) => movedToTop("items", name, before),
    bug: "does not save the order",
  },
};
