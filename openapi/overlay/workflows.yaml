summary: Building, testing and publishing workflows.

methods:
  list: List workflows.
  create: Create a draft workflow.
  get: Fetch a workflow with its graph.
  update: Change a workflow's name or description.
  delete:
    summary: Archive a workflow, keeping its graph and past runs.
    warning: Its triggers are removed.
  duplicate: Copy a workflow.
  publish:
    summary: Put a workflow's draft into production.
    warning: Its trigger can start real runs from then on.
  unpublish: Take a workflow out of production.
  uploadIcon: Set a workflow's icon from an image file.
  batch: Add many nodes, branches and edges at once.
  listNodeTypes: List the kinds of node.
  getNodeTypeSchema: Fetch how one kind of node is configured and connected.
  listPlatformListenerEvents: List the Nexus events that can trigger a workflow.
  createNode: Add a node.
  getNode: Fetch a node and what its configuration lacks.
  updateNode:
    summary: Change a node's configuration, or the loop that contains it.
    warning: "`data` replaces the node's configuration."
  deleteNode:
    summary: Delete a node and its edges.
    warning: Deleting a loop also deletes every node inside it.
  reloadProps: Work out a node's parameters again from the values chosen so far.
  replaceTrigger:
    summary: Swap a workflow's trigger for another kind.
    warning: The new trigger has no configuration until you call `update_node`.
  listBranches: List a node's branches.
  createBranch: Add a branch to a node.
  updateBranch: Change a branch's name or description.
  deleteBranch: Remove one of a node's branches.
  createEdge: Connect two nodes.
  deleteEdge: Remove a connection between two nodes.
  getOverview: Fetch an outline of a workflow and whether it is ready.
  layout: Arrange a workflow's nodes on the canvas.
  getAvailableVariables: List the values that earlier nodes offer to a node.
  getOutputFormat: Fetch the shape of a node's output.
  getWebhookTestPayload: Fetch a webhook's addresses and the latest test event it received.
  validate: Check a workflow and list its problems.
  testNode:
    summary: Run one node.
    warning: Whatever the node does really happens.
  testWorkflow:
    summary: Start a test run of a workflow.
    warning: Whatever its nodes do really happens.
  getExecutionStatus: Fetch the state of a run and of its nodes.
  getNodeExecutionResult: Fetch what one node took and gave in a run.
  stopExecution: Stop a run.

waiters:
  wait_for_node:
    polls: getNodeExecutionResult
    summary: Wait until one node of an execution has completed.

names:
  WebhookTestPayloadTrue: WebhookTestPayloadReceived
  WebhookTestPayloadFalse: WebhookTestPayloadMissing

numbers:
  TestWorkflowBody.sampleConfig: integer
