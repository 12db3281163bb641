summary: Branches of an agent's prompt.

methods:
  list: List an agent's variants.
  create: Start a variant from a version, by default Main's latest.
  rename: Give a variant other than Main a new name.
  archive:
    summary: Hide a variant and make it read-only.
    warning: The API has no way to undo this.
  fork: Start a variant from another one's latest version.
  promote:
    summary: Add a variant's latest text to Main as a new version.
    warning: With `publish=True` it goes live at once.
  saveVersion: Add a version to a variant without publishing it.
  listVersions: List a variant's versions, oldest first.
  graph: Fetch all of an agent's versions and how they descend from each other.
  compare: List the lines that differ between two versions or variants.

numbers:
  ComparePromptChange.line: integer
