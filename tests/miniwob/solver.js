// A scripted solver for MiniWoB++. It stands in for the model, so it sees only the prompt.
import { act, finish, tap, type } from "../e2e/support/model.js";
import { outlinesIn, pictureOf, shapesIn, sidesOf } from "./picture.js";

const quoted = (goal) => [...goal.matchAll(/"([^"]*)"/g)].map((match) => match[1]);
const literally = (text) => text.replace(/[^\w\s]/g, "\\$&");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** The tasks that cannot be done from the list alone. */
export const PICTURE_TASKS = ["circle-center", "count-sides", "drag-shapes-2"];

/** A call of a tool that not every request offers. */
function offered(view, tool, args) {
  if (!view.tools[tool]) throw new Error(`${tool} is not offered`);
  return act(tool, args);
}

/** Says, where the tool can, that the choice rests on what the screen happened to show. */
const judged = (view, call) =>
  view.tools[call.tool]?.properties.judged
    ? { ...call, args: { ...call.args, judged: true } }
    : call;

/** Gives `[element, view]`, after scrolling the list down until `look` finds something. */
function* scrollTo(view, look) {
  while (!look(view)) {
    const before = view.screen;
    view = yield act("scroll", { direction: "down", element: view.find("list").id });
    if (view.screen === before) throw new Error("the list has ended");
  }
  return [look(view), view];
}

