format: 2
goal: Add a redirect from "{{from}}" to the address "{{to}}"
parameters:
  from: '/summer'
  to: https://example.org/sun
platform: web
app: '127.0.0.1'
steps:
- tool: tap
  page: Redirects - Wagtail
  target:
    role: link
    label: Add redirect
    among: alone
  purpose: Make the first move
  expected_outcome: The first move is made
  signs:
  - page: 'New: Redirect - Wagtail'
  - changed: true
- tool: type_text
  page: 'New: Redirect - Wagtail'
  target:
    role: field
    label: Redirect from*
  arguments:
    text: '{{from}}'
  purpose: Make the second move
  expected_outcome: The second move is made
  signs:
  - value: '{{from}}'
- tool: type_text
  page: 'New: Redirect - Wagtail'
  target:
    role: field
    label: Redirect to any URL
  arguments:
    text: '{{to}}'
  purpose: Make the third move
  expected_outcome: The third move is made
  signs:
  - value: '{{to}}'
- tool: tap
  page: 'New: Redirect - Wagtail'
  target:
    role: button
    label: Create
  purpose: Make the fourth move
  expected_outcome: The fourth move is made
  signs:
  - page: Redirects - Wagtail
  - changed: true
