name: Ionic
app: "{{base}}/?screen=sign-in"
variables:
  base:
  name: Lisbon
  text: Ask for a late check-out
setup:
- run: sign-in.yaml
cases:
- name: sign-in
  steps:
  - check: {shows: "Signed in as: ana"}

- name: book-trip
  steps:
  - tap: Trips
  - tap: New trip
  - type_text: {target: Destination, text: Nairobi}
  - tap: Cabin
  - tap: {role: radio, label: Business}
  - tap: OK
  - repeat: {while: {hides: April 2028}, max: 12}
    steps:
    - tap: Next month
  - tap: "*, April 18"
  - tap: Book
  - check:
    - shows: "Destination: Nairobi"
    - shows: "Date: 2028-04-18"
    - shows: "Cabin: Business"

- name: search-and-edit
  steps:
  - tap: Trips
  - do: Search for the trip to "{{name}}", and set its note to "{{text}}"
  - check:
    - shows: "Destination: {{name}}"
    - shows: "Note: {{text}}"

- name: slide-to-delete
  steps:
  - tap: Trips
  - do: Cancel the trip to "{{name}}"
  - check:
    - page: My trips
    - absent: "{{name}}"

- name: copy-a-value
  steps:
  - tap: Trips
  - tap: "{{name}}"
  - read: "Booking code: {{code}}"
  - tap: Check-in
  - type_text: {target: {role: field}, text: "{{code}}"}
  - tap: Check in now
  - check:
    - shows: "Destination: {{name}}"
    - shows: "Status: Checked in"

- name: last-trip
  steps:
  - tap: Trips
  # The list cannot be sorted. In the test data, this trip is the last.
  - tap: Rome
  - tap: Edit note
  - type_text: {target: Your note, text: "{{text}}"}
  - tap: Save
  - check:
    - shows: "Destination: Rome"
    - shows: "Note: {{text}}"

- name: slider
  variables: {bags: 7}
  steps:
  - tap: Profile
  - do: Set the number of bags in my profile to {{bags}}
  - check: {shows: "Bags: {{bags}}"}

- name: wheel
  steps:
  - run: edit-profile.yaml
  - set_value: {target: Home airport, value: Krakow}
  - tap: Save
  - check: {shows: "Home airport: Krakow"}

- name: segment
  steps:
  - run: edit-profile.yaml
  - tap: Window
  - check: {state: selected, target: Window}
  - tap: Save
  - check: {shows: "Seat: Window"}

- name: radio-and-toggle
  variables: {meal: Vegan}
  steps:
  - tap: Profile
  - do: Set my meal to "{{meal}}", and turn on price alerts
  - check:
    - shows: "Meal: {{meal}}"
    - shows: "Price alerts: on"

- name: checkbox
  steps:
  - tap: Packing
  - tap: {role: checkbox, label: Sun hat, state: "off"}
  - check: {state: "on", target: {role: checkbox, label: Sun hat}}

- name: reorder
  steps:
  - tap: Packing
  - drag:
      target: {role: button, within: Sun hat}
      to_target: {role: button, within: Passport}
  - check: {shows: "Pack first: Sun hat"}
