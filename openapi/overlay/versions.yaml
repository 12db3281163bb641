summary: The history of an agent's prompt.

methods:
  list: List the versions of an agent's prompt.
  get: Fetch a version with its prompt text.
  createCheckpoint:
    summary: Save an agent's prompt, or the one given, as a version.
    warning: If nothing is published yet it goes live, unless you pass `auto_publish=False`; a `prompt` also overwrites the draft.
  update: Change a version's name or description.
  delete:
    summary: Delete any version but the one in production.
    warning: The API has no way to bring it back.
  restore:
    summary: Copy a version's text into the agent's draft prompt.
    warning: The draft is overwritten and production stays as it is; to roll back, use `publish`.
  publish:
    summary: Make a version the prompt that the agent uses in production.
    warning: Live conversations get it at once.
