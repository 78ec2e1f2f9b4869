// An expenses app made of Framework7's components, written as Framework7's manual shows them.
import { add, html, remove, reorder, signIn, strikes, submit, tables } from "../store.js";

const app = new Framework7({ el: "#app", theme: "md" });
const [settings] = tables.settings;
let pagesShown = 0;
let nextPage;
const { router } = app.views.create(".view-main", {
  loadInitialPage: false,
  routes: [
    {
      path: "/:number",
      async: ({ resolve }) => resolve({ content: nextPage.content }),
      on: { pageInit: (_, { el }) => nextPage.setUp((selector) => el.querySelector(selector)) },
    },
  ],
});

/** `setUp` is given a function that finds an element of the new page. */
function show(title, body, setUp = () => {}) {
  const content = html`<div class="page">
    <div class="navbar">
      <div class="navbar-bg"></div>
      <div class="navbar-inner"><div class="title">${title}</div></div>
    </div>
    <div class="page-content">${[body]}</div>
  </div>`;
  document.title = title;
  nextPage = { content, setUp };
  router.navigate(`/${++pagesShown}`, { animate: pagesShown > 1 });
}

const list = (rows, kind = "") =>
  html`<div class="list list-strong list-dividers ${kind}"><ul>${rows}</ul></div>`;
const line = (title, after) => html`<div class="item-inner">
  <div class="item-title">${title}</div><div class="item-after">${after}</div>
</div>`;
const fact = (name, value) =>
  html`<li class="item-content">${[line(`${name}: ${value}`, "")]}</li>`;
const button = (id, text) =>
  html`<div class="block"><a href="#" class="button button-fill ${id}">${text}</a></div>`;
const captioned = (label, control) => html`<li class="item-content item-input">
  <div class="item-inner">
    <div class="item-title item-label">${label}</div><div class="item-input-wrap">${[control]}</div>
  </div>
</li>`;
const input = (name, label, { type = "text", value = "" } = {}) =>
  captioned(label, html`<input name="${name}" type="${type}" value="${value}">`);

function showSignIn() {
  const fields = [input("user", "Username"), input("password", "Password", { type: "password" })];
  show("Sign in", list(fields) + button("enter", "Continue"), ($) => {
    $(".enter").onclick = () => {
      if (!signIn($("[name=user]").value, $("[name=password]").value))
        return app.dialog.alert("Wrong password", "Expenses");
      show("Welcome", list([fact("Signed in as", tables.sessions[0].name)]));
    };
  });
}

function showExpenses() {
  const row = ({ id, name, amount }) => html`<li class="swipeout" data-id="${id}">
    <div class="swipeout-content">
      <a href="#" class="item-link item-content">${[line(name, `€${amount}`)]}</a>
    </div>
    <div class="swipeout-actions-right"><a href="#" class="color-red delete">Delete</a></div>
  </li>`;
  const searchbar = html`<form class="searchbar"><div class="searchbar-inner">
    <div class="searchbar-input-wrap">
      <input type="search" placeholder="Search"><i class="searchbar-icon"></i>
    </div>
  </div></form>`;
  const rows = list(tables.expenses.map(row), "expenses");
  const count = html`<div class="block-title">${tables.expenses.length} expenses</div>`;
  show("Expenses", searchbar + button("new", "New expense") + count + rows, ($) => {
    const [el, searchContainer] = [$(".searchbar"), $(".expenses")];
    app.searchbar.create({ el, searchContainer, searchIn: ".item-title", backdrop: false });
    $(".new").onclick = showNewExpense;
    for (const expense of tables.expenses) {
      $(`[data-id="${expense.id}"] .item-link`).onclick = () => showExpense(expense);
      $(`[data-id="${expense.id}"] .delete`).onclick = () => confirmDeleting(expense);
    }
  });
}

function confirmDeleting(expense) {
  app.dialog.confirm(html`Delete ${expense.name}?`, "Expenses", () => {
    if (!strikes("does not delete")) remove("expenses", expense);
    showExpenses();
  });
}

function showExpense(expense) {
  const facts = [
    fact("Name", expense.name),
    fact("Amount", `€${expense.amount}`),
    fact("Date", expense.date),
    fact("Category", expense.category),
    fact("Remark", expense.remark || "none"),
  ];
  const buttons = button("amount", "Change amount") + button("remark", "Write a remark");
  show("Expense", list(facts) + buttons, ($) => {
    $(".remark").onclick = () => showRemarkEditor(expense);
    $(".amount").onclick = () =>
      app.dialog.prompt("New amount", "Expenses", (amount) => {
        submit(expense, { amount: Number(amount) });
        showExpense(expense);
      });
  });
}

