format: 2
goal: Cancel the trip to "{{name}}"
parameters:
  name: Lisbon
platform: web
app: '127.0.0.1'
steps:
- tool: swipe
  page: My trips
  target:
    role: button
    label: '{{name}}'
  arguments:
    direction: left
  purpose: Make the first move
  expected_outcome: The first move is made
- tool: tap
  page: My trips
  target:
    role: button
    label: Delete
    among: alone
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - page: 'My trips [dialog: Cancel the trip to {{name}}?]'
  - changed: true
- tool: tap
  page: 'My trips [dialog: Cancel the trip to {{name}}?]'
  target:
    role: button
    label: Cancel trip
    within: Cancel the trip to {{name}}?
    among: '651b7f25'
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - changed: true
