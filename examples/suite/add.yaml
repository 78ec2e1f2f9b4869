goal: Add {{item}} to the list
parameters:
  item: milk
steps:
- tool: type_text
  target: {role: field, label: "What needs to be done?"}
  arguments: {text: "{{item}}", submit: true}
  purpose: Enter {{item}}
  expected_outcome: The list has it
  signs:
  - shows: "{{item}}"
