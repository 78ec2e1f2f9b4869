// A travel app made of Ionic's components, written as Ionic's manual shows them.
import { add, html, remove, reorder, signIn, strikes, submit, tables, update } from "../store.js";

const page = document.querySelector(".ion-page");
const $ = (selector) => page.querySelector(selector);
const [profile] = tables.profiles;

function show(title, content, { toolbar = "" } = {}) {
  document.title = title;
  page.innerHTML = html`
    <ion-header>
      <ion-toolbar><ion-title>${title}</ion-title></ion-toolbar>${[toolbar]}
    </ion-header>
    <ion-content>${[content]}</ion-content>
    <ion-tab-bar>
      <ion-tab-button id="trips"><ion-label>Trips</ion-label></ion-tab-button>
      <ion-tab-button id="check-in"><ion-label>Check-in</ion-label></ion-tab-button>
      <ion-tab-button id="packing"><ion-label>Packing</ion-label></ion-tab-button>
      <ion-tab-button id="profile"><ion-label>Profile</ion-label></ion-tab-button>
    </ion-tab-bar>`;
  for (const tab of page.querySelectorAll("ion-tab-button")) tab.onclick = () => SCREENS[tab.id]();
}

async function present(tag, properties) {
  const overlay = Object.assign(document.createElement(tag), properties);
  overlay.addEventListener("didDismiss", () => overlay.remove());
  document.querySelector("ion-app").append(overlay);
  await customElements.whenDefined(tag);
  await overlay.present();
}

const toast = (message) => present("ion-toast", { message, duration: 2000, position: "top" });
const fact = (name, value) => html`<ion-item><ion-label>${name}: ${value}</ion-label></ion-item>`;
const button = (id, text) => html`<ion-button id="${id}" expand="block">${text}</ion-button>`;

function showSignIn() {
  show(
    "Sign in",
    html`<ion-list>
      <ion-item><ion-input id="user" label="Username"></ion-input></ion-item>
      <ion-item><ion-input id="password" label="Password" type="password"></ion-input></ion-item>
    </ion-list>${[button("enter", "Continue")]}`,
  );
  $("#enter").onclick = () => {
    if (!signIn($("#user").value, $("#password").value)) return toast("Wrong password");
    show("Welcome", fact("Signed in as", tables.sessions[0].name));
  };
}

function confirmCancelling(trip) {
  const handler = () => {
    if (!strikes("does not delete")) remove("trips", trip);
    showTrips();
    toast("Trip cancelled");
  };
  present("ion-action-sheet", {
    header: `Cancel the trip to ${trip.name}?`,
    buttons: [
      { text: "Cancel trip", role: "destructive", handler },
      { text: "Keep", role: "cancel" },
    ],
  });
}

function listTrips(query) {
  const trips = tables.trips.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));
  $("ion-list").innerHTML = html`${trips.map(
    (trip) => html`<ion-item-sliding>
      <ion-item button>
        <ion-label><h2>${trip.name}</h2><p>${trip.date}</p></ion-label>
        <ion-note slot="end">${trip.cabin}</ion-note>
      </ion-item>
      <ion-item-options><ion-item-option color="danger">Delete</ion-item-option></ion-item-options>
    </ion-item-sliding>`,
  )}`;
  for (const [at, row] of page.querySelectorAll("ion-item-sliding").entries()) {
    row.querySelector("ion-item").onclick = () => showTrip(trips[at]);
    row.querySelector("ion-item-option").onclick = () => confirmCancelling(trips[at]);
  }
}

function showTrips() {
  show("My trips", html`${[button("new", "New trip")]}<ion-list></ion-list>`, {
    toolbar: '<ion-toolbar><ion-searchbar placeholder="Search"></ion-searchbar></ion-toolbar>',
  });
  listTrips("");
  $("ion-searchbar").addEventListener("ionInput", ({ detail }) => listTrips(detail.value));
  $("#new").onclick = showNewTrip;
}

function showTrip(trip) {
  const facts = [
    fact("Destination", trip.name),
    fact("Date", trip.date),
    fact("Cabin", trip.cabin),
    fact("Booking code", trip.code),
    fact("Note", trip.note || "none"),
    fact("Status", trip.checkedIn ? "Checked in" : "Booked"),
  ];
  show("Trip", html`<ion-list>${facts}</ion-list>${[button("edit", "Edit note")]}`);
  const handler = ({ note }) => {
    submit(trip, { note });
    showTrip(trip);
  };
  $("#edit").onclick = () =>
    present("ion-alert", {
      header: "Note",
      inputs: [{ name: "note", placeholder: "Your note", value: trip.note }],
      buttons: ["Cancel", { text: "Save", handler }],
    });
}

