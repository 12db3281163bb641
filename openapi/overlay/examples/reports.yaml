analytics.getOverview: |
  overview = client.analytics.get_overview(time_period="last_7_days")
  print(overview.total_conversations, overview.total_cost_usd)
tracing.listTraces: |
  for trace in client.tracing.list_traces(agent_id=agent_id):
      print(trace.started_at, trace.total_cost_usd)
tracing.getCostBreakdown: |
  costs = client.tracing.get_cost_breakdown(group_by="agent")
  for entry in costs.entries:
      print(entry.group_label, entry.total_cost_usd)
