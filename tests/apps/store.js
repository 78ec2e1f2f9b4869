// Runs in the page: the records of an application that has no database, and its planted bug.
// Requests are synchronous, so the server has each change before the screen shows it.
function request(method, body) {
  const http = new XMLHttpRequest();
  http.open(method, "/test-bed/state", false);
  http.send(JSON.stringify(body));
  return JSON.parse(http.responseText);
}

const state = request("GET");
export const { tables } = state;

export function save() {
  request("POST", state);
}

export function add(table, record) {
  const id = Math.max(0, ...tables[table].map((each) => each.id)) + 1;
  tables[table].push({ id, ...record });
  save();
}

export function update(record, fields) {
  Object.assign(record, fields);
  save();
}

export function remove(table, record) {
  tables[table] = tables[table].filter((each) => each !== record);
  save();
}

/** Whether this is the planted bug. The code that it breaks asks. */
export function strikes(bug) {
  if (bug !== state.bug) return false;
  state.bugReached = true;
  save();
  return true;
}

const ENTITIES = { "&": "&amp;", "<": "&lt;", '"': "&quot;" };

/** A template tag that escapes each value. An array is taken as HTML that this tag has made. */
export function html(parts, ...values) {
  const asHtml = (value) =>
    Array.isArray(value) ? value.join("") : String(value).replace(/[&<"]/g, (c) => ENTITIES[c]);
  return String.raw({ raw: parts }, ...values.map(asHtml));
}

/** Starts a session if the password is right. Gives whether it was. */
export function signIn(name, password) {
  if (!tables.users.some((user) => user.name === name && user.password === password)) return false;
  add("sessions", { name: strikes("signs in to another account") ? "guest" : name });
  return true;
}

/** Saves a form's fields, but for the one that a planted bug loses. */
export function submit(record, fields) {
  const isKept = ([field, value]) =>
    value === record[field] || !strikes(`does not save the ${field}`);
  update(record, Object.fromEntries(Object.entries(fields).filter(isKept)));
}

/** Moves a record within a table whose order is its `position` field. */
export function reorder(table, from, to) {
  if (strikes("does not save the order")) return;
  const records = tables[table].toSorted((a, b) => a.position - b.position);
  records.splice(to, 0, ...records.splice(from, 1));
  for (const [position, record] of records.entries()) record.position = position;
  save();
}
