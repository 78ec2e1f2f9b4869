format: 2
goal: Delete the product "{{name}}" with the list's action
parameters:
  name: Green tea
platform: web
app: '127.0.0.1'
steps:
- tool: tap
  page: Select product to change | Django site admin
  target:
    role: checkbox
    label: Select this object for an action - {{name}}
  purpose: Make the first move
  expected_outcome: The first move is made
  signs:
  - state: 'on'
- tool: select_option
  page: Select product to change | Django site admin
  target:
    role: select
    label: 'Action:'
    among: '13f56dd5'
  arguments:
    option: Delete selected products
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - value: Delete selected products
- tool: tap
  page: Select product to change | Django site admin
  target:
    role: button
    label: Go
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - page: Delete multiple objects | Django site admin
  - shows: '{{name}}'
  - changed: true
- tool: tap
  page: Delete multiple objects | Django site admin
  target:
    role: button
    label: Yes, I’m sure
    among: alone
  purpose: Make the fourth move
  expected_outcome: The fourth move is made
  signs:
  - page: Select product to change | Django site admin
  - changed: true
