format: 2
goal: Unpublish the page "{{name}}", and then open it
parameters:
  name: Spring sale
platform: web
app: '127.0.0.1'
steps:
- tool: tap
  page: 'Exploring: Events - Wagtail'
  target:
    role: button
    label: More options for '{{name}}'
  purpose: Make the first move
  expected_outcome: The first move is made
  signs:
  - state: expanded
- tool: tap
  page: 'Exploring: Events - Wagtail'
  target:
    role: link
    label: Unpublish
    within: '{{name}}'
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - page: 'Unpublish: {{name}} - Wagtail'
  - changed: true
- tool: tap
  page: 'Unpublish: {{name}} - Wagtail'
  target:
    role: button
    label: Yes, unpublish it
    within: Unpublish {{name}}
    among: alone
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - shows: '{{name}}'
  - changed: true
- tool: tap
  page: 'Exploring: Events - Wagtail'
  target:
    role: link
    label: '{{name}}'
  purpose: Make the fourth move
  expected_outcome: The fourth move is made
  signs:
  - page: 'Editing Event page: {{name}} - Wagtail'
  - changed: true
