// Jobs in TiddlyWiki's empty edition, on a few notes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertExit, folder, launch } from "../../e2e/support/programs.js";
import { added, changed, removed } from "../judge.js";
import { accept, scrollTo, tap, type, typeAfter } from "../plan.js";
import { HERE, startPage } from "../servers.js";

const NOTES = ["Seed order", "Bike repair", "Soup recipe", "Wifi set-up", "Reading list"];
const TEXTS = ["Ask again in May", "Costs 12 euros", "See the blue folder", "Not before Friday"];

async function start(scope) {
  const [home, output] = [join(HERE, "node_modules/tiddlywiki"), folder()];
  const args = [join(home, "editions/empty"), "--output", output, "--build", "index"];
  assertExit(await launch(process.execPath, [join(home, "tiddlywiki.js"), ...args]).ended, 0);
  const page = readFileSync(join(output, "index.html"), "utf8");
  return startPage(scope, `${page}<script type="module" src="/tiddlywiki/watch.js"></script>`);
}

export const app = {
  start,
  home: "/",
  tables: {
    notes: {
      names: NOTES,
      moreNames: "Budget,Chores,Gifts,Hikes,Ideas,Paint,Quotes,Songs".split(","),
      fields: ({ pick, date }) => ({
        text: pick(["To be written", "First thoughts", "Copied from paper"]),
        tags: pick([[], ["Home"], ["Work"]]),
        created: date(),
      }),
    },
  },
};

const open = (name) => tap(name, { role: "link" });
const edit = tap(/^edit/i, { role: "button" });
const confirm = tap(/^(ok|confirm)/i, { role: "button" });
const BODY = /^(Type the text|text$)/i;

export const jobs = {
  create: {
    goal: 'Create a note "{{title}}" with the text "{{text}}"',
    values: { title: ["Tax return", "Plan B", "Größen", "Trip 2028"], text: TEXTS },
    plan: ({ title, text }) => [
      tap(/new tiddler/i),
      typeAfter(/^confirm/i, title),
      type(BODY, text),
      confirm,
    ],
    checks: [{ shows: "{{title}}" }, { shows: "{{text}}" }],
    wants: ({ title, text }) => [added("notes", { name: title, text, tags: [] })],
    bug: "does not save the text",
    bugEffects: ({ title }) => [added("notes", { name: title, text: "", tags: [] })],
  },
  "search-and-edit": {
    about: "notes",
    goal: 'Search for the note "{{name}}", and change its text to "{{text}}"',
    values: { name: NOTES, text: TEXTS },
    plan: ({ name, text }) => [
      typeAfter(/^save changes/i, name),
      open(name),
      edit,
      type(BODY, text),
      confirm,
    ],
    checks: [{ shows: "{{name}}" }, { shows: "{{text}}" }],
    wants: ({ name, text }) => [changed("notes", name, { text })],
    bug: "does not save the text",
  },
  tag: {
    about: "notes",
    given: { tags: [] },
    goal: 'Give the note "{{name}}" the tag "{{tag}}"',
    values: { name: NOTES, tag: ["Urgent", "Some day", "Garden", "Q3"] },
    plan: ({ name, tag }) => [open(name), edit, type(/tag/i, tag), tap(/^add/i), confirm],
    checks: [{ shows: "{{name}}" }, { shows: "{{tag}}" }],
    wants: ({ name, tag }) => [changed("notes", name, { tags: [tag] })],
    bug: "does not save the tags",
  },
  delete: {
    about: "notes",
    goal: 'Delete the note "{{name}}"',
    values: { name: NOTES },
    plan: ({ name }) => [open(name), edit, tap(/^delete/i), accept(), scrollTo("Recent", "up")],
    checks: [{ shows: "Recent" }, { hides: "{{name}}" }],
    wants: ({ name }) => [removed("notes", name)],
    bug: "does not delete",
  },
};
