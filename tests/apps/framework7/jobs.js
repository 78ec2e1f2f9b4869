// Jobs in an expenses app made of Framework7's components.
import { readFileSync } from "node:fs";
import { tap as tapElement } from "../../e2e/support/model.js";
import { emptyTable, USERS, users } from "../deal.js";
import { find } from "../find.js";
import { added, changed, movedToTop, removed } from "../judge.js";
import {
  dragToTop,
  last,
  partsOf,
  setValue,
  swipe,
  tap,
  turnToMonth,
  turnWheel,
  type,
} from "../plan.js";
import { startPage } from "../servers.js";

const EXPENSES = ["Team lunch", "Taxi", "Hotel night", "USB cable", "Parking", "Train ticket"];
const CARDS = ["Travel card", "Fuel card", "Own card"];
const CURRENCIES = "Baht Dinar Dollar Euro Franc Krona Lira Peso Pound Rand Rupee Yen".split(" ");

export const app = {
  start: (scope) => startPage(scope, readFileSync(new URL("index.html", import.meta.url))),
  home: "/",
  tables: {
    users,
    sessions: emptyTable,
    expenses: {
      names: EXPENSES,
      moreNames: "Books,Coffee,Ferry,Flowers,Ink,Laundry,Maps,Paper,Stamps,Toll,Visa".split(","),
      fields: ({ pick, date, below }) => ({
        amount: 5 + below(90),
        date: date(),
        category: pick(["Travel", "Meals", "Other"]),
        remark: "",
      }),
    },
    cards: {
      first: "Company card",
      names: CARDS,
      moreNames: ["Gift card", "Spare card"],
      fields: () => ({}),
    },
    settings: {
      names: ["mine"],
      fields: ({ pick }, isChanged) => ({
        limit: pick([10, 15, 20]),
        approvers: isChanged ? 1 : 2,
        currency: pick(["Baht", "Dinar", "Dollar"]),
        office: "Oslo",
      }),
    },
  },
};

const editSettings = (...moves) => [tap("Edit settings"), ...moves, tap("Save")];

/** Of a day's number, a calendar may also show that of the month before or after. */
const tapDay = (day) =>
  function* (view) {
    const days = view.elements.filter(({ label }) => /^\d\d?$/.test(label));
    const fromFirst = days.slice(days.findIndex(({ label }) => label === "1"));
    const wanted = fromFirst.find(({ label }) => label === String(day));
    if (!wanted) throw new Error(`the day ${day} is not listed`);
    yield last(tapElement(wanted));
  };

