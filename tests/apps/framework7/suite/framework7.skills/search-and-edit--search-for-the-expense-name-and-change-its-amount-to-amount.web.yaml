format: 2
goal: Search for the expense "{{name}}", and change its amount to {{amount}}
parameters:
  name: Team lunch
  amount: '120'
platform: web
app: '127.0.0.1'
steps:
- tool: type_text
  page: Expenses
  target:
    role: field
    label: Search
  arguments:
    text: '{{name}}'
  purpose: Make the first move
  expected_outcome: The first move is made
  signs:
  - value: '{{name}}'
- tool: tap
  page: Expenses
  target:
    role: link
    label: '{{name}}'
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - shows: '{{name}}'
  - changed: true
- tool: tap
  page: Expense
  target:
    role: link
    label: Change amount
    among: '6b2f344f'
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - changed: true
- tool: type_text
  page: Expense
  target:
    role: field
  arguments:
    text: '{{amount}}'
  purpose: Make the fourth move
  expected_outcome: The fourth move is made
  signs:
  - value: '{{amount}}'
- tool: tap
  page: Expense
  target:
    role: button
    label: OK
  purpose: Make the fifth move
  expected_outcome: The fifth move is made
  signs:
  - shows: '{{name}}'
  - shows: '{{amount}}'
  - changed: true