function showRemarkEditor(expense) {
  const editor =
    '<div class="text-editor"><div class="text-editor-content" contenteditable></div></div>';
  show("Remark", editor + button("save", "Save"), ($) => {
    const buttons = [["bold", "italic"], ["unorderedList"]];
    app.textEditor.create({ el: $(".text-editor"), buttons });
    $(".save").onclick = () => {
      submit(expense, { remark: $(".text-editor-content").textContent.trim() });
      showExpense(expense);
    };
  });
}

function showNewExpense() {
  const categories = ["Other", "Travel", "Meals", "Hardware", "Training"];
  const smartSelect = html`<li>
    <a href="#" class="item-link smart-select smart-select-init" data-open-in="popover"
      data-close-on-select="true">
      <select name="category">${categories.map((name) => html`<option>${name}</option>`)}</select>
      <div class="item-content">${[line("Category", "")]}</div>
    </a>
  </li>`;
  const fields = [
    input("name", "Name"),
    input("amount", "Amount", { type: "number" }),
    smartSelect,
    input("date", "Date"),
  ];
  show("New expense", list(fields) + button("save", "Save"), ($) => {
    app.calendar.create({
      inputEl: $("[name=date]"),
      value: [new Date(2028, 2, 10)],
      dateFormat: "yyyy-mm-dd",
      closeOnSelect: true,
    });
    $(".save").onclick = () => {
      const [name, amount, category, date] = ["name", "amount", "category", "date"].map(
        (field) => $(`[name=${field}]`).value,
      );
      const fee = strikes("adds one to the amount") ? 1 : 0;
      add("expenses", { name, amount: Number(amount) + fee, category, date, remark: "" });
      showExpense(tables.expenses.at(-1));
    };
  });
}

function showSettings() {
  const facts = [
    fact("Daily limit", settings.limit),
    fact("Approvers", settings.approvers),
    fact("Currency", settings.currency),
    fact("Office", settings.office),
  ];
  show("Settings", list(facts) + button("edit", "Edit settings"), ($) => {
    $(".edit").onclick = showSettingsForm;
  });
}

function showSettingsForm() {
  const currencies = "Baht Dinar Dollar Euro Franc Krona Lira Peso Pound Rand Rupee Yen".split(" ");
  const offices = ["Berlin", "Bern", "Bergen", "Madrid", "Malmö", "Manila", "Porto", "Portland"];
  const fields = [
    input("office", "Office", { value: settings.office }),
    captioned("Daily limit", '<div class="range-slider"></div>'),
    captioned(
      "Approvers",
      html`<div class="stepper stepper-fill">
        <div class="stepper-button-minus"></div>
        <div class="stepper-input-wrap"><input type="text" value="${settings.approvers}" readonly></div>
        <div class="stepper-button-plus"></div>
      </div>`,
    ),
    input("currency", "Currency"),
  ];
  show("Edit settings", list(fields) + button("save", "Save"), ($) => {
    const { limit, approvers, currency } = settings;
    const range = app.range.create({
      el: $(".range-slider"),
      max: 100,
      step: 5,
      value: limit,
      label: true,
    });
    const stepper = app.stepper.create({ el: $(".stepper"), max: 9, value: approvers });
    const cols = [{ values: currencies, textAlign: "center" }];
    app.picker.create({ inputEl: $("[name=currency]"), value: [currency], cols });
    app.autocomplete.create({
      inputEl: $("[name=office]"),
      openIn: "dropdown",
      source: (query, render) => render(offices.filter((name) => query && name.startsWith(query))),
    });
    $(".save").onclick = () => {
      submit(settings, {
        limit: range.getValue(),
        approvers: stepper.getValue(),
        currency: $("[name=currency]").value,
        office: $("[name=office]").value,
      });
      showSettings();
    };
  });
}

function showCards() {
  const cards = tables.cards.toSorted((a, b) => a.position - b.position);
  const row = ({ name }) =>
    html`<li><div class="item-content">${[line(name, "")]}</div><div class="sortable-handler"></div></li>`;
  const first = list([fact("Charged first", cards[0].name)]);
  show("Cards", first + list(cards.map(row), "sortable sortable-enabled"), ($) => {
    $(".sortable").addEventListener("sortable:sort", ({ detail }) => {
      reorder("cards", detail.from, detail.to);
      showCards();
    });
  });
}

const SCREENS = {
  "sign-in": showSignIn,
  expenses: showExpenses,
  settings: showSettings,
  cards: showCards,
};
SCREENS[new URLSearchParams(location.search).get("screen") ?? "expenses"]();
