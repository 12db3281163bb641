summary: Building, testing and publishing workflows.

methods:
  list:
    summary: List workflows, with the most recently changed first.
    warning: Archived workflows are left out unless you pass `status="ARCHIVED"`.
  create:
    summary: Create a draft workflow.
    warning: It starts with a placeholder instead of a trigger; `replace_trigger` sets a real one. A workflow can later be archived, but never erased.
  get: Fetch a workflow with its graph.
  update: Change a workflow's name or description.
  delete:
    summary: Archive a workflow, keeping its graph and past runs.
    warning: This is permanent, and its webhooks and schedules stop at once.
  duplicate: Copy a workflow as a draft, with new ids for all its nodes and edges.
  publish:
    summary: Put a workflow's draft into production.
    warning: >-
      Its trigger can start real runs from then on. Call `validate` first, as publishing does not check `{{...}}` references. Later edits do not go live, and
      publishing again fails with a 409: call `unpublish`, then `publish`.
  unpublish:
    summary: Take a workflow out of production.
    warning: Its webhooks and schedules stop, and agents cannot run it until you publish it again. Calling this on a draft fails with a 409.
  uploadIcon:
    summary: Set a workflow's icon from an image file.
    warning: The previous icon is replaced.
  batch:
    summary: Add many nodes, branches and edges, all of them or none.
    warning: A plugin node is created without its configuration, which you then set with `update_node`.
  listNodeTypes: List the kinds of node.
  getNodeTypeSchema: Fetch how one kind of node is configured and connected.
  listPlatformListenerEvents: List the Nexus events that can trigger a workflow.
  createNode:
    summary: Add a node.
    warning: Use `replace_trigger` for a trigger. A bad `{{...}}` reference inside a text field is accepted here, and only `validate` reports it.
  getNode: Fetch a node and what its configuration lacks.
  updateNode:
    summary: Change a node's configuration, or the loop that contains it.
    warning: >-
      Keys that you leave out of `data` keep their values, at every depth, but a list is replaced whole. The official TypeScript SDK says that `data` replaces the
      configuration, and the vendor's CLI that it merges; complete `data` is safe in both cases. A published workflow changes only after `unpublish`, then
      `publish`.
  deleteNode:
    summary: Delete a node and its edges.
    warning: Deleting a loop also deletes every node inside it. The only trigger cannot be deleted; use `replace_trigger`.
  reloadProps: Fetch the parameters that a Pipedream node offers, given the values chosen so far.
  replaceTrigger:
    summary: Swap a workflow's trigger for another kind.
    warning: The new trigger has no configuration until you call `update_node`.
  listBranches: List the branches of a `branching` node.
  createBranch:
    summary: Add a branch to a `branching` node.
    warning: The new branch matches nothing until you set its conditions, under `"logic"` in the node's `data`, with `update_node`.
  updateBranch: Change a branch's name or description.
  deleteBranch:
    summary: Remove one of a node's branches.
    warning: >-
      Its conditions and the edges that leave it are deleted too. Branch ids are reused, so after a delete an id that you kept may mean another branch; call
      `list_branches` again.
  createEdge:
    summary: Connect two nodes.
    warning: >-
      The service refuses an edge from a node to itself, one that repeats or reverses another, and one between a node inside a loop and a node outside it.
  deleteEdge: Remove a connection between two nodes.
  getOverview:
    summary: Fetch an outline of a workflow and the fields that each node lacks.
    warning: It does not check edges or `{{...}}` references; `validate` does.
  layout: Arrange a workflow's nodes on the canvas, and return its outline.
  getAvailableVariables: List the values that earlier nodes offer to a node.
  getOutputFormat: Fetch the shape of a node's output.
  getWebhookTestPayload: Fetch a webhook's addresses and the latest test event it received.
  validate: Check a workflow and list its problems.
  testNode:
    summary: Run one node.
    warning: >-
      Whatever the node does really happens. If it fails, no error is raised: the result has `status="FAILED"`. Slow nodes give `"PENDING"`; use `wait_for_node`
      for those. A successful test also overwrites the node's stored output format. Triggers cannot be tested in this way.
  testWorkflow:
    summary: Start a test run of a workflow.
    warning: Whatever its nodes do really happens, such as sending email. The call returns when the run starts; `workflow_executions.wait` waits for its end.
  getExecutionStatus: Fetch the state of a run and of its nodes.
  getNodeExecutionResult: Fetch what one node took and gave in a run.
  stopExecution:
    summary: Stop a run.
    warning: What its nodes have already done is not undone.

waiters:
  wait_for_node:
    summary: Wait until one node of an execution has completed.
    polls: getNodeExecutionResult

names:
  WebhookTestPayloadTrue: WebhookTestPayloadReceived
  WebhookTestPayloadFalse: WebhookTestPayloadMissing

numbers:
  TestWorkflowBody.sampleConfig: integer
