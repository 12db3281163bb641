summary: The runs of workflows.

methods:
  list: List the runs of all workflows; loop passes and node tests only on request.
  listByWorkflow: List the runs of one workflow; loop passes and node tests only on request.
  get: Fetch a run with what started it and what it produced.
  diagnose: Fetch a run as a tree of nodes with their errors.
  getNodeResult:
    summary: Fetch what one node took and gave in a run.
    warning: For a node inside a loop, you get only one of its passes; `diagnose` has them all.
  getOutput: Fetch what a run produced.
  retryNode:
    summary: Try a failed node again.
    warning: >-
      This works only while the run is still going, and only for some types of node; otherwise it fails with a 400. Whatever the node does really happens again.
  cancel:
    summary: Cancel a run and the runs that it started.
    warning: What its nodes have already done is not undone.
  poll: Fetch a run's state and any output.
  pollByToken: Fetch a run's state with the token that its webhook returned.
  export:
    summary: Get a link to a JSON file that records a run.
    warning: The link works for about five minutes. Anyone who has it can read all the inputs and outputs of the run.
    repeatable: true

waiters:
  wait:
    summary: Wait until an execution has completed; raise `NexusJobError` if it fails or is cancelled.
    polls: poll

numbers:
  ExecutionDiagnoseLoopIteration.iteration: integer
