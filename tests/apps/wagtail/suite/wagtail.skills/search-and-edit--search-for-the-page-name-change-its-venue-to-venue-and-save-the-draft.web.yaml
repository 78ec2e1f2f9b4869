format: 1
goal: Search for the page "{{name}}", change its venue to "{{venue}}", and save the draft
parameters:
  name: Spring sale
  venue: Corn Exchange
platform: web
app: '127.0.0.1'
steps:
- tool: type_text
  page: Search - Wagtail
  target:
    role: field
    label: Search term
  arguments:
    text: '{{name}}'
    submit: true
  purpose: Make the first move
  expected_outcome: The first move is made
  signs:
  - value: '{{name}}'
  - changed: true
- tool: tap
  page: Search - Wagtail
  target:
    role: link
    label: '{{name}}'
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - page: 'Editing Event page: {{name}} - Wagtail'
  - changed: true
- tool: type_text
  page: 'Editing Event page: {{name}} - Wagtail'
  target:
    role: field
    label: Venue
  arguments:
    text: '{{venue}}'
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - value: '{{venue}}'
- tool: tap
  page: 'Editing Event page: {{name}} - Wagtail'
  target:
    role: button
    label: Save draft
  purpose: Make the fourth move
  expected_outcome: The fourth move is made
  signs:
  - shows: Content
  - changed: true
