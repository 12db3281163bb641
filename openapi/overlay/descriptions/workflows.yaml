shared:
  arguments:
    nodeId: The node's id, as `workflows.create_node` returns it or `workflows.get` lists it.
    branchId: An id such as `"br-001"`, from a recent `workflows.list_branches`.
    edgeId: The edge's id, as `workflows.create_edge` returns it or `workflows.get` lists it.
    executionId: The run's id, as `workflows.test_workflow`, `workflows.test_node` or `workflow_executions.list` returns it.
  results:
    triggerType: The kind of event that starts the workflow.
    iconUrl: The address of the workflow's icon, if it has one.
    configStatus: Whether the node's required fields are filled in. `"complete"` does not mean that its values or references are right.
    missingFields: The required fields that the node still lacks.
    parentId: The id of the loop that contains the node, or `None` outside any loop.
    publishedNodes: The nodes as they were last published, or `None` if the workflow has never been published.
    publishedEdges: The edges as they were last published, or `None` if the workflow has never been published.
    source: The id of the node that the edge leaves.
    target: The id of the node that the edge enters.
    reference: The `{{...}}` text that could not be resolved.
    webhookUrl: The address that starts the published workflow.
    testWebhookUrl: The address for test events, which works before the workflow is published.
    completedAt: When it ended, or `None` if it has not.

methods:
  list:
    status: Only workflows in this state. By default, all but the archived ones.
    search: Only workflows whose name matches this text.
    folder: Only workflows in this skill folder, given by its id or by its name in any letter case. An unknown folder gives an empty list.
  getNodeTypeSchema:
    nodeType: A `type` from `list_node_types`, such as `"aiTask"`.
  getWebhookTestPayload:
    nodeId: The id of the workflow's `webhookTrigger` node.

