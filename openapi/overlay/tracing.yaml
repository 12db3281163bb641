summary: Traces of model calls, and what they cost.

methods:
  listTraces:
    summary: List traces, each of which records one run and its model calls.
    warning: Traces are kept for 7 days by default, so export those that you need for longer.
  getTrace:
    summary: Fetch a trace with its first 100 model calls.
    warning: For all the calls of a longer trace, use `list_generations(trace_id=...)`.
  deleteTrace:
    summary: Delete a trace and its model calls.
    warning: Their prompts, responses and costs are lost for good.
  listGenerations: List model calls, without their prompts and responses.
  getGeneration: Fetch a model call with its prompt and response.
  listModels: List the model names in the traces that have not yet expired.
  getSummary:
    summary: Fetch a period's totals, with those of the period before.
    warning: >-
      Only unexpired traces count, which by default means the last 7 days. `total_cost_usd` is too low while
      `unpriced_generation_count` is above 0.
  getCostBreakdown:
    summary: Fetch costs grouped by model, agent or another dimension.
    warning: >-
      Only unexpired traces count, which by default means the last 7 days. An entry's cost is too low while its
      `unpriced_generation_count` is above 0. Grouping by agent or workflow leaves out the calls that have none, so the entries
      can add up to less than you spent. `bucket` gives a 400 when you group by model (the default), agent or workflow.
  getTimeline:
    summary: Fetch usage and cost by hour, day or week.
    warning: >-
      Only unexpired traces count, which by default means the last 7 days. A period without traces has no point, so fill the gaps
      before you plot. A point's cost is too low while its `unpriced_generation_count` is above 0.
  exportTrace:
    summary: Export a trace and all its model calls as JSON or CSV.
    warning: Prompts and responses are not exported. Only `get_generation` returns them.
    repeatable: true
  bulkExport:
    summary: Export up to 500 traces as JSON or CSV.
    warning: >-
      The export stops at `limit`, 100 by default, and does not say whether more traces match. For more, export shorter periods
      one at a time; the service allows five calls a minute. Prompts and responses are not exported.
    repeatable: true

timestamps:
  CostBreakdownEntry.bucket: true
