summary: The history of an agent's prompt.

methods:
  list: List the versions of an agent's prompt, newest first and without their text.
  get: Read what the prompt was in one version, which `list` does not show.
  createCheckpoint:
    summary: Save an agent's draft prompt, or the one given, as a version.
    warning: >-
      If nothing is published yet, this version is published, even if it is empty, unless you pass `auto_publish=False`. A `prompt` also overwrites the draft.
      Until its first published version an agent serves its draft, so there a `prompt` goes live even with `auto_publish=False`.
  update: Change a version's name or description.
  delete:
    summary: Delete a version that is not in production.
    warning: This cannot be undone. Deleting the production version fails with a 409, so publish another one first.
  restore:
    summary: Copy a version's text into the agent's draft prompt.
    warning: >-
      The old draft is lost, as no version is saved first. An agent with a published version keeps serving that version; use `publish` to roll back. An agent
      without one serves its draft, so the restored text goes live at once.
  publish:
    summary: Make a version the prompt that the agent uses in production.
    warning: >-
      Every deployment of the agent gets it at once. There is no way to unpublish, so from then on the agent serves only published versions, never its draft.
