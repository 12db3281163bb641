shared:
  arguments:
    versionId: The version's id, as `agents.versions.list` returns it. It must belong to this agent.
    name: A label such as `"spring-campaign"`. Two versions may have the same one.
    description: A note for people, such as what changed and why.
  results:
    type: "`AUTO` if Nexus saved the old draft when the prompt changed; `CHECKPOINT` if the version was saved on request."
    name: The label, or `None` if nobody gave one.
    isProduction: Whether the agent serves this version now. If no version has `True`, the agent serves its draft.
    createdBy: The id of the user who saved the version.
    creator: The name of the user who saved the version.

methods:
  list:
    type: Only versions of this kind. Both kinds by default.

types:
  CreateCheckpointBody:
    prompt: >-
      Markdown of up to 1,000,000 characters, which also becomes the draft; the old draft is first saved as an `AUTO` version. Without it, the current draft is
      saved.
    autoPublish: Whether to publish this version. By default it is published only if nothing is published yet.
  RestoreVersionResponse:
    prompt: The text that is now the draft.
    message: A sentence for people to read. Do not test its wording in a program.
  VersionDetail:
    id: The `version_id` for `agents.versions.get`, `publish` and `restore`.
    description: A note such as what changed and why. `None` if nobody wrote one.
    prompt: The version's text, which never changes. Nexus wraps the Markdown in lines that start with `:::`; keep them if you send it back.
  VersionCreator:
    id: The same as the version's `created_by`.
    firstName: The given name of the person who saved the version.
    lastName: The family name of that person.
  VersionSummary:
    id: The `version_id` for `agents.versions.get`, `publish` and `restore`.
    description: A note such as what changed and why. `None` if nobody wrote one.
