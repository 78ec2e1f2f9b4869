steps:
- open_url: "{{base}}/?screen=settings"
- tap: Edit settings
