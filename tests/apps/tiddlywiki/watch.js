// Runs in TiddlyWiki's page: gives it the run's notes, plants the bug, and reports each change.
import { save, strikes, tables } from "../store.js";

const { wiki, hooks, Tiddler } = $tw;
const dealt = new Map(tables.notes.map((note) => [note.name, note]));

for (const { name, text, tags, created } of dealt.values()) {
  const date = created.replaceAll("-", "");
  wiki.addTiddler({ title: name, text, tags, created: date, modified: date });
}
wiki.addTiddler({ title: "$:/StoryList", list: [] });
wiki.setText("$:/state/tab/sidebar--595412856", "text", null, "$:/core/ui/SideBar/Recent");

wiki.addEventListener("change", () => {
  tables.notes = wiki.filterTiddlers("[!is[system]!has[draft.of]]").map((name) => {
    const { text, tags = [] } = wiki.getTiddler(name).fields;
    return { id: name, ...dealt.get(name), name, text, tags };
  });
  save();
});

hooks.addHook("th-saving-tiddler", (note) => {
  const old = dealt.get(note.fields.title);
  if (strikes("does not save the text")) return new Tiddler(note, { text: old?.text ?? "" });
  if (strikes("does not save the tags")) return new Tiddler(note, { tags: old?.tags ?? [] });
  return note;
});

const { deleteTiddler } = wiki;
wiki.deleteTiddler = (title) => {
  if (!dealt.has(title) || !strikes("does not delete")) deleteTiddler.call(wiki, title);
};