/** Each takes the first view, yields actions, and is given the view that follows each. */
export const SOLVERS = {
  *"click-button"(view) {
    yield tap(view.find("button", quoted(view.goal)[0]));
  },
  *"click-link"(view) {
    yield tap(view.find("link", quoted(view.goal)[0]));
  },
  *"click-checkboxes"(view) {
    const [, names] = /Select (.*) and click Submit/.exec(view.goal);
    for (const name of names === "nothing" ? [] : names.split(", ")) {
      yield tap(view.find("checkbox", name));
    }
    yield tap(view.find("button", "Submit"));
  },
  *"click-option"(view) {
    yield tap(view.find("radio", /Select (.*) and click Submit/.exec(view.goal)[1]));
    yield tap(view.find("button", "Submit"));
  },
  *"click-dialog"(view) {
    yield tap(view.find("button", /close/i));
  },
  *"click-tab-2"(view) {
    const [word] = quoted(view.goal);
    for (const { label } of view.all(/tab|link/, /^Tab #/)) {
      if (view.all("link", word).length === 0) view = yield tap(view.find(null, label));
    }
    yield tap(view.find("link", word));
  },
  *"click-collapsible"(view) {
    view = yield tap(view.find(null, /^Section/));
    yield tap(view.find(null, "Submit"));
  },
  *"choose-list"(view) {
    const [, option] = /Select (.*) from the list/.exec(view.goal);
    view = yield act("select_option", { element: view.find("select").id, option });
    yield tap(view.find("button", "Submit"));
  },
  *"enter-text"(view) {
    view = yield type(view.find("field"), quoted(view.goal)[0]);
    yield tap(view.find("button", "Submit"));
  },
  *"enter-password"(view) {
    for (const index of [0, 1]) view = yield type(view.all("field")[index], quoted(view.goal)[0]);
    yield tap(view.find("button", "Submit"));
  },
  *"login-user"(view) {
    for (const index of [0, 1])
      view = yield type(view.all("field")[index], quoted(view.goal)[index]);
    yield tap(view.find("button", "Login"));
  },
  *"read-table"(view) {
    const [, key] = /Enter the value of (.*) into/.exec(view.goal);
    const row = view.find("row", new RegExp(`^${literally(key)} \\| `));
    view = yield type(view.find("field"), row.label.split(" | ")[1]);
    yield tap(view.find("button", "Submit"));
  },
  *"use-autocomplete"(view) {
    const [start, end = ""] = quoted(view.goal);
    const wanted = new RegExp(`^${literally(start)}.*(?<=${literally(end)})$`);
    const matches = () => view.all(/^(?!field|text)/, wanted);
    view = yield type(view.find("field"), start);
    if (matches().length === 0) view = yield act("wait");
    view = yield tap(matches()[0]);
    yield tap(view.find("button", "Submit"));
  },
  *"search-engine"(view) {
    const place = Number(/the (\d+)\w\w search result/.exec(view.goal)[1]) - 1;
    view = yield type(view.find("field"), quoted(view.goal)[0]);
    view = yield tap(view.find("button", "Search"));
    if (place >= 3) view = yield tap(view.find("link", String(Math.floor(place / 3) + 1)));
    yield tap(view.all("link", /[a-z]/i)[place % 3]);
  },
  *"email-inbox-delete"(view) {
    const sender = new RegExp(`^${/email by (.*) and click/.exec(view.goal)[1]}\\b`);
    const trash = () => {
      const [row] = view.all("row", sender);
      const nextRow = view.all("row").find(({ id }) => id > row?.id)?.id ?? Infinity;
      return view.all(null, "trash").find(({ id }) => id > row?.id && id < nextRow);
    };
    while (!trash())
      view = yield act("scroll", { direction: "down", element: view.find("list").id });
    yield tap(trash());
  },
  *"choose-date"(view) {
    const [month, day] = /(\d+)\/(\d+)/.exec(view.goal).slice(1).map(Number);
    const shown = () =>
      MONTHS.findIndex((name) => new RegExp(`"${name}\\w*\\s2016`).test(view.screen)) + 1;
    if (!shown()) view = yield tap(view.find(/field|button/));
    while (shown() !== month)
      view = yield tap(view.find(/link|button/, shown() > month ? /prev/i : /next/i));
    view = yield tap(view.find(/link|button/, String(day)));
    yield tap(view.find("button", "Submit"));
  },
  *"use-slider"(view) {
    const [, value] = /Select (\S+) with/.exec(view.goal);
    const handle = view.all("slider")[0] ?? view.find("button", /^(?!Submit)/);
    if (handle.role === "slider" && view.tools.set_value) {
      view = yield act("set_value", { element: handle.id, value });
    } else {
      const shown = () => Number(view.find("text", /^-?\d+$/).label);
      view = yield tap(handle);
      while (shown() !== Number(value))
        view = yield act("press_key", { key: shown() < value ? "right" : "left" });
    }
    yield tap(view.find("button", "Submit"));
  },
  *"multi-layouts"(view) {
    const [, genre, director, year] = /for (.*) movies directed by (.*) from year (\d+)/.exec(
      view.goal,
    );
    view = yield type(view.find("field", /genre/i), genre);
    view = yield type(view.find("field", /director/i), director);
    view = yield type(view.find("field", /year|date/i), year);
    yield tap(view.find(/button|link/, /^(Submit|Search|Go!)$/));
  },
  *"social-media"(view) {
    const [, user, action] = /the user (\S+), click on the "(.*)" button/.exec(view.goal);
    const isInMenu = !["Reply", "Retweet", "Like"].includes(action);
    const byAuthor = new RegExp(`^(?!For the user).*${literally(user)}(?![a-z.])`);
    const iconOf = (each) => {
      const [post] = each.all(/text|row/, byAuthor);
      const icons = each.all(null, new RegExp(`^${isInMenu ? "more" : action}$`, "i"));
      return icons.find(({ id }) => id > post?.id);
    };
    const menuItem = (each) => isInMenu && each.all(null, new RegExp(`^${action}`))[0];
    const hasMenu = (each) =>
      each.all(null, /^(Share via|Copy link|Embed|Mute|Block|Report)/).length > 0;
    // An icon has no size while its picture for hovering loads, so a first tap can miss it.
    for (let tries = 0; tries < 3 && view.all(null, "START").length === 0; tries++) {
      const [target] = yield* scrollTo(view, hasMenu(view) ? menuItem : iconOf);
      view = yield tap(target);
    }
  },
  *terminal(view) {
    const [, extension] = /extension (\.\S+)/.exec(view.goal) ?? [];
    const run = (command) => type(view.find("field"), command, { submit: true });
    const files = () => /[" ]ls".*\n\d+ text "(?!user\$)(.*)"/.exec(view.screen)?.[1].split(" ");
    if (!files()) view = yield run("ls");
    if (!files()) throw new Error("ls has not run");
    const file = files().find((name) =>
      extension ? name.endsWith(extension) : !name.includes("."),
    );
    yield judged(view, run(`rm ${file}`));
  },
  *"email-inbox-reply"(view) {
    const sender = new RegExp(`^${/email by (.*) and reply/.exec(view.goal)[1]}\\b`);
    if (view.all(null, /^(Reply|send)/i).length === 0) {
      const [row] = yield* scrollTo(view, (each) => each.all("row", sender)[0]);
      view = yield tap(row);
    }
    if (view.all(null, /^send/i).length === 0) view = yield tap(view.find(null, /^Reply$/i));
    view = yield type(view.find("field"), quoted(view.goal)[0]);
    yield tap(view.find(null, /^send/i));
  },
  *"click-pie"(view) {
    const [item] = quoted(view.goal);
    if (view.all(null, "+").length > 0) view = yield tap(view.find(null, "+"));
    yield tap(view.find(null, item));
  },
  *"circle-center"(view) {
    const [{ x, y }] = outlinesIn(view.picture);
    view = yield judged(view, offered(view, "tap_point", { x, y }));
    yield tap(view.find("button", "Submit"));
  },
  *"count-sides"(view) {
    yield judged(view, tap(view.find("button", String(sidesOf(outlinesIn(view.picture)[0])))));
  },
  *"drag-shapes-2"(view) {
    const [, wanted] = /Drag all (\w+)/.exec(view.goal);
    const [left, right] = outlinesIn(view.picture);
    const isLoose = ({ y }) => y > left.y + left.height / 2;
    for (const { x, y, kind, colour } of shapesIn(view.picture).filter(isLoose)) {
      const box = [kind, colour].includes(wanted) ? left : right;
      view = yield judged(view, offered(view, "drag_point", { x, y, to_x: box.x, to_y: box.y }));
    }
    yield tap(view.find("button", "Submit"));
  },
};

/** A script for the scripted model. It gives up where the solver cannot find its way. */
export function solve(task) {
  let solver;
  return async (prompt) => {
    const view = { ...prompt, picture: await pictureOf(prompt) };
    try {
      solver ??= SOLVERS[task](view);
      return solver.next(view).value ?? finish();
    } catch (fault) {
      return finish({ success: false, summary: fault.message });
    }
  };
}
