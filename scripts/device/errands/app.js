// A small todo app for a phone, on Framework7. It keeps nothing: each visit starts from this state.
const state = {
  todos: [
    { title: "Water the plants", done: false },
    { title: "Call the bank", done: true },
    { title: "Post the parcel", done: false },
  ],
  settings: { name: "", dark: false, sorted: false },
};

function todoRow(todo) {
  const row = document.querySelector("#todo-row").content.cloneNode(true);
  row.querySelector(".item-title").textContent = todo.title;
  const box = row.querySelector("input");
  box.checked = todo.done;
  box.addEventListener("change", () => {
    todo.done = box.checked;
    showCount();
  });
  return row;
}

function showCount() {
  const { name } = state.settings;
  const left = state.todos.filter((todo) => !todo.done).length;
  document.querySelector(".block-title").textContent = `${left} left${name && ` for ${name}`}`;
}

function showTodos() {
  const todos = [...state.todos];
  if (state.settings.sorted) todos.sort((a, b) => a.title.localeCompare(b.title));
  document.querySelector(".todos").replaceChildren(...todos.map(todoRow));
  showCount();
}

function addTodo(event) {
  event.preventDefault();
  const title = event.target.elements.title.value.trim();
  if (!title) return;
  state.todos.push({ title, done: false });
  event.target.reset();
  showTodos();
}

function clearCompleted() {
  app.dialog.confirm("Delete the completed todos?", () => {
    state.todos = state.todos.filter((todo) => !todo.done);
    showTodos();
  });
}

function openTodos(_event, page) {
  page.el.querySelector("form").addEventListener("submit", addTodo);
  page.el.querySelector(".clear").addEventListener("click", clearCompleted);
  showTodos();
}

function openSettings(_event, page) {
  const form = page.el.querySelector("form");
  const { name, dark, sorted } = form.elements;
  name.value = state.settings.name;
  dark.checked = state.settings.dark;
  sorted.checked = state.settings.sorted;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    state.settings = { name: name.value.trim(), dark: dark.checked, sorted: sorted.checked };
    app.setDarkMode(state.settings.dark);
    showTodos();
  });
}

const route = (path, template, pageInit) => ({
  path,
  content: document.querySelector(template).innerHTML,
  on: { pageInit },
});

const app = new Framework7({
  el: "#app",
  name: "Errands",
  theme: "md",
  routes: [
    route("/", "#todos-page", openTodos),
    route("/settings/", "#settings-page", openSettings),
  ],
});
app.views.create(".view-main", { url: "/" });
