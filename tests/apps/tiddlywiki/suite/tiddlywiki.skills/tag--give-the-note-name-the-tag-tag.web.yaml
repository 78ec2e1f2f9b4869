format: 1
goal: Give the note "{{name}}" the tag "{{tag}}"
parameters:
  name: Seed order
  tag: Urgent
platform: web
app: '127.0.0.1'
steps:
- tool: tap
  page: My TiddlyWiki — a non-linear personal web notebook
  target:
    role: link
    label: '{{name}}'
  purpose: Make the first move
  expected_outcome: The first move is made
  signs:
  - changed: true
- tool: tap
  page: My TiddlyWiki — a non-linear personal web notebook
  target:
    role: button
    label: Edit this tiddler
    beside: '{{name}}'
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - shows: Draft of '{{name}}'
  - changed: true
- tool: type_text
  page: My TiddlyWiki — a non-linear personal web notebook
  target:
    role: field
    label: tag name
  arguments:
    text: '{{tag}}'
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - value: '{{tag}}'
- tool: tap
  page: My TiddlyWiki — a non-linear personal web notebook
  target:
    role: button
    label: add
    beside: Draft of '{{name}}'
  purpose: Make the fourth move
  expected_outcome: The fourth move is made
  signs:
  - shows: '{{tag}}'
  - value: ''
    target:
      role: field
      label: tag name
  - changed: true
- tool: tap
  page: My TiddlyWiki — a non-linear personal web notebook
  target:
    role: button
    label: Confirm changes to this tiddler
    beside: Draft of '{{name}}'
  purpose: Make the fifth move
  expected_outcome: The fifth move is made
  signs:
  - changed: true
