steps:
- tap: {role: tab, label: Profile}
- tap: Edit profile
