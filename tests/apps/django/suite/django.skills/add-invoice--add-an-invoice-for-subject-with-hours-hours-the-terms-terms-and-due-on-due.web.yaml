format: 2
goal: Add an invoice for "{{subject}}", with {{hours}} hours, the terms "{{terms}}", and due on {{due}}
parameters:
  subject: Loft ladder
  terms: Transfer
  due: '2028-03-15'
  hours: '7'
platform: web
app: '127.0.0.1'
steps:
- tool: tap
  page: Select invoice to change | Django site admin
  target:
    role: link
    label: Add invoice
    among: alone
  purpose: Make the first move
  expected_outcome: The first move is made
  signs:
  - page: Add invoice | Django site admin
  - changed: true
- tool: type_text
  page: Add invoice | Django site admin
  target:
    role: field
    label: 'Subject:'
  arguments:
    text: '{{subject}}'
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - value: '{{subject}}'
- tool: select_option
  page: Add invoice | Django site admin
  target:
    role: select
    label: 'Terms:'
  arguments:
    option: '{{terms}}'
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - value: '{{terms}}'
- tool: type_text
  page: Add invoice | Django site admin
  target:
    role: field
    label: 'Due:'
  arguments:
    text: '{{due}}'
  purpose: Make the fourth move
  expected_outcome: The fourth move is made
  signs:
  - value: '{{due}}'
- tool: type_text
  page: Add invoice | Django site admin
  target:
    role: field
    label: 'Hours:'
  arguments:
    text: '{{hours}}'
  purpose: Make the fifth move
  expected_outcome: The fifth move is made
  signs:
  - value: '{{hours}}'
- tool: tap
  page: Add invoice | Django site admin
  target:
    role: button
    label: Save
  purpose: Make the sixth move
  expected_outcome: The sixth move is made
  signs:
  - page: Select invoice to change | Django site admin
  - changed: true
