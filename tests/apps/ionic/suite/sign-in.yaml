steps:
- type_text: {target: Username, text: ana}
- type_text: {target: Password, text: "{{secret:PASSWORD}}"}
- tap: Continue
- check: {page: Welcome}
