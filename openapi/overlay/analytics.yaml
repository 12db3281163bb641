summary: Usage, cost and feedback figures.

methods:
  getOverview: Fetch a period's totals and daily series.
  exportCsv:
    summary: Download a period's figures as CSV text.
    text: text/csv
    # Our deadline covers the whole download, where the official one ends with the headers.
    deadline: { seconds: 600 }
  listFeedback: List the ratings that users gave to answers.
  query:
    summary: Query the analytics views with SQL.
    warning: "A query that fails does not raise: check the result's `error`."
  queryStructured:
    summary: Query an analytics view by metrics, groups and filters.
    warning: "A query that fails does not raise: check the result's `error`."
