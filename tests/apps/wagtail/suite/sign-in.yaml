steps:
- type_text: {target: 'Username\*', text: ana}
- type_text: {target: 'Password\*', text: "{{secret:PASSWORD}}"}
- tap: {role: button, label: Sign in}
- check: {state: collapsed, target: Toggle sidebar}
