name: Wagtail
app: "{{base}}/admin/pages/2/"
variables:
  base:
  name: Spring sale
files: {minutes: minutes.txt}
setup:
- run: sign-in.yaml
cases:
- name: sign-in
  app: "{{base}}/admin/"
  steps:
  - tap: Toggle sidebar
  - check:
    - page: Dashboard - Wagtail
    - {count: 1, target: {role: button, label: ana}}

- name: create-page
  steps:
  - tap: Add child page
  - type_text: {target: {role: field, label: 'Title\*'}, text: Harvest supper}
  - select_option: {target: {role: select, label: Category}, option: Concert}
  - type_text: {target: {role: field, label: Date}, text: 2028-03-15}
  - scroll_to: Save draft
  - tap: Save draft
  - check:
    - shows: Page 'Harvest supper' created
    - url: /admin/pages/*/edit/
    - {value: 2028-03-15, target: {role: field, label: Date}}
    - {value: Concert, target: {role: select, label: Category}}

- name: search-and-edit
  app: "{{base}}/admin/pages/search/"
  variables: {venue: Corn Exchange}
  steps:
  - do: Search for the page "{{name}}", change its venue to "{{venue}}", and save the draft
  - check:
    - shows: Page '{{name}}' has been updated
    - {value: "{{venue}}", target: {role: field, label: Venue}}

- name: delete-page
  steps:
  - do: Delete the page "{{name}}"
  - check:
    - shows: 1 page has been deleted
    - absent: "{{name}}"

- name: delete-from-menu
  steps:
  - tap: More options for '{{name}}'
  - tap: {role: link, label: Delete}
  - tap: Yes, delete it
  - check: {shows: "Page '{{name}}' deleted"}
  # The message has the name too.
  - open_url: "{{base}}/admin/pages/2/"
  - check:
    - shows: Jazz night
    - absent: "{{name}}"

- name: unpublish
  steps:
  - do: Unpublish the page "{{name}}", and then open it
  - check:
    - page: "Editing Event page: {{name}} - Wagtail"
    - hides: Visit the live page

- name: rich-text
  steps:
  - tap: {role: link, label: "{{name}}"}
  - type_text: {target: {role: field, label: Description}, text: Doors open at seven}
  - scroll_to: More actions
  - tap: More actions
  - tap: Publish
  - tap: View live
  - check:
    - page: "{{name}}"
    - shows: Doors open at seven

- name: upload-document
  app: "{{base}}/admin/documents/add/"
  steps:
  - upload_file: {target: 'File\*', file: minutes}
  - type_text: {target: {role: field, label: 'Title\*'}, text: March minutes}
  - tap: Upload
  - check:
    - shows: Document 'March minutes' added
    - {count: 1, target: {role: link, label: minutes.txt, within: March minutes}}

- name: add-redirect
  app: "{{base}}/admin/redirects/"
  variables: {from: /summer, to: "https://example.org/sun"}
  steps:
  - do: Add a redirect from "{{from}}" to the address "{{to}}"
  - check: {count: 1, target: {role: row, label: "{{from}} | {{to}}"}}

- name: copy-a-value
  steps:
  - tap: {role: link, label: "{{name}}"}
  - read: {pattern: "{{venue}}", target: {role: field, label: Venue}}
  - open_url: "{{base}}/admin/snippets/bed/notice/"
  - tap: Add notice
  - type_text: {target: {role: field, label: 'Text\*'}, text: "{{venue}}"}
  - tap: Save
  - check: {shows: "Notice '{{venue}}' created"}
