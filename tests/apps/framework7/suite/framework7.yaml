name: Framework7
app: "{{base}}/?screen=sign-in"
variables:
  base:
  name: Team lunch
setup:
- run: sign-in.yaml
cases:
- name: sign-in
  steps:
  - check: {shows: "Signed in as: ana"}

- name: add-expense
  steps:
  - open_url: "{{base}}/"
  - tap: New expense
  - type_text: {target: Name, text: Night bus}
  - type_text: {target: Amount, text: 148}
  - tap: Category
  - tap: {role: radio, label: Travel}
  - tap: Date
  # The month and the year each have such an arrow.
  - tap: {label: next, index: 0}
  - check: {shows: April}
  - tap: "18"
  - tap: Save
  - check:
    - shows: "Name: Night bus"
    - shows: "Amount: €148"
    - shows: "Date: 2028-04-18"
    - shows: "Category: Travel"

- name: search-and-edit
  variables: {amount: 120}
  steps:
  - open_url: "{{base}}/"
  - do: Search for the expense "{{name}}", and change its amount to {{amount}}
  - check:
    - shows: "Name: {{name}}"
    - shows: "Amount: €{{amount}}"

- name: swipe-to-delete
  steps:
  - open_url: "{{base}}/"
  - do: Lösche die Ausgabe "{{name}}"
  - check:
    - shows: 5 expenses
    - absent: "{{name}}"

- name: rich-text
  variables: {text: Receipt is lost}
  steps:
  - open_url: "{{base}}/"
  - do: Write the remark "{{text}}" on the expense "{{name}}"
  - check:
    - shows: "Name: {{name}}"
    - shows: "Remark: {{text}}"

- name: slider
  steps:
  - run: edit-settings.yaml
  - set_value: {target: Daily limit, value: 75}
  - tap: Save
  - check: {shows: "Daily limit: 75"}

- name: stepper
  steps:
  - run: edit-settings.yaml
  - repeat: 2
    steps:
    - tap: stepper plus
  - tap: Save
  - check: {shows: "Approvers: 4"}

- name: wheel
  steps:
  - run: edit-settings.yaml
  - tap: Currency
  - set_value: {target: {role: picker}, value: Pound}
  - tap: close
  - tap: Save
  - check: {shows: "Currency: Pound"}

- name: autocomplete
  steps:
  - run: edit-settings.yaml
  - type_text: {target: Office, text: Ber}
  - check: {count: 3, target: {role: button, label: Ber*}}
  - tap: Bern
  - tap: Save
  - check: {shows: "Office: Bern"}

- name: reorder
  steps:
  - open_url: "{{base}}/?screen=cards"
  - drag:
      target: {role: button, within: Travel card}
      to_target: {role: button, within: Company card}
  - check: {shows: "Charged first: Travel card"}
