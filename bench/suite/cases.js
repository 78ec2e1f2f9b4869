// The cases that every contender runs. A step names its element twice: by role and name, for
// Whytap and Playwright, and by a CSS selector, for the bare script.
import { PASSWORD } from "../../tests/apps/deal.js";

const type = (name, css, text) => ({ action: "type", name, css, text });
const tap = (role, name, css) => ({ action: "tap", role, name, css });
const select = (name, css, text) => ({ action: "select", name, css, text });
const shows = (text) => ({ action: "shows", text });

export const orderCases = ["Ana", "Bruno", "Chen", "Dagny", "Emeka", "Femi"].map((customer) => ({
  name: `Order for ${customer}`,
  path: "/",
  steps: [
    type("Name", "[name=customer]", customer),
    type("City", "[name=city]", "Leeds"),
    tap("checkbox", "Gift wrap", "[name=gift]"),
    tap("button", "Continue", "[type=submit]"),
    tap("button", "Confirm", "#confirm"),
    shows(`Ordered for ${customer}`),
  ],
}));

const signIn = [
  type("Username:", "#id_username", "ana"),
  type("Password:", "#id_password", PASSWORD),
  tap("button", "Log in", "[type=submit]"),
];
const save = tap("button", "Save", "[name=_save]");
const openRecord = (name, id) => tap("link", name, `#result_list a[href*="/${id}/change/"]`);
const inAdmin = (name, table, steps) => ({
  name,
  path: `/django-admin/bed/${table}/`,
  steps: [...signIn, ...steps],
});

export const djangoCases = [
  inAdmin("Sign in", "customer", [shows("Select customer to change")]),
  inAdmin("Add an invoice", "invoice/add", [
    type("Subject:", "#id_name", "Loft ladder"),
    select("Terms:", "#id_terms", "Card"),
    type("Due:", "#id_due", "2028-03-15"),
    type("Hours:", "#id_hours", "7"),
    save,
    shows("was added successfully"),
  ]),
  inAdmin("Edit a customer", "customer", [
    openRecord("Cove Hotel", 12),
    type("City:", "#id_city", "Utrecht"),
    save,
    shows("was changed successfully"),
  ]),
  inAdmin("Delete a customer", "customer", [
    openRecord("Fox Farm", 15),
    tap("link", "Delete", ".deletelink"),
    tap("button", "Yes, I’m sure", "#content [type=submit]"),
    shows("was deleted successfully"),
  ]),
  inAdmin("Change a product's stock", "product", [
    openRecord("Oat bar", 11),
    type("Stock:", "#id_stock", "64"),
    save,
    shows("was changed successfully"),
  ]),
  inAdmin("Change an invoice's terms", "invoice", [
    openRecord("New sign", 11),
    select("Terms:", "#id_terms", "Cheque"),
    save,
    shows("was changed successfully"),
  ]),
];
