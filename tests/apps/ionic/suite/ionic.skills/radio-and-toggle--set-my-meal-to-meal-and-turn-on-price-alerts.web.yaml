format: 2
goal: Set my meal to "{{meal}}", and turn on price alerts
parameters:
  meal: Vegan
platform: web
app: '127.0.0.1'
steps:
- tool: tap
  page: Profile
  target:
    role: button
    label: Edit profile
    among: alone
  purpose: Make the first move
  expected_outcome: The first move is made
  signs:
  - page: Edit profile
  - changed: true
- tool: tap
  page: Edit profile
  target:
    role: radio
    label: '{{meal}}'
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - state: 'on'
- tool: tap
  page: Edit profile
  target:
    role: switch
    label: Price alerts
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - state: 'on'
- tool: tap
  page: Edit profile
  target:
    role: button
    label: Save
  purpose: Make the fourth move
  expected_outcome: The fourth move is made
  signs:
  - page: Profile
  - changed: true
