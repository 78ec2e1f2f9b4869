# For the Errands app of scripts/demo-device. scripts/quickstart replays it, with no model:
#   host-agent replay examples/errands.yaml --app URL --set todo="Book a table"
goal: Add "{{todo}}", complete it, and clear what is completed
parameters:
  todo: Pick up the keys
steps:
- tool: type_text
  target: {role: field, label: New todo}
  arguments: {text: "{{todo}}", submit: true}
  purpose: Add the todo
  expected_outcome: The list has it
  signs:
  - shows: "{{todo}}"
- tool: tap
  target: {role: checkbox, label: "{{todo}}"}
  purpose: Complete it
  expected_outcome: It is ticked
  signs:
  - state: on
- tool: tap
  target: {role: button, label: Clear completed}
  purpose: Clear what is completed
  expected_outcome: The app asks first
  signs:
  - shows: Delete the completed todos?
- tool: tap
  target: {role: button, label: OK}
  purpose: Confirm
  expected_outcome: Only the open todos are left
  signs:
  - hides: "{{todo}}"
finally:
- hides: Call the bank
- shows: Water the plants
