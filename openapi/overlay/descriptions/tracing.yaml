shared:
  arguments:
    traceId: The trace's id, as `tracing.list_traces` returns it.
    startDate: The start of the period. By default it reaches back to the oldest trace that has not expired.
    endDate: The end of the period. By default it reaches the present.
    order: The direction of the sort, `"desc"` (largest or latest first) by default.
  results:
    totalCostUsd: The cost in US dollars. It is too low while `unpriced_generation_count` is above 0.
    unpricedGenerationCount: The number of model calls whose price is unknown. They count as free in `total_cost_usd`.
    generationCount: The number of model calls.
    avgDurationMs: The mean duration in milliseconds.
methods:
  listTraces:
    status: Only traces in this state. All states by default.
    agentId: Only this agent's traces, the same ones that `get_cost_breakdown` counts for it.
    workflowId: Only the traces that recorded this workflow's id.
    conversationId: Only the traces of this conversation.
    model: >-
      Only traces that called a model with this text in its name (any case, 255 characters at most). Their totals still include
      the other models that they called.
    startDate: Only traces that started from this time on.
    endDate: Only traces that started up to this time.
    sortBy: The value to sort by, `"startedAt"` by default.
    source: Only traces from this part of Nexus. Older traces of AI task creation are under `"agent-creation"`.
  listGenerations:
    traceId: Only the calls of this trace. Unlike `get_trace`, this reaches all of them.
    provider: Only calls to this provider's models.
    modelName: >-
      Text to find in the model's name (any case, 255 characters at most), so `"gpt-4o"` also finds `gpt-4o-mini`. `list_models`
      gives the names.
    status: Only calls in this state. An aborted call counts as `COMPLETED`.
    agentId: Only the calls that this agent made.
    taskId: Only the calls that this AI task made.
    minCostUsd: The lowest cost to include, in US dollars. Calls whose cost is `None` are then left out.
    maxCostUsd: The highest cost to include, in US dollars. Calls whose cost is `None` are then left out.
    sortBy: The value to sort by, `"startedAt"` by default. Calls that lack the value come last in either order.
  getGeneration:
    generationId: The model call's id, as `tracing.list_generations` returns it.
  getCostBreakdown:
    groupBy: One dimension, `"model"` by default, or a list of up to three for an entry per combination. `"model"` cannot be combined with another.
    bucket: >-
      Split each group by hour, day or week. This works only if every dimension is `"deployment"`, `"customer"` or
      `"workflowExecution"`. For the whole organization, use `get_timeline`.
  getTimeline:
    granularity: The period that each point covers, `"day"` by default.
types:
  ExportTraceParams:
    format: >-
      `"json"` (the default) gives one object with the calls under `generations`. `"csv"` gives a row for each call.
  BulkExportParams:
    format: >-
      `"json"` (the default) gives a list of traces, each as `export_trace` writes it. `"csv"` gives a table.
    status: Only traces in this state. All states by default.
    agentId: Only this agent's traces.
    workflowId: Only this workflow's traces.
    limit: The most traces to export, 100 by default and 500 at most. There are no further pages.
  TraceExport:
    content: The whole export as text, ready to write to a file.
    contentType: The MIME type of `content`.
    filename: A name to save `content` under.
  TraceSummary:
    source: The part of Nexus that started the run. `None` in traces too old to have recorded it.
    totalCostUsd: The cost of all its model calls in US dollars. `None` while it runs or if no call has a cost; that does not mean free.
    totalDurationMs: In milliseconds. `None` while the trace is in progress.
    tags: Labels for attributing the run, in no fixed format. Empty if it has none.
    triggeredBy: Who started the run. `None` if that was not recorded.
  TraceDetail:
    _like: TraceSummary
    generationCount: The number of model calls, including any that `generations` leaves out.
    generations: The first 100 model calls by start time, without prompts and responses. `list_generations` gives them all.
  GenerationSummary:
    _: One call to a model.
    status: An aborted call is `COMPLETED` too; see `is_aborted`.
    cacheReadInputTokens: Input tokens that the provider read from its cache. They have their own price.
    cacheCreationInputTokens: Input tokens that the provider added to its cache. They have their own price.
    reasoningTokens: The tokens used for thinking, if the model charges for them on their own.
    costUsd: In US dollars. `None` for a call that is running, failed or was aborted. A model with no known price gives 0.
    durationMs: The time that the whole call took, in milliseconds.
    thinkingDurationMs: The milliseconds that the model thought before it began to write.
    ttftMs: The milliseconds until the first token arrived.
    streamDurationMs: The milliseconds between the first and last tokens.
    isAborted: Whether the caller stopped reading before the model had finished.
    finishReason: >-
      Why the model stopped, in its provider's terms, such as `end_turn` or `stop`. `None` if there is no reason or Nexus does not
      know the term.
    responseId: The id that the model's provider gave the response, if any.
  GenerationDetail:
    _like: GenerationSummary
    _: One call to a model, with what was sent and what came back.
    messages: The messages that the model received. Each provider has its own format for them.
    tools: The tools that were offered to the model.
    response: The text that the model wrote.
  TracingSummary:
    totalTraces: All traces in the period. It can exceed the sum of the three counts by status.
    totalCostUsd: The cost in US dollars, 0 if the period has no traces. It is too low while `unpriced_generation_count` is above 0.
    distinctModelCount: The number of different models that were called.
    previousPeriod: The totals of the equally long period just before. `None` unless you gave both `start_date` and `end_date`.
  TracingSummaryPreviousPeriod:
    totalCostUsd: The cost in US dollars.
  CostBreakdown:
    dimensions: What the entries are grouped by, in the order used in `group_key`.
  CostBreakdownEntry:
    groupKey: >-
      The model's name, or the id of the agent or other group. With several dimensions, their values are joined by `|`. All
      buckets of a group have the same key.
    groupLabel: The group's name, when there is one dimension. `None` if it was deleted or has no name. A workflow execution has its workflow's name.
    groupKeys: The key for each dimension, when there are several.
    groupLabels: The name for each dimension, when there are several. A name that is not known is `None`.
    bucket: When this hour, day or week begins. `None` unless you passed `bucket`.
    traceCount: The traces with a call in this group. One trace can count in several groups, so do not add these up.
  Timeline:
    points: One point for each period that has traces.
  TimelinePoint:
    date: When the period begins, as a full ISO 8601 timestamp. A trace counts in the period in which it started.
