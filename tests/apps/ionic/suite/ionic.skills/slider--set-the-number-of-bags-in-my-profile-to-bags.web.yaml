format: 2
goal: Set the number of bags in my profile to {{bags}}
parameters:
  bags: '7'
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
- tool: set_value
  page: Edit profile
  target:
    role: slider
    label: Bags
  arguments:
    value: '{{bags}}'
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - value: '{{bags}}'
- tool: tap
  page: Edit profile
  target:
    role: button
    label: Save
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - page: Profile
  - changed: true
