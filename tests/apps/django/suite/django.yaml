name: Django admin
app: "{{base}}/django-admin/bed/customer/"
variables:
  base:
  name: Acme Tool
files: {contract: contract.txt}
setup:
- run: sign-in.yaml
cases:
- name: sign-in
  app: "{{base}}/django-admin/"
  steps:
  - check:
    - url: /django-admin/
    - shows: Welcome, ana

- name: add-invoice
  app: "{{base}}/django-admin/bed/invoice/"
  variables: {subject: Loft ladder, hours: 7, terms: Transfer, due: 2028-03-15}
  steps:
  - do: Add an invoice for "{{subject}}", with {{hours}} hours, the terms "{{terms}}", and due on {{due}}
  - check:
    - shows: The invoice "{{subject}}" was added successfully
    # An hour costs 40.
    - {count: 1, target: {role: row, label: "{{subject}} | 280 | Open"}}

- name: search-and-edit
  variables: {city: Utrecht}
  steps:
  - do: Search for the customer "{{name}}", and change the city to "{{city}}"
  - check:
    - shows: The customer "{{name}}" was changed successfully
    - {count: 1, target: {label: "{{city}}", within: "{{name}}"}}

- name: delete
  steps:
  - tap: {role: link, label: "{{name}}"}
  - tap: Delete
  - tap: Yes, I'm sure
  - type_text: {target: {test_id: searchbar}, text: "{{name}}", submit: true}
  - check:
    - matches: ^0 results
    - absent: "{{name}}"

- name: bulk-delete
  app: "{{base}}/django-admin/bed/product/"
  variables: {name: Green tea}
  steps:
  - do: Delete the product "{{name}}" with the list's action
  - check:
    - shows: Successfully deleted 1 product
    - absent: "{{name}}"

- name: edit-in-list
  app: "{{base}}/django-admin/bed/product/"
  steps:
  - type_text: {target: {role: field, within: Green tea}, text: 64}
  - scroll_to: Save
  - tap: Save
  - check: {shows: 1 product was changed successfully}
  - check: {value: 64, target: {role: field, within: Green tea}}

- name: mark-paid
  app: "{{base}}/django-admin/bed/invoice/"
  steps:
  - tap: {role: checkbox, within: Roof repair}
  - select_option: {target: "Action:", option: Mark as paid}
  - tap: Go
  - check:
    - shows: The invoices were updated
    - {count: 1, target: {role: row, label: "Roof repair | * | Paid"}}
    - {count: 4, target: {role: row, label: "* | Open"}}

- name: largest-invoice
  app: "{{base}}/django-admin/bed/invoice/?o=-2"
  steps:
  # The list is sorted by its totals, and row 0 is the heading.
  - tap: {role: link, within: {role: row, index: 1}}
  - select_option: {target: "Terms:", option: Transfer}
  - tap: Save and continue editing
  - check:
    - shows: was changed successfully
    - {value: Transfer, target: {role: select, label: "Terms:"}}

- name: copy-a-value
  steps:
  - tap: {role: link, label: "{{name}}"}
  - read: AC-{{number}}
  - open_url: "{{base}}/django-admin/bed/refund/add/"
  - type_text: {target: "Account number:", text: "AC-{{number}}"}
  - type_text: {target: "Amount:", text: 35}
  - tap: Save
  - check: {count: 1, target: {role: row, label: "{{name}} | 35"}}

- name: upload
  steps:
  - tap: {role: link, label: "{{name}}"}
  - upload_file: {target: "Contract:", file: contract}
  - tap: Save and continue editing
  - check:
    - shows: was changed successfully
    - {count: 1, target: {role: link, label: contract.txt}}
