shared:
  arguments:
    variantRef: The variant's id or its name, in upper or lower case. `"main"` is the agent's main line of versions.
    name: The variant's name. Ignoring case, it must differ from the agent's other variants and from "Main".
  results:
    ordinal: The version's number within its variant, counted from 1.
    promotedFromVersionId: The version that `promote` copied to make this one. `None` if it was made another way.
    isProduction: Whether this is the version that the agent uses live.
    isMain: Whether this is the agent's main line of versions, from which prompts are published.
methods:
  list:
    includeArchived: "`True` also lists the archived variants, which are hidden by default."
  compare:
    a: The old side, as a version's id, or a variant's name or `"main"` for its latest version.
    b: The new side, given in the same way as `a`.
types:
  CreatePromptVariantBody:
    fromVersionId: The version of this agent to copy. By default it is Main's latest, or the agent's draft if Main has none.
  SavePromptVariantVersionBody:
    prompt: The whole prompt in Markdown, in the form that `agents.get` returns it, with any section markup.
    name: A label for this version, which `list_versions` shows.
    description: A note to keep with this version, such as what changed.
  PromotePromptVariantBody:
    publish: "`True` also puts the new version live. `False` by default."
  PromotePromptVariantResult:
    newMainVersionId: The version that this call added to Main.
    ordinal: The new version's number within Main, counted from 1.
    sourceVersionId: The variant's version that was copied.
    published: Whether the new version was put live.
  PromptVariant:
    forkedFromVersionId: The version that the variant started as a copy of. `None` for Main.
    versionCount: The length of its history, which `prompt_variants.list_versions` returns.
    tipVersionId: The latest version. `None` only for Main, until its first version is saved.
  PromptGraph:
    nodes: One for each version.
    edges: One for each time that a version was copied to another variant.
  PromptGraphEdge:
    kind: >-
      `"fork"` if the copy started a variant, and `"promote"` if it was added to Main.
    from: The id of the version that was copied.
    to: The id of the copy.
  ComparePromptResult:
    changes: The lines to remove and add to turn `a` into `b`. Empty if the texts are equal.
  ComparePromptRef:
    ref: The value that you gave as `a` or `b`.
    versionId: The version that `ref` stood for.
  ComparePromptChange:
    op: '`"remove"` for a line that only the first prompt has, and `"add"` for one that only the second has.'
    line: The line's number, counted from 1. It is in `a` for `"remove"` and in `b` for `"add"`.