types:
  CreateWorkflowBody:
    name: It must differ from the names of your other workflows, except archived ones.
    description: What the workflow does, in up to 1,000 characters.
  UpdateWorkflowBody:
    _like: CreateWorkflowBody
  WorkflowsUploadIconBody:
    file: A PNG, JPG or SVG image of up to 2 MB.
  WfSummary:
    status: "`ARCHIVED` means deleted. `PAUSED` is for a workflow that was made from a preset which is turned off."
    folder: The skill folder that it is in, or `None`.
  WorkflowDetail:
    _like: WfSummary
    agentInputSchema: >-
      The arguments that an agent supplies, or `None` if there are none. For a published workflow they come from the published trigger, so later edits do not
      show here.
    nodes: The nodes of the draft. Compare them with `published_nodes` to see what is not live yet.
    edges: The edges of the draft.
    data: The dashboard editor's own state, which does not affect runs. `None` for a workflow built through the API.
  WorkflowArchiveResult:
    status: Always `"ARCHIVED"`, as a workflow is never erased.
    archivedAt: When the workflow was archived, in UTC. From then on, only `workflows.list(status="ARCHIVED")` lists it.
  PublishResult:
    publishedNodes: The nodes that are now live.
    publishedEdges: The edges that are now live.
  WorkflowNode:
    type: The kind of node, as `workflows.list_node_types` names it. It cannot be changed.
    data: The node's configuration, its label included, under the API's own keys. `workflows.get_node_type_schema` describes them.
    deletable: "`False` for a node that is protected from deletion, such as a trigger. Otherwise `None`."
  NodeResponse:
    _like: WorkflowNode
    errors: What is wrong with the node's configuration.
    children: For a loop, the nodes that Nexus created inside it, such as its start node.
  NodeResponseChild:
    _like: WorkflowNode
    parentId: The id of the loop that contains the node.
  CreateNodeBody:
    type: A `type` from `list_node_types`, such as `"aiTask"`. It cannot be changed later.
    position: Where to draw the node. Nexus rearranges the canvas after each change, so this does not last.
    data: The settings that differ from the type's defaults, under the API's own keys. `get_node_type_schema` describes them.
    parentId: The id of a `loop` or `doWhile` node to put this one inside.
  CreateNodeBodyPosition:
    x: The horizontal position on the canvas.
    y: The vertical position on the canvas.
  UpdateNodeBody:
    data: >-
      The settings to change, under the API's own keys. `None` removes a nested key, but is stored as a value at the top level. Read-only keys such as
      `"outputFormat"` are ignored. Pass this, `parent_id` or both.
    parentId: The id of a loop to move the node into, or `None` to take it out of its loop. If left out, the node stays where it is.
  NodeDeleteResult:
    deletedNodeIds: The node that you named, followed by any that were inside it.
    deletedEdgeIds: All the edges that touched a deleted node.
    severedNodeIds: The remaining nodes that lost an edge, which you may need to connect again.
  ReloadPropsBody:
    configuredProps: The values chosen so far, by parameter name.
    dynamicPropsId: The `dynamic_props_id` of the previous result, to continue from it.
  ReloadPropsResponse:
    parametersSetup: The parameters that the node now offers, by name.
    dynamicPropsId: Pass it to the next `reload_props` call.
    errors: Problems that Pipedream reported, in its own format.
  ReplaceTriggerBody:
    type: What should start the workflow. For `"agentInputTrigger"`, declare its arguments afterwards under `"parameters"` in the node's `data`.
  ReplaceTriggerResult:
    node: The new trigger. Pass its `id` to `update_node` to configure it.
    reconnectedEdges: The edges that were moved from the old trigger to the new one.
  CreateBranchBody:
    name: The branch's label. Use it to find the branch again, as ids are reused.
    description: A text about the case that the branch handles.
  UpdateBranchBody:
    _like: CreateBranchBody
  Branch:
    id: The `source_handle` for edges that leave this branch. Ids are reused after a branch is deleted.
    nextStep: The id of the node that the branch leads to, or `None` if no edge leaves it.
  BranchList:
    availableHandles: The points on the node at which edges can be attached.
  BranchListAvailableHandles:
    outputs: The values that an edge from this node can use as its `source_handle`.
  CreateEdgeBody:
    source: The id of the node that the edge leaves.
    target: The id of the node that the edge enters. Several edges may enter one node.
    sourceHandle: The id of the branch that the edge leaves. It is required if `source` is a `branching` node.
    type: '`"main"` by default. A `"rewind"` edge leads from the end of a `doWhile` loop to its next pass.'
  WorkflowEdge:
    type: '`"main"`, or `"rewind"` for the edge that repeats a `doWhile` loop.'
    sourceHandle: The output that the edge leaves, such as a branch's id, if it names one.
    targetHandle: The input that the edge enters, if it names one. `create_edge` never sets it.
  BatchRequestBody:
    nodes: The nodes to add. Elsewhere in the batch, `"@name"` means the node or branch whose `ref` is `"name"`, and `"@trigger"` means the workflow's trigger.
    edges: The edges to add. One that already exists is kept, not added again.
    deleteEdges: The ids of edges to remove. An unknown id fails the whole batch.
    triggerType: A kind of trigger to replace the current one with.
  BatchNode:
    _like: CreateNodeBody
    ref: Your name for the node, unique in this batch and written without `@`. A loop named `"items"` also defines `"@itemsStart"`, its start node.
    label: The text shown on the node. Each type has a default.
    parentId: The loop to put the node inside, as `"@ref"` or an existing node's id.
    branches: The branches to create, for a `branching` node.
  BatchBranch:
    _like: CreateBranchBody
    ref: Your name for the branch, unique in this batch and written without `@`. An edge uses `"@ref"` as its `source_handle`.
  BatchEdge:
    _like: CreateEdgeBody
    source: The node that the edge leaves, as `"@ref"` or an existing node's id.
    target: The node that the edge enters, as `"@ref"` or an existing node's id.
    sourceHandle: The branch that the edge leaves, as `"@ref"` or an existing branch's id. It is required if `source` is a `branching` node.
  BatchResultCreated:
    nodes: The id of each new node, by its `ref`.
    edges: The ids of the edges.
    branches: The id of each new branch, by its `ref`.
  WorkflowOverview:
    _like: WfSummary
    readyToTest: Judged only from the nodes' required fields and the number of triggers. `workflows.validate` checks more.
    readyToPublish: Judged only from the nodes' required fields and the number of triggers. `workflows.validate` checks more.
  WorkflowOverviewNode:
    label: The text shown on the node, or its type if it has none.
  AvailableVariable:
    path: Where the value is in the earlier node's output, with dots between the keys.
    reference: The `{{...}}` text to write in a field to use this value.
    type: The value's JSON type, or `"object"` if that is not known.
    source: The id of the earlier node.
    children: The values nested in this one. It is empty for a node whose output is not known yet; `workflows.test_node` finds that out.
  OutputFormat:
    schema: The JSON Schema of the output. `None` for an output node.
    source: '`"manual"` if the node has its own schema, such as a test saves. `"nodeType"` if this is only the default for its type.'
  ValidationReport:
    isValid: Whether `errors` is empty. Before you publish, read `ready_to_publish` instead.
    readyToTest: Whether the configuration and the graph allow a test run.
    readyToPublish: Whether these checks allow publishing. `workflows.publish` makes a few more, so it can still fail.
    hasCriticalErrors: Whether any of `errors` has the severity `"critical"`.
    warnings: Findings that do not prevent publishing.
    nodeStatuses: The same findings grouped by node id.
    graphIssues: Problems with how the nodes are connected. Each one makes `ready_to_test` and `ready_to_publish` `False`.
    variableIssues: The `{{...}}` references that no earlier node provides. In a run they give no value and no error.
  ValidationError:
    field: The field that has the problem. It is `"variables"` if a `{{...}}` reference is wrong.
  ValidationWarning:
    nodeId: The node's id, or `"workflow"` for a warning about the whole workflow.
    nodeLabel: "`None` for a warning about the whole workflow."
  ValidationNodeStatus:
    errors: The node's errors, if `status` is `"error"`.
    warnings: The node's warnings, if `status` is `"warning"`.
    variableErrors: The node's references that cannot be resolved, if it has any.
  ValidationReportGraphIssue:
    type: >-
      `DISCONNECTED_NODE` has no edge into it. `ORPHANED_NODE` is in a loop and has no edge at all. `INVALID_EDGE` would make publishing fail. With
      `MULTIPLE_TRIGGERS`, a run uses one trigger and ignores the others.
  NodeTypeSummary:
    type: The value to pass to `create_node` and `get_node_type_schema`.
  NodeTypeSchema:
    fields: The keys that this type's `data` can have.
    defaultData: The `data` that a new node starts with.
    connectionRules: The edges that the node can have, and where it can be placed.
    configurationSteps: "How to configure the node. Keep to this order: steps in another order are accepted, but may have no effect."
    branchSchema: The fields of a branch, for a type that has branches.
    logicSchema: The form of the conditions under `"logic"` in the node's `data`, for a type that has them.
    actionCatalog: The actions that a `nexusApi` node can choose from. For any other type, this is `None`.
    runOutputSchema: What a trigger gives to the nodes after it. Other types of node have `None` here.
    guide: The vendor's advice on using this type, in Markdown, if there is any.
    nonExecutable: Set if nodes of this type cannot run, in which case `create_node` refuses them.
  NodeTypeSchemaFields:
    readOnly: The keys that Nexus sets and you cannot.
    parametersSetup: How to write the entries under `"parametersSetup"` in the node's `data`.
  NodeTypeSchemaNonExecutable:
    reason: Why the type cannot run, and any type to use instead.
  FieldDefinition:
    type: The kind of value, described for people. Code should read `values`.
    values: The only values that the service accepts, besides `""`. `None` if the service does not check the value.
  ConnectionRules:
    inputs: The fewest and the most edges that may enter the node.
    outputs: The fewest and the most edges that may leave the node.
    canBeInsideLoop: Whether the node can have a `parent_id`.
    children: For a loop, the type of the node that Nexus creates inside it.
  NexusApiActionCatalogCategoryAction:
    inputSchema: The action's arguments, by name.
    outputFormat: The shape of the action's result.
  PlatformListenerEvent:
    eventType: The value for `"platformEventType"` in the `data` of a `platformListenerTrigger` node.
    filterFields: What the trigger's conditions can test for this event.
    samplePayload: An example of the data that the workflow gets with this event.
  PlatformListenerFilterFieldDef:
    key: The value for a condition's `"field"`.
    options: The values to choose from, if they are fixed.
    dataSource: Says whether the values are ids from `agents.list` or from `deployments.list`.
    operators: The comparisons that the service accepts for this field.
  WebhookTestPayloadReceived:
    source: '`"test_event"` if the payload was sent to `test_webhook_url`; `"example_data"` if it is the sample stored on the node.'
    payload: The data of the test event or sample.
  WebhookTestPayloadMissing:
    source: Always `None`, as no event has arrived.
    payload: Always `None`. Send an event to `test_webhook_url` and ask again.
    message: Advice on how to send a test event.
  TestNodeBody:
    input: >-
      Outputs to assume for the earlier nodes, by node id or by the name of an input variable. They are not this node's own arguments, and an unknown key fails
      with a 400. By default, each earlier node's last test result is used.
  TestNodeResult:
    executionId: Pass it to `workflows.wait_for_node` or to the `workflow_executions` methods.
    status: '`"COMPLETED"`, `"FAILED"`, or `"PENDING"` if the node continues in the background.'
    data: The node's output, or the error's details if it failed. `None` while it is pending.
    metadata: Facts about the run that are not output, such as the tool that a `smartAction` node chose. Often `None`.
  TestWorkflowBody:
    triggerData: >-
      The event to start with. A webhook trigger puts it under `body`, and an agent input trigger takes it as its arguments. Schedule, manual and plugin
      triggers do not use it. A webhook trigger with no stored sample needs it.
    sampleConfig: The most list items that a node may process in this test, by node id. Use it to keep a loop short.
  TestWorkflowResult:
    executionId: Pass it to `workflow_executions.wait`.
    status: Always `"RUNNING"`; it says nothing about how the run ends.
  ExecutionStatus:
    startedAt: When the run started, or when it was created if it has no start time.
    nodeResults: The state of each node, by node id.
  ExecutionStatusNodeResult:
    status: The node's state. A failed node has `"ERROR"`, and one whose branch was not chosen has `"SKIPPED"`.
  NodeExecutionResult:
    _like: ExecutionNodeResult
    error: Why the node failed, or `None` if it has not.
    logs: Always empty. Look in `output` and `error` instead.
  StopExecutionResult:
    cancelledExecutions: How many runs were stopped.
