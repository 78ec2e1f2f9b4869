format: 2
goal: Search for the trip to "{{name}}", and set its note to "{{text}}"
parameters:
  name: Lisbon
  text: Ask for a late check-out
platform: web
app: '127.0.0.1'
steps:
- tool: type_text
  page: My trips
  target:
    role: field
    label: search text
  arguments:
    text: '{{name}}'
  purpose: Make the first move
  expected_outcome: The first move is made
  signs:
  - value: '{{name}}'
- tool: tap
  page: My trips
  target:
    role: button
    label: '{{name}}'
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - shows: '{{name}}'
  - changed: true
- tool: tap
  page: Trip
  target:
    role: button
    label: Edit note
    among: alone
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - page: 'Trip [dialog: Note]'
  - changed: true
- tool: type_text
  page: 'Trip [dialog: Note]'
  target:
    role: field
    label: Your note
    beside: sc ion alert
  arguments:
    text: '{{text}}'
  purpose: Make the fourth move
  expected_outcome: The fourth move is made
  signs:
  - value: '{{text}}'
- tool: tap
  page: 'Trip [dialog: Note]'
  target:
    role: button
    label: Save
    beside: sc ion alert
  purpose: Make the fifth move
  expected_outcome: The fifth move is made
  signs:
  - page: Trip
  - changed: true
