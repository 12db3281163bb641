summary: The runs of workflows.

methods:
  list: List the runs of all workflows; loop passes and node tests only on request.
  listByWorkflow: List the runs of one workflow.
  get: Fetch a run with what started it and what it produced.
  diagnose: Fetch a run as a tree of nodes with their errors.
  getNodeResult: Fetch what one node took and gave in a run.
  getOutput: Fetch what a run produced.
  retryNode:
    summary: Try a failed node again.
    warning: This works only while the run is still going.
  cancel: Cancel a run and the runs that it started.
  poll: Fetch a run's state and any output.
  pollByToken: Fetch a run's state with the token that its webhook answered.
  export: Get a link to a file that records a run.

waiters:
  wait:
    polls: poll
    summary: Wait until an execution has completed.

numbers:
  ExecutionDiagnoseLoopIteration.iteration: integer
