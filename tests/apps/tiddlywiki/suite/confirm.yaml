steps:
- scroll_to: Confirm changes to this tiddler
- tap: Confirm changes to this tiddler
