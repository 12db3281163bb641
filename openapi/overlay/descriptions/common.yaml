# Descriptions of the names that mean the same in every group. A group's own entry wins.
shared:
  arguments:
    agentId: The agent's id, as `agents.list` or `agents.create` returns it.
    deploymentId: The deployment's id, as `deployments.list` or `deployments.create` returns it.
    workflowId: The workflow's id, as `workflows.list` or `workflows.create` returns it.
    page: The page to start from, counted from 1. Iterating the result fetches the later pages.
    limit: The number of items on each page, 20 by default and 100 at most. Iteration is not limited by it.
    offset: The number of items to skip before the first one returned, 0 by default.
  results:
    createdAt: When the record was created, in UTC.
    updatedAt: When the record last changed, in UTC.
    organizationId: The organization that owns the record.

types:
  DeleteResponse:
    id: Repeats the id that you asked to delete.
    deleted: Always `True`, because a deletion that fails raises an error.
  ModelConfig:
    _: Which language model to run, and how it is tuned.
    modelName: The `model_id` of an entry in `models.list`, such as `gpt-4.1`. That entry's own `model_name` is a different value.
    modelProvider: The `provider` of the same entry in `models.list`. The `CUSTOM_...` providers are refused; use `custom_model_id` for those models.
    thinkingLevel: >-
      How much an Anthropic model thinks. `fast`, `detailed` and `extended` are the scale up to Claude 4.6, and `low` to
      `max` the scale from 4.7. Nexus converts between them, so either works.
    thinkingDisplay: Whether you get a summary of the model's thinking, or nothing of it. It affects only Anthropic models with adaptive thinking.
    reasoningEffort: How much an OpenAI reasoning model thinks before it answers.
    geminiThinkingLevel: How much a Google model thinks before it answers.
    kimiReasoningEffort: How much a Kimi model thinks before it answers. It cannot change during a conversation.
    temperature: How random the output is, from 0 (least) to 1 (most).
    customModelId: An `id` from `custom_models.list`, to run on your own endpoint. You must still give `model_name` and `model_provider`, as the fallback.
  PaginationMeta:
    _: Where a page lies in its list. A number is `None` when Nexus did not send it.
    total: The number of items on all pages together. `None` means unknown, not zero.
    page: This page's number, counted from 1.
    paging: "`has-more` if another page follows, and `exhausted` on the last one. With `did-not-say`, Nexus gave no sign either way, so more may follow."
    limit: The page size that was asked for. The page may hold fewer items.
    totalPages: The number of pages at this page size.
  WirePaginationMeta:
    _: The paging fields as Nexus sends them. Each one is missing on some routes.
    _like: PaginationMeta
    hasMore: Whether another page follows. `None` means unknown, not that this page is the last.
