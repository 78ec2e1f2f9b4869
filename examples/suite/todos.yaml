# For the TodoMVC page of scripts/demo-device:
#   host-agent suite examples/suite/todos.yaml --set site=URL --junit report.xml
name: Todos
app: "{{site}}"
variables:
  site:
  item: milk
cases:
- name: Adds an item
  goal: Add {{item}} to the list
  tags: [smoke]
  checks:
  - shows: "{{item}}"
  - shows: 1 item left
- name: Counts two items
  goal: Add "tea" and "jam"
  checks:
  - shows: 2 items left
- name: Completes an item
  goal: Add "tea", then complete it
  checks:
  - {state: on, target: {role: checkbox, label: tea}}
- name: Clears what is completed
  goal: Add "tea", then complete it and clear what is completed
  checks:
  - hides: tea
- name: Adds an item in any script
  skill: add.yaml
  parameters: {item: 牛乳}
  tags: [smoke]
  checks:
  - {state: off, target: {role: checkbox, label: 牛乳}}
