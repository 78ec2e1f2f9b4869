format: 1
goal: Add {{item}} to the list
parameters:
  item: milk
id: add-item
platform: web
app: localhost
start: http://localhost/list
steps:
- tool: type_text
  page: List
  target:
    role: field
    label: New
    beside: Items
  arguments:
    text: '{{item}}'
    submit: true
  purpose: Enter it
  expected_outcome: It is listed
  signs:
  - shows: '{{item}}'
  - value: ''
    target:
      role: field
      label: New
      beside: Items
- tool: tap
  target:
    role: checkbox
    state: 'off'
  signs:
  - state: 'on'
  - changed: true
- tool: scroll
  arguments:
    direction: down
finally:
- hides: Empty
- page: List
answer: model