function showNewTrip() {
  const cabins = ["Economy", "Premium", "Business", "First"];
  show(
    "New trip",
    html`<ion-list>
      <ion-item><ion-input label="Destination"></ion-input></ion-item>
      <ion-item><ion-select label="Cabin" placeholder="Choose">
        ${cabins.map((cabin) => html`<ion-select-option>${cabin}</ion-select-option>`)}
      </ion-select></ion-item>
    </ion-list>
    <ion-datetime presentation="date" value="2028-03-10" min="2028-01-01" max="2028-12-31">
    </ion-datetime>${[button("book", "Book")]}`,
  );
  $("#book").onclick = () => {
    const cabin = strikes("books the cheapest cabin") ? "Economy" : $("ion-select").value;
    const date = $("ion-datetime").value.slice(0, 10);
    add("trips", { name: $("ion-input").value, cabin, date, code: "", note: "", checkedIn: false });
    showTrip(tables.trips.at(-1));
  };
}

function showCheckIn() {
  show(
    "Check-in",
    html`<ion-searchbar placeholder="Booking code"></ion-searchbar>${[button("go", "Check in now")]}`,
  );
  $("#go").onclick = () => {
    const trip = tables.trips.find(({ code }) => code === $("ion-searchbar").value);
    if (!trip) return toast("No such booking");
    if (!strikes("does not check in")) update(trip, { checkedIn: true });
    showTrip(trip);
  };
}

function showPacking() {
  const items = tables.items.toSorted((a, b) => a.position - b.position);
  show(
    "Packing list",
    html`${[fact("Pack first", items[0].name)]}<ion-list><ion-reorder-group disabled="false">
      ${items.map(
        ({ name, packed }) => html`<ion-item>
          <ion-checkbox label-placement="end" justify="start" ${packed ? "checked" : ""}>
            ${name}
          </ion-checkbox>
          <ion-reorder slot="end"></ion-reorder>
        </ion-item>`,
      )}
    </ion-reorder-group></ion-list>`,
  );
  for (const [at, box] of page.querySelectorAll("ion-checkbox").entries()) {
    box.addEventListener("ionChange", () => {
      submit(items[at], { packed: box.checked });
      box.checked = items[at].packed;
    });
  }
  $("ion-reorder-group").addEventListener("ionReorderEnd", ({ detail }) => {
    detail.complete();
    reorder("items", detail.from, detail.to);
    showPacking();
  });
}

function showProfile() {
  const facts = [
    fact("Seat", profile.seat),
    fact("Meal", profile.meal),
    fact("Bags", profile.bags),
    fact("Home airport", profile.airport),
    fact("Price alerts", profile.alerts ? "on" : "off"),
  ];
  show("Profile", html`<ion-list>${facts}</ion-list>${[button("edit", "Edit profile")]}`);
  $("#edit").onclick = showProfileForm;
}

function showProfileForm() {
  const each = (names, make) => names.split(" ").map(make);
  const seat = (name) =>
    html`<ion-segment-button value="${name}"><ion-label>${name}</ion-label></ion-segment-button>`;
  const meal = (name) => html`<ion-item><ion-radio value="${name}">${name}</ion-radio></ion-item>`;
  const airport = (name) =>
    html`<ion-picker-column-option value="${name}">${name}</ion-picker-column-option>`;
  show(
    "Edit profile",
    html`<ion-segment value="${profile.seat}">${each("Any Window Middle Aisle", seat)}</ion-segment>
    <ion-list>
      <ion-item><ion-toggle ${profile.alerts ? "checked" : ""}>Price alerts</ion-toggle></ion-item>
      <ion-item><ion-range label="Bags" max="10" value="${profile.bags}" snaps pin></ion-range></ion-item>
      <ion-radio-group value="${profile.meal}">
        ${each("Standard Vegan Halal Kosher", meal)}
      </ion-radio-group>
    </ion-list>
    <ion-picker><ion-picker-column aria-label="Home airport" value="${profile.airport}">
      ${each("Athens Basel Cork Dublin Faro Geneva Hamburg Izmir Krakow Lyon Malta Nice", airport)}
    </ion-picker-column></ion-picker>${[button("save", "Save")]}`,
  );
  $("#save").onclick = () => {
    submit(profile, {
      seat: $("ion-segment").value,
      alerts: $("ion-toggle").checked,
      bags: Number($("ion-range").value),
      meal: $("ion-radio-group").value,
      airport: $("ion-picker-column").value,
    });
    showProfile();
  };
}

const SCREENS = {
  "sign-in": showSignIn,
  trips: showTrips,
  "check-in": showCheckIn,
  packing: showPacking,
  profile: showProfile,
};
SCREENS[new URLSearchParams(location.search).get("screen") ?? "trips"]();
