skills.executeTask: |
  result = client.skills.execute_task(task_id=task_id, input="The parcel is late.")
  print(result.output)
workflowExecutions.wait: |
  execution = client.workflow_executions.wait(
      execution_id,
      on_poll=lambda state: print(state.status),
  )
  print(execution.status)
evaluations.wait_for_judging: |
  client.evaluations.judge(task_id, session_id)
  evaluation = client.evaluations.wait_for_judging(task_id, session_id)
  print(evaluation.average_score)
mcpServers.callTool: |
  result = client.mcp_servers.call_tool(
      server_id,
      tool_name="find_order",
      arguments={"number": 1042},
  )
  print("Failed:" if result.is_error else "Found:", result.text)
