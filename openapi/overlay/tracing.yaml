summary: Traces of model calls, and what they cost.

methods:
  listTraces: List traces.
  getTrace: Fetch a trace with its model calls.
  deleteTrace:
    summary: Delete a trace.
    warning: The API has no way to bring it back.
  listGenerations: List model calls.
  getGeneration: Fetch a model call with its prompt and response.
  listModels: List the model names that appear in traces.
  getSummary: Fetch a period's totals, with those of the period before.
  getCostBreakdown: Fetch costs grouped by model, agent or another dimension.
  getTimeline: Fetch usage and cost by hour, day or week.
  exportTrace: Export a trace as JSON or CSV.
  bulkExport: Export many traces as JSON or CSV.

timestamps:
  CostBreakdownEntry.bucket: true
