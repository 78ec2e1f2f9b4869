format: 2
goal: Write the remark "{{text}}" on the expense "{{name}}"
parameters:
  name: Team lunch
  text: Receipt is lost
platform: web
app: '127.0.0.1'
steps:
- tool: tap
  page: Expenses
  target:
    role: link
    label: '{{name}}'
  purpose: Make the first move
  expected_outcome: The first move is made
  signs:
  - shows: '{{name}}'
  - changed: true
- tool: tap
  page: Expense
  target:
    role: link
    label: Write a remark
    among: '6b2f344f'
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - page: Remark
  - changed: true
- tool: type_text
  page: Remark
  target:
    role: field
  arguments:
    text: '{{text}}'
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - value: '{{text}}'
- tool: tap
  page: Remark
  target:
    role: link
    label: Save
    among: alone
  purpose: Make the fourth move
  expected_outcome: The fourth move is made
  signs:
  - page: Expense
  - changed: true
