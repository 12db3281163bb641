shared:
  arguments:
    executionId: The run's id, as `workflow_executions.list`, `workflows.test_workflow` or `workflows.test_node` returns it.
    nodeId: The node's id in the workflow's graph, as `workflows.get` or `workflow_executions.diagnose` lists it.
    status: Only runs in this state.
    includeChildExecutions: With `True`, also list each pass of a loop, which Nexus records as a run of its own.
    includeTestRuns: With `True`, also list the tests of single nodes.
  results:
    nodeId: The node's id in the workflow's graph.
    workflowName: The workflow's current name, or `None` if the workflow no longer exists.
    startedAt: When it started, or `None` if it has not.
    completedAt: When it ended, or `None` if it has not.
    duration: How long it took, in milliseconds. `None` until it ends.
    error: Why it failed, or `None` if it has not.
    executionType: '`"run"` for a whole workflow, `"loop_iteration"` for one pass of a loop, or `"node_test"` for a test of one node.'
    parentNodeId: For a pass of a loop, the id of the loop's node. Otherwise `None`.
    nodeStatusCounts: How many of the run's own nodes are in each state. A loop counts as one node.
    nodeExecutionStatusCounts: Like `node_status_counts`, but the nodes inside loops are counted too, once for each pass.
    outputData: >-
      What the workflow's output node produced. It is empty until the run ends, and stays empty if there is no output node or that node has no instructions.

methods:
  list:
    workflowId: Only runs of this workflow.
    startDate: Leave out runs that were created before this time.
    endDate: Leave out runs that were created after this time.
    sortBy: What to sort by. The creation time by default.
    order: '`"desc"` by default, which gives the newest runs first.'
  pollByToken:
    pollingToken: The token in the response of a production webhook. Runs that started in another way have none.
  diagnose:
    verbose: Pass `True` to see the data that went into and came out of the nodes. By default, their `input` and `output` are not filled in.

types:
  CancelExecutionResponse:
    success: Whether the run was cancelled. For a run that cannot be, the service may raise an error instead.
    message: What happened, in words for a person.
    cancelledExecutions: "How many runs were cancelled: this one, and the passes of its loops."
  ExecutionDetail:
    id: The `execution_id` that other methods take, such as `workflow_executions.wait`.
    workflowId: Pass it to `workflows.get` for the workflow's definition.
    status: "`PENDING` or `RUNNING` until the run ends as `COMPLETED`, `FAILED` or `CANCELLED`."
    triggerType: The kind of event that started the run, such as a webhook or a schedule.
    triggerData: The data that came with that event.
    pollingToken: The token for `poll_by_token`. Only a run that a production webhook started has one.
  ExecutionDiagnose:
    executionId: Pass it to `workflow_executions.wait` to wait for the run's end.
    status: "`PENDING` or `RUNNING` until the run ends as `COMPLETED`, `FAILED` or `CANCELLED`."
    error: The first error in the tree of nodes, or `None` if there is none.
    nodes: The run's own nodes. Those inside a loop are in the loop's `loop_iterations`.
  ExecutionDiagnoseLoopIteration:
    iteration: The number of the pass, counted from 1.
    status: The state of the pass, or `"UNKNOWN"` if its record no longer exists.
    nodes: The nodes of this pass.
  ExecutionDiagnoseNode:
    label: What the workflow's author called the node. It can be `None`.
    nodeType: One of the types in `workflows.list_node_types`. It can be `None`.
    status: >-
      The node's state: `"ERROR"` (not `"FAILED"`) if it failed, `"SKIPPED"` if its branch was not taken, and `"PENDING"` if it has not run.
    outputSummary: The output as JSON text, cut off after 100 characters, so do not parse it. `None` if there was no output.
    input: What the node received. Filled in only with `verbose=True`.
    output: What the node produced. Filled in only with `verbose=True`.
    loopIterations: The passes of a loop. `None` for other nodes, and for loops nested more than five deep.
  ExecutionNodeResult:
    nodeType: The kind of node, or `None` if it has since been deleted from the workflow.
    status: The node's state. A failed node has `"ERROR"`, and one whose branch was not chosen has `"SKIPPED"`.
    input: What the node received, with its `{{...}}` references filled in.
    output: What the node produced, including any console output that it captured.
    metadata: Facts about the run that are not output, such as the tool that a `smartAction` node chose. Often `None`.
    duration: How long the node took, in milliseconds. `None` until it ends.
    startedAt: When the node was queued, which can be before it began to run.
    terminationReason: >-
      Why a `doWhile` loop stopped. Only `"condition_not_met"` means that it finished its work; at its limit of passes (100 by default) it is `COMPLETED` too.
      `None` for other nodes and for old runs.
  ExecutionNodeStatusCounts:
    completed: How many nodes succeeded. It can be 0 in a completed run, if nothing ran.
    failed: How many nodes ended with an error. `workflow_executions.diagnose` shows which.
    pending: How many nodes have not started.
    running: How many nodes have started and not yet ended.
    skipped: How many nodes were left out because a different branch was chosen.
  ExecutionOutput:
    output: >-
      What the workflow's output node produced. It is empty until the run ends, and stays empty if there is no output node or that node has no instructions.
  ExecutionPollResponse:
    executionId: Pass it to `workflow_executions.diagnose` for the state of each node.
    status: "`PENDING` or `RUNNING` until the run ends as `COMPLETED`, `FAILED` or `CANCELLED`."
    finishedAt: When the run ended, or `None` if it has not.
  ExportExecutionResponse:
    url: A signed link to the JSON file, which needs no API key.
    expiresAt: When the link stops working, if the service says.
  RetryNodeResponse:
    executionId: Pass it to `workflow_executions.wait` to wait for the run's end.
    status: Always `"RETRYING"`. The node is queued, and has not run again yet.
  ExecutionSummary:
    id: The `execution_id` that other methods take, such as `workflow_executions.wait`.
    workflowId: Pass it to `workflows.get` for the workflow's definition.
    status: "`PENDING` or `RUNNING` until the run ends as `COMPLETED`, `FAILED` or `CANCELLED`."
