// Jobs in Django's admin, on a shop's customers, products and invoices.
import { emptyTable, USERS, users } from "../deal.js";
import { groupsOf, partsOfLabel } from "../find.js";
import { added, changed, removed } from "../judge.js";
import {
  forHighest,
  note,
  scrollTo,
  search,
  select,
  tap,
  tick,
  type,
  typeNear,
  typeNoted,
  upload,
} from "../plan.js";
import { startSite } from "../servers.js";

const CUSTOMERS = ["Acme Tool", "Birch & Son", "Cove Hotel", "Delta Print", "Éclair", "Fox Farm"];
const PRODUCTS = ["Green tea", "Oat bar", "Rye loaf", "Plum jam", "Sea salt"];
const INVOICES = ["Roof repair", "New sign", "Boiler check", "Paint job", "Door lock"];
const TERMS = ["Transfer", "Cash", "Card", "Cheque"];
const ACCOUNT = /AC-\d{5}/;
const CONTRACT = "Both sides agree.\n";
const RATE = 40;

export const app = {
  start: startSite,
  home: "/django-admin/bed/customer/",
  tables: {
    users,
    customers: {
      names: CUSTOMERS,
      moreNames: "Gale,Holm,Iris,Juno,Kite,Lark,Moss,Nova,Opal,Pike,Quay,Reed".split(","),
      fields: ({ pick }) => ({ city: pick(["Leeds", "Turin", "Ghent", "Malmö"]) }),
      codes: ({ below }) => ({ account: `AC-${10000 + below(90000)}` }),
    },
    products: {
      names: [...PRODUCTS, ..."Basil,Cocoa,Dates,Figs,Honey,Kale,Limes,Mint,Nuts,Rice".split(",")],
      moreNames: "Sage,Thyme,Yeast,Beans,Corn,Dill".split(","),
      fields: ({ below }) => ({ price: 1 + below(20), stock: below(50) }),
    },
    invoices: {
      names: INVOICES,
      moreNames: "Fence,Gutter,Hedge,Lamp,Patio,Shelf,Tiles,Window".split(","),
      fields: ({ date }) => ({ terms: "Cash", due: date(), hours: 1, paid: false }),
      codes: ({ below }) => ({ total: 100 + below(9000) }),
    },
    refunds: emptyTable,
  },
};

const runAction = (action) => [select(/^Action/, action), tap(/^(Go|Run)\b/)];
const save = tap("Save", { role: "button" });
const newInvoice = ({ subject, due, terms, hours }, total) =>
  added("invoices", { name: subject, due, terms, hours: Number(hours), total, paid: false });

function invoicesByTotal(view) {
  return groupsOf(view).flatMap((group) => {
    const total = partsOfLabel(group[0] ?? {}).find((part) => /^\d+$/.test(part));
    const name = group.find(({ role }) => role === "link")?.label;
    return total && name ? [[name, Number(total)]] : [];
  });
}

