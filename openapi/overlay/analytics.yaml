summary: Usage, cost and feedback figures.

methods:
  getOverview: Fetch a period's totals and daily series.
  exportCsv:
    summary: Download a period's figures as CSV text.
    warning: >-
      The file mixes three kinds of row, so filter on the `Section` column before you read `Value`. `Summary` rows have totals,
      `Deployment` rows count conversations, and `Message` rows have the first 200 characters of a message. For costs by model,
      use `tracing.get_cost_breakdown`.
    text: text/csv
    # Our deadline covers the whole download, where the official one ends with the headers.
    deadline: { seconds: 600 }
  listFeedback:
    summary: List the ratings that users gave to answers.
    warning: Before the last page, the total that the service reports is only a lower bound. To count the ratings, iterate over them all.
  query:
    summary: Query the analytics views with SQL.
    warning: A query that fails does not raise, so check the result's `error`. Check `truncated` too, as rows can be cut off.
    repeatable: true
  queryStructured:
    summary: Query an analytics view by metrics, groups and filters.
    warning: A query that fails does not raise, so check the result's `error`. Check `truncated` too, as rows can be cut off.
    repeatable: true
