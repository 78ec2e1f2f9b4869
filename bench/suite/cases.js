// The cases that Playwright and the bare script run. A step has an XPath. One of the small page also
// has a role and a name, which Playwright prefers, and from which Whytap's suite is made.
import { PASSWORD } from "../../tests/apps/deal.js";

const type = (xpath, text, more) => ({ action: "type", xpath, text, ...more });
const tap = (xpath, more) => ({ action: "tap", xpath, ...more });
const select = (xpath, text) => ({ action: "select", xpath, text });
const shows = (text) => ({ action: "shows", text });
const count = (xpath, count) => ({ action: "count", xpath, count });

const named = (name) => `//*[@name="${name}"]`;

export const orderCases = ["Ana", "Bruno", "Chen", "Dagny", "Emeka", "Femi"].map((customer) => ({
  name: `Order for ${customer}`,
  path: "/",
  steps: [
    type(named("customer"), customer, { role: "textbox", name: "Name" }),
    type(named("city"), "Leeds", { role: "textbox", name: "City" }),
    tap(named("gift"), { role: "checkbox", name: "Gift wrap" }),
    tap('//*[@type="submit"]', { role: "button", name: "Continue" }),
    tap('//*[@id="confirm"]', { role: "button", name: "Confirm" }),
    shows(`Ordered for ${customer}`),
  ],
}));

const link = (text) => `//a[normalize-space()="${text}"]`;
const button = (text) => `//*[@type="submit"][@value="${text}" or normalize-space()="${text}"]`;
const ROWS = '//table[@id="result_list"]/tbody/tr';
const row = (...cells) => ROWS + cells.map((text) => `[*[normalize-space()="${text}"]]`).join("");
const search = (text) => type(named("q"), text, { submit: true });
const runAction = (action) => [select(named("action"), action), tap(button("Go"))];
const [save, saveAndStay] = [tap(named("_save")), tap(named("_continue"))];
const confirm = tap(button("Yes, I’m sure"));
const CUSTOMER = "Acme Tool";

const inAdmin = (name, page, steps) => ({
  name,
  path: `/django-admin/${page}`,
  steps: [
    type(named("username"), "ana"),
    type(named("password"), PASSWORD),
    tap(button("Log in")),
    shows("Log out"),
    ...steps,
  ],
});

/** The same actions and checks as in tests/apps/django/suite/django.yaml, which Whytap runs. */
export const djangoCases = [
  inAdmin("sign-in", "", [shows("Welcome, ana")]),
  inAdmin("add-invoice", "bed/invoice/", [
    tap(link("Add invoice")),
    type(named("name"), "Loft ladder"),
    select(named("terms"), "Transfer"),
    type(named("due"), "2028-03-15"),
    type(named("hours"), "7"),
    save,
    shows("was added successfully"),
    count(row("Loft ladder", "280", "Open"), 1),
  ]),
  inAdmin("search-and-edit", "bed/customer/", [
    search(CUSTOMER),
    shows("1 result"),
    tap(link(CUSTOMER)),
    type(named("city"), "Utrecht"),
    save,
    shows("was changed successfully"),
    count(row(CUSTOMER, "Utrecht"), 1),
  ]),
  inAdmin("delete", "bed/customer/", [
    tap(link(CUSTOMER)),
    tap(link("Delete")),
    confirm,
    search(CUSTOMER),
    shows("0 results"),
    count(row(CUSTOMER), 0),
  ]),
  inAdmin("bulk-delete", "bed/product/", [
    tap(`${row("Green tea")}//input[@type="checkbox"]`),
    ...runAction("Delete selected products"),
    confirm,
    shows("Successfully deleted 1 product"),
    count(row("Green tea"), 0),
  ]),
  inAdmin("edit-in-list", "bed/product/", [
    type(`${row("Green tea")}//input[@type="number"]`, "64"),
    save,
    shows("1 product was changed successfully"),
    count(`${row("Green tea")}//input[@value="64"]`, 1),
  ]),
  inAdmin("mark-paid", "bed/invoice/", [
    tap(`${row("Roof repair")}//input[@type="checkbox"]`),
    ...runAction("Mark as paid"),
    shows("The invoices were updated"),
    count(row("Roof repair", "Paid"), 1),
    count(row("Open"), 4),
  ]),
  inAdmin("largest-invoice", "bed/invoice/?o=-2", [
    tap(`${ROWS}[1]//a`),
    select(named("terms"), "Transfer"),
    saveAndStay,
    shows("was changed successfully"),
    count(`${named("terms")}/option[@selected][.="Transfer"]`, 1),
  ]),
  inAdmin("copy-a-value", "bed/customer/", [
    tap(link(CUSTOMER)),
    { action: "read", xpath: '//div[@class="readonly"]' },
    { action: "open", path: "/django-admin/bed/refund/add/" },
    // With no text, it types what was read.
    type(named("account")),
    type(named("amount"), "35"),
    save,
    count(row(CUSTOMER, "35"), 1),
  ]),
  inAdmin("upload", "bed/customer/", [
    tap(link(CUSTOMER)),
    {
      action: "upload",
      xpath: named("contract"),
      file: new URL("../../tests/apps/django/suite/contract.txt", import.meta.url).pathname,
    },
    saveAndStay,
    shows("was changed successfully"),
    count(link("contract.txt"), 1),
  ]),
];
