name: TiddlyWiki
app: "{{base}}/"
variables:
  base:
  name: Seed order
  text: Ask again in May
setup:
# The wiki builds its whole page in the browser.
- check: {shows: Reading list, timeout: 30}
cases:
- name: create
  steps:
  - tap: new tiddler
  - type_text: {target: {role: field, label: Draft of *}, text: Tax return}
  - scroll_to: Type the text for this tiddler
  - type_text: {target: Type the text for this tiddler, text: "{{text}}"}
  - run: confirm.yaml
  - check:
    - {count: 1, target: {role: heading, label: Tax return}}
    - shows: "{{text}}"

- name: search-and-edit
  steps:
  - type_text: {target: {role: field}, text: "{{name}}"}
  - tap: {role: link, label: "{{name}}", index: 0}
  - tap: Edit this tiddler
  - scroll_to: Type the text for this tiddler
  - type_text: {target: Type the text for this tiddler, text: "{{text}}"}
  - run: confirm.yaml
  - check:
    - {count: 1, target: {role: heading, label: "{{name}}"}}
    - shows: "{{text}}"

- name: tag
  variables: {tag: Urgent}
  steps:
  - do: Give the note "{{name}}" the tag "{{tag}}"
  - check:
    - {count: 1, target: {role: heading, label: "{{name}}"}}
    - shows: "{{tag}}"

- name: delete
  steps:
  - tap: {role: link, label: "{{name}}"}
  - tap: Edit this tiddler
  - tap: Delete this tiddler
  - answer_dialog: {accept: true}
  - check:
    - shows: Reading list
    - absent: "{{name}}"