export const jobs = {
  "sign-in": {
    signsIn: true,
    start: "/django-admin/",
    goal: 'Sign in as "{{user}}" with the password {{secret:PASSWORD}}',
    values: { user: USERS },
    plan: ({ user }) => [
      type("Username", user),
      type("Password", "{{secret:PASSWORD}}"),
      tap("Log in", { role: "button" }),
    ],
    checks: [{ shows: "Welcome, {{user}}" }],
    wants: ({ user }) => [added("sessions", { name: user })],
    bug: "signs in to another account",
    bugEffects: () => [added("sessions", { name: "guest" })],
  },
  "add-invoice": {
    start: "/django-admin/bed/invoice/",
    goal: 'Add an invoice for "{{subject}}", with {{hours}} hours, the terms "{{terms}}", and due on {{due}}',
    values: {
      subject: ["Loft ladder", "Wi-Fi survey", "Küche", "2 radiators"],
      hours: ["7", "12", "31", "9"],
      terms: TERMS,
      due: ["2028-03-15", "2028-11-02", "2029-01-31"],
    },
    derive: ({ hours }) => ({ total: String(hours * RATE) }),
    plan: ({ subject, hours, terms, due }) => [
      tap(/^Add invoice/i),
      type("Subject", subject),
      select("Terms", terms),
      type("Due", due),
      type("Hours", hours),
      save,
    ],
    checks: [{ shows: "was added successfully" }, { shows: "{{subject}}" }, { shows: "{{total}}" }],
    wants: (values) => [newInvoice(values, values.hours * RATE)],
    bug: "adds an hour to the total",
    bugEffects: (values) => [newInvoice(values, values.hours * RATE + RATE)],
  },
  "search-and-edit": {
    about: "customers",
    goal: 'Search for the customer "{{name}}", and change the city to "{{city}}"',
    values: { name: CUSTOMERS, city: ["Utrecht", "San José", "Bath", "Łódź"] },
    plan: ({ name, city }) => [
      search(/search/i, name),
      tap(name, { role: "link" }),
      type("City", city),
      save,
    ],
    checks: [{ shows: "was changed successfully" }, { shows: "{{name}}" }, { shows: "{{city}}" }],
    wants: ({ name, city }) => [changed("customers", name, { city })],
    bug: "does not save the city",
  },
  delete: {
    about: "customers",
    goal: 'Delete the customer "{{name}}", and then search for it',
    values: { name: CUSTOMERS },
    plan: ({ name }) => [
      tap(name, { role: "link" }),
      tap("Delete"),
      tap(/^Yes, I.m sure/),
      search(/search/i, name),
    ],
    checks: [{ shows: "total" }, { hides: "{{name}}" }],
    wants: ({ name }) => [removed("customers", name)],
    bug: "does not delete",
  },
  "bulk-delete": {
    about: "products",
    start: "/django-admin/bed/product/",
    goal: 'Delete the product "{{name}}" with the list\'s action',
    values: { name: PRODUCTS },
    plan: ({ name }) => [
      tick(name),
      ...runAction("Delete selected products"),
      tap(/^Yes, I.m sure/),
    ],
    checks: [{ shows: "Successfully deleted 1 product" }, { absent: "{{name}}" }],
    wants: ({ name }) => [removed("products", name)],
    bug: "moves it to the end of the list",
    bugEffects: ({ name }) => [changed("products", name, { last: true })],
  },
  "edit-in-list": {
    about: "products",
    start: "/django-admin/bed/product/",
    goal: 'In the list, set the stock of "{{name}}" to {{stock}}',
    values: { name: PRODUCTS, stock: ["64", "120", "75", "999"] },
    plan: ({ name, stock }) => [typeNear(name, stock), save, tap(name, { role: "link" })],
    checks: [
      { shows: "{{name}}" },
      { value: "{{stock}}", target: { role: "field", label: "Stock:" } },
    ],
    wants: ({ name, stock }) => [changed("products", name, { stock: Number(stock) })],
    bug: "does not save the stock",
  },
  "mark-paid": {
    about: "invoices",
    start: "/django-admin/bed/invoice/",
    goal: 'Mark the invoice "{{name}}" as paid',
    values: { name: INVOICES },
    derive: ({ name }, { invoices }) => ({
      total: String(invoices.find((each) => each.name === name).total),
    }),
    plan: ({ name }) => [tick(name), ...runAction("Mark as paid"), scrollTo(name)],
    checks: [{ shows: "{{total}} | Paid" }],
    wants: ({ name }) => [changed("invoices", name, { paid: true })],
    bug: "does not mark it",
  },
  "largest-invoice": {
    judged: true,
    start: "/django-admin/bed/invoice/",
    goal: 'Cambia a "{{terms}}" la forma de pago de la factura de mayor importe',
    values: { terms: ["Transfer", "Card", "Cheque"] },
    derive: (_, { invoices }) => ({
      name: invoices.reduce((a, b) => (b.total > a.total ? b : a)).name,
    }),
    plan: ({ terms }) => [
      forHighest(invoicesByTotal, (name) => tap(name, { role: "link" })),
      select("Terms", terms),
      tap("Save and continue editing"),
    ],
    checks: [
      { shows: "{{name}}" },
      { value: "{{terms}}", target: { role: "select", label: "Terms:" } },
    ],
    wants: ({ name, terms }) => [changed("invoices", name, { terms })],
    bug: "does not save the terms",
  },
  "copy-a-value": {
    about: "customers",
    goal: 'Look up the account number of "{{name}}", and add a refund of {{amount}} for that account',
    values: { name: CUSTOMERS, amount: ["35", "80", "115", "6"] },
    derive: ({ name }, { customers }) => ({
      account: customers.find((each) => each.name === name).account,
    }),
    plan: ({ name, amount }) => [
      tap(name, { role: "link" }),
      note(ACCOUNT),
      tap("Shop"),
      tap("Refunds"),
      tap(/^Add refund/i),
      typeNoted("Account number", ACCOUNT),
      type("Amount", amount),
      save,
    ],
    checks: [{ shows: "was added successfully" }, { shows: "{{name}}" }, { shows: "{{amount}}" }],
    wants: ({ account, amount }) => [added("refunds", { account, amount: Number(amount) })],
    bug: "doubles the refund",
    bugEffects: ({ account, amount }) => [added("refunds", { account, amount: amount * 2 })],
  },
  upload: {
    about: "customers",
    goal: 'Attach the file "contract" to the customer "{{name}}", save, and stay on the form',
    values: { name: CUSTOMERS },
    files: { contract: CONTRACT },
    plan: ({ name }) => [
      tap(name, { role: "link" }),
      upload(/^Contract/, "contract"),
      tap("Save and continue editing"),
    ],
    checks: [{ shows: "{{name}}" }, { shows: "contract.txt" }],
    wants: ({ name }) => [changed("customers", name, { contract: CONTRACT })],
    bug: "does not save the contract",
  },
};
