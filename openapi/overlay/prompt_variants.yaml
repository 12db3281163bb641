summary: Branches of an agent's prompt.

methods:
  list: List all of an agent's variants, starting with Main.
  create: Start a variant from a version, by default Main's latest.
  rename:
    summary: Give a variant other than Main a new name.
    warning: The old name stops working at once as a `variant_ref`.
  archive:
    summary: Hide a variant other than Main and make it read-only.
    warning: The API has no way to undo this. The versions are kept, so `create(from_version_id=...)` can continue from one.
  fork: Start a variant from another one's latest version.
  promote:
    summary: Add a variant's latest text to Main as a new version.
    warning: >-
      With `publish=True` the text goes live at once and also overwrites the agent's draft. Each call adds another version. Main,
      an archived variant and one without versions cannot be promoted.
  saveVersion: Add a version to a variant without publishing it.
  listVersions: List the versions of a variant from first to latest, without their text.
  graph: Fetch all of an agent's versions, even archived ones, with their ancestry.
  compare: List the lines that differ between two versions or variants.

numbers:
  ComparePromptChange.line: integer
