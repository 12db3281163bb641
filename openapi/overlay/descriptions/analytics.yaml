shared:
  arguments:
    timePeriod: How far to look back, as `"last_12_months"`, `"last_90_days"`, `"last_30_days"` or `"last_7_days"`.
    deploymentId: Only this deployment's data. All deployments by default.
methods:
  listFeedback:
    score: Only ratings with this score, on a scale from 0 to 1.
    search: Text to find in the user's comment, in upper or lower case.
types:
  AnalyticsQueryBody:
    query: >-
      One SQL statement that only reads. The tables are the views of `query_structured` with `analytics_` in front, such as
      `analytics_traces`, and hold only your organization's data.
  AnalyticsStructuredQuery:
    view: >-
      The data to query, one of `conversations`, `executions`, `generations`, `messages`, `node_runs`, `score_events`, `scores`
      and `traces`. To see its columns, select a row with `query` and read `fields`.
    metrics: What to compute. Each is `"count"`, or a function and a column in the form `"sum:column"`. The functions are `avg`, `max`, `min` and `sum`.
    groupBy: Columns whose values each get their own row. A column that cannot be grouped by is refused.
    filters: Conditions that a record must meet to be counted.
    granularity: Also split the rows by time, into periods of this length.
    period: >-
      How far to look back, `"last_30_days"` by default. The others are `"all_time"`, `"last_12_months"`, `"last_90_days"`,
      `"last_7_days"` and `"last_24_hours"`.
    limit: The most rows to return. There are no further pages.
    orderBy: >-
      What to sort by: a `group_by` column, a metric's name in the result, or `"bucket"` for the time period.
    order: The direction in which `order_by` sorts. `"desc"` puts the largest first.
  AnalyticsStructuredFilter:
    field: The column of the view to test.
    op: How to compare the column with `value`. `"neq"` is "not equal", and `"gte"` and `"lte"` include the value itself.
    value: What to compare with. Give a list for `"in"`.
  AnalyticsQueryResult:
    rows: One dictionary for each row, keyed by column name.
    fields: The columns of the result.
    executionTimeMs: How long the query ran, in milliseconds.
    truncated: "`True` if the service cut the result short."
    error: Why the query failed. `None` if it worked.
  AnalyticsStructuredQueryResult:
    _like: AnalyticsQueryResult
    generatedSql: The SQL that Nexus ran. You can edit it and pass it to `analytics.query`.
  AnalyticsOverview:
    _: A period's figures. The vendor's CLI calls the `_change` fields percentages and its SDK calls them differences, so check one against your data.
    totalConversations: How many conversations there were in the period that you asked for.
    totalConversationsChange: The change in conversations since the equally long period before.
    totalMessages: How many messages there were in the period that you asked for.
    totalMessagesChange: The change in messages since the equally long period before.
    totalUniqueUsers: The number of users, each counted once.
    totalUniqueUsersChange: The change in users since the equally long period before.
    totalCostUsd: The period's cost in US dollars.
    totalCostChange: The change in cost since the equally long period before.
    tokenUsage: How much text the models read and wrote over that period, counted in tokens.
    timeSeries: The same four figures, day by day.
    byChannel: The number of conversations on each channel.
    byDeployment: The number of conversations of each deployment.
    byModel: The number of conversations for each model.
  AnalyticsBreakdownEntry:
    entityId: The channel, deployment or model that this entry is about.
    label: The deployment's name, or `None` if it was deleted. For a channel or model it equals `entity_id`.
    value: The number of conversations.
  AnalyticsTimeSeries:
    conversationsPerDay: How many conversations began on each day.
    messagesPerDay: A point for each day, whose `value` counts that day's messages.
    usersPerDay: How many different users there were on each day.
    costPerDay: Each day's cost in US dollars.
  AnalyticsTimeSeriesPoint:
    date: The day that `value` is for.
    value: The figure to plot at `date`. Its unit depends on the series.
  AnalyticsTokenUsage:
    inputTokens: The tokens that models read during the period.
    outputTokens: The tokens that models wrote during the period.
  FeedbackEntry:
    id: Identifies this piece of feedback, not the message that it is about.
    score: The user's rating, from 0 to 1.
    comment: What the user wrote with the rating. `None` if they wrote nothing.
    messageContent: The answer that was rated.
    messageId: The id of the answer that was rated.
    agentName: "`None` if the agent was deleted."
    deploymentName: "`None` if the deployment was deleted."
    chatId: The conversation that has the rated answer, if known.