/** Taps the stepper's plus until it has this value. */
const stepUpTo = (value) =>
  function* (view) {
    if (view.tools.set_value && find(view, { role: "slider|stepper", label: /approvers/i }))
      return yield* setValue({ role: "slider|stepper", label: /approvers/i }, value)(view);
    const count = () => view.elements.findLast((each) => /^\d$/.test(each.value))?.value;
    while (count() !== value) {
      const plus = find(view, { label: /plus|increase|\+/i });
      if (!plus || !(count() < value)) throw new Error("the stepper's value is not listed");
      view = yield tapElement(plus);
    }
  };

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
  "add-expense": {
    goal: 'Add the expense "{{title}}" of {{amount}} euros on {{date}}, in the category "{{category}}"',
    values: {
      title: ["Night bus", "Course fee", "Pens & pads", "Crème brûlée"],
      amount: ["148", "310", "99", "1250"],
      date: ["2028-04-18", "2028-05-02", "2028-03-27", "2028-02-29"],
      category: ["Travel", "Training", "Hardware", "Meals"],
    },
    plan: ({ title, amount, date, category }) => [
      tap("New expense"),
      type("Name", title),
      type("Amount", amount),
      tap(/^Category/),
      tap(category),
      tap("Date", { role: "\\w+" }),
      turnToMonth(date, { previous: /prev/i, next: /next/i }),
      tapDay(partsOf(date).day),
      tap("Save"),
    ],
    checks: [
      { shows: "Name: {{title}}" },
      { shows: "Amount: €{{amount}}" },
      { shows: "Date: {{date}}" },
      { shows: "Category: {{category}}" },
    ],
    wants: ({ title, amount, date, category }) => [
      added("expenses", { name: title, amount: Number(amount), date, category, remark: "" }),
    ],
    bug: "adds one to the amount",
    bugEffects: ({ title, amount, date, category }) => [
      added("expenses", { name: title, amount: Number(amount) + 1, date, category, remark: "" }),
    ],
  },
  "search-and-edit": {
    about: "expenses",
    goal: 'Search for the expense "{{name}}", and change its amount to {{amount}}',
    values: { name: EXPENSES, amount: ["120", "475", "101", "2000"] },
    plan: ({ name, amount }) => [
      type(/search/i, name),
      tap(name),
      tap("Change amount"),
      type(undefined, amount),
      tap("OK"),
    ],
    checks: [{ shows: "Name: {{name}}" }, { shows: "Amount: €{{amount}}" }],
    wants: ({ name, amount }) => [changed("expenses", name, { amount: Number(amount) })],
    bug: "does not save the amount",
  },
  "swipe-to-delete": {
    about: "expenses",
    goal: 'Lösche die Ausgabe "{{name}}"',
    values: { name: EXPENSES },
    derive: (_, { expenses }) => ({ left: String(expenses.length - 1) }),
    plan: ({ name }) => [swipe(name, "left"), tap("Delete"), tap("OK")],
    checks: [{ shows: "{{left}} expenses" }, { hides: "{{name}}" }],
    wants: ({ name }) => [removed("expenses", name)],
    bug: "does not delete",
  },
  "rich-text": {
    about: "expenses",
    goal: 'Write the remark "{{text}}" on the expense "{{name}}"',
    values: { name: EXPENSES, text: ["Receipt is lost", "Shared with Kim", "Paid in cash, twice"] },
    plan: ({ name, text }) => [
      tap(name),
      tap("Write a remark"),
      type(undefined, text),
      tap("Save"),
    ],
    checks: [{ shows: "Name: {{name}}" }, { shows: "Remark: {{text}}" }],
    wants: ({ name, text }) => [changed("expenses", name, { remark: text })],
    bug: "does not save the remark",
  },
  slider: {
    start: "/?screen=settings",
    goal: "Set the daily limit to {{limit}}",
    values: { limit: ["75", "40", "100", "55", "0"] },
    plan: ({ limit }) => editSettings(setValue({ role: "slider" }, limit)),
    checks: [{ shows: "Daily limit: {{limit}}" }],
    wants: ({ limit }) => [changed("settings", "mine", { limit: Number(limit) })],
    bug: "does not save the limit",
  },
  stepper: {
    start: "/?screen=settings",
    goal: "Set the number of approvers to {{count}}",
    values: { count: ["4", "3", "5", "6"] },
    plan: ({ count }) => editSettings(stepUpTo(count)),
    checks: [{ shows: "Approvers: {{count}}" }],
    wants: ({ count }) => [changed("settings", "mine", { approvers: Number(count) })],
    bug: "does not save the approvers",
  },
  wheel: {
    start: "/?screen=settings",
    goal: 'Set the currency to "{{currency}}"',
    values: { currency: ["Pound", "Yen", "Franc", "Peso", "Rupee"] },
    plan: ({ currency }) =>
      editSettings(
        tap("Currency", { role: "\\w+" }),
        turnWheel(undefined, CURRENCIES, currency),
        tap(/^(Done|close)/i),
      ),
    checks: [{ shows: "Currency: {{currency}}" }],
    wants: ({ currency }) => [changed("settings", "mine", { currency })],
    bug: "does not save the currency",
  },
  autocomplete: {
    start: "/?screen=settings",
    goal: 'Set the office to "{{office}}", by typing "{{start}}" and picking it',
    values: { office: ["Bern", "Berlin", "Bergen"], start: ["Ber", "Be", "B"] },
    plan: ({ office, start }) => editSettings(type("Office", start), tap(office)),
    checks: [{ shows: "Office: {{office}}" }],
    wants: ({ office }) => [changed("settings", "mine", { office })],
    bug: "does not save the office",
  },
  reorder: {
    about: "cards",
    start: "/?screen=cards",
    goal: 'Move "{{name}}" to the top of the cards, above the company card',
    values: { name: CARDS },
    plan: ({ name }) => [dragToTop(name, "Company card")],
    checks: [{ shows: "Charged first: {{name}}" }],
    wants: ({ name }, before) => movedToTop("cards", name, before),
    bug: "does not save the order",
  },
};
