format: 2
goal: Search for the customer "{{name}}", and change the city to "{{city}}"
parameters:
  name: Acme Tool
  city: Utrecht
platform: web
app: '127.0.0.1'
steps:
- tool: type_text
  page: Select customer to change | Django site admin
  target:
    role: field
    test_id: searchbar
  arguments:
    text: '{{name}}'
    submit: true
  purpose: Make the first move
  expected_outcome: The first move is made
  signs:
  - value: '{{name}}'
  - changed: true
- tool: tap
  page: Select customer to change | Django site admin
  target:
    role: link
    label: '{{name}}'
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - page: '{{name}} | Change customer | Django site admin'
  - changed: true
- tool: type_text
  page: '{{name}} | Change customer | Django site admin'
  target:
    role: field
    label: 'City:'
  arguments:
    text: '{{city}}'
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - value: '{{city}}'
- tool: tap
  page: '{{name}} | Change customer | Django site admin'
  target:
    role: button
    label: Save
  purpose: Make the fourth move
  expected_outcome: The fourth move is made
  signs:
  - page: Select customer to change | Django site admin
  - changed: true
