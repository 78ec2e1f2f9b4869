format: 2
goal: Delete the page "{{name}}"
parameters:
  name: Spring sale
platform: web
app: '127.0.0.1'
steps:
- tool: tap
  page: 'Exploring: Events - Wagtail'
  target:
    role: checkbox
    label: Select
    beside: '{{name}}'
  purpose: Make the first move
  expected_outcome: The first move is made
  signs:
  - state: 'on'
- tool: tap
  page: 'Exploring: Events - Wagtail'
  target:
    role: link
    label: Delete selected pages
    among: d3f2edc2
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - page: Delete 1 page - Wagtail
  - shows: '{{name}}'
  - changed: true
- tool: tap
  page: Delete 1 page - Wagtail
  target:
    role: button
    label: Yes, delete
    among: alone
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - page: 'Exploring: Events - Wagtail'
  - changed: true
