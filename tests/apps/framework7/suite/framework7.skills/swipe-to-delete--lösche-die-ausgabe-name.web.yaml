format: 2
goal: Lösche die Ausgabe "{{name}}"
parameters:
  name: Team lunch
platform: web
app: '127.0.0.1'
steps:
- tool: swipe
  page: Expenses
  target:
    role: link
    label: '{{name}}'
  arguments:
    direction: left
  purpose: Make the first move
  expected_outcome: The first move is made
- tool: tap
  page: Expenses
  target:
    role: link
    label: Delete
    beside: '{{name}}'
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - shows: Delete {{name}}?
  - changed: true
- tool: tap
  page: Expenses
  target:
    role: button
    label: OK
    within: Delete {{name}}?
    among: '462a1648'
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - hides: '{{name}}'
  - changed: true
